//! GitHub's schema, read a type at a time, against the same text read whole.

use std::sync::LazyLock;

use ghsim_graphql::{Options, Request, Schema, check, prepare};
use ghsim_spec::GRAPHQL_SDL;
use serde_json::json;

use crate::support::Tracker;

static WHOLE: LazyLock<Schema> =
    LazyLock::new(|| Schema::parse(GRAPHQL_SDL).expect("GitHub's schema parses"));

#[test]
fn it_has_the_same_members() {
    assert_eq!(Schema::compacted(GRAPHQL_SDL).members(), WHOLE.members());
}

#[test]
fn it_finds_the_same_problems() {
    let compacted = Schema::compacted(GRAPHQL_SDL);
    for (query, count) in [
        ("{ __typename viewer { __typename ... on Actor { ... on Node { id } } } }", 0),
        ("{ node(id: 1) { ... on Closer { __typename ... on Closable { closed } } } }", 0),
        ("{ viewer { ... on Closable { closed } ... on Closer { __typename } } }", 2),
        ("{ node(id: 1) { title } viewer { __type(name: \"User\") { name } } }", 2),
        ("query($a: User, $b: Strin) { viewer @cached { login @skip(if: true) } }", 5),
        ("mutation { __schema { description } }", 1),
        ("subscription { viewer }", 1),
    ] {
        let problems = |schema| -> Vec<_> {
            check(schema, query).problems.into_iter().map(|it| (it.message, it.hint)).collect()
        };
        assert_eq!(problems(&compacted), problems(&WHOLE), "{query}");
        assert_eq!(problems(&compacted).len(), count, "{query}: {:?}", problems(&compacted));
    }
}

#[test]
fn it_is_introspected_alike() {
    let compacted = Schema::compacted(GRAPHQL_SDL);
    for (query, expected) in [
        ("{ __type(name: \"Query\") { fields { name args { name } } } }", "viewer"),
        ("{ __type(name: \"Label\") { fields { type { ofType { kind } } } } }", "OBJECT"),
        (
            "{ __type(name: \"Actor\") { ...F } } fragment F on __Type { possibleTypes { name } }",
            "Bot",
        ),
        ("{ __schema { mutationType { fields { name } } } }", "addComment"),
    ] {
        let request = Request::from_json(json!({ "query": query }).to_string().as_bytes()).unwrap();
        let answer = |schema| {
            let prepared = prepare(schema, &request).ok().unwrap();
            String::from_utf8(prepared.execute(&mut Tracker::default(), &Options::default()).body)
        };
        assert_eq!(answer(&compacted), answer(&WHOLE), "{query}");
        assert!(answer(&compacted).unwrap().contains(expected), "{query}");
    }
}
