use std::path::PathBuf;

use anyhow::{Result, ensure};
use ghsim_harness::{Kept, RunOptions, test_case};

use super::running::{Cases, Running, load, loaded};
use crate::exit::Exit;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    cases: Cases,
    /// Write golden files from what the subject did
    #[arg(long)]
    update: bool,
    /// Grade the evidence of an earlier run again, and run no subject
    #[arg(long, value_name = "RUN", conflicts_with_all = ["git_ref", "set", "harness", "model"])]
    regrade: Option<PathBuf>,
    /// Also list the commit or folder that each `uses:` of a workflow came to
    #[arg(long)]
    census: bool,
    #[command(flatten)]
    running: Running,
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    let (running, selection) = (&args.running, args.cases.selection());
    let options = RunOptions { update: args.update, ..running.options() };
    let summary = match &args.regrade {
        None => running.examine(&load(&selection)?, running.jobs(), options, test_case)?,
        Some(run) => {
            let kept = Kept::read(run)?;
            let (from, to) =
                (run.canonicalize()?, running.out.as_ref().and_then(|out| out.canonicalize().ok()));
            ensure!(
                to.is_none_or(|to| to != from && to.join("summary.json") != from),
                "--out would overwrite the run that is graded; name another folder"
            );
            let suite = loaded(kept.suite(&selection))?;
            running.examine(&suite, running.jobs(), options, |case, options| {
                kept.regrade(case, options)
            })?
        }
    };
    if args.census {
        running.show(|screen| screen.census(&summary));
    }
    running.conclude(&summary)
}
