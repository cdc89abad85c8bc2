use super::Watched;
use crate::support::{assert_has, json};

const ZERO: &str = "0000000000000000000000000000000000000000";

#[test]
fn a_push_lists_its_commits_and_a_deletion_has_none() {
    let hub = Watched::repo("");
    let git = |script: &str| hub.sh(&format!("cd app; {script}")).ok();
    hub.sh("git clone -q https://github.com/acme/app").ok();
    git("git checkout -qb next; echo new > new.txt; git add .; GIT_COMMITTER_DATE='2030-01-02T03:04:05+02:00' git commit -qm Add
        git rm -q old.txt; echo two > README.md; git commit -qam Change; git push -q origin next");
    let [push, create] = hub.got(["push", "create"]);
    let commits = json!([
        {"message": "Add", "added": ["new.txt"], "distinct": true, "timestamp": "2030-01-02T03:04:05+02:00"},
        {"message": "Change", "added": [], "removed": ["old.txt"], "modified": ["README.md"]},
    ]);
    let head = git("git rev-parse HEAD");
    assert_has(
        &push,
        &json!({"ref": "refs/heads/next", "before": ZERO, "after": head, "created": true, "commits": commits}),
    );
    assert_has(
        &push,
        &json!({"head_commit": {"id": head}, "pusher": {"name": "alice"}, "repository": {"organization": "acme"}}),
    );
    assert!(
        push["repository"]["created_at"].is_i64() && create["repository"]["created_at"].is_string()
    );
    assert_has(&create, &json!({"ref": "next", "ref_type": "branch", "master_branch": "main"}));

    git("git commit -q --amend -m Again; git push -qf origin next");
    let forced = hub.got_one(
        "push",
        json!({"before": head, "forced": true, "commits": [{"message": "Again"}]}),
    );
    let compare = format!(
        "https://github.com/acme/app/compare/{:.12}...{:.12}",
        head,
        forced["after"].as_str().unwrap()
    );
    assert_eq!(forced["compare"], compare);
    git("git tag v1; git push -q origin v1");
    let [push, create] = hub.got(["push", "create"]);
    assert_has(
        &push,
        &json!({"ref": "refs/tags/v1", "base_ref": "refs/heads/next", "commits": [], "head_commit": {"message": "Again"}}),
    );
    assert_has(&create, &json!({"ref": "v1", "ref_type": "tag"}));
    git("git push -q origin :next");
    let [push, delete] = hub.got(["push", "delete"]);
    assert_has(&push, &json!({"after": ZERO, "deleted": true, "head_commit": null, "commits": []}));
    assert_has(&delete, &json!({"ref": "next", "ref_type": "branch"}));

    git("for tag in a b c d; do git tag $tag; done; git push -q --tags");
    hub.got([]);
}

#[test]
fn a_repository_tells_of_its_life() {
    let hub = Watched::repo("");
    hub.post("/orgs/acme/repos", json!({"name": "new"})).ok();
    hub.got_one("repository.created", json!({"repository": {"full_name": "acme/new"}}));
    let edit = |body| hub.patch("/repos/acme/new", body).ok();
    edit(json!({"description": "New"}));
    assert_eq!(
        hub.got_one("repository.edited", json!({}))["changes"],
        json!({"description": {"from": null}})
    );
    for (key, value) in
        [("private", true), ("private", false), ("archived", true), ("archived", false)]
    {
        edit(json!({key: value}));
    }
    hub.got([
        "repository.privatized",
        "public",
        "repository.publicized",
        "repository.archived",
        "repository.unarchived",
    ]);
    edit(json!({"name": "newer"}));
    hub.got_one(
        "repository.renamed",
        json!({"changes": {"repository": {"name": {"from": "new"}}}}),
    );
    hub.delete("/repos/acme/newer").ok();
    hub.got_one("repository.deleted", json!({"repository": {"name": "newer"}}));

    hub.user("bob").post("/repos/acme/app/forks", json!({})).ok();
    hub.got_one(
        "fork",
        json!({"forkee": {"full_name": "bob/app", "fork": true}, "sender": {"login": "bob"}}),
    );
    hub.post("/user/repos", json!({"name": "own"})).ok();
    hub.post("/repos/alice/own/transfer", json!({"new_owner": "acme"})).ok();
    hub.got_one(
        "repository.transferred",
        json!({"changes": {"owner": {"from": {"user": {"login": "alice"}}}}}),
    );
}

#[test]
fn a_release_is_published_and_then_released() {
    let hub = Watched::repo("    tags: {v1: main}");
    let draft = hub
        .post(
            "/repos/acme/app/releases",
            json!({"tag_name": "v1", "name": "One", "draft": true, "prerelease": true}),
        )
        .ok();
    let url = draft["url"].as_str().unwrap();
    hub.got_one("release.created", json!({"release": {"draft": true}}));
    hub.patch(url, json!({"name": "Uno"})).ok();
    hub.got_one("release.edited", json!({"changes": {"name": {"from": "One"}}}));
    hub.patch(url, json!({"draft": false})).ok();
    hub.got(["release.published", "release.prereleased"]);
    hub.patch(url, json!({"prerelease": false})).ok();
    let [_, released] = hub.got(["release.edited", "release.released"]);
    assert_eq!(released["release"]["prerelease"], false);
    hub.patch(url, json!({"draft": true})).ok();
    hub.delete(url).ok();
    hub.got(["release.unpublished", "release.deleted"]);
}

#[test]
fn deployments_commit_comments_and_deploy_keys_are_told_of() {
    let hub = Watched::repo("");
    let statuses = hub
        .post("/repos/acme/app/deployments", json!({"ref": "main", "environment": "staging"}))
        .ok()["statuses_url"]
        .take();
    hub.got_one(
        "deployment.created",
        json!({"deployment": {"ref": "main", "environment": "staging"}}),
    );
    for state in ["success", "inactive"] {
        hub.post(statuses.as_str().unwrap(), json!({"state": state})).ok();
    }
    hub.got_one("deployment_status.created", json!({"deployment_status": {"state": "success"}}));

    let comment = hub.post("/repos/acme/app/commits/main/comments", json!({"body": "Nice"})).ok();
    hub.delete(comment["url"].as_str().unwrap()).ok();
    hub.got_one("commit_comment.created", json!({"comment": comment}));
    let key = hub
        .post(
            "/repos/acme/app/keys",
            json!({"title": "CI", "key": "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5"}),
        )
        .ok();
    hub.got_one("deploy_key.created", json!({"key": key}));
    hub.delete(key["url"].as_str().unwrap()).ok();
    hub.got_one("deploy_key.deleted", json!({"key": key}));
}
