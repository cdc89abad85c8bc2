use super::{APP, id, invalid, issue, timeline, tracker};
use crate::support::{assert_has, json};

#[test]
fn a_new_issue_takes_all_its_keys_and_each_is_an_effect() {
    let hub = tracker("milestones: [v1]\n    issues: [Epic]");
    let body = json!({
        "title": 404, "body": "Text", "labels": ["bug", {"name": "fresh"}], "assignees": ["bob"],
        "milestone": "1", "type": "bug", "parent_issue_id": id(&hub, 1),
    });
    let created = hub.post(&format!("{APP}/issues"), body);
    assert_eq!(created.header("location"), "https://api.github.com/repos/acme/app/issues/2");
    created.is(201, json!({
        "number": 2, "title": "404", "labels": [{"name": "bug"}, {"name": "fresh", "color": "ededed"}],
        "assignee": {"login": "bob"}, "milestone": {"open_issues": 1}, "type": {"name": "Bug"},
        "parent_issue_url": "https://api.github.com/repos/acme/app/issues/1", "author_association": "MEMBER",
    }));
    let asked: Vec<_> = hub
        .effects()
        .into_iter()
        .filter(|effect| !effect.derived)
        .map(|effect| effect.event)
        .collect();
    let expected = "issues.opened issues.labeled issues.labeled issues.assigned issues.milestoned issues.typed sub_issues.sub_issue_added";
    assert_eq!(asked.join(" "), expected);
    let current = hub.header("x-github-api-version", "2026-03-10").get(&issue(2)).ok();
    assert!(current.get("assignee").is_none());
}

#[test]
fn an_outsider_opens_and_edits_but_metadata_is_silently_dropped() {
    let hub = tracker("issues: [Theirs]");
    let carol = hub.user("carol");
    let bare = json!({"labels": [], "assignees": [], "body": null, "author_association": "NONE"});
    carol
        .post(
            &format!("{APP}/issues"),
            json!({"title": "Mine", "labels": ["bug"], "assignee": "bob"}),
        )
        .is(201, bare);
    carol
        .patch(&issue(2), json!({"title": "New", "labels": ["bug"]}))
        .is(200, json!({"title": "New", "labels": []}));
    carol.patch(&issue(1), json!({"title": "Not mine"})).status(403);
    carol.patch(&issue(2), json!({"state": "closed"})).ok();
    carol.patch(&issue(2), json!({"state": "open"})).is(200, json!({"state_reason": "reopened"}));
    hub.patch(&issue(2), json!({"state": "closed"})).ok();
    carol.patch(&issue(2), json!({"state": "open"})).status(403);
    hub.user("reader")
        .patch(&issue(1), json!({"title": "No"}))
        .refuses(403, "Resource not accessible by personal access token");
}

#[test]
fn a_refused_issue_leaves_nothing_behind() {
    let hub = tracker("issues: [One]");
    let create = |body| hub.post(&format!("{APP}/issues"), body);
    let both = json!({"title": "x", "assignee": "bob", "assignees": ["bob"]});
    let why = "You cannot pass both `assignee` and `assignees`. Only one may be provided.";
    create(both.clone()).refuses(422, why);
    hub.patch(&issue(1), both).refuses(422, why);
    create(json!({"body": "x"})).refuses(422, "Invalid request.\n\n\"title\" wasn't supplied.");
    create(json!({"title": " "})).is(422, invalid("title", "missing_field"));
    create(json!({"title": "x", "body": "é".repeat(65_537)})).is(422, invalid("body", "custom"));
    create(json!({"title": "x", "labels": ["fresh"], "assignees": ["carol"]}))
        .is(422, invalid("assignees", "invalid"));
    create(json!({"title": "x", "milestone": 7})).is(422, invalid("milestone", "invalid"));
    create(json!({"title": "x", "type": "Saga"})).is(422, invalid("type", "invalid"));
    assert!(hub.effects().is_empty());
    create(json!({"title": "x", "body": "é".repeat(65_536)})).is(201, json!({"number": 2}));
}

#[test]
fn an_update_replaces_and_null_clears() {
    let hub = tracker(
        "milestones: [v1]\n    issues: [{title: One, body: Text, labels: [bug], assignees: [bob], milestone: v1, type: Task}, Two]",
    );
    let why = json!({"value": "Bug", "rationale": "It crashes", "confidence": "high"});
    hub.patch(&issue(1), json!({"type": why, "labels": ["question"], "assignees": ["tina"]}))
        .is(200, json!({"labels": [{"name": "question"}], "assignees": [{"login": "tina"}]}));
    assert_eq!(hub.effects().last().unwrap().facts["rationale"], "It crashes");
    hub.patch(&issue(1), json!({"body": null, "assignee": null, "milestone": null, "type": null}))
        .is(200, json!({"body": null, "assignee": null, "milestone": null, "type": null}));
    hub.patch(&issue(2), json!({"state_reason": "not_planned"}))
        .is(200, json!({"state": "open", "state_reason": null}));
    hub.patch(
        &issue(2),
        json!({"state": "closed", "state_reason": "duplicate", "duplicate_issue_id": id(&hub, 1)}),
    )
    .is(200, json!({"state_reason": "duplicate", "closed_by": {"login": "alice"}}));
    assert_eq!(timeline(&hub, 2), json!(["marked_as_duplicate", "closed"]));
    let effects = hub.effects().len();
    hub.patch(&issue(2), json!({"state": "closed", "title": "Two"})).ok();
    assert_eq!(hub.effects().len(), effects);

    let events = hub.get(&format!("{APP}/issues/events")).ok();
    assert_has(
        &events[0],
        &json!({"event": "closed", "state_reason": "duplicate", "issue": {"number": 2}}),
    );
    let changed = events
        .as_array()
        .unwrap()
        .iter()
        .find(|event| event["event"] == "issue_type_changed")
        .unwrap();
    hub.get(changed["url"].as_str().unwrap()).is(200, json!({
        "issue_type": {"name": "Bug"}, "prev_issue_type": {"name": "Task"}, "intent": {"confidence": "HIGH"},
    }));
}

#[test]
fn media_types_choose_the_form_of_the_body() {
    let hub = tracker("issues: [{body: '**Bold** <!-- hidden -->'}]");
    let accepting = |form| {
        hub.header("accept", &format!("application/vnd.github.{form}+json")).get(&issue(1)).ok()
    };
    assert_has(
        &accepting("full"),
        &json!({"body": "**Bold** <!-- hidden -->", "body_text": "Bold"}),
    );
    let html = accepting("html");
    assert!(
        html["body_html"].as_str().unwrap().contains("<strong>Bold</strong>")
            && html.get("body").is_none()
    );
}

#[test]
fn disabled_issues_are_gone_and_an_archived_repository_is_read_only() {
    let hub = tracker("settings: {has_issues: false}\n    issues: [One]\n    pulls: [Two]");
    hub.post(&format!("{APP}/issues"), json!({"title": "x"})).status(410);
    hub.get(&issue(1)).status(410);
    hub.get(&issue(2)).status(200);
    let hub = tracker("settings: {archived: true}\n    issues: [One]");
    hub.post(&format!("{}/comments", issue(1)), json!({"body": "x"}))
        .refuses(403, "Repository was archived so is read-only.");
}

#[test]
fn an_organization_has_three_issue_types_and_those_of_its_world() {
    let hub = tracker("issue_types: [{name: Epic, color: purple}]");
    for url in ["/orgs/acme/issue-types", "/repos/acme/lib/issue-types"] {
        assert_eq!(hub.get(url).each("", "name"), json!(["Task", "Bug", "Feature", "Epic"]));
    }
}
