use super::Watched;
use crate::support::{assert_has, json};

const ISSUE: &str = "/repos/acme/app/issues/1";

#[test]
fn an_issue_tells_of_each_change_with_what_it_was_before() {
    let hub = Watched::repo("    milestones: [v1]");
    let issue = hub
        .user("bob")
        .post("/repos/acme/app/issues", json!({"title": "Crash", "body": "Boom"}))
        .ok();
    let opened = hub.got_one(
        "issues.opened",
        json!({"sender": {"login": "bob"}, "repository": {"full_name": "acme/app"}, "organization": {"login": "acme"}}),
    );
    assert_eq!(opened["issue"], issue);
    assert!(opened.get("installation").is_none());

    let edits = [
        (
            json!({"title": "Hang", "body": "Zzz"}),
            "edited",
            json!({"changes": {"title": {"from": "Crash"}, "body": {"from": "Boom"}}}),
        ),
        (
            json!({"labels": ["bug"]}),
            "labeled",
            json!({"label": {"name": "bug"}, "issue": {"labels": [{"name": "bug"}]}}),
        ),
        (
            json!({"labels": []}),
            "unlabeled",
            json!({"label": {"name": "bug"}, "issue": {"labels": []}}),
        ),
        (json!({"assignees": ["bob"]}), "assigned", json!({"assignee": {"login": "bob"}})),
        (
            json!({"assignees": []}),
            "unassigned",
            json!({"assignee": {"login": "bob"}, "issue": {"assignee": null}}),
        ),
        (json!({"milestone": 1}), "milestoned", json!({"milestone": {"title": "v1"}})),
        (
            json!({"milestone": null}),
            "demilestoned",
            json!({"milestone": {"title": "v1"}, "issue": {"milestone": null}}),
        ),
        (json!({"type": "Bug"}), "typed", json!({"type": {"name": "Bug"}})),
        (json!({"type": null}), "untyped", json!({"type": {"name": "Bug"}})),
        (
            json!({"state": "closed"}),
            "closed",
            json!({"issue": {"state": "closed", "state_reason": "completed"}}),
        ),
        (json!({"state": "open"}), "reopened", json!({"issue": {"state": "open"}})),
    ];
    for (edit, action, expected) in edits {
        hub.patch(ISSUE, edit).ok();
        hub.got_one(&format!("issues.{action}"), expected);
    }

    hub.sh("cd; export GH_REPO=acme/app; gh issue lock 1 -r spam; gh issue unlock 1; gh issue pin 1; gh issue unpin 1").ok();
    let [locked, ..] =
        hub.got(["issues.locked", "issues.unlocked", "issues.pinned", "issues.unpinned"]);
    assert_has(&locked, &json!({"issue": {"locked": true, "active_lock_reason": "spam"}}));
    hub.sh("gh issue transfer 1 acme/lib -R acme/app; gh issue delete 1 --yes -R acme/lib").ok();
    let [moved, deleted] = hub.got(["issues.transferred", "issues.deleted"]);
    assert_has(
        &moved["changes"],
        &json!({"new_issue": {"title": "Hang"}, "new_repository": {"name": "lib"}}),
    );
    assert_has(&deleted, &json!({"issue": {"title": "Hang"}, "repository": {"name": "lib"}}));
}

#[test]
fn each_payload_shows_the_world_as_its_own_event_left_it() {
    let hub = Watched::repo("    issues: [Crash]");
    let comment = hub.post(&format!("{ISSUE}/comments"), json!({"body": "First"})).ok();
    let url = comment["url"].as_str().unwrap();
    hub.patch(url, json!({"body": "Second"})).ok();
    hub.put(&format!("{url}/pin"), json!({})).ok();
    hub.delete(&format!("{url}/pin")).ok();
    hub.post(&format!("{url}/reactions"), json!({"content": "heart"})).ok();
    hub.delete(url).ok();
    let [created, edited, _, _, deleted] = hub.got([
        "issue_comment.created",
        "issue_comment.edited",
        "issue_comment.pinned",
        "issue_comment.unpinned",
        "issue_comment.deleted",
    ]);
    assert_has(&created, &json!({"comment": {"body": "First"}, "issue": {"comments": 1}}));
    assert_has(
        &edited,
        &json!({"comment": {"body": "Second"}, "changes": {"body": {"from": "First"}}}),
    );
    assert_has(&deleted, &json!({"comment": {"body": "Second"}, "issue": {"comments": 0}}));
}

#[test]
fn both_ends_of_a_link_are_told() {
    let hub = Watched::repo("    issues: [Epic]");
    let other = hub.post("/repos/acme/lib/issues", json!({"title": "Part"})).ok()["id"].clone();
    hub.got(["issues.opened"]);
    hub.post(&format!("{ISSUE}/sub_issues"), json!({"sub_issue_id": other})).ok();
    hub.send("DELETE", &format!("{ISSUE}/sub_issue"), json!({"sub_issue_id": other}).to_string())
        .ok();
    let [upper, lower, ..] = hub.got([
        "sub_issues.sub_issue_added",
        "sub_issues.parent_issue_added",
        "sub_issues.sub_issue_removed",
        "sub_issues.parent_issue_removed",
    ]);
    assert_has(
        &upper,
        &json!({"sub_issue_id": other, "sub_issue_repo": {"name": "lib"}, "repository": {"name": "app"}}),
    );
    assert_has(
        &lower,
        &json!({"parent_issue": {"title": "Epic"}, "parent_issue_repo": {"name": "app"}}),
    );

    hub.post(&format!("{ISSUE}/dependencies/blocked_by"), json!({"issue_id": other})).ok();
    hub.delete(&format!("{ISSUE}/dependencies/blocked_by/{other}")).ok();
    let payloads = hub.got([
        "issue_dependencies.blocked_by_added",
        "issue_dependencies.blocking_added",
        "issue_dependencies.blocked_by_removed",
        "issue_dependencies.blocking_removed",
    ]);
    for payload in payloads {
        assert_has(
            &payload,
            &json!({"blocked_issue": {"title": "Epic"}, "blocking_issue_id": other}),
        );
    }
}

#[test]
fn labels_and_milestones_name_only_what_changed() {
    let hub = Watched::repo("");
    hub.post("/repos/acme/app/labels", json!({"name": "ui", "color": "ff0000"})).ok();
    hub.patch("/repos/acme/app/labels/ui", json!({"new_name": "ux", "description": "Looks"})).ok();
    hub.delete("/repos/acme/app/labels/ux").ok();
    let [_, edited, deleted] = hub.got(["label.created", "label.edited", "label.deleted"]);
    assert_eq!(edited["changes"], json!({"name": {"from": "ui"}, "description": {"from": ""}}));
    assert_eq!(deleted["label"]["name"], "ux");

    let created = hub
        .post(
            "/repos/acme/app/milestones",
            json!({"title": "v1", "due_on": "2030-01-01T08:00:00Z"}),
        )
        .ok();
    for edit in [
        json!({"title": "v2", "due_on": "2031-01-01T08:00:00Z"}),
        json!({"state": "closed"}),
        json!({"state": "open"}),
    ] {
        hub.patch("/repos/acme/app/milestones/1", edit).ok();
    }
    hub.delete("/repos/acme/app/milestones/1").ok();
    let [_, edited, ..] = hub.got([
        "milestone.created",
        "milestone.edited",
        "milestone.closed",
        "milestone.opened",
        "milestone.deleted",
    ]);
    assert_eq!(
        edited["changes"],
        json!({"title": {"from": "v1"}, "due_on": {"from": created["due_on"]}})
    );
}
