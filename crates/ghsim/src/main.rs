//! The `ghsim` command.

mod commands;
mod exit;
mod findings;
mod foreground;
mod launch;
mod runs;
mod shim;
mod terminal;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use ghsim_process::gh;

use crate::commands::Command;
use crate::exit::Exit;

/// A private GitHub from a YAML file, for testing automation.
#[derive(Parser)]
#[command(version, max_term_width = 100, after_long_help = exit::HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

fn main() -> ExitCode {
    let outcome = if gh::is_invoked() { run_as_gh() } else { Cli::parse().command.run() };
    let exit = outcome.unwrap_or_else(|error| {
        terminal::error(&error);
        Exit::BAD_INPUT
    });
    exit.into()
}

fn run_as_gh() -> Result<Exit> {
    match gh::Link::find() {
        Some(link) => Ok(link.run().map_or_else(Exit::after, Exit)),
        None => shim::run(),
    }
}
