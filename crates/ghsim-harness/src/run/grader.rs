//! Commands that look at a world and cannot change it.

use std::path::Path;

use ghsim_process::Io;
use ghsim_server::{Child, Sim};
use tempfile::TempDir;

use super::{
    Interrupt, Played,
    limit::{Cut, Limit},
    obstacles::{broken, server_problem},
    shell,
};
use crate::{Case, Ending, Problem};

/// Runs a grader on the evidence so far, whose last window is the one that it grades.
pub(crate) async fn run_grader(
    case: &Case,
    sim: &Sim,
    played: &Played,
    script: &str,
    interrupt: &Interrupt,
) -> Result<Ending, Problem> {
    let scratch = TempDir::with_prefix("ghsim-evidence-")
        .map_err(|error| broken("cannot keep the evidence", error))?;
    played.keep(scratch.path()).map_err(|error| broken("cannot keep the evidence", error))?;
    let workspace = played.evidence.workspace.clone().unwrap_or_else(|| case.subject_folder());
    let variables = [("GH_SIM_WORKSPACE", &*workspace), ("GH_SIM_EVIDENCE", scratch.path())];
    let limit = Limit::new(*played.scenario.time_allowed(), interrupt);
    match as_observer(sim, script, &case.folder, &variables, &limit).await? {
        (_, Some(Cut::Interrupt)) => Err(Interrupt::problem()),
        (ending, _) => Ok(ending),
    }
}

/// Runs a script with a token that only reads and leaves no trace.
pub(super) async fn as_observer(
    sim: &Sim,
    script: &str,
    folder: &Path,
    variables: &[(&str, &Path)],
    limit: &Limit,
) -> Result<(Ending, Option<Cut>), Problem> {
    let child = Child { all_tokens: false, ..Child::default() };
    let environment = sim.observer_environment(child).map_err(server_problem)?;
    let mut command = shell::bash(Some(&environment), script, folder);
    command.envs(variables.iter().copied());
    Ok(shell::finish(&mut shell::spawn(command, Io::default())?, limit).await)
}
