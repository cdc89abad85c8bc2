//! What `exec` says of the workflows that a command set off, which it would not otherwise hear of.

use std::collections::BTreeSet;

use ghsim_core::actions::Run;
use ghsim_core::checks::{AnnotationLevel, Conclusion};
use ghsim_core::{World, repos::Repo};
use ghsim_harness::moved_runs;
use ghsim_server::Call;

use crate::terminal::{self, BAD, DIM, GOOD};

pub(crate) fn summarize(before: &World, after: &World, calls: &[Call]) {
    for (repo, run) in moved_runs(before, after) {
        let (style, word) = match run.progress().conclusion() {
            Some(Conclusion::Success) => (GOOD, "success"),
            Some(conclusion) => (if conclusion.passes() { DIM } else { BAD }, conclusion.into()),
            None => (DIM, run.progress().status()),
        };
        let file = repo.workflow(run.workflow).map_or("", |workflow| workflow.file_name());
        terminal::say(format_args!(
            "ghsim: {file} of {} on {}: {style}{word}{style:#}",
            repo.full_name, run.event
        ));
        for reason in reasons(repo, run) {
            terminal::say(format_args!("  {}", reason.replace(char::is_control, " ")));
        }
    }
    let held = calls.iter().filter(|call| call.op.as_deref() == Some(ghsim_actions::HELD));
    held.filter_map(|call| call.error.as_ref())
        .collect::<BTreeSet<_>>()
        .into_iter()
        .for_each(terminal::warning);
}

/// Why a run could not start, or the first error of each job that failed.
fn reasons(repo: &Repo, run: &Run) -> Vec<String> {
    let checks = run.attempt.jobs.iter().filter_map(|job| repo.check_run(*job).ok());
    let failed = checks.filter(|check| check.progress.conclusion() == Some(Conclusion::Failure));
    let errors = failed.filter_map(|check| {
        let (_, error) = check
            .output
            .annotations
            .iter()
            .find(|(_, note)| note.level == AnnotationLevel::Failure)?;
        Some(format!("{}: {}", check.name, error.message))
    });
    run.attempt.failure.clone().into_iter().chain(errors).collect()
}
