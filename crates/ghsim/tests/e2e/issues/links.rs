use super::{id, issue, timeline, tracker};
use crate::support::json;

#[test]
fn sub_issues_form_an_ordered_tree() {
    let hub = tracker(
        "issues: [Epic, {parent: 1, state: closed}, {parent: 1}, Other]\n    pulls: [Five]",
    );
    let children = |number| format!("{}/sub_issues", issue(number));
    let add = |parent, child| hub.post(&children(parent), json!({"sub_issue_id": id(&hub, child)}));
    hub.post(&children(1), json!({"sub_issue_id": 4})).status(404);
    for (parent, child) in [(1, 1), (1, 2), (4, 2), (2, 1), (1, 5)] {
        add(parent, child).status(422);
    }
    add(1, 4).is(
        201,
        json!({"sub_issues_summary": {"total": 3, "completed": 1, "percent_completed": 33}}),
    );
    hub.patch(
        &format!("{}/priority", children(1)),
        json!({"sub_issue_id": id(&hub, 4), "before_id": id(&hub, 2)}),
    )
    .ok();
    assert_eq!(hub.get(&children(1)).each("", "number"), json!([4, 2, 3]));
    hub.post(&children(4), json!({"sub_issue_id": id(&hub, 3), "replace_parent": true}))
        .status(201);
    hub.get(&format!("{}/parent", issue(3))).is(200, json!({"number": 4}));
    let remove = || {
        hub.send(
            "DELETE",
            &format!("{}/sub_issue", issue(4)),
            json!({"sub_issue_id": id(&hub, 3)}).to_string(),
        )
    };
    remove().status(200);
    remove().status(400);
    hub.get(&format!("{}/parent", issue(3))).status(404);
    assert_eq!(
        timeline(&hub, 3),
        json!([
            "parent_issue_added",
            "parent_issue_removed",
            "parent_issue_added",
            "parent_issue_removed"
        ])
    );
    hub.user("carol").post(&children(4), json!({"sub_issue_id": id(&hub, 3)})).status(403);
}

#[test]
fn a_tree_has_eight_levels() {
    let chain: Vec<_> = (1..8).map(|parent| format!("{{parent: {parent}}}")).collect();
    let hub = tracker(&format!("issues: [Root, {}, Ninth]", chain.join(", ")));
    let add = |parent| {
        hub.post(&format!("{}/sub_issues", issue(parent)), json!({"sub_issue_id": id(&hub, 9)}))
    };
    add(8).status(422);
    add(7).status(201);
}

#[test]
fn dependencies_have_two_ends_and_no_cycle() {
    let hub = tracker("issues: [{blocked_by: [2, 'acme/secret#1']}, {state: closed}, Three]");
    let blockers = |number| format!("{}/dependencies/blocked_by", issue(number));
    let block = |number, by| hub.post(&blockers(number), json!({"issue_id": id(&hub, by)}));
    assert_eq!(hub.get(&blockers(1)).each("", "title"), json!(["Issue 2", "Hidden"]));
    assert_eq!(hub.user("carol").get(&blockers(1)).each("", "number"), json!([2]));
    block(2, 3).is(201, json!({"issue_dependencies_summary": {"blocked_by": 1, "blocking": 1}}));
    hub.get(&issue(1))
        .is(200, json!({"issue_dependencies_summary": {"blocked_by": 1, "total_blocked_by": 2}}));
    for (number, by) in [(2, 3), (3, 1), (3, 3)] {
        block(number, by).status(422);
    }
    hub.get(&format!("{}/dependencies/blocking", issue(3))).is(200, json!([{"number": 2}]));
    hub.delete(&format!("{}/{}", blockers(2), id(&hub, 3))).status(200);
    assert_eq!(timeline(&hub, 3), json!(["blocking_added", "blocking_removed"]));
    assert_eq!(
        hub.events()[..2],
        ["issue_dependencies.blocked_by_added", "issue_dependencies.blocking_added"]
    );

    let related = |number| format!("{}/relates_to", issue(number));
    hub.post(&related(1), json!({"issue_id": id(&hub, 3)})).status(201);
    hub.get(&related(3)).is(200, json!([{"number": 1}]));
    hub.delete(&format!("{}/{}", related(3), id(&hub, 1))).status(200);
    hub.get(&related(1)).is(200, json!([]));
}
