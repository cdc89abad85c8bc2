use super::{APP, issue, mutate, node_id, select, timeline, tracker};
use crate::support::{Value, assert_has, json};

pub(super) const FIELDS: &str = "issue_fields:
      - {name: Priority, options: [{name: High, color: red}, Low]}
      - {name: Points, type: number}
      - {name: Due, type: date}
      - {name: Areas, type: multi_select, options: [API, CLI]}
      - Notes";

#[test]
fn writers_add_replace_and_delete_values() {
    let hub =
        tracker(&format!("{FIELDS}\n    issues: [{{fields: {{Points: 3, Areas: [CLI, API]}}}}]"));
    let ids = hub.get("/orgs/acme/issue-fields").each("", "id");
    let url = format!("{}/issue-field-values", issue(1));
    let one = |place: usize, value: Value| json!({"issue_field_values": [{"field_id": ids[place], "value": value}]});
    hub.post(&url, one(0, json!("high"))).is(
        200,
        json!([
            {"issue_field_name": "Priority", "value": "High", "single_select_option": {"color": "red"}},
            {"data_type": "number", "value": 3},
            {"multi_select_options": [{"name": "API"}, {"name": "CLI"}]},
        ]),
    );
    assert_eq!(
        hub.get("/search/issues?q=field.priority:high field.points:>2").each("/items", "number"),
        json!([1])
    );
    hub.post(&url, one(0, json!("Urgent"))).status(422);
    hub.post(&url, one(2, json!("soon"))).status(422);
    hub.user("tina").post(&url, one(0, json!("Low"))).status(403);
    hub.put(&url, one(0, json!("Low"))).is(200, json!([{"value": "Low"}]));
    hub.patch(&issue(1), one(2, json!("2026-11-01")))
        .is(200, json!({"issue_field_values": [{}, {"value": "2026-11-01"}]}));
    hub.delete(&format!("{url}/{}", ids[0])).status(204);
    hub.delete(&format!("{url}/{}", ids[0])).status(404);
    hub.post(&url, json!({"issue_field_values": []})).is(200, json!([]));
    hub.get(&url).is(200, json!([]));
    assert_eq!(
        hub.events().join(" ").replace("issues.field_", ""),
        "added removed removed added added removed removed"
    );
    assert_eq!(timeline(&hub, 1)[5], "issue_field_changed");

    let mut new = one(4, json!("Hi"));
    new["title"] = json!("New");
    hub.post(&format!("{APP}/issues"), new.clone())
        .is(201, json!({"issue_field_values": [{"value": "Hi"}]}));
    hub.user("carol")
        .post(&format!("{APP}/issues"), new)
        .is(201, json!({"issue_field_values": []}));
}

#[test]
fn lists_filter_by_values() {
    let hub = tracker(&format!(
        "{FIELDS}\n    issues: [{{fields: {{Priority: High, Points: 3}}}}, {{fields: {{Priority: High, Areas: [API, CLI]}}}}, Three]"
    ));
    let listed = |filter: &str| hub.get(&format!("{APP}/issues?issue_field_values={filter}"));
    assert_eq!(listed("priority:high").each("", "number"), json!([2, 1]));
    assert_eq!(listed("priority:High,points:3").each("", "number"), json!([1]));
    listed("size:3").status(422);
    let query = r#"query($by: IssueFieldValueFilter!) {repository(owner: "acme", name: "app") {
        issues(first: 9, filterBy: {issueFieldValues: [$by]}) {nodes {number}}}}"#;
    let points = hub.get("/orgs/acme/issue-fields").ok()[1]["node_id"].take();
    for (by, expected) in [
        (json!({"fieldName": "Areas", "multiSelectOptionValues": ["CLI"]}), json!([{"number": 2}])),
        (json!({"fieldId": points, "numberValue": 3}), json!([{"number": 1}])),
        (json!({"fieldName": "Size", "textValue": "3"}), json!([])),
    ] {
        assert_eq!(hub.data(query, json!({"by": by}))["repository"]["issues"]["nodes"], expected);
    }
}

#[test]
fn graphql_reads_and_sets_values() {
    let hub = tracker(&format!(
        "{FIELDS}\n    issues: [{{fields: {{Priority: Low, Areas: API, Notes: Hi}}}}]"
    ));
    let query = r#"{organization(login: "acme") {issueFields(first: 9, orderBy: {field: CREATED_AT, direction: ASC}) {nodes {... on Node {id}
        ... on IssueFieldCommon {name description dataType visibility createdAt fullDatabaseId}
        ... on IssueFieldSingleSelect {options {id name color description priority databaseId fullDatabaseId}}}}}}"#;
    let fields = hub.data(query, json!({}))["organization"]["issueFields"]["nodes"].take();
    let own = node_id(&hub, &issue(1));
    let high =
        json!({"fieldId": fields[0]["id"], "singleSelectOptionId": fields[0]["options"][0]["id"]});
    let points = |count: f64| json!({"fieldId": fields[1]["id"], "numberValue": count});
    for (name, key, value) in [
        ("setIssueFieldValue", "issueFields", json!([high])),
        ("createIssueFieldValue", "issueField", points(1.0)),
        ("updateIssueFieldValue", "issueField", points(2.5)),
        ("deleteIssueFieldValue", "fieldId", fields[4]["id"].clone()),
    ] {
        mutate(&hub, name, json!({"issueId": own, key: value}), "issue {id}");
    }
    let update = json!([{"fieldName": "Areas", "operation": "ADD", "value": "CLI"}]);
    mutate(&hub, "updateIssue", json!({"id": own, "issueFieldUpdates": update}), "issue {id}");
    let fields = "viewerCanSetFields viewerCanSetStatus status {id} trackedIssuesCount
        issueFieldValues(first: 9) {nodes {... on IssueFieldValueCommon {field {__typename}} ... on Node {id}
            ... on IssueFieldSingleSelectValue {name color optionId description} ... on IssueFieldNumberValue {value}
            ... on IssueFieldMultiSelectValue {options {name}}}}
        timelineItems(last: 5) {nodes {... on IssueFieldAddedEvent {value color options {name}}
            ... on IssueFieldRemovedEvent {options {name} issueField {__typename}}
            ... on IssueFieldChangedEvent {previousValue newValue previousColor newColor previousOptions {name} newOptions {name color}}}}";
    assert_has(
        &select(&hub, 1, fields),
        &json!({
            "issueFieldValues": {"nodes": [{"name": "High", "color": "RED"}, {"value": 2.5}, {"options": [{"name": "API"}, {"name": "CLI"}]}]},
            "timelineItems": {"nodes": [
                {"previousValue": "Low", "newValue": "High", "newColor": "red"}, {"value": "1"}, {"newValue": "2.5"},
                {"issueField": {"__typename": "IssueFieldText"}}, {"previousOptions": [{"name": "API"}]},
            ]},
        }),
    );
}
