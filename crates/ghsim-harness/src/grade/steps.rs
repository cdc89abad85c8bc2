//! How the subject's steps and the grader ended.

use ghsim_yaml::Located;
use serde_json::Value;

use super::words::{refused, with_calls};
use crate::{Action, Ending, Problem, ProblemKind, Step, StepRecord, Window, matcher::flow};

pub(super) fn grade(steps: &[Step], window: &Window) -> Vec<Problem> {
    let problems = window.steps.iter().filter_map(|record| {
        record.blocked.clone().or_else(|| exit(steps.get(record.index)?, record, window))
    });
    problems.collect()
}

fn exit(step: &Step, record: &StepRecord, window: &Window) -> Option<Problem> {
    let Action::Run(run) = &step.action else { return None };
    let (status, name) = (record.ending.exit?, format!("step {}", record.index + 1));
    if run.accepts(status) {
        let message = format!(
            "{name} did not find `{}`, and went on",
            not_found(&record.ending).filter(|_| status != 127)?
        );
        return Some(Problem::new(ProblemKind::Warning, message).at(&run.run.place));
    }
    if let Some(program) = not_found(&record.ending).filter(|_| status == 127) {
        let problem = Problem::new(
            ProblemKind::MissingProgram,
            format!("{name} needs `{program}`, which is not on PATH"),
        );
        return Some(
            problem
                .at(&run.run.place)
                .help(format!("install it; `requires: [{program}]` checks before any step")),
        );
    }
    let wanted = run.exit.as_ref().map_or("0".to_owned(), |exit| flow(exit.node()));
    let place = run.exit.as_ref().map_or(&run.run.place, |exit| exit.place());
    let calls = window
        .calls
        .iter()
        .filter(|call| call["seq"].as_u64().is_some_and(|seq| record.calls.contains(&seq)));
    let problem =
        Problem::new(ProblemKind::Exit, format!("{name} exited with {status}, expected {wanted}"))
            .at(place);
    Some(record.ending.printed.add_to(problem).detail("refused", refused(calls)))
}

/// The last program that bash did not find.
fn not_found(ending: &Ending) -> Option<&str> {
    let mut lines = ending.printed.stderr.lines().rev();
    lines.find_map(|line| line.strip_suffix(": command not found"))?.rsplit(": ").next()
}

/// `gh … || true` changes nothing where gh is not installed, which must not pass for restraint.
pub(super) fn missing_gh(window: &Window) -> Option<Problem> {
    let is_missing =
        |call: &&Value| call["via"] == "gh" && call["exit"] == 127 && call["fault"].is_null();
    let call = window.calls.iter().find(is_missing)?;
    let problem =
        Problem::new(ProblemKind::MissingProgram, "the subject needs `gh`, which is not on PATH");
    Some(with_calls(problem, window, &[call]).help("install it from https://cli.github.com"))
}

pub(super) fn grader(command: &Located<String>, window: &Window) -> Option<Problem> {
    let blocked =
        |message: &str| Problem::new(ProblemKind::Infrastructure, message).at(&command.place);
    let Some(ending) = &window.grader else { return Some(blocked("the grader did not run")) };
    let problem = match ending.exit {
        Some(0) => return None,
        Some(1) => {
            Problem::new(ProblemKind::Unmet, "the grader refused the work").at(&command.place)
        }
        Some(status) => blocked(&format!(
            "the grader exited with {status}, which is neither 0 (passed) nor 1 (failed)"
        )),
        None => blocked("the grader did not finish"),
    };
    Some(ending.printed.add_to(problem))
}
