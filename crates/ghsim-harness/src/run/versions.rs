//! The versions of the programs that a case used, for its evidence.

use std::{
    collections::BTreeMap,
    process::Command,
    time::{Duration, Instant},
};

use ghsim_process::Io;
use indexmap::IndexMap;
use tokio::sync::Mutex;

/// Only programs that are known to take `--version` are asked, since this runs outside any world.
const KNOWN: [&str; 14] = [
    "bash", "git", "gh", "curl", "jq", "node", "npm", "deno", "bun", "python", "python3", "uv",
    "ruby", "cargo",
];

static ASKED: Mutex<BTreeMap<&str, Option<String>>> = Mutex::const_new(BTreeMap::new());

pub(super) async fn versions(programs: &[&str]) -> IndexMap<String, String> {
    let mut versions = IndexMap::from([("ghsim".to_owned(), env!("CARGO_PKG_VERSION").to_owned())]);
    let mut asked = ASKED.lock().await;
    for program in KNOWN.into_iter().filter(|program| programs.contains(program)) {
        if !asked.contains_key(program) {
            asked.insert(program, ask(program).await);
        }
        versions.extend(asked[program].clone().map(|version| (program.to_owned(), version)));
    }
    versions
}

async fn ask(program: &str) -> Option<String> {
    let mut command = Command::new(program);
    command.arg("--version").env("GH_TELEMETRY", "false").env("GH_NO_UPDATE_NOTIFIER", "1");
    let deadline = Instant::now() + Duration::from_secs(5);
    let (exit, output) = ghsim_process::run(command, Io::default(), Some(deadline)).await.ok()?;
    let is_number =
        |word: &&str| word.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit());
    let words = output.stdout.lines().next().filter(|_| exit.success())?;
    Some(words.split([' ', '-', '(']).find(is_number)?.trim_start_matches('v').to_owned())
}
