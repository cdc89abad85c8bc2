//! The simulator checking itself, for the project's own tests.
//!
//! While it is on, every answer is held against GitHub's contract, and the name of all that is
//! served successfully goes into a file, from which the coverage manifest is made.

use std::{
    collections::BTreeSet,
    fs::OpenOptions,
    io::Write,
    path::PathBuf,
    sync::{Mutex, OnceLock},
};

use crate::coverage;

/// Names the record file, and so turns the audit on in a child process.
pub const VARIABLE: &str = "GH_SIM_AUDIT";

static RECORD: OnceLock<Option<PathBuf>> = OnceLock::new();
static SEEN: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

/// Turns the audit on for this process. It must come before the first answer.
pub fn enable(record: PathBuf) {
    let _ = RECORD.set(Some(record));
}

pub fn is_on() -> bool {
    record_file().is_some()
}

/// Notes that a `rest` operation, a `graphql` field or an `event` was served.
pub fn note(kind: &str, name: &str) {
    let Some(path) = record_file() else { return };
    let line = format!("{kind}\t{name}\n");
    if SEEN.lock().is_ok_and(|mut seen| seen.insert(line.clone())) {
        // A line that is lost shows as missing coverage, which fails loudly enough.
        let _ = OpenOptions::new()
            .create(true)
            .append(true)
            .open(path)
            .and_then(|mut file| file.write_all(line.as_bytes()));
    }
}

/// Notes that gh ran these arguments successfully.
pub fn note_gh(argv: &[String]) {
    let is_help = argv.iter().any(|word| word == "--help");
    if is_on()
        && !is_help
        && let Some(command) = coverage::gh_command(argv).filter(|it| it.left_out.is_none())
    {
        note("gh", &command.name);
    }
}

fn record_file() -> Option<&'static PathBuf> {
    RECORD.get_or_init(|| std::env::var_os(VARIABLE).map(PathBuf::from)).as_ref()
}
