use ghsim_graphql::Options;
use serde_json::{Value as Json, json};

use crate::support::{Tracker, ask};

fn page(tracker: &mut Tracker, field: &str, arguments: &str) -> (Vec<u64>, Json) {
    let selection =
        "nodes { number } pageInfo { startCursor endCursor hasNextPage hasPreviousPage }";
    let answer = tracker.ask(&format!("{{ page: {field}({arguments}) {{ {selection} }} }}"));
    let page = &answer["data"]["page"];
    let numbers =
        page["nodes"].as_array().into_iter().flatten().filter_map(|node| node["number"].as_u64());
    (numbers.collect(), page["pageInfo"].clone())
}

#[test]
fn paging_in_either_direction_meets_every_item_once() {
    let directions = [
        ("first", "after", "endCursor", "hasNextPage"),
        ("last", "before", "startCursor", "hasPreviousPage"),
    ];
    for (field, all) in [("issues", [1, 2, 3, 4, 5, 6]), ("newest", [6, 5, 4, 3, 2, 1])] {
        for (bound, from, cursor, more) in directions {
            for size in 1..=7 {
                let mut tracker = Tracker::with_issues(6);
                let (mut pages, mut info) = (Vec::new(), Json::Null);
                while info[more] != false && pages.len() < 10 {
                    let numbers;
                    (numbers, info) = page(
                        &mut tracker,
                        field,
                        &format!("{bound}: {size}, {from}: {}", info[cursor]),
                    );
                    pages.insert(if bound == "first" { pages.len() } else { 0 }, numbers);
                }
                assert_eq!(
                    (pages.concat(), pages.len()),
                    (all.to_vec(), 6_usize.div_ceil(size)),
                    "{field} {bound} {size}"
                );
            }
        }
    }
}

#[test]
fn keyed_cursors_skip_nothing_when_the_items_read_are_removed() {
    let mut tracker = Tracker::with_issues(5);
    let (_, info) = page(&mut tracker, "newest", "first: 2");
    tracker.issues.truncate(3);
    assert_eq!(
        page(&mut tracker, "newest", &format!("first: 2, after: {}", info["endCursor"])).0,
        [3, 2]
    );
}

#[test]
fn keyed_items_out_of_order_are_an_internal_error() {
    assert_eq!(ask("{ unsorted(first: 3) { totalCount } }")["errors"][0]["type"], "INTERNAL");
}

#[test]
fn edges_and_connections_carry_fields_of_their_own() {
    let answer = ask(
        "{ issues(first: 1) { __typename issueCount edges { __typename cursor rank node { id } } } }",
    );
    let edge = json!({ "__typename": "IssueEdge", "cursor": "Y3Vyc29yOnYyOpHOAAAAAQ==", "rank": 10, "node": { "id": "I_1" } });
    assert_eq!(
        answer["data"]["issues"],
        json!({ "__typename": "IssueConnection", "issueCount": 5, "edges": [edge] })
    );
}

#[test]
fn a_list_is_walked_no_further_than_the_answer_needs() {
    for (query, walked, rendered) in [
        ("{ issues(first: 2) { nodes { id } } }", 3, 2),
        ("{ issues(first: 2) { totalCount nodes { id } } }", 500, 2),
        ("{ issues { totalCount } }", 500, 0),
    ] {
        let mut tracker = Tracker::with_issues(500);
        assert_eq!(tracker.ask(query)["errors"], Json::Null);
        assert_eq!((tracker.walked.get(), tracker.rendered.get()), (walked, rendered), "{query}");
    }
}

#[test]
fn bad_bounds_get_the_errors_of_github() {
    for (arguments, kind, message) in [
        (
            "first: null",
            "MISSING_PAGINATION_BOUNDARIES",
            "You must provide a `first` or `last` value to properly paginate the `issues` connection.",
        ),
        (
            "last: 101",
            "EXCESSIVE_PAGINATION",
            "Requesting 101 records on the `issues` connection exceeds the `last` limit of 100 records.",
        ),
        (
            "first: -1",
            "INVALID_PAGINATION",
            "`first` on the `issues` connection cannot be less than zero.",
        ),
        (
            "first: 1, last: 1",
            "INVALID_PAGINATION",
            "Passing both `first` and `last` to paginate the `issues` connection is not supported.",
        ),
        (
            "first: 1, after: \"x\"",
            "INVALID_CURSOR_ARGUMENTS",
            "`x` does not appear to be a valid cursor.",
        ),
    ] {
        let answer = ask(&format!("{{ issues({arguments}) {{ edges {{ cursor }} }} }}"));
        assert_eq!(
            (&answer["errors"][0]["type"], &answer["errors"][0]["message"]),
            (&json!(kind), &json!(message))
        );
    }
}

#[test]
fn a_page_of_size_zero_still_counts() {
    let answer = ask("{ issues(first: 0) { totalCount nodes { id } } }");
    assert_eq!(answer, json!({ "data": { "issues": { "totalCount": 5, "nodes": [] } } }));
}

#[test]
fn an_empty_connection_honours_any_filter() {
    let answer = ask(
        "{ issue(number: 1) { cards(first: 9, states: OPEN) { issueCount nodes { id } pageInfo { endCursor } } } }",
    );
    let cards = json!({ "issueCount": 0, "nodes": [], "pageInfo": { "endCursor": null } });
    assert_eq!(answer, json!({ "data": { "issue": { "cards": cards } } }));
}

#[test]
fn a_smaller_page_size_cuts_the_outermost_connection_and_each_page_is_recorded() {
    let options = Options { page_size: Some(1), ..Options::default() };
    let query = "{ issues(first: 9) { pageInfo { endCursor } nodes { subIssues(first: 3) { nodes { id } } } } }";
    let (answer, outcome) = Tracker::with_issues(5).run(query, Json::Null, &options);
    let pages: Vec<_> = outcome
        .pages
        .iter()
        .map(|page| json!([page.field, page.path, page.size, page.cut]))
        .collect();
    assert_eq!(
        pages,
        [
            json!(["Query.issues", ["issues"], 9, true]),
            json!(["Issue.subIssues", ["issues", "nodes", 0, "subIssues"], 3, false])
        ]
    );
    assert_eq!(
        answer["data"]["issues"]["pageInfo"]["endCursor"],
        json!(outcome.pages[0].end_cursor)
    );
}
