use std::path::Path;
use std::{env, fs};

use anyhow::Result;
use ghsim_harness::{
    AgentOptions, CaseResult, Config, Harness, Interrupt, RunOptions, Screen, Selection, Suite,
    Verdict, run_case, versions,
};
use ghsim_process::Isolation;
use tempfile::TempDir;
use tokio::runtime::Handle;

use super::running::raise_on_signals;
use crate::exit::Exit;
use crate::launch;
use crate::terminal::{self, BAD, DIM, GOOD};

/// Each program with its use, and whether ghsim is crippled without it.
const PROGRAMS: [(&str, &str, bool); 6] = [
    ("bash", "runs the steps of scenarios and workflows", true),
    ("git", "serves clones and pushes", true),
    ("gh", "is needed by agents and `gh` steps: https://cli.github.com", true),
    ("curl", "is used by the scenario that `ghsim init` writes", false),
    ("node", "runs JavaScript actions", false),
    ("python3", "runs steps with `shell: python`", false),
];

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Try only these agents, which must then be installed
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    harness: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Health {
    Good,
    /// Absent, and not asked for.
    Optional,
    Untried,
    Missing,
    Broken,
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    let project = env::current_dir()?;
    let config = Config::find(&project)?;
    let names: Vec<_> = match args.harness.is_empty() {
        true => Harness::names(&config).collect(),
        false => args.harness.iter().map(String::as_str).collect(),
    };
    let harnesses =
        names.iter().map(|name| Harness::named(name, &config)).collect::<Result<Vec<_>, _>>()?;

    launch::runtime()?.block_on(async {
        let interrupt = Interrupt::default();
        raise_on_signals(&interrupt)?;
        let of_programs = show_programs().await?;
        let mut worst = of_programs;
        for harness in &harnesses {
            let name = &harness.name;
            let health = if harness.locate().is_none() {
                let health =
                    if args.harness.is_empty() { Health::Optional } else { Health::Missing };
                row(health, name, "", &harness.how_to_install())?
            } else if of_programs == Health::Missing {
                row(
                    Health::Untried,
                    name,
                    "",
                    "is installed, and cannot be tried without the programs above",
                )?
            } else {
                let result = probe(harness, &project, &interrupt).await?;
                if interrupt.is_raised() {
                    return Ok(Exit::INTERRUPTED);
                }
                show_probe(name, &result)?
            };
            worst = worst.max(health);
        }
        Ok(match worst {
            Health::Good | Health::Optional | Health::Untried => Exit::GOOD,
            Health::Missing => Exit::BLOCKED,
            Health::Broken => Exit::FAILED,
        })
    })
}

async fn show_programs() -> Result<Health> {
    let found = versions(&PROGRAMS.map(|(name, ..)| name)).await;
    let mut worst = row(Health::Good, "ghsim", env!("CARGO_PKG_VERSION"), "")?;
    for (name, purpose, is_needed) in PROGRAMS {
        let absent = if is_needed { Health::Missing } else { Health::Optional };
        worst = worst.max(match found.get(name) {
            Some(version) => row(Health::Good, name, version, "")?,
            None => row(absent, name, "", purpose)?,
        });
    }
    match Isolation::new(&Handle::current()) {
        Ok(_) => row(Health::Good, "isolate", "", "network namespaces work")?,
        Err(why) => row(Health::Optional, "isolate", "", &why.to_string())?,
    };
    Ok(worst)
}

async fn probe(harness: &Harness, project: &Path, interrupt: &Interrupt) -> Result<CaseResult> {
    let folder = TempDir::with_prefix("ghsim-doctor-")?;
    let file = folder.path().join("doctor.scenario.yaml");
    fs::write(&file, include_str!("doctor.yaml"))?;
    let agents = AgentOptions {
        harnesses: vec![harness.name.clone()],
        project: Some(project.to_owned()),
        ..AgentOptions::default()
    };
    let suite = Suite::load(&Selection { paths: vec![file], agents, ..Selection::default() })?;
    let options = RunOptions {
        server: launch::options(),
        interrupt: interrupt.clone(),
        ..RunOptions::default()
    };
    let result = run_case(&suite.cases[0], &options).await.result;
    result.workspace.iter().try_for_each(fs::remove_dir_all)?;
    Ok(result)
}

fn show_probe(name: &str, result: &CaseResult) -> Result<Health> {
    let version = result.versions.get(name).map_or("", String::as_str);
    if result.verdict == Verdict::Passed {
        return row(Health::Good, name, version, "reaches the simulator, commits and pushes");
    }
    row(Health::Broken, name, version, "could not commit, push and call the API")?;
    // The scenario is not the user's, and is gone.
    let mut problems = result.problems.clone();
    problems.iter_mut().for_each(|problem| problem.place = None);
    let mut screen = Screen::styled();
    screen.problems(&problems);
    terminal::data(screen.finish())?;
    Ok(Health::Broken)
}

fn row(health: Health, name: &str, version: &str, note: &str) -> Result<Health> {
    let (style, word) = match health {
        Health::Good => (GOOD, "ok"),
        Health::Optional => (DIM, "absent"),
        Health::Untried => (DIM, "untried"),
        Health::Missing => (BAD, "missing"),
        Health::Broken => (BAD, "broken"),
    };
    terminal::data(format!("{style}{word:8}{style:#} {name:8} {version:10} {note}").trim_end())?;
    Ok(health)
}
