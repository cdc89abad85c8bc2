use std::ffi::OsString;

use anyhow::Result;
use ghsim_process::run_foreground;
use ghsim_server::{Call, Child, FindingKind, Server, Sim};

use crate::exit::Exit;
use crate::launch::{self, WorldArgs};
use crate::{findings, terminal};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    world: WorldArgs,
    /// The command and its arguments
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    let (seed, options, records) = args.world.open()?;
    let runtime = launch::runtime()?;
    let server = Server::start(runtime.handle(), seed, options)?;
    let exit = runtime.block_on(run_and_settle(&server, &args.command))?;

    server.log_unfinished();
    let calls = server.calls()?;
    findings::summarize(&calls);
    for fault in server.unfired_faults() {
        terminal::warning(fault);
    }
    records.write(&server)?;
    Ok(if exit == Exit::GOOD { verdict(&calls) } else { exit })
}

async fn run_and_settle(sim: &Sim, words: &[OsString]) -> Result<Exit> {
    let environment = sim.environment(Child::default())?;
    let mut command = environment.command(&words[0]);
    command.args(&words[1..]);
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

/// The status for a command that itself succeeded.
fn verdict(calls: &[Call]) -> Exit {
    if calls.iter().any(|call| call.refused) {
        terminal::say("ghsim: the command succeeded, but --strict refused a call; exit status 1");
        Exit::FAILED
    } else if calls.iter().any(|call| call.has_finding(FindingKind::Unsupported)) {
        terminal::say(
            "ghsim: the command succeeded, but a call is not simulated, so that proves nothing; exit status 3",
        );
        Exit::BLOCKED
    } else {
        Exit::GOOD
    }
}
