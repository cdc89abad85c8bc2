use super::{APP, invalid, issue, timeline, tracker};
use crate::support::json;

#[test]
fn a_repository_has_each_label_once() {
    let hub = tracker("labels: [bug]\n    issues: [{labels: [bug]}, Two]");
    let labels = format!("{APP}/labels");
    hub.post(&labels, json!({"name": "BUG"})).is(422, invalid("name", "already_exists"));
    hub.post(&labels, json!({"name": "x", "color": "#ff0000"}))
        .is(422, invalid("color", "invalid"));
    hub.post(&labels, json!({"name": "kind/docs", "color": "00ff00"})).status(201);
    hub.get(&format!("{labels}/KIND/docs")).is(200, json!({"color": "00ff00", "default": false}));
    hub.patch(&format!("{labels}/bug"), json!({"new_name": "defect", "archived": true}))
        .is(200, json!({"archived_by": {"login": "alice"}}));
    hub.get(&format!("{}/labels", issue(1))).is(200, json!([{"name": "defect"}]));
    hub.post(&format!("{}/labels", issue(2)), json!(["defect"])).status(422);
    hub.delete(&format!("{labels}/defect")).status(204);
    hub.get(&issue(1)).is(200, json!({"labels": []}));
    hub.get(&format!("{}/events", issue(1))).is(200, json!([{"label": {"name": "bug"}}]));
    assert_eq!(hub.get(&labels).each("", "name"), json!(["kind/docs"]));
}

#[test]
fn labelling_answers_with_the_whole_list() {
    let hub = tracker("issues: [{labels: [bug]}]");
    let url = format!("{}/labels", issue(1));
    let whole = json!([{"name": "bug"}, {"name": "fresh", "color": "ededed"}]);
    hub.post(&url, json!({"labels": [{"name": "fresh", "rationale": "It is new"}]}))
        .is(200, whole.clone());
    hub.post(&url, json!(["Bug", "fresh"])).is(200, whole);
    assert_eq!(hub.events(), ["label.created", "issues.labeled"]);
    assert_eq!(
        hub.get(&format!("{}/events", issue(1))).ok()[1]["intent"]["rationale"],
        "It is new"
    );
    for name in ["question", "unheard-of"] {
        hub.delete(&format!("{url}/{name}")).refuses(404, "Label does not exist");
    }
    hub.delete(&format!("{url}/bug")).is(200, json!([{"name": "fresh"}]));
    hub.user("carol").post(&url, json!(["bug"])).status(403);
    hub.user("tina").post(&url, json!(["another"])).status(403);
    hub.user("tina")
        .put(&url, json!({"labels": ["question"]}))
        .is(200, json!([{"name": "question"}]));
    hub.delete(&url).status(204);
    hub.get(&url).is(200, json!([]));
}

#[test]
fn assigning_passes_over_outsiders_unless_they_take_part() {
    let hub = tracker("issues: [One, {comments: [{author: carol, body: Me}]}]");
    assert_eq!(
        hub.get(&format!("{APP}/assignees")).each("", "login"),
        json!(["alice", "bob", "tina"])
    );
    for (url, status) in [
        (format!("{APP}/assignees/bob"), 204),
        (format!("{APP}/assignees/carol"), 404),
        (format!("{}/assignees/carol", issue(2)), 204),
    ] {
        hub.get(&url).status(status);
    }
    let (url, wanted) =
        (format!("{}/assignees", issue(1)), json!({"assignees": ["bob", "carol", "nobody"]}));
    hub.user("carol").post(&url, wanted.clone()).is(201, json!({"assignees": []}));
    hub.post(&url, wanted.clone()).is(201, json!({"assignees": [{"login": "bob"}]}));
    assert_eq!(
        hub.post(&format!("{}/assignees", issue(2)), wanted.clone()).each("/assignees", "login"),
        json!(["bob", "carol"])
    );
    hub.send("DELETE", &url, wanted.to_string()).is(200, json!({"assignees": []}));
    assert_eq!(hub.get(&format!("{}/events", issue(1))).ok()[1]["assigner"]["login"], "alice");
}

#[test]
fn a_milestone_counts_its_issues_and_pull_requests() {
    let hub = tracker(
        "milestones: [{title: v1, due: 2026-12-01}]\n    issues: [{milestone: v1, labels: [bug]}]\n    pulls: [{milestone: v1, state: merged}]",
    );
    let (list, v1) = (format!("{APP}/milestones"), format!("{APP}/milestones/1"));
    hub.get(&v1).is(200, json!({"open_issues": 1, "closed_issues": 1}));
    hub.patch(&issue(1), json!({"state": "closed"}))
        .is(200, json!({"milestone": {"open_issues": 0, "closed_issues": 2}}));
    hub.patch(&issue(1), json!({"state": "open"}))
        .is(200, json!({"milestone": {"open_issues": 1, "closed_issues": 1}}));
    hub.get(&format!("{v1}/labels")).is(200, json!([{"name": "bug"}]));
    hub.post(&list, json!({"title": "v1"})).is(422, invalid("title", "already_exists"));
    hub.post(&list, json!({"title": "v0", "due_on": "2026-11-01T00:00:00Z"}))
        .is(201, json!({"number": 2}));
    let titles = |query| hub.get(&format!("{list}?{query}")).each("", "title");
    assert_eq!(titles(""), json!(["v0", "v1"]));
    assert_eq!(titles("sort=completeness&direction=desc"), json!(["v1", "v0"]));
    hub.patch(&format!("{list}/2"), json!({"state": "closed", "description": "Done"}))
        .is(200, json!({"state": "closed"}));
    assert_eq!(titles("state=closed"), json!(["v0"]));
    assert!(hub.events().ends_with(&["milestone.edited".into(), "milestone.closed".into()]));
    hub.delete(&format!("{list}/2")).status(204);
    hub.delete(&v1).status(204);
    assert_eq!(timeline(&hub, 1).as_array().unwrap().last().unwrap(), "demilestoned");
    hub.post(&list, json!({"title": "v2"})).is(201, json!({"number": 3}));
}
