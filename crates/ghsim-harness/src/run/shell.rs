//! Commands as scenarios write them.

use std::{
    path::Path,
    process::Command,
    time::{Duration, Instant},
};

use ghsim_process::{Environment, Io, Output, Process};

use super::{
    Interrupt,
    limit::{Cut, Limit},
    millis,
    obstacles::process_problem,
};
use crate::{Ending, Printed, Problem, ProblemKind};

const SETUP_TIME: Duration = Duration::from_secs(3600);

/// `script` under bash, in `environment` or else in this process's own.
pub(super) fn bash(environment: Option<&Environment>, script: &str, folder: &Path) -> Command {
    let mut command =
        environment.map_or_else(|| Command::new("bash"), |within| within.command("bash"));
    command.args(["-eo", "pipefail", "-c", script]).current_dir(folder);
    command
}

pub(super) fn spawn(command: Command, io: Io) -> Result<Process, Problem> {
    Process::spawn(command, io).map_err(process_problem)
}

/// Waits for the command itself. If the limit comes first, ends it with all that it started.
pub(super) async fn finish(process: &mut Process, limit: &Limit) -> (Ending, Option<Cut>) {
    let start = Instant::now();
    let (exit, cut) = match limit.within(process.wait(None)).await {
        Ok(exit) => (exit.ok().map(|exit| exit.status().into()), None),
        Err(cut) => {
            // A process that cannot be waited for is killed when it is dropped.
            let _ = process.end().await;
            (None, Some(cut))
        }
    };
    let Output { stdout, stderr, .. } = process.output();
    (
        Ending { exit, printed: Printed { stdout, stderr }, duration_ms: millis(start.elapsed()) },
        cut,
    )
}

/// Runs a scenario's `setup`, with the user's own environment and network.
pub(crate) async fn set_up(
    script: &str,
    folder: &Path,
    interrupt: &Interrupt,
) -> Result<(), Problem> {
    let mut process = spawn(bash(None, script, folder), Io::default())?;
    let (ending, cut) = finish(&mut process, &Limit::new(SETUP_TIME, interrupt)).await;
    let message = match ending.exit {
        Some(0) => return Ok(()),
        Some(status) => format!("the setup exited with {status}"),
        None if cut == Some(Cut::Interrupt) => return Err(Interrupt::problem()),
        None => "the setup did not finish within an hour".to_owned(),
    };
    Err(ending.printed.add_to(Problem::new(ProblemKind::Infrastructure, message)))
}
