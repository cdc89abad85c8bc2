//! The keys of `expect` that read files, agents, state and output, each from both sides.

use std::fs;

use ghsim_harness::{
    Matcher,
    ProblemKind::{Infrastructure, Unmet, Unsupported, Warning},
};
use serde_json::json;

use crate::support::{check, node, problems, window};

#[test]
fn files_must_change_exactly_as_said() {
    let files = window(
        r#"
files:
  before: [src/a.ts, src/b.ts, test/a.ts]
  changes: {src/a.ts: {status: modified, diff: ''}, new.txt: {status: added, diff: ''}}
  content: {new.txt: "hello\n", gone.txt: null}
"#,
    );
    for (expect, wanted) in [
        ("changed: [src, '*.txt']", None),
        ("changed: [src/a.ts]", Some((Unmet, "new.txt was added, but `changed` does not say so"))),
        ("changed: []", Some((Unmet, "2 files changed"))),
        ("changed: [src, new.txt, test]", Some((Unmet, "test did not change"))),
        ("unchanged: ['test/**', src/b.ts]", None),
        ("unchanged: [src]", Some((Unmet, "src/a.ts was modified, but must stay unchanged"))),
        ("changed: [new.txt], unchanged: [src]", Some((Unmet, "must stay unchanged"))),
        ("unchanged: [tests]", Some((Warning, "names no file"))),
        ("content: {new.txt: {contains: hello}, gone.txt: {absent: true}}", None),
        ("content: {new.txt: hello}", Some((Unmet, "the text of new.txt"))),
        ("content: {gone.txt: hello}", Some((Unmet, "no file gone.txt"))),
        ("content: {unread.txt: {absent: true}}", Some((Infrastructure, "no record"))),
    ] {
        check(&format!("files: {{{expect}}}"), &files, wanted.as_slice());
    }
    check("files: {changed: []}", &window("{}"), &[(Infrastructure, "no record")]);
}

#[test]
fn an_agents_lists_run_over_its_steps_and_block_where_the_harness_does_not_tell() {
    let steps = window(
        "
steps:
  - agent: {harness: mute, commands: [ls, ls], skills_read: [fix, plan]}
  - {}
  - agent: {harness: mute, commands: [make], skills_read: [fix]}
",
    );
    for (expect, wanted) in [
        ("commands: [ls, ls, make]", None),
        ("commands: [make, ls, ls]", Some((Unmet, "`commands`"))),
        ("skills_read: [plan, fix]", None),
        ("skills_read: [fix, plan]", None),
        ("skills_read: [fix]", Some((Unmet, "`skills_read`"))),
        ("tools: {not: {contains: Bash}}", Some((Unsupported, "mute does not tell"))),
    ] {
        check(&format!("agent: {{{expect}}}"), &steps, wanted.as_slice());
    }
}

#[test]
fn a_request_that_the_models_script_cannot_answer_fails() {
    let asking = |unscripted: bool| {
        window(&format!("calls: [{{via: model, unscripted: {unscripted}, error: no reply fits}}]"))
    };
    check("{}", &asking(true), &[(Unmet, "no reply fits")]);
    check("{}", &asking(false), &[]);
}

#[test]
fn output_is_the_standard_stream_of_steps_and_both_streams_of_a_service() {
    let printed = window(
        "{steps: [{stdout: a, stderr: x}, {stdout: events, answer: b}], services: {bot: {stdout: c, stderr: y}}}",
    );
    for (expect, wanted) in [
        ("ab", None),
        ("{contains: x}", Some((Unmet, "the output is not"))),
        ("{stderr: x}", None),
        ("{stderr: a}", Some((Unmet, "the error output is not"))),
        ("{service: bot, equals: cy}", None),
        ("{service: bot, contains: a}", Some((Unmet, "the output of `bot`"))),
    ] {
        check(&format!("output: {expect}"), &printed, wanted.as_slice());
    }
}

#[test]
fn output_with_a_gap_proves_only_what_it_shows() {
    let printed = window(r#"{steps: [{stdout: "first\n[9 bytes left out]\nlast"}]}"#);
    for (expect, wanted) in [
        ("{contains: last}", None),
        ("{contains: middle}", Some((Unsupported, "the output is too long"))),
        ("{not: {contains: middle}}", Some((Unsupported, "the output is too long"))),
    ] {
        check(&format!("output: {expect}"), &printed, wanted.as_slice());
    }
}

#[test]
fn a_fenced_block_ends_only_at_a_fence_of_its_own_kind_and_length() {
    for text in [
        "~~~json\n1\n~~~",
        "````md\n```\n2\n```\n````\n```JSON\n1\n```",
        "```text\n```json\n2\n```\n```json\n1\n```",
    ] {
        let printed = window(&json!({"steps": [{"stdout": text}]}).to_string());
        check("output: {json: 1}", &printed, &[]);
    }
}

#[test]
fn only_in_a_report_must_types_agree() {
    for (pattern, value, elsewhere, in_report) in [
        ("1", "\"1\"", true, false),
        ("{min: 1}", "\"2\"", true, false),
        ("{matches: '^1'}", "12", true, false),
        ("{equals: [1, {a: 2}]}", r#"["1", {"a": "2"}]"#, true, false),
        ("{equals: [1, {a: 2}]}", r#"[1.0, {"a": 2}]"#, true, true),
        ("{equals: [1, 2]}", "[1]", false, false),
        ("{equals: [1, 2]}", "[1, 3]", false, false),
        ("{equals: {a: 1}}", r#"{"a": 2}"#, false, false),
        ("true", "true", true, true),
        ("true", "false", false, false),
        // Ids are too long for a float to tell apart.
        ("9007199254740993", "9007199254740992", false, false),
    ] {
        let steps = json!([{"stdout": value}]);
        let seen =
            window(&format!("{{steps: {steps}, reads: {{/a: {{status: 200, body: {value}}}}}}}"));
        let holds = |expect: String| problems(&expect, &seen).is_empty();
        let found = (
            holds(format!("state: [{{get: /a, match: {pattern}}}]")),
            holds(format!("output: {{json: {pattern}}}")),
        );
        assert_eq!(found, (elsewhere, in_report), "{pattern} and {value}");
    }
}

#[test]
fn the_results_of_jq_are_a_list_where_one_is_expected() {
    let reads = window("reads: {/a: {status: 200, body: [1]}}");
    for (jq, pattern) in
        [(".[]", "1"), (".[]", "[1]"), (".", "[1]"), ("empty", "[]"), ("empty", "{absent: true}")]
    {
        check(&format!("state: [{{get: /a, jq: '{jq}', match: {pattern}}}]"), &reads, &[]);
    }
}

#[test]
fn a_golden_file_holds_text_as_it_is_and_other_values_as_json() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("golden");
    for (golden, value, holds) in
        [("a\n", json!("a\n"), true), ("a\n", json!("a"), false), ("[\n  1\n]\n", json!([1]), true)]
    {
        fs::write(&path, golden).unwrap();
        let matcher = Matcher::parse(&node(&json!({"golden": path}).to_string())).unwrap();
        assert_eq!(matcher.matches(&value), holds, "{value}");
    }
}
