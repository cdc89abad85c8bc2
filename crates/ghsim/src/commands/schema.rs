use anyhow::Result;
use clap::ValueEnum;

use crate::exit::Exit;
use crate::terminal;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The kind of file
    kind: Kind,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    /// A world file
    World,
    /// A scenario file
    Scenario,
    /// A project's ghsim.yaml
    Config,
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    let schema = match args.kind {
        Kind::World => ghsim_world::schema(),
        Kind::Scenario => ghsim_harness::scenario_schema(),
        Kind::Config => ghsim_harness::config_schema(),
    };
    terminal::data(serde_json::to_string_pretty(&schema)?)?;
    Ok(Exit::GOOD)
}
