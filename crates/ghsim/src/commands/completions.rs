use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use crate::exit::Exit;
use crate::{Cli, terminal};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The shell that is to load it
    shell: Shell,
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    // The generator panics if it cannot write, as into a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "ghsim", &mut script);
    terminal::data(String::from_utf8(script)?.trim_end())?;
    Ok(Exit::GOOD)
}
