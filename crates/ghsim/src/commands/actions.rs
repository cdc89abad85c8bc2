use std::path::PathBuf;

use anyhow::Result;
use ghsim_actions::{Fetch, Fetched};
use ghsim_world::Seed;

use crate::exit::Exit;
use crate::terminal::{self, BAD, DIM, GOOD};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Download the actions that a world's workflows use, and pin them in ghsim.lock
    ///
    /// No test downloads an action. This runs your git against the real GitHub, and keeps the files
    /// in ~/.cache/ghsim, or in GH_SIM_CACHE.
    Fetch(FetchArgs),
}

#[derive(clap::Args)]
struct FetchArgs {
    /// A world, scenario or state file
    #[arg(default_value = "world.yaml")]
    world: PathBuf,
    /// Also fetch this action, such as one that only a pushed workflow uses; may be repeated
    #[arg(long, value_name = "OWNER/REPO@REF", value_parser = action)]
    uses: Vec<String>,
    /// Fetch the real actions in place of the built-in ones, such as actions/checkout
    #[arg(long)]
    builtins: bool,
    /// Move each pin to what its ref means today
    #[arg(long)]
    update: bool,
}

fn action(text: &str) -> Result<String, &'static str> {
    let is_whole = text.split_once('@').is_some_and(|(name, _)| name.contains('/'));
    is_whole.then(|| text.to_owned()).ok_or("write OWNER/REPO@REF, such as actions/checkout@v4")
}

pub(crate) fn run(Args { command: Command::Fetch(args) }: Args) -> Result<Exit> {
    let seed = Seed::open(Some(&args.world))?;
    let (mut pinned, mut failed) = (0, 0);
    let fetch = Fetch { update: args.update, builtins: args.builtins, more: args.uses };
    let lock = fetch.run(&seed, |Fetched { name, result }| match result {
        Ok((sha, is_new)) => {
            pinned += 1;
            let (style, word) = if is_new { (GOOD, "fetched") } else { (DIM, "present") };
            terminal::say(format_args!("{style}{word}{style:#} {name} {DIM}{sha}{DIM:#}"));
        }
        Err(error) => {
            failed += 1;
            terminal::say(format_args!("{BAD}failed{BAD:#}  {name}: {error}"));
        }
    })?;
    if pinned > 0 {
        terminal::say(format_args!("the pins are in {}; commit that file", lock.display()));
    } else if failed == 0 {
        terminal::say("this world uses no action that needs fetching");
    }
    Ok(if failed == 0 { Exit::GOOD } else { Exit::FAILED })
}
