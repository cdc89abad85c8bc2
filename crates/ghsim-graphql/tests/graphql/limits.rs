use ghsim_graphql::Options;
use serde_json::{Value as Json, json};

use crate::support::{Tracker, parse, prepared, rejected};

fn nested(sizes: [u32; 3]) -> String {
    let [a, b, c] = sizes;
    format!(
        "issues(first: {a}) {{ nodes {{ subIssues(first: {b}) {{ nodes {{ subIssues(first: {c}) {{ nodes {{ id }} }} }} }} }} }}"
    )
}

#[test]
fn cost_and_node_count_follow_the_arguments() {
    let measure = |query: &str| {
        prepared(query, json!({ "n": 50 })).map(|query| (query.node_count(), query.cost())).unwrap()
    };
    assert_eq!(measure(&format!("{{ {} }}", nested([100, 50, 60]))), (305_100, 51));
    assert_eq!(
        measure(
            "query($n: Int) { issues(last: $n) { totalCount } issues(last: $n) { nodes { id } } }"
        ),
        (50, 1)
    );
    let either = "{ item { ... on Issue { subIssues(first: 9) { totalCount } } ... on PullRequest { subIssues(first: 7) { totalCount } } } }";
    assert_eq!(measure(either), (9, 1));
}

#[test]
fn more_than_half_a_million_possible_nodes_are_refused() {
    let refusal = |sizes| parse(&rejected(&format!("{{ {} }}", nested(sizes)), Json::Null).body);
    let message = "This query requests up to 505,050 possible nodes which exceeds the maximum limit of 500,000.";
    assert_eq!(
        refusal([50, 100, 100]),
        json!({ "errors": [{ "type": "MAX_NODE_LIMIT_EXCEEDED", "message": message }] })
    );
    assert_eq!(
        refusal([100, 100, 100])["errors"][0]["message"],
        "By the time this query traverses to the subIssues connection, it is requesting up to 1,000,000 possible nodes \
         which exceeds the maximum limit of 500,000."
    );
}

#[test]
fn a_document_too_deep_or_too_large_is_refused() {
    let chain = |count: usize, spreads: usize| {
        let fragments = (0..count).map(|n| {
            format!("fragment F{n} on Query {{ {} }}", format!("...F{} ", n + 1).repeat(spreads))
        });
        format!(
            "{{ ...F0 }} {} fragment F{count} on Query {{ echo }}",
            fragments.collect::<String>()
        )
    };
    for query in [
        "{ a ".repeat(5000),
        format!("{{ echo(id: {}) }}", "[".repeat(5000)),
        format!("{{ echo(id: {}) }}", "{a:".repeat(5000)),
        format!("query($a: {}) {{ echo }}", "[".repeat(5000)),
        chain(500, 1),
        chain(60, 2),
    ] {
        let rejected = rejected(&query, Json::Null);
        assert!(
            rejected.problems[0].message.starts_with("The document is too large"),
            "{}",
            &query[..40]
        );
    }
}

#[test]
fn a_large_variable_cannot_be_multiplied() {
    let query = |uses: usize| {
        let fields: String = (0..uses).map(|n| format!("a{n}: echo(id: $id) ")).collect();
        format!("query($id: ID) {{ {fields} }}")
    };
    let variables = json!({ "id": "x".repeat(1 << 20) });
    assert!(prepared(&query(2), variables.clone()).is_ok());
    let message = &rejected(&query(600), variables).problems[0].message;
    assert!(message.starts_with("The operation is too large"), "{message}");
}

#[test]
fn the_deepest_document_allowed_runs() {
    let query = format!(
        "{{ issue(number: 1) {{ {} id {} }} }}",
        "subIssues(first: 1) { nodes { ".repeat(49),
        "} }".repeat(49)
    );
    let outcome = prepared(&query, Json::Null)
        .unwrap()
        .execute(&mut Tracker::with_issues(1), &Options::default());
    assert_eq!((outcome.errors, outcome.pages.len()), (Vec::new(), 49));
}

#[test]
fn no_cut_or_gap_in_a_document_panics() {
    let document = "query Q($n: Int! = 1, $s: [State!]) { é: issue(number: $n) @skip(if: false) { ...F } \
        issues(first: 1, states: $s, filterBy: {mentioned: \"é\\u00e9\\n\"}) { nodes { id } } } fragment F on Node { id }";
    let mut refused = 0;
    for text in [document.to_owned(), document.replacen("é:", "", 1)] {
        for (index, character) in text.char_indices() {
            let (head, tail) = (&text[..index], &text[index + character.len_utf8()..]);
            refused += [head, &format!("{head}{tail}")]
                .iter()
                .filter(|query| prepared(query, Json::Null).is_err())
                .count();
        }
    }
    assert!(refused > document.len());
    for escape in ["\\ud83d", "\\ud83d\\ude00", "\\u12", "\\u{1F600}", "\\"] {
        let query = format!("{{ echo(id: \"{escape}\") nope }}");
        assert!(prepared(&query, Json::Null).is_err());
    }
}

#[test]
fn validation_ends_after_a_hundred_problems() {
    let unknown: String = (0..5000).map(|n| format!("... on Type{n} {{ id }} ")).collect();
    let query = format!("query($id: ID) {{ {unknown} echo(id: $id) }}");
    let problems = rejected(&query, Json::Null).problems;
    assert_eq!(problems.len(), 100);
    assert!(problems.iter().all(|problem| problem.code() == Some("undefinedType")));
}

#[test]
fn an_answer_too_large_is_given_up() {
    let key = "k".repeat(20_000);
    let query = format!(
        "{{ issues(first: 100) {{ nodes {{ {} {key}: id {} }} }} }}",
        "subIssues(first: 3) { nodes { ".repeat(5),
        "} }".repeat(5)
    );
    let (answer, _) = Tracker::with_issues(100).run(&query, Json::Null, &Options::default());
    let message = "unsupported: an answer of more than 128 MiB; ask for less";
    let error = json!({ "type": "UNSUPPORTED", "path": [], "locations": [], "message": message });
    assert_eq!(answer, json!({ "data": null, "errors": [error] }));
}
