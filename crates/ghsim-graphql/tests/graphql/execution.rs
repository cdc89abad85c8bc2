use ghsim_graphql::{FieldError, InjectedError, Options, Request, Schema, prepare};
use serde_json::{Value as Json, json};

use crate::support::{SCHEMA, Tracker, ask, parse, prepared};

#[test]
fn fields_come_in_the_order_asked_and_merge() {
    let query = "{ a: issue(number: 2) { title ...F } a: issue(number: 2) { __typename title body @skip(if: true) } }
        fragment F on Issue { databaseId ... @include(if: false) { body } }";
    assert_eq!(
        ask(query).to_string(),
        r#"{"data":{"a":{"title":"\"2\"","databaseId":5000000002,"__typename":"Issue"}}}"#
    );
}

#[test]
fn fragments_apply_by_the_type_of_the_object() {
    let answer = ask(
        "{ item { ... on Issue { state number } ... on PullRequest { state } ... on Node { id } } }",
    );
    assert_eq!(answer, json!({ "data": { "item": { "state": "MERGED", "id": "PR_1" } } }));
}

#[test]
fn a_failed_field_is_null_beside_the_rest() {
    let error = json!({
        "type": "NOT_FOUND", "path": ["gone"], "locations": [{ "line": 1, "column": 3 }], "message": "No issue 9."
    });
    assert_eq!(
        ask("{ gone: issue(number: 9) { id } issue(number: 1) { id } }"),
        json!({ "data": { "gone": null, "issue": { "id": "I_1" } }, "errors": [error] })
    );
}

#[test]
fn null_rises_to_the_nearest_nullable_place_and_every_gap_is_named_once() {
    let query = "{ issues(first: 2) { totalCount nodes { id locked body } } }";
    let (answer, outcome) = Tracker::with_issues(5).run(query, Json::Null, &Options::default());
    assert_eq!(answer["data"], json!({ "issues": { "totalCount": 5, "nodes": [null, null] } }));
    assert_eq!(answer["errors"][0]["path"], json!(["issues", "nodes", 0, "locked"]));
    assert_eq!(answer["errors"][0]["type"], "UNSUPPORTED");
    let gaps: Vec<_> = outcome.errors.iter().map(|error| &error.message).collect();
    assert_eq!(gaps, ["unsupported: Issue.locked", "unsupported: Issue.body"]);
}

#[test]
fn a_value_that_does_not_fit_the_schema_is_an_internal_error() {
    let query = "{ issue(number: 1) { badState badType { id } badNull } }";
    let (_, outcome) = Tracker::with_issues(1).run(query, Json::Null, &Options::default());
    assert_eq!(
        outcome.errors.iter().map(|error| &error.message).collect::<Vec<_>>(),
        [
            "internal error in ghsim: Issue.badState gave \"open\" where the schema says State",
            "internal error in ghsim: Issue.badType gave an object of type Issue where the schema says PullRequest",
            "internal error in ghsim: Issue.badNull gave null where the schema says String!",
        ]
    );
}

#[test]
fn an_argument_that_is_sent_and_not_read_is_unsupported() {
    for (arguments, gap) in [
        ("order: DESC", Some("order")),
        ("states: []", Some("states")),
        ("filterBy: {above: 1, mentioned: \"a\"}", Some("filterBy.mentioned")),
        ("filterBy: {subscribed: true}, states: OPEN", Some("filterBy.subscribed, states")),
        ("order: ASC, states: null", None),
        ("filterBy: {above: 1, mentioned: null, subscribed: false}", None),
    ] {
        let answer = ask(&format!("{{ issues({arguments}) {{ totalCount }} }}"));
        let expected = gap.map(|gap| format!("unsupported: Query.issues({gap})"));
        assert_eq!(answer["errors"][0]["message"], json!(expected), "{arguments}");
    }
}

#[test]
fn arguments_are_coerced_and_undeclared_variables_dropped() {
    let query = "query($id: ID, $state: [State!] = OPEN, $who: String) {
        echo(id: $id, since: \"2026-01-01T02:00:00+02:00\", states: $state, filterBy: {mentioned: $who}) }";
    let (answer, _) =
        Tracker::default().run(query, json!({ "id": 7, "extra": 1 }), &Options::default());
    assert_eq!(
        answer["data"]["echo"],
        r#"["7","2026-01-01T00:00:00Z",["OPEN"],{"subscribed":false}]"#
    );
}

#[test]
fn null_from_a_variable_with_a_default_fails_a_required_argument() {
    let query = "query($n: Int = 1) { issue(number: $n) { id } }";
    let (answer, _) = Tracker::with_issues(1).run(query, json!({ "n": null }), &Options::default());
    let message =
        "Argument 'number' on Field 'issue' has an invalid value (null). Expected type 'Int!'.";
    assert_eq!(answer["errors"][0]["message"], message);
}

#[test]
fn mutations_run_in_order_and_one_with_an_unread_input_leaves_nothing() {
    let query = r#"mutation {
        a: addIssue(input: {title: "a", clientMutationId: "x"}) { clientMutationId issue { number } }
        b: addIssue(input: {title: "b", body: "lost"}) { issue { number } }
        c: addIssue(input: {title: "c"}) { clientMutationId issue { number } } }"#;
    let answer = Tracker::default().ask(query);
    let expected = json!({
        "a": { "clientMutationId": "x", "issue": { "number": 1 } },
        "b": null,
        "c": { "clientMutationId": null, "issue": { "number": 2 } },
    });
    assert_eq!(answer["data"], expected);
    assert_eq!(answer["errors"][0]["message"], "unsupported: Mutation.addIssue(input.body)");
    let prepared = prepared(query, Json::Null).unwrap();
    assert!(prepared.is_mutation());
    assert_eq!(prepared.root_fields(), ["addIssue"; 3]);
}

#[test]
fn a_mutation_takes_effect_though_its_payload_lacks_bounds() {
    let mut tracker = Tracker::default();
    let answer = tracker.ask(
        r#"mutation { addIssue(input: {title: "a"}) { issue { subIssues { nodes { id } } } } }"#,
    );
    assert_eq!(answer["errors"][0]["type"], "MISSING_PAGINATION_BOUNDARIES");
    assert_eq!(tracker.issues.len(), 1);
}

#[test]
fn an_injected_error_takes_the_place_of_the_resolver() {
    let inject = |field: &str| InjectedError {
        field: field.to_owned(),
        error: FieldError::new("FORBIDDEN", "No."),
    };
    let injected_errors = vec![inject("Issue.databaseId"), inject("mutation.addIssue")];
    let options = Options { injected_errors, record_fields: true, ..Options::default() };
    let mut tracker = Tracker::with_issues(1);
    let (answer, outcome) =
        tracker.run("{ issue(number: 1) { id databaseId } }", Json::Null, &options);
    assert_eq!(answer["data"], json!({ "issue": { "id": "I_1", "databaseId": null } }));
    assert_eq!(Vec::from_iter(outcome.resolved_fields), ["Issue.id", "Query.issue"]);
    let (answer, _) = tracker.run(
        r#"mutation { addIssue(input: {title: "a"}) { __typename } }"#,
        Json::Null,
        &options,
    );
    assert_eq!((&answer["errors"][0]["type"], tracker.issues.len()), (&json!("FORBIDDEN"), 1));
}

#[test]
fn a_prepared_operation_tells_which_fields_it_selects() {
    let prepared =
        prepared("{ node(id: 1) { ...F } } fragment F on Node { id }", Json::Null).unwrap();
    let selected = ["query.node", "Issue.id", "Issue.title", "mutation.node"]
        .map(|field| prepared.selects(field));
    assert_eq!(selected, [true, true, false, false]);
}

#[test]
fn introspection_stands_among_ordinary_fields() {
    let query = r#"query($name: String!) {
        t: __type(name: $name) { ...T } issue(number: 1) { id } none: __type(name: "Nope") { name }
        __schema { mutationType { name } } }
        fragment T on __Type { enumValues(includeDeprecated: true) { name } }"#;
    let (answer, _) =
        Tracker::with_issues(1).run(query, json!({ "name": "Direction" }), &Options::default());
    let data = json!({
        "t": { "enumValues": [{ "name": "ASC" }, { "name": "DESC" }] },
        "issue": { "id": "I_1" },
        "none": null,
        "__schema": { "mutationType": { "name": "Mutation" } },
    });
    assert_eq!(answer, json!({ "data": data }));
}

#[test]
fn a_request_picks_its_operation_and_may_send_variables_as_text() {
    let query = "query A { item { __typename } } query B($n: Int!) { issue(number: $n) { id } }";
    let run = |name: Json| {
        let body =
            json!({ "query": query, "operationName": name, "variables": "{\"n\": 2}" }).to_string();
        parse(&match prepare(&SCHEMA, &Request::from_json(body.as_bytes()).unwrap()) {
            Ok(prepared) => {
                prepared.execute(&mut Tracker::with_issues(2), &Options::default()).body
            }
            Err(rejected) => rejected.body,
        })
    };
    assert_eq!(run(json!("B"))["data"]["issue"]["id"], "I_2");
    assert_eq!(run(json!("C"))["errors"][0]["message"], "No operation named \"C\"");
    assert_eq!(run(Json::Null)["errors"][0]["message"], "An operation name is required");
}

#[test]
fn a_body_without_a_query_is_refused() {
    let no_query = "A query attribute must be specified and must be a string.";
    for (body, status, message) in [
        ("{", 400, "Problems parsing JSON"),
        (r#"{"query": "{ id }", "variables": 1}"#, 400, "Problems parsing JSON"),
        ("", 200, no_query),
        (r#"{"query": 1}"#, 200, no_query),
    ] {
        let rejected = Request::from_json(body.as_bytes()).unwrap_err();
        assert_eq!(
            (rejected.status, rejected.messages().next()),
            (status, Some(message)),
            "{body}"
        );
    }
}

#[test]
fn a_schema_lists_its_types_and_a_broken_one_names_the_line() {
    assert_eq!(SCHEMA.object_types().take(3).collect::<Vec<_>>(), ["Query", "Mutation", "Issue"]);
    assert_eq!(SCHEMA.fields("IssueEdge"), ["cursor", "node", "rank"]);
    let error = |sdl| Schema::parse(sdl).err().unwrap().to_string();
    assert!(error("type Query {\n a: }").starts_with("line 2, "));
    assert!(error("type A { a: Int }").contains("no `Query` type"));
    assert!(Schema::parse("type Query { a: Int a: Int }").is_ok());
}
