//! From expectations and evidence to problems. Nothing here runs anything or reads a world.

mod agent;
mod effects;
mod files;
mod findings;
mod open_list;
mod output;
mod state;
mod steps;
mod words;

pub(crate) use output::report_in;
pub(crate) use words::{call_line, effect_line, effect_name_of, listed, shell_words};

use crate::{Checkpoint, Evidence, Expect, Problem, ProblemKind, Scenario, Step, Window};

/// Every problem of a run but the judges', in order of precedence. See [`crate::verdict`].
pub fn grade(scenario: &Scenario, evidence: &Evidence) -> Vec<Problem> {
    let mut problems = evidence.incidents.clone();
    for window in &evidence.windows {
        let Some(expect) = scenario.expect_at(window.checkpoint) else {
            let message = "the scenario's steps are not those that gave this evidence";
            problems.push(Problem::new(ProblemKind::BadFile, message));
            continue;
        };
        let mut found = grade_window(&expect, &scenario.steps, window);
        if window.is_cut_short {
            // What has not happened yet might still have.
            found.retain(|problem| problem.kind == ProblemKind::UnexpectedEffect);
        }
        found.extend(steps::grade(&scenario.steps, window));
        if window.checkpoint == Checkpoint::Rerun {
            found.iter_mut().for_each(|problem| problem.message.insert_str(0, "on the rerun: "));
        }
        problems.extend(found);
    }
    problems.sort_by_key(|problem| problem.kind);
    problems
}

/// Holds one `expect` against the time that it covers. `steps` lets a finding point at its step.
pub fn grade_window(expect: &Expect, steps: &[Step], window: &Window) -> Vec<Problem> {
    let mut problems = effects::grade(expect, window);
    problems.extend(findings::grade(expect.findings.as_ref(), steps, window));
    problems.extend(steps::missing_gh(window));
    problems.extend(open_list::calls(expect, window));
    problems.extend(open_list::runs(expect, window));
    problems.extend(expect.state.iter().filter_map(|read| state::grade(read, window)));
    problems.extend(expect.output.iter().flat_map(|output| output::grade(output, window)));
    if let Some(expected) = &expect.files {
        problems.extend(files::grade(expected, window.files.as_ref()));
    }
    problems.extend(expect.agent.iter().flat_map(|expected| agent::grade(expected, window)));
    problems.extend(agent::unscripted(window));
    problems.extend(expect.grader.as_ref().and_then(|grader| steps::grader(grader, window)));
    problems.sort_by_key(|problem| problem.kind);
    problems
}

/// What `until` still waits for. Its lists are open: the next `expect` grades the rest.
pub(crate) fn awaited(until: &Expect, window: &Window) -> Vec<Problem> {
    let open =
        Expect { allow: Some(vec![crate::scenario::Counted::anything()].into()), ..until.clone() };
    let mut problems = grade_window(&open, &[], window);
    problems.retain(|problem| match problem.kind {
        ProblemKind::Unmet | ProblemKind::UnexpectedEffect => true,
        // Of a read, which will never answer. That of a call has no place.
        ProblemKind::Unsupported => problem.place.is_some(),
        _ => false,
    });
    problems
}
