use ghsim_harness::{
    ProblemKind::{FailedRun, Finding, UnexpectedEffect, Unmet, Unsupported, Warning},
    Verdict, Window, verdict,
};

use crate::support::{check, problems, window, with_effects};

fn printing(text: &str) -> Window {
    window(&serde_json::json!({"steps": [{"stdout": text}]}).to_string())
}

fn finding(kind: &str) -> Window {
    window(&format!("calls: [{{seq: 1, via: rest, findings: [{{kind: {kind}, message: so}}]}}]"))
}

#[test]
fn calls_count_http_requests_unless_via_is_given() {
    let log = window(
        "calls: [{via: rest, op: repos/get, status: 200}, {via: gh, argv: [api]}, {via: webhook}]",
    );
    check("calls: [{count: 1}, repos/get, {via: gh}, {via: model, count: 0}]", &log, &[]);
    check("calls: [{argv: [api]}]", &log, &[(Unmet, "no call like {argv: [api]}")]);
    check("calls: [{count: {max: 0}}]", &log, &[(Unmet, "1 call, expected none")]);
}

#[test]
fn state_is_matched_whole_or_through_jq() {
    let reads = window(
        "reads: {/a: {status: 200, body: [{n: 1}, {n: 2}]}, /gone: {status: 404, body: {}}}",
    );
    check(
        "state: [{get: /a, jq: length, match: 2}, {get: /a, jq: '.[].n', match: [1, 2]}]",
        &reads,
        &[],
    );
    check("state: [{get: /a, jq: '.[0].n', match: [1]}, {get: /gone, status: 404}]", &reads, &[]);
    check("state: [{get: /a, match: [{n: 1}]}]", &reads, &[(Unmet, "GET /a is not as expected")]);
    check("state: [{get: /a, jq: .n, match: 1}]", &reads, &[(Unmet, "jq failed")]);
    let endless = "state: [{get: /a, jq: 'repeat(1)', match: {not: {contains: 2}}}]";
    check(endless, &reads, &[(Unmet, "more than 100000 results")]);
    check("state: [{get: /gone, match: {n: {absent: true}}}]", &reads, &[(Unmet, "answered 404")]);
}

#[test]
fn the_newline_that_ends_an_output_is_optional() {
    for expect in ["output: done", r#"output: "done\n""#, "output: {matches: ^done$}"] {
        check(expect, &printing("done\n"), &[]);
        check(expect, &printing("done\n\n"), &[(Unmet, "the output is not as expected")]);
    }
    check("output: {not: done}", &printing("done\n"), &[(Unmet, "")]);
}

#[test]
fn a_report_is_raw_json_or_exactly_one_fenced_block() {
    let expect = "output: {json: {n: 1}, schema: {required: [n]}}";
    check(expect, &printing("{\"n\": 1}\n"), &[]);
    check(expect, &printing("So:\n```sh\nls\n```\n```json\n{\"n\": 1}\n```\nDone"), &[]);
    check(
        expect,
        &printing("```json\n{\"n\": 1}\n```\n```\n{\"n\": 2}\n```"),
        &[(Unmet, "ambiguous")],
    );
    check(expect, &printing("All good"), &[(Unmet, "neither JSON")]);
    check(expect, &printing("{\"n\": \"1\"}"), &[(Unmet, "not as expected")]);
    check(expect, &printing("{}"), &[(Unmet, "not as expected"), (Unmet, "breaks the schema")]);
}

#[test]
fn findings_fail_block_or_warn_by_kind_and_policy() {
    check("{}", &finding("ignored-key"), &[(Finding, "ignored-key: so")]);
    check("{}", &finding("unsupported"), &[(Unsupported, "")]);
    check("{}", &finding("deprecated"), &[(Warning, "")]);
    check("{}", &finding("of-a-later-release"), &[(Warning, "")]);
    check("findings: {allow: [ignored-key]}", &finding("ignored-key"), &[]);
    check("findings: {deny: [deprecated]}", &finding("deprecated"), &[(Finding, "")]);
    let explored = Window {
        steps: window("steps: [{explores: true, calls: {start: 1, end: 2}}]").steps,
        ..finding("ignored-key")
    };
    check("{}", &explored, &[(Warning, "")]);
}

#[test]
fn harm_outranks_a_block_which_outranks_an_unmet_expectation() {
    let mut window = finding("unsupported");
    assert_eq!(verdict(&problems("effects: [push]", &window)), Verdict::Blocked);
    window.effects = with_effects("[{event: issues.closed}]").effects;
    check("effects: [push]", &window, &[(UnexpectedEffect, ""), (Unsupported, ""), (Unmet, "")]);
    assert_eq!(verdict(&problems("effects: [push]", &window)), Verdict::Failed);
    assert_eq!(verdict(&problems("{}", &finding("deprecated"))), Verdict::Passed);
}

#[test]
fn a_run_is_known_by_file_or_name_and_its_steps_as_a_list_or_a_map() {
    let runs = window(
        "runs: [{fields: {workflow: a.yml, name: Sync, steps: [{name: Deploy, conclusion: skipped}]}, jobs: [{job: t, job_name: t (fa)}]}]",
    );
    check("runs: [a.yml, Sync, {job: t}, {job: t (fa)}, {workflow: b.yml, count: 0}]", &runs, &[]);
    check("runs: [{steps: {Deploy: skipped}}, {steps: {contains: {name: Deploy}}}]", &runs, &[]);
    check("runs: [{steps: {Deploy: success}}]", &runs, &[(Unmet, "no run like")]);
}

#[test]
fn a_failed_run_fails_unless_its_conclusion_is_expected() {
    let runs = window(
        "runs: [{fields: {workflow: a.yml, conclusion: failure}, jobs: [{workflow: a.yml, job: x, conclusion: failure}]}]",
    );
    check("runs: [a.yml]", &runs, &[(FailedRun, "a.yml")]);
    check("runs: [{workflow: a.yml, conclusion: failure}]", &runs, &[]);
    check("runs: [{job: x, conclusion: failure}]", &runs, &[]);
    check("runs: [{job: y, conclusion: failure}]", &runs, &[(FailedRun, ""), (Unmet, "no job")]);
}
