use ghsim_spec::{
    ApiVersion::{self, V2022_11_28, V2026_03_10},
    check_webhook, operations, webhook_actions, webhook_events,
};
use serde_json::{Value, json};

use crate::operation;

#[test]
fn a_wrong_answer_is_reported_with_pointers() {
    let label = json!({"id": 1, "node_id": "n", "url": "u", "name": "bug", "description": null,
        "color": "ededed", "default": false, "archived_at": null, "archived_by": null});
    let list = operation("issues/list-labels-for-repo");
    assert_eq!(list.check_response(V2022_11_28, 200, &json!([label])), Ok(()));

    let mut wrong = label.clone();
    wrong["id"] = json!("1");
    wrong.as_object_mut().unwrap().remove("color");
    assert_eq!(
        list.check_response(V2022_11_28, 200, &json!([label, wrong])).unwrap_err(),
        ["/1/id: \"1\" is not an integer. (schema label)", "/1: lacks \"color\". (schema label)"]
    );
}

#[test]
fn of_failed_branches_the_closest_is_reported() {
    let refs = json!([{"ref": "r", "node_id": "n", "url": "u"}]);
    assert_eq!(
        operation("git/get-all-refs").check_response(V2022_11_28, 200, &refs).unwrap_err(),
        ["/0: lacks \"object\". (schema git-ref)"]
    );
}

#[test]
fn any_error_may_come_but_only_a_listed_success() {
    let check = |status, body| operation("issues/get").check_response(V2022_11_28, status, &body);
    assert_eq!(check(429, json!({"message": "m", "status": "429"})), Ok(()));
    assert_eq!(check(304, Value::Null), Ok(()));
    assert!(check(404, json!({"message": "m", "status": 404})).is_err());
    assert_eq!(check(201, json!({})).unwrap_err(), ["issues/get never answers 201 in 2022-11-28"]);
}

#[test]
fn each_version_has_its_own_contract() {
    let dispatch = operation("actions/create-workflow-dispatch");
    assert!(dispatch.check_response(V2022_11_28, 204, &Value::Null).is_ok());
    assert!(dispatch.check_response(V2026_03_10, 204, &Value::Null).is_err());

    let wants_assignee = |version| {
        let problems = operation("issues/get").check_response(version, 200, &json!({}));
        problems.unwrap_err()[0].contains("\"assignee\"")
    };
    assert_eq!(ApiVersion::ALL.map(wants_assignee), [true, false]);
    assert_eq!(ApiVersion::parse("2026-03-10"), Some(V2026_03_10));
    assert_eq!(ApiVersion::parse("2020-01-01"), None);
}

#[test]
fn every_record_of_a_success_is_found() {
    let records = include_str!("../../contracts/rest.tsv").lines();
    let names: Vec<_> = records.filter_map(|line| line.split_once(":200\t")).collect();
    assert!(names.len() > operations().len() / 2);
    for (id, _) in names {
        let problems = operation(id).check_response(V2022_11_28, 200, &Value::Null);
        assert!(!format!("{problems:?}").contains("never answers"), "{id}");
    }
}

#[test]
fn a_webhook_is_checked_by_its_action() {
    let problem = |event, payload| check_webhook(event, &payload).unwrap_err().remove(0);
    assert_eq!(
        problem("label", json!({"action": "created"})),
        "/: lacks \"label\", \"repository\". (schema label:created)"
    );
    assert_eq!(
        problem("label", json!({"action": "painted"})),
        "/action: `painted` is not one of created, deleted, edited"
    );
    assert!(problem("repository_dispatch", json!({"action": "go"})).contains("client_payload"));
    assert_eq!(problem("labels", json!({})), "there is no `labels` event");
    assert_eq!(check_webhook("ping", &json!({"zen": "z", "hook_id": 1})), Ok(()));
    assert!(webhook_events().contains(&"sub_issues"));
    assert!(webhook_actions("pull_request").contains(&"ready_for_review"));
    assert!(webhook_actions("push").is_empty());
}
