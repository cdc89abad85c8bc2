use super::Watched;
use crate::support::{assert_has, json};

const PULL: &str = "/repos/acme/app/pulls/1";
const SEED: &str = "    pulls: [{title: Fix, head: fix, files: {README.md: \"two\\n\"}}]";

#[test]
fn a_pull_request_tells_of_its_life_and_its_merge_is_a_closing() {
    let hub = Watched::repo(
        "    milestones: [v1]
    settings: {allow_auto_merge: true}
    protection: {main: {checks: [test]}}
    branches: {fix: {files: {a.txt: a}}, next: {files: {b.txt: b}}}",
    );
    hub.post("/repos/acme/app/pulls", json!({"title": "Fix", "head": "fix", "base": "next"})).ok();
    let opened = hub.got_one(
        "pull_request.opened",
        json!({"number": 1, "pull_request": {"mergeable": null, "changed_files": 1}}),
    );
    hub.patch(PULL, json!({"title": "Mend"})).ok();
    hub.got_one("pull_request.edited", json!({"changes": {"title": {"from": "Fix"}}}));
    hub.patch(PULL, json!({"base": "main"})).ok();
    let base = &opened["pull_request"]["base"];
    hub.got_one(
        "pull_request.edited",
        json!({"changes": {"base": {"ref": {"from": "next"}, "sha": {"from": base["sha"]}}}}),
    );
    hub.sim.step("push: {repo: acme/app, pull: 1, files: {a.txt: b}}").unwrap();
    let [push, moved] = hub.got(["push", "pull_request.synchronize"]);
    assert_has(
        &moved,
        &json!({"before": push["before"], "after": push["after"], "pull_request": {"head": {"sha": push["after"]}}}),
    );

    let edits = [
        (json!({"labels": ["bug"]}), "labeled", json!({"label": {"name": "bug"}})),
        (json!({"labels": []}), "unlabeled", json!({"label": {"name": "bug"}})),
        (json!({"assignees": ["bob"]}), "assigned", json!({"assignee": {"login": "bob"}})),
        (json!({"assignees": []}), "unassigned", json!({"assignee": {"login": "bob"}})),
        (
            json!({"milestone": 1}),
            "milestoned",
            json!({"pull_request": {"milestone": {"title": "v1"}}}),
        ),
        (json!({"milestone": null}), "demilestoned", json!({"milestone": {"title": "v1"}})),
        (json!({"state": "closed"}), "closed", json!({"pull_request": {"merged": false}})),
        (json!({"state": "open"}), "reopened", json!({"pull_request": {"state": "open"}})),
    ];
    for (edit, action, expected) in edits {
        hub.patch("/repos/acme/app/issues/1", edit).ok();
        hub.got_one(&format!("pull_request.{action}"), expected);
    }
    let commands = [
        ("lock 1", "locked"),
        ("unlock 1", "unlocked"),
        ("ready 1 --undo", "converted_to_draft"),
        ("ready 1", "ready_for_review"),
        ("merge 1 --auto --squash", "auto_merge_enabled"),
        ("merge 1 --disable-auto", "auto_merge_disabled"),
    ];
    for (command, action) in commands {
        hub.sh(&format!("gh pr {command} -R acme/app")).ok();
        hub.got_one(
            &format!("pull_request.{action}"),
            json!({"pull_request": {"locked": action == "locked"}}),
        );
    }
    hub.post("/repos/acme/app/issues/1/comments", json!({"body": "Hi"})).ok();
    hub.got_one(
        "issue_comment.created",
        json!({"issue": {"pull_request": {"html_url": "https://github.com/acme/app/pull/1"}}}),
    );

    let sha = hub.put(&format!("{PULL}/merge"), json!({})).ok()["sha"].clone();
    let [closed, push] = hub.got(["pull_request.closed", "push"]);
    assert_has(
        &closed["pull_request"],
        &json!({"merged": true, "merge_commit_sha": sha, "merged_by": {"login": "alice"}}),
    );
    assert_has(
        &push,
        &json!({"after": sha, "commits": [{"distinct": false}, {"distinct": false}, {"distinct": true}]}),
    );
}

#[test]
fn a_review_has_its_state_in_lower_case_and_a_pending_one_is_secret() {
    let hub = Watched::repo(&format!("    collaborators: {{bob: write}}\n{SEED}"));
    let (bob, requests) = (hub.user("bob"), format!("{PULL}/requested_reviewers"));
    hub.post(&requests, json!({"reviewers": ["bob"]})).ok();
    hub.got_one("pull_request.review_requested", json!({"requested_reviewer": {"login": "bob"}}));
    hub.send("DELETE", &requests, r#"{"reviewers": ["bob"]}"#).ok();
    hub.got_one(
        "pull_request.review_request_removed",
        json!({"requested_reviewer": {"login": "bob"}}),
    );

    let comments = json!([{"path": "README.md", "line": 1, "body": "Why?"}]);
    let review = format!(
        "{PULL}/reviews/{}",
        bob.post(&format!("{PULL}/reviews"), json!({"comments": comments})).ok()["id"]
    );
    hub.got([]);
    bob.post(&format!("{review}/events"), json!({"event": "REQUEST_CHANGES", "body": "No"}))
        .is(200, json!({"state": "CHANGES_REQUESTED"}));
    let [submitted, comment] =
        hub.got(["pull_request_review.submitted", "pull_request_review_comment.created"]);
    assert_eq!(submitted["review"]["state"], "changes_requested");
    assert!(submitted["pull_request"].get("merged").is_none());
    assert_has(
        &comment["comment"],
        &json!({"line": 1, "pull_request_review_id": submitted["review"]["id"]}),
    );
    bob.put(&review, json!({"body": "Not yet"})).ok();
    hub.got_one("pull_request_review.edited", json!({"changes": {"body": {"from": "No"}}}));
    hub.put(&format!("{review}/dismissals"), json!({"message": "Done"})).ok();
    hub.got_one("pull_request_review.dismissed", json!({"review": {"state": "dismissed"}}));

    let query = "{ repository(owner: \"acme\", name: \"app\") { pullRequest(number: 1) { reviewThreads(first: 1) { nodes { id } } } } }";
    let thread = hub.data(query, json!({}))["repository"]["pullRequest"]["reviewThreads"]["nodes"]
        [0]["id"]
        .clone();
    for verb in ["resolve", "unresolve"] {
        hub.data(&format!("mutation {{ {verb}ReviewThread(input: {{threadId: {thread}}}) {{ clientMutationId }} }}"), json!({}));
        hub.got_one(
            &format!("pull_request_review_thread.{verb}d"),
            json!({"thread": {"node_id": thread, "comments": [{"body": "Why?"}]}}),
        );
    }
    let url = comment["comment"]["url"].as_str().unwrap();
    bob.patch(url, json!({"body": "How?"})).ok();
    hub.got_one(
        "pull_request_review_comment.edited",
        json!({"changes": {"body": {"from": "Why?"}}}),
    );
    bob.delete(url).ok();
    hub.got_one("pull_request_review_comment.deleted", json!({"comment": {"body": "How?"}}));
}

#[test]
fn protection_and_rulesets_tell_what_changed() {
    let hub = Watched::repo("");
    let url = "/repos/acme/app/branches/main/protection";
    for (contexts, admins) in [(json!(["lint"]), false), (json!(["lint", "test"]), true)] {
        let checks = json!({"strict": true, "contexts": contexts});
        hub.put(url, json!({"required_status_checks": checks, "enforce_admins": admins, "required_pull_request_reviews": null, "restrictions": null})).ok();
    }
    hub.delete(url).ok();
    let [created, edited, _] = hub.got([
        "branch_protection_rule.created",
        "branch_protection_rule.edited",
        "branch_protection_rule.deleted",
    ]);
    assert_has(
        &created["rule"],
        &json!({"name": "main", "required_status_checks": ["lint"], "strict_required_status_checks_policy": true}),
    );
    let changes = json!({
        "admin_enforced": {"from": false},
        "required_status_checks": {"from": ["lint"]},
        "required_status_checks_enforcement_level": {"from": "non_admins"},
    });
    assert_eq!(edited["changes"], changes);

    let ruleset = json!({"name": "Keep", "enforcement": "active", "rules": [{"type": "deletion"}]});
    let url = format!(
        "/repos/acme/app/rulesets/{}",
        hub.post("/repos/acme/app/rulesets", ruleset).ok()["id"]
    );
    let conditions = json!({"ref_name": {"include": ["~ALL"], "exclude": []}});
    hub.put(
        &url,
        json!({"name": "Guard", "conditions": conditions, "rules": [{"type": "creation"}]}),
    )
    .ok();
    hub.delete(&url).ok();
    let [_, edited, _] = hub.got([
        "repository_ruleset.created",
        "repository_ruleset.edited",
        "repository_ruleset.deleted",
    ]);
    let changes = json!({
        "name": {"from": "Keep"},
        "conditions": {"updated": [{"changes": {"include": {"from": []}}}]},
        "rules": {"added": [{"type": "creation"}], "deleted": [{"type": "deletion"}]},
    });
    assert_has(&edited["changes"], &changes);
}
