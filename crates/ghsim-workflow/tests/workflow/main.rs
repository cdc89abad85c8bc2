//! Holds this crate's reading of workflows against GitHub's.
#![cfg(test)]

mod expressions;
mod files;
mod matrices;
mod protocols;
mod triggers;

use ghsim_workflow::{Job, JobKind, StepsJob, Workflow};

/// A workflow with this `on`, whose job `j` has these further keys. They begin on line 6.
fn source(on: &str, keys: &str) -> String {
    format!("on: {on}\njobs:\n  j:\n    runs-on: x\n    steps: [{{run: x}}]\n    {keys}\n")
}

fn workflow(on: &str, keys: &str) -> Workflow {
    Workflow::parse(&source(on, keys)).unwrap()
}

fn steps_of(job: &Job) -> &StepsJob {
    let JobKind::Steps(steps) = &job.kind else { unreachable!() };
    steps
}
