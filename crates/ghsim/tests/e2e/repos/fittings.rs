//! Deployments, commit comments, deploy keys, autolinks and issue templates.

use super::{app, asked, hub};
use crate::support::{Value, json};

fn url(object: &Value, key: &str) -> String {
    object[key].as_str().unwrap().into()
}

#[test]
fn a_deployment_may_merge_or_refuse_instead() {
    let hub = hub("
    commits: [{id: base, files: {a: a}}, {files: {a: main}}]
    branches:
      behind: {from: base, files: {b: b}}
      clash: {from: base, files: {a: other}}
      red: {files: {c: c}, statuses: {ci: failure, lint: success}}");
    let deploy = |body| hub.post(&app("deployments"), body);
    deploy(json!({"ref": "absent"})).refuses(422, "No ref found for: absent");
    deploy(json!({"ref": "clash"})).refuses(409, "Conflict merging main into clash.");
    deploy(json!({"ref": "red"})).refuses(409, "Conflict: Commit status checks failed for red.");
    deploy(json!({"ref": "behind"})).refuses(202, "Auto-merged main into behind on deployment.");
    assert_eq!(asked(&hub), ["push"]);
    deploy(json!({"ref": "behind"}))
        .is(201, json!({"environment": "production", "production_environment": true}));
    deploy(json!({"ref": "clash", "auto_merge": false})).status(201);
    deploy(json!({"ref": "red", "required_contexts": ["lint"], "payload": {"a": 1}})).status(201);
    hub.get(&app("deployments?ref=red&task=deploy")).is(200, json!([{"payload": {"a": 1}}]));
}

#[test]
fn a_success_retires_the_deployment_before_it() {
    let hub = hub("");
    let [old, new] = [(); 2].map(|()| {
        let deployment =
            hub.post(&app("deployments"), json!({"ref": "main", "environment": "staging"})).ok();
        let status = hub
            .post(
                &url(&deployment, "statuses_url"),
                json!({"state": "success", "log_url": "https://example.com"}),
            )
            .ok();
        hub.get(&url(&status, "url"))
            .is(200, json!({"environment": "staging", "target_url": "https://example.com"}));
        deployment
    });
    assert_eq!(
        hub.get(&url(&old, "statuses_url")).each("", "state"),
        json!(["inactive", "success"])
    );
    hub.delete(&url(&new, "url")).status(422);
    hub.delete(&url(&old, "url")).status(204);
    hub.get(&url(&new, "url")).is(200, json!({"ref": "main"}));
    assert_eq!(asked(&hub)[..2], ["deployment.created", "deployment_status.created"]);
}

#[test]
fn a_commit_comment_is_its_authors_and_the_writers_to_change() {
    let hub = hub("");
    let carol = hub.user("carol");
    let own = carol
        .post(
            &app("commits/main/comments"),
            json!({"body": "Nice", "path": "README.md", "position": 1}),
        )
        .status(201)
        .json;
    let other = hub.post(&app("commits/main/comments"), json!({"body": "Thanks"})).ok();
    carol.patch(&url(&own, "url"), json!({"body": "Neat"})).ok();
    carol.delete(&url(&other, "url")).status(404);
    hub.user("bob").delete(&url(&other, "url")).status(204);
    let comment = json!({"body": "Neat", "path": "README.md", "author_association": "NONE"});
    hub.get(&url(&own, "url")).is(200, comment.clone());
    for list in ["comments", "commits/main/comments"] {
        hub.get(&app(list)).is(200, json!([comment]));
    }
    hub.get(&app("commits/main")).is(200, json!({"commit": {"comment_count": 1}}));
}

#[test]
fn gh_manages_deploy_keys_and_autolinks() {
    let hub = hub("");
    let key = format!("ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI{}", "A".repeat(43));
    hub.folder.write("key.pub", format!("{key} ci@host\n"));
    hub.sh("export GH_REPO=acme/app; gh repo deploy-key add key.pub; gh repo autolink create JIRA- 'https://example.com/<num>'").ok();
    let keys =
        hub.get(&app("keys")).is(200, json!([{"key": key, "title": "ci@host", "read_only": true}]));
    hub.get(&url(&keys[0], "url")).is(200, json!({"added_by": "alice"}));
    hub.user("bob").get(&app("keys")).status(404);
    hub.post("/repos/acme/secret/keys", json!({"key": key}))
        .is(422, json!({"errors": [{"message": "key is already in use"}]}));
    hub.post(&app("keys"), json!({"key": "nonsense"})).status(422);
    hub.post(
        &app("autolinks"),
        json!({"key_prefix": "jira-", "url_template": "https://example.com/<num>"}),
    )
    .status(422);
    let script = "export GH_REPO=acme/app; link=$(gh repo autolink list --json id -q '.[0].id')
        gh repo autolink view $link --json keyPrefix -q .keyPrefix; gh repo autolink delete $link --yes > /dev/null
        gh repo deploy-key delete $(gh repo deploy-key list --json id -q '.[0].id')";
    assert_eq!(hub.sh(script).ok(), "JIRA-");
    assert_eq!(
        asked(&hub),
        ["deploy_key.created", "autolink.created", "autolink.deleted", "deploy_key.deleted"]
    );
}

#[test]
fn issue_templates_are_read_from_their_folder() {
    let hub = hub(r#"
    files:
      .github/ISSUE_TEMPLATE/bug.md: "---\nname: Bug\nabout: It broke\nlabels: bug, absent\nassignees: [bob]\n---\n\nSteps\n"
      .github/ISSUE_TEMPLATE/plain.md: No front matter
      .github/ISSUE_TEMPLATE/config.yml: "{blank_issues_enabled: false, contact_links: [{name: Chat, url: 'https://example.com', about: Ask}]}""#);
    let query = r#"{ repository(owner: "acme", name: "app") { isBlankIssuesEnabled contactLinks { name url about } issueTemplates {
        filename name about title body type { name } labels(first: 5) { nodes { name } } assignees(first: 5) { nodes { login } } } } }"#;
    let template = json!({"name": "Bug", "title": null, "body": "Steps\n", "labels": {"nodes": [{"name": "bug"}]}, "assignees": {"nodes": [{"login": "bob"}]}});
    let repository = json!({"isBlankIssuesEnabled": false, "contactLinks": [{"name": "Chat"}], "issueTemplates": [template]});
    hub.graphql(query, json!({})).is(200, json!({"data": {"repository": repository}}));
}
