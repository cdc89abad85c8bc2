use ghsim_spec::ApiVersion;
use serde_json::{Value, json};

use crate::operation;

#[track_caller]
fn refused(id: &str, body: Value, expected: &str) {
    assert_eq!(operation(id).check_body(&body), Err(format!("Invalid request.\n\n{expected}")));
}

#[test]
fn refusals_have_the_words_of_recordings() {
    refused("issues/create", json!({}), "\"title\" wasn't supplied.");
    refused(
        "git/create-commit",
        json!({"message": "m", "tree": "t", "author": {}}),
        "\"email\", \"name\" weren't supplied.",
    );
    refused(
        "checks/set-suites-preferences",
        json!({"auto_trigger_checks": {"app_id": 5, "setting": false}}),
        r#"For 'properties/auto_trigger_checks', {"app_id"=>5, "setting"=>false} is not an array."#,
    );
    refused(
        "checks/create",
        json!({"name": "n", "head_sha": "s", "status": "completed"}),
        "No subschema in \"anyOf\" matched.\n\"conclusion\" wasn't supplied.\n\
         completed is not a member of [\"queued\", \"in_progress\"].",
    );
}

#[test]
fn each_kind_of_rule_is_enforced() {
    refused(
        "issues/create-comment",
        json!({"body": null}),
        "For 'properties/body', nil is not a string.",
    );
    refused("issues/create-comment", Value::Null, "For 'links/0/schema', nil is not an object.");
    refused(
        "issues/update",
        json!({"body": 1.5}),
        "For 'properties/body', 1.5 is not a string or null.",
    );
    refused("issues/add-labels", json!({"labels": []}), "1 item required; only 0 were supplied.");
    refused(
        "issues/create-milestone",
        json!({"title": "t", "due_on": "2026-01-02"}),
        "2026-01-02 is not a valid date-time.",
    );
    refused(
        "repos/create-dispatch-event",
        json!({"event_type": "é".repeat(101)}),
        "Only 100 characters are allowed; 101 were supplied.",
    );
    refused(
        "dependabot/update-alert",
        json!({"state": "open", "x": 1}),
        "\"x\" is not a permitted key.",
    );
}

#[test]
fn what_github_takes_is_accepted() {
    for (id, body) in [
        ("issues/create", json!({"title": 7, "labels": ["a", {"name": "b"}], "extra": 1})),
        ("issues/update", Value::Null),
        ("issues/add-labels", json!(["bug"])),
        ("issues/set-labels", json!({"labels": []})),
        ("issues/create-milestone", json!({"title": "t", "due_on": "2026-01-02T03:04:05.6+01:00"})),
        ("repos/add-status-check-contexts", json!(["ci"])),
        ("gists/update", json!({"files": {"old.txt": null}})),
        ("checks/create", json!({"name": "n", "head_sha": "s"})),
    ] {
        assert_eq!(operation(id).check_body(&body), Ok(()), "{id}");
    }
    assert!(operation("issues/add-labels").takes_array_body());
    assert!(!operation("issues/create").takes_array_body());
    assert!(operation("issues/create").takes_json_body());
    assert!(!operation("repos/upload-release-asset").takes_json_body());
}

#[test]
fn unknown_keys_are_found_at_any_depth_but_not_in_free_form_maps() {
    let unknown = |id, body| -> Vec<_> {
        operation(id).unknown_keys(&body).into_iter().map(|key| (key.path, key.likely)).collect()
    };
    assert_eq!(
        unknown("issues/create", json!({"title": "t", "bodyy": "b", "zebra": 1})),
        [("bodyy".into(), Some("body")), ("zebra".into(), None)]
    );
    assert_eq!(
        unknown("checks/update", json!({"output": {"annotations": [{"startLine": 1}]}})),
        [("output.annotations[0].startLine".into(), Some("start_line"))]
    );
    assert_eq!(
        unknown("repos/create-dispatch-event", json!({"client_payload": {"a": {"b": 1}}})),
        []
    );
    assert_eq!(unknown("repos/create-deployment", json!({"payload": {"a": 1}})), []);
}

#[test]
fn deprecated_and_removed_keys_are_named() {
    let comment = json!({"body": "b", "position": 1});
    assert_eq!(operation("pulls/create-review-comment").deprecated_keys(&comment), ["position"]);
    let issue = json!({"title": "t", "assignee": "a", "zebra": 1});
    let removed = |version| operation("issues/create").removed_keys(version, &issue);
    assert_eq!(removed(ApiVersion::V2026_03_10), ["assignee"]);
    assert!(removed(ApiVersion::V2022_11_28).is_empty());
}

#[test]
fn query_parameters_have_their_values() {
    let parameters = operation("pulls/list").query_parameters();
    let state = parameters.iter().find(|parameter| parameter.name == "state").unwrap();
    assert_eq!(state.values, ["open", "closed", "all"]);
    assert_eq!(operation("issues/create").query_parameters(), []);
}

#[test]
fn a_misspelt_query_parameter_has_a_suggestion() {
    let likely = |name| operation("issues/list-for-repo").likely_parameter(name);
    assert_eq!(
        [likely("label"), likely("perPage"), likely("zebra")],
        [Some("labels"), Some("per_page"), None]
    );
}

#[test]
fn a_refusal_names_only_the_first_of_very_many_faults() {
    let body = json!({"title": "t", "assignees": vec![1; 10_000]});
    let refusal = operation("issues/create").check_body(&body).unwrap_err();
    assert_eq!(refusal.matches("is not a string").count(), ghsim_spec::MAX_REPORTED);
}
