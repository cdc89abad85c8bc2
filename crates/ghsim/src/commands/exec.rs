use std::ffi::OsString;

use anyhow::Result;
use ghsim_server::{Call, Child, FindingKind, Options, Server};

use crate::exit::Exit;
use crate::launch::{self, WorldArgs};
use crate::{findings, foreground, runs, terminal};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    world: WorldArgs,
    /// Run the command in a network that holds only the world and the allowed hosts (Linux)
    #[arg(long)]
    isolate: bool,
    /// The command and its arguments
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    let (seed, options, records) = args.world.open()?;
    let runtime = launch::runtime()?;
    let options = Options { isolate: args.isolate, ..options };
    let server = Server::start(runtime.handle(), seed, options)?;
    let seeded = server.world();
    let environment = server.environment(Child::default())?;
    let mut command = environment.command(&args.command[0]);
    command.args(&args.command[1..]);
    let exit = runtime.block_on(foreground::run_and_settle(&server, command))?;

    server.log_unfinished();
    let calls = server.calls()?;
    runs::summarize(&seeded, &server.world(), &calls);
    findings::summarize(&calls);
    for fault in server.unfired_faults() {
        terminal::warning(fault);
    }
    records.write(&server)?;
    Ok(if exit == Exit::GOOD { verdict(&calls) } else { exit })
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
