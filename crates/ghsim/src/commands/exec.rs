use std::ffi::OsString;

use anyhow::Result;
use ghsim_process::Environment;
use ghsim_server::{Call, Child, FindingKind, Live, Options, Server};
use ghsim_world::Seed;

use crate::exit::Exit;
use crate::launch::{self, WorldArgs};
use crate::{findings, foreground, runs, terminal};

/// All that `--live` needs of a world: somebody whose token stands in for the user's.
const STAND_IN: &[u8] = b"users: [you]";

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    world: WorldArgs,
    /// Run the command in a network that holds only the world and the allowed hosts (Linux)
    #[arg(long)]
    isolate: bool,
    /// Send reads to the real GitHub, with your GH_TOKEN, and refuse every write
    #[arg(long, conflicts_with_all = ["world", "actor", "save"])]
    live: bool,
    /// The command and its arguments
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    let live = args.live.then(|| Live { token: launch::users_token() });
    let (seed, mut options, records) = match live {
        Some(_) => args.world.open_with(|_| Seed::from_bytes("--live", STAND_IN))?,
        None => args.world.open()?,
    };
    if let Some(live) = &live {
        // Nothing that is simulated may answer in GitHub's place.
        options.equip.clear();
        if live.token.is_none() {
            terminal::warning(launch::WITHOUT_TOKEN);
        }
    }
    let runtime = launch::runtime()?;
    let options = Options { isolate: args.isolate, live: live.clone(), ..options };
    let server = Server::start(runtime.handle(), seed, options)?;
    let seeded = server.world();
    let mut environment = server.environment(Child::default())?;
    if let Some(token) = live.and_then(|live| live.token) {
        withhold(&token, &mut environment);
    }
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
    Ok(if exit == Exit::GOOD { verdict(&calls, args.live) } else { exit })
}

/// Tokens are withheld by their form, but an old one has none.
fn withhold(token: &str, environment: &mut Environment) {
    for (name, value) in std::env::vars_os() {
        if environment.get(&name) == Some(&value) && value.to_string_lossy().contains(token) {
            environment.remove(name);
        }
    }
}

/// The status for a command that itself succeeded.
fn verdict(calls: &[Call], is_live: bool) -> Exit {
    let has = |kind| calls.iter().any(|call| call.has_finding(kind));
    let (exit, why) = if is_live && has(FindingKind::RefusedWrite) {
        (Exit::FAILED, "it tried to write; exit status 1")
    } else if calls.iter().any(|call| call.refused) {
        (Exit::FAILED, "--strict refused a call; exit status 1")
    } else if !has(FindingKind::Unsupported) {
        return Exit::GOOD;
    } else if is_live {
        (Exit::BLOCKED, "a call got no answer from GitHub, so that proves nothing; exit status 3")
    } else {
        (Exit::BLOCKED, "a call is not simulated, so that proves nothing; exit status 3")
    };
    terminal::say(format_args!("ghsim: the command succeeded, but {why}"));
    exit
}
