//! The versions of the programs that a case used, for its evidence.

use std::{
    collections::BTreeMap,
    ffi::OsString,
    process::Command,
    time::{Duration, Instant},
};

use ghsim_process::{Environment, Io};
use indexmap::IndexMap;
use tokio::sync::{Mutex, OnceCell};

use crate::Harness;

/// Only programs that are known to take `--version` are asked, since this runs outside any world.
const KNOWN: [&str; 14] = [
    "bash", "git", "gh", "curl", "jq", "node", "npm", "deno", "bun", "python", "python3", "uv",
    "ruby", "cargo",
];

/// For each of [`KNOWN`], its answer. A process asks once.
static ANSWERS: [OnceCell<Option<String>>; KNOWN.len()] =
    [const { OnceCell::const_new() }; KNOWN.len()];

/// Of ghsim, and of those of these programs that are installed.
pub async fn versions(programs: &[impl AsRef<str>]) -> IndexMap<String, String> {
    let mut versions = IndexMap::from([("ghsim".to_owned(), env!("CARGO_PKG_VERSION").to_owned())]);
    for (program, answer) in KNOWN.into_iter().zip(&ANSWERS) {
        if programs.iter().any(|wanted| wanted.as_ref() == program) {
            let version = answer.get_or_init(|| ask(Command::new(program))).await;
            versions.extend(version.clone().map(|version| (program.to_owned(), version)));
        }
    }
    versions
}

/// Asked inside a world, since an agent's CLI may look for updates.
pub(super) async fn agent_version(harness: &Harness, environment: &Environment) -> Option<String> {
    static ASKED: Mutex<BTreeMap<Vec<OsString>, Option<String>>> =
        Mutex::const_new(BTreeMap::new());
    let program = Some(harness.program()).filter(|_| harness.is_built_in())?;
    if let Some(known) = ASKED.lock().await.get(&program) {
        return known.clone();
    }
    let mut command = environment.command(&program[0]);
    command.args(&program[1..]).envs(harness.variables());
    let version = ask(command).await;
    ASKED.lock().await.insert(program, version.clone());
    version
}

async fn ask(mut command: Command) -> Option<String> {
    command.arg("--version").env("GH_TELEMETRY", "false").env("GH_NO_UPDATE_NOTIFIER", "1");
    let deadline = Instant::now() + Duration::from_secs(30);
    let (exit, output) = ghsim_process::run(command, Io::default(), Some(deadline)).await.ok()?;
    let is_number =
        |word: &&str| word.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit());
    let words = output.stdout.lines().next().filter(|_| exit.success())?;
    Some(
        words
            .split([' ', '-', '('])
            .find(is_number)?
            .trim_start_matches('v')
            .trim_end_matches('.')
            .to_owned(),
    )
}
