//! `cargo xtask bench`: the figures of docs/performance.md, from a release build.
//!
//! CPU time and memory are read from `/proc`, so those measures need Linux.

mod gh;
mod sample;
mod scale;
mod server;
mod serving;
mod workflow;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::json;

type Measure = fn(&Bench) -> Result<()>;

const MEASURES: [(&str, Measure); 9] = [
    ("start", serving::first_answer),
    ("cpu", serving::cpu),
    ("memory", serving::idle_memory),
    ("gh", gh::issue_list),
    ("scenarios", gh::many_scenarios),
    ("job", workflow::one_step_job),
    ("forks", scale::forks),
    ("requests", scale::requests),
    ("loading", scale::loading),
];

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Take only these measures
    #[arg(value_parser = MEASURES.map(|(name, _)| name))]
    measures: Vec<String>,
    /// How often each thing is timed
    #[arg(long, default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Time this binary instead of building one
    #[arg(long, value_name = "PATH")]
    ghsim: Option<PathBuf>,
}

/// What every measure is given.
struct Bench {
    ghsim: PathBuf,
    rounds: u32,
    folder: tempfile::TempDir,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let ghsim = arguments.ghsim.clone().map_or_else(build, Ok)?;
    let bench = Bench {
        ghsim: std::path::absolute(ghsim)?,
        rounds: arguments.rounds,
        folder: tempfile::tempdir()?,
    };
    sample::print_heading();
    let chosen = &arguments.measures;
    (MEASURES.iter())
        .filter(|(name, _)| chosen.is_empty() || chosen.iter().any(|one| one == name))
        .try_for_each(|(_, measure)| measure(&bench))
}

fn build() -> Result<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let status = Command::new(env!("CARGO"))
        .args(["build", "--release", "--package", "ghsim"])
        .current_dir(&root)
        .status()?;
    ensure!(status.success(), "the release build failed");
    Ok(root.join("target/release/ghsim"))
}

impl Bench {
    fn write(&self, name: &str, text: &str) -> Result<PathBuf> {
        let path = self.folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap_or(self.folder.path()))?;
        std::fs::write(&path, text)?;
        Ok(path)
    }

    fn world_of(&self, issues: u32) -> Result<PathBuf> {
        self.world_with(issues, "issues")
    }

    /// A world file with so many labelled `issues` or `pulls` in `acme/app`.
    fn world_with(&self, count: u32, key: &str) -> Result<PathBuf> {
        let item = json!({"repeat": count, "title": "Issue {{n}}", "labels": ["bug"]});
        let list = if count == 0 { vec![] } else { vec![item] };
        let world = json!({"rate_limits": "off", "repos": {"acme/app": {key: list}}});
        self.write(&format!("{count}-{key}.json"), &world.to_string())
    }

    /// A program with nothing of the user's environment but its search path.
    fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().env("PATH", std::env::var_os("PATH").unwrap_or_default());
        command.env("HOME", self.folder.path()).current_dir(self.folder.path());
        command.envs([("GH_NO_UPDATE_NOTIFIER", "1"), ("GH_TELEMETRY", "false")]);
        command
    }

    fn has(&self, program: &str) -> bool {
        let is_there = self.command(program).arg("--version").output().is_ok();
        if !is_there {
            sample::print_skipped(program);
        }
        is_there
    }
}
