use super::{APP, field_values::FIELDS, issue, mutate, node_id, select, timeline, tracker};
use crate::support::{assert_has, json};

#[test]
fn a_suggestion_changes_nothing_until_it_is_approved() {
    let hub = tracker(&format!("{FIELDS}\n    issues: [{{labels: [question]}}]\n    pulls: [Two]"));
    let (ci, tina, url) = (hub.user("ci"), hub.user("tina"), format!("{}/suggestions", issue(1)));
    let priority = hub.get("/orgs/acme/issue-fields").ok()[0]["id"].take();
    let body = json!({
        "labels": [{"name": "bug", "suggest": true, "rationale": "A trace", "confidence": "high"}, {"name": "question", "suggest": true}],
        "type": {"value": "Task", "suggest": true},
        "assignees": [{"login": "bob", "suggest": true}],
        "issue_field_values": [{"field_id": priority, "value": "High", "suggest": true}],
    });
    ci.patch(&issue(1), body).is(
        200,
        json!({"labels": [{"name": "question"}], "type": null, "assignees": [], "suggestions": {
            "labels": [{"name": "bug", "confidence": "high"}, {"name": "question", "ignored_reason": "already_applied"}],
            "type": [{"value": "Task"}], "assignees": [{"login": "bob"}], "issue_field_values": [{"value": "High"}],
        }}),
    );
    ci.patch(&issue(1), json!({"type": {"value": "Bug", "suggest": true}})).ok();
    tina.patch(&issue(1), json!({"type": {"value": "Feature", "suggest": true}})).ok();
    ci.post(
        &format!("{}/labels", issue(1)),
        json!({"labels": [{"name": "none", "suggest": true}]}),
    )
    .status(422);
    hub.post(
        &format!("{}/labels", issue(2)),
        json!({"labels": [{"name": "bug", "suggest": true}]}),
    )
    .status(422);
    hub.user("carol").get(&url).status(404);

    let pending = tina.get(&url).each("", "id");
    let act = |place: usize, verb: &str| {
        tina.post(&format!("{url}/{}/{verb}", pending[place]), json!({}))
    };
    let approved = act(0, "approve")
        .is(200, json!({"action": "add_label", "state": "approved", "confidence": "HIGH"}));
    hub.get(&format!("{APP}/issues/events/{}", approved["issue_event_id"])).is(
        200,
        json!({"event": "labeled", "actor": {"login": "tina"}, "intent": {"rationale": "A trace"}}),
    );
    act(0, "dismiss").status(422);
    act(2, "dismiss").is(200, json!({"state": "dismissed", "target_value": "High"}));
    act(3, "approve").ok();
    hub.post(&format!("{}/assignees", issue(1)), json!({"assignees": ["bob"]})).ok();
    assert_eq!(
        tina.get(&format!("{url}?state=all")).each("", "state"),
        json!(["approved", "invalidated", "replaced", "dismissed", "approved", "dismissed"])
    );
    tina.get(&format!("{url}?state=approved&action=set_type")).is(200, json!([{}]));
    assert_eq!(timeline(&hub, 1), json!(["labeled", "labeled", "issue_type_added", "assigned"]));
}

#[test]
fn graphql_suggests_closing_and_applies_it() {
    let hub = tracker("issues: [{labels: [{name: bug, suggest: true, rationale: Why}]}]");
    let (own, alice) = (node_id(&hub, &issue(1)), node_id(&hub, "/user"));
    mutate(
        &hub,
        "closeIssue",
        json!({"issueId": own, "stateReason": "NOT_PLANNED", "isSuggestion": true}),
        "issue {id}",
    );
    let fields = "state pendingSuggestions {... on PendingCloseSuggestion {stateReason duplicateOf {__typename}}
        ... on PendingLabelSuggestion {id actor {login} rationale createdAt updatedAt label {name}}}";
    assert_has(
        &select(&hub, 1, fields),
        &json!({"state": "OPEN", "pendingSuggestions": [{"rationale": "Why", "label": {"name": "bug"}}, {"stateReason": "NOT_PLANNED"}]}),
    );
    let input = |kind| json!({"issueId": own, "actorId": alice, "suggestions": [{"kind": kind}]});
    mutate(&hub, "rejectPendingIssueSuggestions", input("LABEL"), "issue {id}");
    assert_eq!(
        mutate(
            &hub,
            "applyPendingIssueSuggestions",
            input("CLOSE"),
            &format!("issue {{{fields}}}")
        )["issue"],
        json!({"state": "CLOSED", "pendingSuggestions": []})
    );
    assert_eq!(
        hub.events().join(" ").replace("issue_suggestion.", ""),
        "created dismissed issues.closed approved"
    );
}
