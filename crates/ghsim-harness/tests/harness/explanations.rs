//! What a problem tells the reader beside its kind.

use ghsim_harness::{
    Evidence, Problem, ProblemKind, Scenario, Window, grade,
    pairing::{Slot, pair},
};

use crate::support::{json, node, problems, window, with_effects};

/// The messages, and a line for each detail.
fn told(expect: &str, window: &Window) -> String {
    let lines = problems(expect, window).into_iter().flat_map(|problem| {
        let details = problem.details.into_iter().map(|it| format!("{}: {}\n", it.label, it.text));
        [problem.message + "\n"].into_iter().chain(details)
    });
    lines.collect()
}

/// Each row has an expectation, a text that its problems hold, and one that they lack.
#[track_caller]
fn check(window: &Window, rows: &[(&str, &str, &str)]) {
    for &(expect, present, absent) in rows {
        let text = told(expect, window);
        assert!(text.contains(present) && !text.contains(absent), "{expect}\n{text}");
    }
}

#[test]
fn a_missing_effect_tells_what_happened_instead() {
    check(&window("{}"), &[("effects: [push]", "made no request", "help")]);
    check(&window("calls: [{via: rest}]"), &[("effects: [push]", "changed nothing", "help")]);
    check(
        &with_effects("[{event: push}]"),
        &[
            ("effects: [push, push]", "another entry has it", "differs"),
            ("effects: [{event: push, count: 2}]", "happened 1 time, expected 2", "help"),
            ("effects: [push, {event: create, count: 2}]", "missing effect", "0 times"),
            ("effects: [{any: [{event: create}, {event: delete}]}]", "missing effect", "differs"),
        ],
    );
}

#[test]
fn a_near_miss_is_the_closest_effect_that_no_other_entry_has() {
    let labels = with_effects(
        "[{event: issues.labeled, number: 1, label: a}, {event: issues.labeled, number: 2, label: b}]",
    );
    let entry = |label: &str| format!("{{event: issues.labeled, label: {label}}}");
    let (a, b, x, y) = (entry("a"), entry("b"), entry("x"), entry("y"));
    check(
        &labels,
        &[
            (&*format!("effects: [{a}, {x}]"), "#2 differs", "#1"),
            (&*format!("effects: [{a}, {b}, {x}]"), "missing effect", "differs"),
            (&*format!("{{effects: [{x}], allow: [{a}]}}"), "#2 differs", "#1"),
            (&*format!("effects: [{x}]"), "unexpected effect: issues.labeled on #2", "#2 differs"),
            (&*format!("effects: [{a}, {x}, {y}]"), "missing effect", "#1 differs"),
            ("effects: [issues.labeled]", "issues.labeled happened 2 times", "differs"),
        ],
    );
    let twice =
        with_effects("[{event: issues.closed, number: 1}, {event: issues.closed, number: 1}]");
    check(
        &twice,
        &[("effects: [issues.closed]", "issues.closed on #1 happened 2 times", "differs")],
    );
}

#[test]
fn another_order_is_shown_by_the_numbers_of_the_entries() {
    let effects = with_effects("[{event: push}, {event: delete}, {event: create}]");
    let expect = "{effects: [create, push], allow: [delete], ordered: true}";
    check(&effects, &[(expect, "happened: 2. push by \n1. create", "delete")]);
}

#[test]
fn a_missing_call_shows_the_nearest_or_else_all() {
    let calls = window("calls: [{seq: 1, via: rest, op: repos/get, status: 404}]");
    check(
        &calls,
        &[
            ("calls: [{op: repos/get, status: 200}]", "nearest: #1", "calls:"),
            ("calls: [repos/delete]", "calls: #1", "nearest"),
            ("calls: [{via: gh}]", "calls: #1", "nearest"),
            ("runs: [ci.yml]", "runs: there were none", "nearest"),
        ],
    );
}

#[test]
fn a_finding_tells_how_to_deal_with_it() {
    let found = |kind: &str| window(&format!("calls: [{{seq: 1, findings: [{{kind: {kind}}}]}}]"));
    check(&found("unsupported"), &[("{}", "help: the gap is ghsim's", "denies")]);
    check(
        &found("unread-page"),
        &[
            ("{}", "add `findings: {allow: [unread-page]}`", "calls:"),
            ("findings: {deny: [unread-page]}", "the scenario denies", "help"),
        ],
    );
}

#[test]
fn a_failed_run_shows_the_log_of_the_step_that_failed_without_colours() {
    let job = r#"{job_name: test, conclusion: failure, log: whole, failed_step: {name: Build, log: "\e[36;1mmake\e[0m"}}"#;
    let runs = window(&format!("runs: [{{fields: {{conclusion: failure}}, jobs: [{job}]}}]"));
    check(&runs, &[("{}", "job: test, at the step \"Build\"\nlog: make\n", "whole")]);
}

#[test]
fn a_changed_file_is_shown_by_its_diff_without_gits_headers() {
    let diff = r#""diff --git a/a b/a\nindex 1..2\n-old\n+new\n""#;
    let files = window(&format!("files: {{changes: {{a: {{status: modified, diff: {diff}}}}}}}"));
    check(&files, &[("files: {changed: []}", "diff: -old\n+new\n", "index")]);
}

#[test]
fn output_that_went_to_the_other_stream_is_pointed_out() {
    let printed =
        window("{steps: [{stdout: a, stderr: b}], services: {bot: {stdout: a, stderr: b}}}");
    check(
        &printed,
        &[
            ("output: b", "this holds for the error output", "service"),
            ("output: c", "not as expected", "error output"),
            ("output: {service: bot, equals: b}", "not as expected", "error output"),
        ],
    );
    check(&window("steps: [{stdout: a}]"), &[("output: ''", "not as expected", "error output")]);
    check(&window("{}"), &[("output: {json: 1}", "is empty", "neither")]);
}

#[test]
fn a_mismatch_names_the_innermost_part_that_differs() {
    check(
        &window("reads: {/a: {status: 200, body: {list: [1, 2]}}}"),
        &[
            ("state: [{get: /a, match: {list: [1, 3]}}]", "expected: list[1]: 3", "list[0]"),
            ("state: [{get: /a, match: {list: [1]}}]", "expected: list: a list of 1", "list[0]"),
        ],
    );
}

#[test]
fn a_mistake_in_a_file_keeps_its_place() {
    let problem = Problem::from_diagnostic(ProblemKind::BadFile, &node("\nword").error("no"));
    assert_eq!(problem.place.map(|place| (place.line, place.text)), Some((2, "word".into())));
}

#[test]
fn a_missing_job_shows_how_the_others_ended() {
    let runs = window(
        "runs: [{fields: {}, jobs: [{workflow: ci.yml, repo: a/b, job: x, status: queued}]}]",
    );
    check(&runs, &[("runs: [{job: y}]", "jobs: ci.yml in a/b, job x: queued", "nearest")]);
}

#[test]
fn a_problem_of_the_rerun_says_so() {
    let scenario: Scenario =
        node("expect: {effects: [push], rerun: {effects: [create]}}").to().unwrap();
    let windows = json("windows: [{checkpoint: end}, {checkpoint: rerun}]");
    let evidence: Evidence = serde_json::from_value(windows).unwrap();
    let found = grade(&scenario, &evidence);
    assert!(found[0].message.starts_with("missing effect"), "{found:#?}");
    assert!(found[1].message.starts_with("on the rerun: missing effect"), "{found:#?}");
}

#[test]
fn an_entry_takes_the_subjects_own_effect_before_a_derived_one() {
    let slot = |min, max| Slot { min, max, accepts: vec![true, true] };
    assert_eq!(pair(&[slot(1, 1), slot(0, usize::MAX)], &[false, true]), [None, Some(0)]);
}
