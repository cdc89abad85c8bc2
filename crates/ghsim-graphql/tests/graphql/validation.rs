use ghsim_graphql::{Location, check};
use serde_json::{Value as Json, json};

use crate::support::{SCHEMA, parse, prepared, rejected};

#[test]
fn an_unknown_field_gets_the_whole_answer_of_github() {
    let rejected = rejected("query Q {\n  item { ... on Issue { titel } }\n}", Json::Null);
    let error = json!({
        "path": ["query Q", "item", "... on Issue", "titel"],
        "extensions": { "code": "undefinedField", "typeName": "Issue", "fieldName": "titel" },
        "locations": [{ "line": 2, "column": 25 }],
        "message": "Field 'titel' doesn't exist on type 'Issue'",
    });
    assert_eq!(parse(&rejected.body), json!({ "errors": [error] }));
    assert_eq!(rejected.hint(), Some("did you mean `title`?"));
}

/// Each case is a document, and then the one problem that it has, with its code and its hint.
#[test]
fn each_rule_speaks_in_the_words_of_github() {
    let cases = include_str!("invalid.txt").trim().split("\n\n");
    let wrong = cases.filter_map(|case| {
        let (document, expected) = case.split_once('\n').unwrap();
        let problems = check(&SCHEMA, document).problems;
        let found = problems.iter().map(|problem| {
            format!("{}: {}", problem.code().unwrap_or("syntax"), problem.explain())
        });
        let found = found.collect::<Vec<_>>().join("\n");
        (found != expected).then(|| format!("{document}\n{found}"))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[test]
fn what_github_tolerates_is_valid() {
    for document in [
        "{ item { ... on Issue { state } ... on PullRequest { state } } }",
        "{ item { ... on Issue { a: number } ... on PullRequest { a: id } } }",
        "{ item { ...on Issue { subIssues { a: totalCount } } ...on PullRequest { subIssues { a: issueCount } } } }",
        "{ issues(first: 1, order: ASC) { totalCount } issues(order: ASC, first: 1) { issueCount } }",
        "query($n:Int=1$s:State!){issue(number:$n){id},echo(states:[$s],id:1)}",
        "\u{feff}{ echo }\r\n# the end",
    ] {
        assert_eq!(check(&SCHEMA, document).problems, [], "{document}");
    }
}

#[test]
fn an_invalid_variable_lists_its_problems() {
    let query = "mutation($input: AddIssueInput!) { addIssue(input: $input) { __typename } }";
    let refusal = rejected(query, json!({ "input": { "bodyy": "x" } }));
    let problems = json!([
        { "path": ["bodyy"], "explanation": "Field is not defined on AddIssueInput" },
        { "path": ["title"], "explanation": "Expected value to not be null" },
    ]);
    let error = json!({
        "extensions": { "value": { "bodyy": "x" }, "problems": problems },
        "locations": [{ "line": 1, "column": 10 }],
        "message": "Variable $input of type AddIssueInput! was provided invalid value for \
            bodyy (Field is not defined on AddIssueInput), title (Expected value to not be null)",
    });
    assert_eq!(parse(&refusal.body), json!({ "errors": [error] }));
    assert_eq!(refusal.hint(), Some("did you mean `body`?"));

    for (ty, argument, value, explanation) in [
        ("ID!", "id: $v", Json::Null, "Expected value to not be null"),
        ("Int", "filterBy: {above: $v}", json!("1"), "Could not coerce value \"1\" to Int"),
        (
            "Int",
            "filterBy: {above: $v}",
            json!(1_u64 << 31),
            "Could not coerce value 2147483648 to Int",
        ),
        ("DateTime", "since: $v", json!("today"), "Could not coerce value \"today\" to DateTime"),
        (
            "State!",
            "states: [$v]",
            json!("open"),
            "Expected \"open\" to be one of: OPEN, CLOSED, STALE",
        ),
    ] {
        let answer = parse(
            &rejected(&format!("query($v: {ty}) {{ echo({argument}) }}"), json!({ "v": value }))
                .body,
        );
        assert_eq!(
            answer["errors"][0]["message"],
            format!("Variable $v of type {ty} was provided invalid value")
        );
        assert_eq!(answer["errors"][0]["extensions"]["problems"][0]["explanation"], explanation);
    }
}

#[test]
fn deprecations_give_their_place_reason_and_day() {
    let document = "mutation {\n addIssue(input: {title: \"a\", cardId: 1}) {\n issue { cards(states: STALE) { totalCount } } } }";
    let report = check(&SCHEMA, document);
    let found = report
        .deprecations
        .iter()
        .map(|used| (&*used.name, &*used.reason, used.removal.as_deref(), used.location));
    let at = |line, column| Some(Location { line, column });
    assert_eq!(
        found.collect::<Vec<_>>(),
        [
            (
                "AddIssueInput.cardId",
                "`cardId` will be removed. Cards are gone.",
                Some("2026-07-01"),
                at(2, 31)
            ),
            ("Issue.cards", "Cards are gone.", Some("2025-04-01"), at(3, 10)),
            ("State.STALE", "Use CLOSED.", None, at(3, 24)),
        ]
    );
}

#[test]
fn deprecations_are_found_in_variables_and_named_once() {
    let query = "mutation($i: AddIssueInput!, $s: [State!]) { addIssue(input: $i) { issue { cards(states: $s) { totalCount } } } }";
    let prepared =
        prepared(query, json!({ "i": { "title": "a", "cardId": "C" }, "s": ["STALE", "STALE"] }))
            .unwrap();
    let names: Vec<_> = prepared.deprecations().iter().map(|used| &used.name).collect();
    assert_eq!(names, ["Issue.cards", "AddIssueInput.cardId", "State.STALE"]);
}
