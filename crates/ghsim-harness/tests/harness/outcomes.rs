//! From problems to what a caller sees: the verdict with its reason, and the exit status.

use std::fs;

use ghsim_harness::{
    CaseResult, Problem,
    ProblemKind::{self, BadFile, Interrupted, Unmet, Unsupported, Warning},
    RunOptions, Selection, Suite, Summary, Verdict, run_case, verdict,
};
use jiff::Timestamp;

use crate::support::json;

/// A run that ended at this second, with a case for each problem.
fn run_of(kinds: &[ProblemKind], second: i64) -> Summary {
    let results = kinds.iter().map(|&kind| {
        let id = serde_json::from_value(json("{name: a, file: a.scenario.yaml}")).unwrap();
        let (problems, finished) =
            (vec![Problem::new(kind, "")], Timestamp::from_second(second).ok());
        CaseResult { verdict: verdict(&problems), problems, finished, ..CaseResult::not_run(id) }
    });
    Summary::new(Timestamp::UNIX_EPOCH, results.collect())
}

#[test]
fn a_newer_block_replaces_a_pass_unless_it_was_only_interrupted() {
    for (newer, wanted) in [(Unsupported, Verdict::Blocked), (Interrupted, Verdict::Passed)] {
        let merged = Summary::merge(vec![run_of(&[Warning], 1), run_of(&[newer], 2)]);
        assert_eq!(merged.results[0].verdict, wanted, "{newer:?}");
    }
}

#[test]
fn a_bad_file_outranks_a_failure_which_outranks_a_block() {
    let rows: [(&[_], u8); 5] = [
        (&[Warning, Warning], 0),
        (&[Warning, Unsupported], 3),
        (&[Unsupported, Unmet], 1),
        (&[Unmet, Unmet], 1),
        (&[Unmet, BadFile], 2),
    ];
    for (kinds, wanted) in rows {
        let summary = run_of(kinds, 0);
        assert_eq!(summary.exit_status(), wanted, "{kinds:?}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn until_passes_once_it_holds_fails_at_the_timeout_and_blocks_if_it_never_can() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a.scenario.yaml");
    let star = r#"{run: 'curl -sfX PUT -H "Authorization: token $GH_TOKEN" $GH_SIM_URL/user/starred/acme/app'}"#;
    for (steps, timeout, wanted, reason) in [
        (
            &*format!("{star}, {{until: {{effects: [{{event: push, count: 0}}]}}}}"),
            "1m",
            Verdict::Passed,
            "every expectation holds",
        ),
        ("{until: {effects: [push]}}", "50ms", Verdict::Failed, "timed out"),
        (
            "{until: {state: [{get: /user/codespaces, match: 1}]}}",
            "1m",
            Verdict::Blocked,
            "cannot be read",
        ),
    ] {
        let expect = "{state: [{get: /repos/acme/app, status: 200}]}";
        fs::write(&file, format!("{{timeout: {timeout}, steps: [{steps}], expect: {expect}}}"))
            .unwrap();
        let suite = Suite::load(&Selection { paths: vec![file.clone()], ..Selection::default() });
        let result = run_case(&suite.unwrap().cases[0], &RunOptions::default()).await.result;
        assert!(result.verdict == wanted && result.reason.contains(reason), "{result:#?}");
    }
}
