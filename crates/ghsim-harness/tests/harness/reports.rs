use ghsim_harness::{CaseId, CaseResult, Problem, ProblemKind, Screen, Summary, Verdict, report};
use jiff::Timestamp;

use crate::support::json;

fn id(name: &str) -> CaseId {
    serde_json::from_value(json(&format!(
        "{{name: '{name}', file: a.scenario.yaml, covers: [R-{name}]}}"
    )))
    .unwrap()
}

fn result(name: &str, second: i64, problem: Option<ProblemKind>) -> CaseResult {
    let problems: Vec<_> =
        problem.map(|kind| Problem::new(kind, "the subject said so")).into_iter().collect();
    CaseResult {
        verdict: ghsim_harness::verdict(&problems),
        reason: "the subject said so".into(),
        finished: Timestamp::from_second(second).ok(),
        problems,
        ..CaseResult::not_run(id(name))
    }
}

fn run(results: Vec<CaseResult>) -> Summary {
    Summary::new(Timestamp::UNIX_EPOCH, results)
}

fn verdicts(summary: &Summary) -> Vec<Verdict> {
    summary.results.iter().map(|result| result.verdict).collect()
}

#[test]
fn the_newest_finished_result_wins_in_any_order() {
    let old = run(vec![result("1", 1, Some(ProblemKind::Unmet)), result("2", 1, None)]);
    let new = run(vec![result("1", 2, None), result("2", 2, Some(ProblemKind::Interrupted))]);
    for runs in [vec![old.clone(), new.clone()], vec![new, old]] {
        assert_eq!(verdicts(&Summary::merge(runs)), [Verdict::Passed; 2]);
    }
}

#[test]
fn a_case_of_a_missing_shard_is_not_run_and_blocks() {
    let merged = Summary::merge(vec![Summary {
        elsewhere: vec![id("2")],
        ..run(vec![result("1", 1, None)])
    }]);
    assert_eq!(
        (verdicts(&merged), merged.exit_status()),
        (vec![Verdict::Passed, Verdict::NotRun], 3)
    );
}

#[test]
fn the_trace_has_the_worst_verdict_and_what_nothing_covers() {
    let summary = run(vec![
        result("1", 1, None),
        result("1", 1, Some(ProblemKind::Unmet)),
        result("9", 1, None),
    ]);
    let trace = report::trace(
        &summary,
        "# Spec\n\n## R-1 Merges\nUnlike R-7.\n- **R4.1**: Reports\n| AUTH-2 | Logins |\n",
    );
    let rows: Vec<_> =
        trace.iter().map(|row| format!("{} {} {}", row.id, row.text, row.status())).collect();
    assert_eq!(
        rows,
        [
            "R-1 Merges failed",
            "R4.1 Reports not covered",
            "AUTH-2 Logins not covered",
            "R-9  passed"
        ]
    );
}

#[test]
fn a_snapshot_quotes_nothing_of_the_subject() {
    let summary = run(vec![result("1", 1, Some(ProblemKind::Unmet))]);
    for as_markdown in [true, false] {
        let snapshot = report::snapshot(&summary, &[], as_markdown);
        assert!(snapshot.contains("failed") && !snapshot.contains("said so"), "{snapshot}");
    }
}

#[test]
fn each_harness_gets_a_column() {
    let by = |harness: &str, problem| {
        let mut result = result("1", 1, problem);
        result.id.harness = Some(harness.into());
        result
    };
    let page = report::markdown(
        &run(vec![by("one", None), by("two", Some(ProblemKind::Unsupported))]),
        &[],
    );
    assert!(page.contains("| Scenario | one | two |\n| --- | --- | --- |\n| 1 | ✅ passed (0 ms) | 🚧 blocked (0 ms) |"), "{page}");
}

#[test]
fn what_a_subject_printed_cannot_steer_a_terminal_or_a_page() {
    let mut failed = result("1", 1, Some(ProblemKind::Exit));
    failed.problems[0] = failed.problems[0].clone().output("stdout", "\x1b[2J\n::error::x\n```\n");
    let mut screen = Screen::plain();
    screen.problems(&failed.problems);
    let text = screen.finish();
    assert!(
        !text.contains('\x1b') && text.lines().all(|line| !line.trim().starts_with("::")),
        "{text}"
    );
    let summary = run(vec![failed]);
    assert!(report::markdown(&summary, &[]).contains("````text\n"));
    assert_eq!(report::annotations(&summary, None).lines().count(), 1);
}
