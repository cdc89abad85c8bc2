use ghsim_harness::{Expect, Matcher};

use crate::support::{json, node};

#[test]
fn each_matcher_takes_one_value_and_refuses_its_neighbour() {
    for (pattern, taken, refused) in [
        ("Thanks", "Thanks", "Thanks!"),
        ("1", "1.0", "2"),
        ("1.10", "'1.10'", "'1.1'"),
        ("'1'", "'1'", "1"),
        ("null", "null", "''"),
        ("{a: 1}", "{a: 1, b: 2}", "{b: 1}"),
        ("{a: {b: 1}}", "{a: {b: 1, c: 2}}", "{a: 1}"),
        ("[1, 2]", "[1, 2]", "[2, 1]"),
        ("[{a: 1}]", "[{a: 1, b: 2}]", "[{a: 1}, {a: 1}]"),
        ("{equals: {a: 1}}", "{a: 1}", "{a: 1, b: 2}"),
        ("{equals: {min: 1}}", "{min: 1}", "2"),
        ("{min: 1, name: x}", "{min: 1, name: x}", "2"),
        ("{contains: ell}", "hello", "help"),
        ("{contains: bug}", "[docs, bug]", "[bugs]"),
        ("{contains: {name: bug}}", "[{name: bug, id: 1}]", "[{name: docs}]"),
        ("{contains: {matches: ^npm}}", "[ls, npm test]", "[pnpm test]"),
        ("{contains: a.txt}", "{a.txt: added}", "{b.txt: a.txt}"),
        (r"{matches: '#\d+ failed'}", "'so #40 failed.'", "'#x failed'"),
        ("{glob: 'agent:*'}", "'agent:a/b'", "'my agent:a'"),
        ("{min: 2, max: 3}", "3", "4"),
        ("{min: 2026-10-07}", "2026-10-07T00:00:00Z", "2026-10-06T23:59:59Z"),
        ("{a: {absent: true}}", "{b: 1}", "{a: 0}"),
        ("{a: {absent: false}}", "{a: ''}", "{a: null}"),
        ("{not: {contains: x}}", "abc", "xyz"),
        ("{all: [{contains: a}, {contains: b}]}", "ba", "a"),
        ("{any: [open, closed]}", "closed", "merged"),
    ] {
        let matcher = Matcher::parse(&node(pattern)).unwrap();
        assert!(matcher.matches(&json(taken)), "{pattern} should take {taken}");
        assert!(!matcher.matches(&json(refused)), "{pattern} should refuse {refused}");
    }
}

#[test]
fn a_pattern_that_could_never_match_is_refused_with_the_likely_word() {
    for (expect, said) in [
        ("effects: [{event: issue.closed}]", "did you mean `issues.closed`?"),
        ("effects: [{event: issues}]", "needs an action"),
        ("effects: [{event: push, nubmer: 1}]", "did you mean `number`?"),
        ("effects: [{any: [{evnt: push}]}]", "did you mean `event`?"),
        ("effects: [{body: {not: {contans: x}}}]", "did you mean `contains`?"),
        ("effects: [{body: {contains: [a, b]}}]", "for several texts"),
        ("effects: [{label: [a, b]}]", "{any: […]}"),
        ("effects: [{event: push, count: many}]", "a whole number"),
        ("effects: [{event: push, count: {min: 2, max: 1}}]", "greater than"),
        ("calls: [{op: issues/create-coment, count: 0}]", "did you mean `issues/create-comment`?"),
        ("calls: [{via: graphq}]", "did you mean `graphql`?"),
        ("runs: [{conclusion: sucess}]", "did you mean `success`?"),
        ("effects: [{number: {not: {min: one}}}]", "a number or a time"),
        ("output: {matchs: x}", "did you mean `matches`?"),
        ("output: {matches: '('}", "not a regular expression"),
        ("output: {schema: {type: 7}}", "not a JSON Schema"),
    ] {
        let error = node(expect).to::<Expect>().unwrap_err().to_string();
        assert!(error.starts_with("test.yaml:1: ") && error.contains(said), "{expect}: {error}");
    }
}
