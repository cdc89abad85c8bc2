use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use ghsim_harness::rate::Plan;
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
            let kept = read_kept(run, running.out.as_deref())?;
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

fn read_kept(run: &Path, out: Option<&Path>) -> Result<Kept> {
    ensure!(
        !Plan::is_in(run),
        "{} holds the draws of `ghsim rate`; name a run of `ghsim test`",
        run.display()
    );
    let (kept, run) = (Kept::read(run)?, run.canonicalize()?);
    let folder = if run.is_dir() { Some(run.as_path()) } else { run.parent() };
    ensure!(
        out.and_then(|out| out.canonicalize().ok()).as_deref() != folder,
        "--out would overwrite the run that is graded; name another folder"
    );
    Ok(kept)
}
