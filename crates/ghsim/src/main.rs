//! The `ghsim` command.

mod commands;
mod exit;
mod terminal;

use std::process::ExitCode;

use clap::Parser;

use crate::commands::Command;
use crate::exit::Exit;

/// A private GitHub from a YAML file, for testing automation.
#[derive(Parser)]
#[command(version, max_term_width = 100, after_long_help = exit::HELP)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

fn main() -> ExitCode {
    let outcome = Cli::parse().command.map_or(Ok(Exit::GOOD), Command::run);
    let exit = outcome.unwrap_or_else(|error| {
        terminal::error(&error);
        Exit::BAD_INPUT
    });
    exit.into()
}
