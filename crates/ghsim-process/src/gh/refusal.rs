//! Telling that gh refused its arguments. Its exit status is 1 as for any failure; its words differ.

use std::process::{Command, Stdio};

/// Refusals that come without the usage.
const OPENINGS: [&str; 7] = [
    "Unknown JSON field: ",
    "accepts ",
    "cannot use `--",
    "if any flags in the group ",
    "required flag(s) ",
    "requires at least ",
    "unknown command ",
];

/// Commands that ask GitHub before they change anything on this machine.
const REPEATABLE: [&str; 13] = [
    "api",
    "cache",
    "discussion",
    "issue",
    "label",
    "pr",
    "project",
    "release",
    "repo",
    "ruleset",
    "run",
    "search",
    "workflow",
];

/// The refusal in the start of a failed gh's stderr. A bare `--json` asks for the fields, and is none.
pub(super) fn in_stderr(stderr: &[u8]) -> Option<String> {
    let stderr = String::from_utf8_lossy(stderr);
    let first = stderr.lines().next()?;
    let shows_usage = stderr.lines().take(12).any(|line| line.starts_with("Usage:  gh "));
    (shows_usage || OPENINGS.iter().any(|opening| first.starts_with(opening)))
        .then(|| first.to_owned())
}

/// What gh wrote to a terminal cannot be read back, and a pipe in its place would cost the user
/// colours and progress. So a failed command runs once more, unseen and with no way to the world.
pub(super) fn by_repeating(mut gh: Command, argv: &[String]) -> Option<String> {
    if !REPEATABLE.contains(&argv.first()?.as_str()) {
        return None;
    }
    // Nothing can listen on port 0. The missing config folder keeps gh off the unix socket.
    gh.env("HTTPS_PROXY", "http://127.0.0.1:0").env("GH_CONFIG_DIR", "/nonexistent");
    gh.env("GH_BROWSER", "true").env("GIT_ALLOW_PROTOCOL", "none").stdin(Stdio::null());
    let refusal = in_stderr(&gh.output().ok()?.stderr)?;
    // These are refusals of the second run alone.
    let needs_terminal = ["interactive", "tty", "terminal", "prompt"];
    (!needs_terminal.iter().any(|word| refusal.contains(word))).then_some(refusal)
}
