mod diff;
mod import;
mod show;
mod web;

use std::path::PathBuf;

use anyhow::Result;
use clap::Subcommand;
use ghsim_world::Seed;

use self::show::census;
use crate::exit::Exit;
use crate::terminal::{self, GOOD};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Load worlds, and report what is wrong with them
    Check {
        /// World, scenario or state files
        #[arg(value_name = "WORLD", required = true)]
        worlds: Vec<PathBuf>,
    },
    /// Save a world as a state file
    Build {
        /// A world, scenario or state file [default: the user octocat and the repository acme/app]
        world: Option<PathBuf>,
        /// Write this state file; no other kind of file is overwritten
        #[arg(short, long, value_name = "FILE")]
        out: PathBuf,
    },
    /// Print what a world holds
    Show {
        /// A world, scenario or state file [default: the user octocat and the repository acme/app]
        world: Option<PathBuf>,
        /// Print the world as JSON, with bodies and whole lists
        #[arg(long)]
        json: bool,
        /// Show it in a browser, as on GitHub, until Ctrl-C; BROWSER names the program
        #[arg(long, conflicts_with = "json")]
        web: bool,
        /// With --web, listen on this port [default: a free one]
        #[arg(long, value_name = "N", requires = "web", value_parser = super::port)]
        port: Option<u16>,
    },
    /// Print what differs between two worlds, and exit 1 if anything does
    Diff {
        /// A world, scenario or state file
        before: PathBuf,
        /// Another, to compare with it
        after: PathBuf,
        /// Print the differences as JSON, with whole values
        #[arg(long)]
        json: bool,
    },
    /// Capture a repository on GitHub as a world file, by reads alone
    ///
    /// Reads with the token in GH_TOKEN or GITHUB_TOKEN, and waits out rate limits.
    Import(import::Args),
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    match args.action {
        Action::Check { worlds } => return Ok(check(&worlds)),
        Action::Import(args) => return import::run(args),
        Action::Diff { before, after, json } => return diff::run([&before, &after], json),
        Action::Build { world, out } => {
            let seed = Seed::open(world.as_deref())?;
            seed.save(&out)?;
            terminal::wrote(&out, format_args!(": {}", census(&seed.outline())));
        }
        Action::Show { world, web: true, port, .. } => {
            web::show(Seed::open(world.as_deref())?, port.unwrap_or(0))?;
        }
        Action::Show { world, json, .. } => {
            let outline = Seed::open(world.as_deref())?.outline();
            terminal::data(if json {
                terminal::inert_json(&serde_json::to_string_pretty(&outline)?)
            } else {
                terminal::inert(&show::text(&outline))
            })?;
        }
    }
    Ok(Exit::GOOD)
}

fn check(worlds: &[PathBuf]) -> Exit {
    let mut exit = Exit::GOOD;
    for path in worlds {
        match Seed::open(Some(path)) {
            Ok(seed) => {
                terminal::say(format_args!(
                    "{GOOD}ok{GOOD:#} {}: {}",
                    path.display(),
                    census(&seed.outline())
                ));
                for name in
                    seed.env_secrets().into_iter().filter(|name| std::env::var_os(name).is_none())
                {
                    terminal::warning(format_args!(
                        "a secret of the world needs the variable {name}, which is not set"
                    ));
                }
            }
            Err(error) => {
                terminal::error(&error.into());
                exit = Exit::BAD_INPUT;
            }
        }
    }
    exit
}
