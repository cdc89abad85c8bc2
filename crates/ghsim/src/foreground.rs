//! The command that a world is served for.

use std::process::Command;

use anyhow::Result;
use ghsim_process::run_foreground;
use ghsim_server::Sim;

use crate::exit::Exit;
use crate::launch;

pub(crate) async fn run_and_settle(sim: &Sim, command: Command) -> Result<Exit> {
    let exit = match run_foreground(command).await {
        // Whoever sent the signal wants an end now, not after the workflows.
        Ok(killed @ ghsim_process::Exit::Signal(_)) => return Ok(Exit(killed)),
        Ok(exit) => Exit(exit),
        Err(error) => return Ok(Exit::after(error)),
    };
    let interruption = launch::interruption()?;
    Ok(tokio::select! {
        () = sim.settle() => exit,
        signal = interruption => Exit(ghsim_process::Exit::Signal(signal)),
    })
}
