use anyhow::Result;
use ghsim_harness::sweep_case;

use super::running::{Cases, Running, load};
use crate::exit::Exit;
use crate::terminal;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    cases: Cases,
    #[command(flatten)]
    running: Running,
}

pub(crate) fn run(Args { cases, running }: Args) -> Result<Exit> {
    let (suite, jobs) = (load(&cases.selection())?, running.jobs());
    if suite.cases.iter().any(|case| case.id.harness.is_some() && case.calls_a_real_model()) {
        terminal::warning("agents run on a real model, several times for each call that they make");
    }
    // One case at a time, since each has many trials to run side by side.
    let summary = running
        .examine(&suite, 1, running.options(), |case, options| sweep_case(case, options, jobs))?;
    running.conclude(&summary)
}
