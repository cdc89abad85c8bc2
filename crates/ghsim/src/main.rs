//! The `ghsim` command.

mod commands;
mod exit;
mod findings;
mod foreground;
mod launch;
mod runs;
mod shim;
mod terminal;

use std::env;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use clap::error::{ContextKind, ContextValue};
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
    let outcome = if gh::is_invoked() { run_as_gh() } else { parse().command.run() };
    let exit = outcome.unwrap_or_else(|error| {
        terminal::error(&error);
        Exit::BAD_INPUT
    });
    exit.into()
}

fn parse() -> Cli {
    Cli::try_parse().unwrap_or_else(|mut error| {
        let words: Vec<_> = env::args_os().skip(1).collect();
        let is_exec = words.first().is_some_and(|word| word == "exec");
        if is_exec && !words.iter().any(|word| word == "--") {
            let tip = "the command goes after '--', as in 'ghsim exec -- gh issue list'";
            error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
        }
        error.exit()
    })
}

fn run_as_gh() -> Result<Exit> {
    match gh::Link::find() {
        Some(link) => Ok(link.run().map_or_else(Exit::after, Exit)),
        None => shim::run(),
    }
}
