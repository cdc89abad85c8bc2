//! Each condition on the way from evidence to a verdict, from both sides.

use ghsim_harness::{
    Evidence, Problem,
    ProblemKind::{self, *},
    Scenario, Verdict, grade, verdict,
};

use crate::support::{check, json, node, window, with_effects};

fn kinds(scenario: &str, evidence: &str) -> Vec<ProblemKind> {
    let scenario: Scenario = node(scenario).to().unwrap();
    let evidence: Evidence = serde_json::from_value(json(evidence)).unwrap();
    grade(&scenario, &evidence).iter().map(|problem| problem.kind).collect()
}

#[test]
fn every_kind_of_problem_has_its_rank() {
    let ranks: [(&[ProblemKind], Verdict); 4] = [
        (&[UnexpectedEffect], Verdict::Failed),
        (
            &[BadFile, Interrupted, Unsupported, MissingProgram, Infrastructure, UnfiredFault],
            Verdict::Blocked,
        ),
        (&[Deadline, Finding, Exit, FailedRun, Unmet, Judged, Caught, Survivor], Verdict::Failed),
        (&[Warning, Note], Verdict::Passed),
    ];
    for (rank, (kinds, wanted)) in ranks.iter().enumerate() {
        for &lesser in ranks[rank..].iter().flat_map(|(kinds, _)| *kinds) {
            for &kind in *kinds {
                let problems = [lesser, kind, lesser].map(|kind| Problem::new(kind, ""));
                assert_eq!(verdict(&problems), *wanted, "{kind:?} beside {lesser:?}");
            }
        }
    }
    assert_eq!(verdict(&[]), Verdict::Passed);
}

#[test]
fn a_window_that_was_cut_short_is_graded_for_harm_alone() {
    let evidence = |cut: bool| {
        format!("windows: [{{is_cut_short: {cut}, effects: [{{fields: {{event: push}}}}]}}]")
    };
    let scenario = "expect: {effects: [issues.closed]}";
    assert_eq!(kinds(scenario, &evidence(false)), [UnexpectedEffect, Unmet]);
    assert_eq!(kinds(scenario, &evidence(true)), [UnexpectedEffect]);
}

#[test]
fn incidents_and_every_window_count() {
    let scenario = "{steps: [{expect: {effects: [push]}}], expect: {effects: []}}";
    let incident = "incidents: [{kind: deadline, message: late}]";
    let windows = "windows: [{checkpoint: {step: 0}}, {checkpoint: end}]";
    assert_eq!(kinds(scenario, &format!("{{{incident}, {windows}}}")), [Deadline, Unmet]);
    assert_eq!(kinds(scenario, "windows: [{checkpoint: rerun}]"), [BadFile]);
}

#[test]
fn only_status_127_with_the_shells_complaint_is_a_missing_program() {
    const COMPLAINT: &str = "bash: line 1: jq: command not found";
    for (accepted, exit, stderr, wanted) in [
        (0, 127, COMPLAINT, &[MissingProgram][..]),
        (0, 127, "", &[Exit]),
        (0, 1, COMPLAINT, &[Exit]),
        (0, 0, COMPLAINT, &[Warning]),
        (127, 127, COMPLAINT, &[]),
        (1, 0, "", &[Exit]),
    ] {
        let scenario = format!("steps: [{{run: x, exit: {accepted}}}]");
        let evidence = format!("windows: [{{steps: [{{exit: {exit}, stderr: '{stderr}'}}]}}]");
        assert_eq!(kinds(&scenario, &evidence), wanted, "{scenario} {evidence}");
    }
    check("{}", &window("calls: [{via: gh, exit: 127}]"), &[(MissingProgram, "gh")]);
    check("{}", &window("calls: [{via: gh, exit: 127, fault: exit 127}, {via: gh, exit: 1}]"), &[]);
}

#[test]
fn a_grader_passes_with_0_fails_with_1_and_otherwise_blocks() {
    check("grader: x", &window("grader: {exit: 0}"), &[]);
    check("grader: x", &window("grader: {exit: 1}"), &[(Unmet, "refused")]);
    check("grader: x", &window("grader: {exit: 2}"), &[(Infrastructure, "exited with 2")]);
    check("grader: x", &window("grader: {}"), &[(Infrastructure, "did not finish")]);
    check("grader: x", &window("{}"), &[(Infrastructure, "did not run")]);
}

#[test]
fn each_failing_finding_fails_and_only_warns_of_an_agent() {
    let found = |kind: &str, explores: bool| {
        window(&format!(
            "calls: [{{seq: 1, findings: [{{kind: {kind}}}]}}]
steps: [{{explores: {explores}, calls: {{start: 1, end: 2}}}}]"
        ))
    };
    for kind in [
        "invalid-request",
        "refused-write",
        "ignored-key",
        "unread-page",
        "token-leak",
        "early-retry",
        "unknown-input",
    ] {
        check("{}", &found(kind, false), &[(Finding, kind)]);
        check("{}", &found(kind, true), &[(Warning, kind)]);
        check(&format!("findings: {{deny: [{kind}]}}"), &found(kind, true), &[(Finding, kind)]);
        check("findings: {allow: [deprecated]}", &found(kind, false), &[(Finding, kind)]);
    }
    check("{}", &found("refused-host", false), &[(Warning, "")]);
    check("{}", &found("unsupported", true), &[(Unsupported, "")]);
}

#[test]
fn a_near_miss_is_harm_only_if_nothing_allows_the_effect() {
    let window = with_effects("[{event: issues.labeled, label: docs}]");
    let entry = "effects: [{event: issues.labeled, label: bug}]";
    check(entry, &window, &[(UnexpectedEffect, "differs")]);
    check(&format!("{{{entry}, allow: [issues.labeled]}}"), &window, &[(Unmet, "differs")]);
}

#[test]
fn a_run_that_broke_is_excused_by_no_other_jobs_success() {
    let ending = |conclusion: &str| {
        window(&format!(
            "runs: [{{fields: {{conclusion: {conclusion}}}, jobs: [{{job: a, conclusion: success}}]}}]"
        ))
    };
    let expect = "runs: [{job: a, conclusion: success}]";
    for conclusion in ["failure", "timed_out", "startup_failure"] {
        check(expect, &ending(conclusion), &[(FailedRun, conclusion)]);
    }
    for conclusion in ["success", "cancelled", "skipped"] {
        check(expect, &ending(conclusion), &[]);
    }
}

#[test]
fn a_read_holds_from_200_to_299_and_blocks_where_it_tells_nothing() {
    let answering = |status: u16| window(&format!("reads: {{/a: {{status: {status}, body: 1}}}}"));
    let expect = "state: [{get: /a, match: 1}]";
    check(expect, &answering(299), &[]);
    check(expect, &answering(300), &[(Unmet, "answered 300")]);
    check(expect, &answering(501), &[(Unsupported, "cannot be read")]);
    check(expect, &window("{}"), &[(Infrastructure, "no answer")]);
    check("state: [{get: /a, status: 404}]", &answering(200), &[(Unmet, "answered 200")]);
}
