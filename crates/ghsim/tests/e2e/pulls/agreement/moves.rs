//! Each kind of write, in the form that each door takes.

use base64::{Engine, prelude::BASE64_STANDARD};
use fastrand::Rng;

use super::{REPO, picture::Picture};
use crate::{pulls::send_mutation, support::*};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    OpenIssue,
    Edit,
    SetState,
    Comment,
    CreateLabel,
    DeleteLabel,
    AddLabel,
    CreateBranch,
    DeleteBranch,
    Reset,
    Commit,
    OpenPull,
    Approve,
    Merge,
}

use Kind::*;

/// Those that history needs come more than once, and so more often.
pub(super) const KINDS: [Kind; 18] = [
    OpenIssue,
    Edit,
    SetState,
    Comment,
    CreateLabel,
    DeleteLabel,
    AddLabel,
    CreateBranch,
    DeleteBranch,
    Reset,
    Commit,
    Commit,
    Commit,
    OpenPull,
    OpenPull,
    Approve,
    Merge,
    Merge,
];

#[derive(Debug)]
pub(super) enum Door {
    Rest(&'static str, String, Value),
    Graphql(&'static str, Value),
    /// A script for the clone, which ends in a push.
    Git(String),
}

pub(super) struct Move {
    pub kind: Kind,
    pub door: Door,
    /// A place in the picture, and what must stand there if the write is accepted.
    pub promise: Option<(String, Value)>,
}

impl Door {
    /// Whether the write is accepted.
    pub(super) fn open(&self, hub: &Hub, caller: &str) -> bool {
        match self {
            Self::Rest(method, path, body) => {
                let body = if body.is_null() { String::new() } else { body.to_string() };
                let status = hub.user(caller).send(method, &format!("{REPO}/{path}"), body).status;
                assert!(status < 500, "{status}");
                status < 300
            }
            Self::Graphql(name, input) => {
                let answer =
                    send_mutation(&hub.user(caller), name, input.clone(), "clientMutationId");
                assert!(answer.get("data").is_some(), "{answer:#}");
                answer.get("errors").is_none()
            }
            Self::Git(script) => {
                hub.sh("git -C clone fetch -qp").ok();
                let token = format!("GH_TOKEN=$GH_SIM_TOKEN_{}", caller.to_uppercase());
                hub.sh(&format!("export {token}; cd clone; {script}")).code == Some(0)
            }
        }
    }
}

impl Move {
    /// Now and then it names what does not exist, or is wrong in its last part only.
    pub(super) fn random(random: &mut Rng, Picture { facts, ids }: &Picture, step: usize) -> Self {
        let mut key_of =
            |group: &str| random.choice(facts[group].as_object().unwrap().keys()).unwrap().clone();
        let (issue, pull, source) = (key_of("issues"), key_of("pulls"), key_of("branches"));
        let mut one_of = |options: &[&'static str]| *random.choice(options).unwrap();
        let (label, branch) =
            (one_of(&["red", "blue"]), one_of(&["main", "one", "two", "three", "four"]));
        let (base, method) =
            (one_of(&["main", "main", "one"]), one_of(&["merge", "squash", "rebase"]));
        let (path, state) = (one_of(&["a.txt", "b.txt"]), one_of(&["open", "closed"]));
        let (kind, text) = (KINDS[random.usize(..KINDS.len())], format!("Step {step}"));
        let milestone = (random.u8(..4) == 0).then_some(99);

        let id = |group: &str, key: &str| ids[group].get(key).cloned().unwrap_or(json!("gone"));
        let (repo, sha, next) = (
            &ids["repository"],
            &facts["branches"][&source],
            facts["issues"].as_object().unwrap().len() + 1,
        );
        let one_more = |count: &Value| json!(count.as_u64().unwrap() + 1);
        let update = |mut input: Value| {
            let is_pull = facts["pulls"].get(&issue).is_some();
            input[if is_pull { "pullRequestId" } else { "id" }] = id("issues", &issue);
            Door::Graphql(if is_pull { "updatePullRequest" } else { "updateIssue" }, input)
        };
        let git_ref = format!("git/refs/heads/{branch}");
        let at = |place: String, value: Value| Some((place, value));

        use Door::{Git, Graphql, Rest};
        let (promise, mut doors) = match kind {
            OpenIssue => (
                at(format!("/issues/{next}/title"), json!(text)),
                vec![
                    Rest(
                        "POST",
                        "issues".into(),
                        json!({"title": text, "labels": [label], "milestone": milestone}),
                    ),
                    Graphql("createIssue", json!({"repositoryId": repo, "title": text})),
                ],
            ),
            Edit => (
                at(format!("/issues/{issue}/title"), json!(text)),
                vec![
                    Rest(
                        "PATCH",
                        format!("issues/{issue}"),
                        json!({"title": text, "labels": [label], "milestone": milestone}),
                    ),
                    update(json!({"title": text})),
                ],
            ),
            SetState => (
                at(format!("/issues/{issue}/closed"), json!(state == "closed")),
                vec![
                    Rest(
                        "PATCH",
                        format!("issues/{issue}"),
                        json!({"title": text, "state": state}),
                    ),
                    update(json!({"title": text, "state": state.to_uppercase()})),
                ],
            ),
            Comment => (
                at(
                    format!("/issues/{issue}/comments"),
                    one_more(&facts["issues"][&issue]["comments"]),
                ),
                vec![
                    Rest("POST", format!("issues/{issue}/comments"), json!({"body": text})),
                    Graphql("addComment", json!({"subjectId": id("issues", &issue), "body": text})),
                ],
            ),
            CreateLabel => (
                at(format!("/labels/{label}"), json!(true)),
                vec![
                    Rest("POST", "labels".into(), json!({"name": label})),
                    Graphql(
                        "createLabel",
                        json!({"repositoryId": repo, "name": label, "color": "ffffff"}),
                    ),
                ],
            ),
            DeleteLabel => (
                at(format!("/labels/{label}"), Value::Null),
                vec![
                    Rest("DELETE", format!("labels/{label}"), Value::Null),
                    Graphql("deleteLabel", json!({"id": id("labels", label)})),
                ],
            ),
            AddLabel => (
                at(format!("/issues/{issue}/labels/{label}"), json!(true)),
                vec![
                    Rest("POST", format!("issues/{issue}/labels"), json!({"labels": [label]})),
                    Graphql(
                        "addLabelsToLabelable",
                        json!({"labelableId": id("issues", &issue), "labelIds": [id("labels", label)]}),
                    ),
                ],
            ),
            CreateBranch => (
                at(format!("/branches/{branch}"), sha.clone()),
                vec![
                    Rest(
                        "POST",
                        "git/refs".into(),
                        json!({"ref": format!("refs/heads/{branch}"), "sha": sha}),
                    ),
                    Graphql(
                        "createRef",
                        json!({"repositoryId": repo, "name": format!("refs/heads/{branch}"), "oid": sha}),
                    ),
                    Git(format!("git push -q origin {sha}:refs/heads/{branch}")),
                ],
            ),
            DeleteBranch => (
                at(format!("/branches/{branch}"), Value::Null),
                vec![
                    Rest("DELETE", git_ref, Value::Null),
                    Graphql("deleteRef", json!({"refId": id("branches", branch)})),
                    Git(format!("git push -q origin :{branch}")),
                ],
            ),
            Reset => (
                at(format!("/branches/{branch}"), sha.clone()),
                vec![
                    Rest("PATCH", git_ref, json!({"sha": sha, "force": true})),
                    Graphql(
                        "updateRef",
                        json!({"refId": id("branches", branch), "oid": sha, "force": true}),
                    ),
                    Git(format!("git push -qf origin {sha}:refs/heads/{branch}")),
                ],
            ),
            Commit => {
                let content = BASE64_STANDARD.encode(&text);
                (
                    None,
                    vec![
                        Rest(
                            "PUT",
                            format!("contents/{path}"),
                            json!({"message": text, "content": content, "branch": source}),
                        ),
                        Graphql(
                            "createCommitOnBranch",
                            json!({
                                "branch": {"id": id("branches", &source)}, "expectedHeadOid": sha, "message": {"headline": text},
                                "fileChanges": {"additions": [{"path": path, "contents": content}]},
                            }),
                        ),
                        Git(format!(
                            "git checkout -q {sha}; echo {text} > {path}; git add .; git commit -qm Step; git push -q origin HEAD:{source}"
                        )),
                    ],
                )
            }
            OpenPull => (
                at(format!("/pulls/{next}/sha"), sha.clone()),
                vec![
                    Rest(
                        "POST",
                        "pulls".into(),
                        json!({"title": text, "head": source, "base": base}),
                    ),
                    Graphql(
                        "createPullRequest",
                        json!({"repositoryId": repo, "title": text, "headRefName": source, "baseRefName": base}),
                    ),
                ],
            ),
            Approve => (
                at(format!("/pulls/{pull}/reviews"), one_more(&facts["pulls"][&pull]["reviews"])),
                vec![
                    Rest("POST", format!("pulls/{pull}/reviews"), json!({"event": "APPROVE"})),
                    Graphql(
                        "addPullRequestReview",
                        json!({"pullRequestId": id("pulls", &pull), "event": "APPROVE"}),
                    ),
                ],
            ),
            Merge => (
                at(format!("/pulls/{pull}/merged"), json!(true)),
                vec![
                    Rest("PUT", format!("pulls/{pull}/merge"), json!({"merge_method": method})),
                    Graphql(
                        "mergePullRequest",
                        json!({"pullRequestId": id("pulls", &pull), "mergeMethod": method.to_uppercase()}),
                    ),
                ],
            ),
        };
        Self { kind, promise, door: doors.swap_remove(random.usize(..doors.len())) }
    }
}
