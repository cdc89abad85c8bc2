//! A file a command: its `Args`, whose comments are its help, and `run(Args) -> Result<Exit>`.
//!
//! The help of a flag is an order, that of an argument a noun. Each is one sentence, with any
//! `[default: …]` last. An error says what is wrong, and after a semicolon the cure.

mod actions;
mod check;
mod completions;
mod coverage;
mod doctor;
mod exec;
mod init;
mod mutate;
mod rate;
mod report;
mod running;
mod schema;
mod serve;
mod shim;
mod sweep;
mod test;
mod world;

use std::num::NonZeroUsize;

use anyhow::Result;
use clap::Subcommand;

use crate::exit::Exit;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Write a starter world and a scenario that passes
    Init(init::Args),
    /// Run a command against a fresh world
    ///
    /// gh, git, curl and the SDKs find the world at github.com, and have no real credential. The
    /// command's exit status is passed on, but 0 becomes 3 after a call that is not simulated, and 1
    /// after a call that --strict refused.
    Exec(exec::Args),
    /// Keep a world up, with a control API
    Serve(serve::Args),
    /// Write a `gh` that answers from a world, with no server to manage
    ///
    /// Put DIR first on PATH, before the real gh. GH_SIM_WORLD names the world, and GH_SIM_LOG a file
    /// to which each call is added. Writes need a state file, which `ghsim world build` makes.
    Shim(shim::Args),
    /// Run scenarios, and judge whether the subject did the right thing
    Test(test::Args),
    /// Repeat scenarios, and judge how often they fail
    Rate(rate::Args),
    /// Rerun a passing scenario with a fault at each of its calls
    Sweep(sweep::Args),
    /// Find the wrong outcomes that a scenario's expectations would let pass
    Mutate(mutate::Args),
    /// Reprint, merge or publish finished runs
    Report(report::Args),
    /// Check sources against GitHub's contracts without running them
    ///
    /// Finds the GraphQL documents, gh calls and `uses:` in scripts, workflows and Markdown, and reports
    /// each name that its owner lacks or deprecates. The CLIs that ghsim.yaml lists are started, with
    /// no key and no network.
    Check(check::Args),
    /// Check, build, show, compare or import worlds
    ///
    /// WORLD is a world file, a scenario file (its `world:` is used) or a state file.
    World(world::Args),
    /// Manage the third-party actions that workflows use
    Actions(actions::Args),
    /// Print what is served: REST operations, GraphQL fields, gh commands and events
    ///
    /// Something counts as served only if one of ghsim's own tests uses it successfully.
    Coverage(coverage::Args),
    /// Print the JSON Schema of a kind of file, for editors
    ///
    /// Save it, and start a YAML file with `# yaml-language-server: $schema=FILE`.
    Schema(schema::Args),
    /// Print what is installed, and prove that each coding agent can work in a world
    ///
    /// Each agent follows a scripted model, so this needs no login and costs nothing.
    Doctor(doctor::Args),
    /// Print the script that completes ghsim's commands and flags in a shell
    ///
    /// For bash, `source <(ghsim completions bash)` loads it.
    Completions(completions::Args),
}

impl Command {
    pub(crate) fn run(self) -> Result<Exit> {
        match self {
            Self::Init(args) => init::run(args),
            Self::Exec(args) => exec::run(args),
            Self::Serve(args) => serve::run(args),
            Self::Shim(args) => shim::run(args),
            Self::Test(args) => test::run(args),
            Self::Rate(args) => rate::run(args),
            Self::Sweep(args) => sweep::run(args),
            Self::Mutate(args) => mutate::run(args),
            Self::Report(args) => report::run(args),
            Self::Check(args) => check::run(args),
            Self::World(args) => world::run(args),
            Self::Actions(args) => actions::run(args),
            Self::Coverage(args) => coverage::run(args),
            Self::Schema(args) => schema::run(args),
            Self::Doctor(args) => doctor::run(args),
            Self::Completions(args) => completions::run(args),
        }
    }
}

fn positive(text: &str) -> Result<NonZeroUsize, &'static str> {
    text.parse().map_err(|_| "write a whole number from 1")
}

fn port(text: &str) -> Result<u16, &'static str> {
    text.parse().map_err(|_| "write a number up to 65535, or 0 for a free port")
}
