//! Data goes to stdout and all else to stderr, in colour where the stream is a terminal.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use anstyle::{AnsiColor, Style};
use ghsim_harness::report::picture;
use ghsim_yaml::Diagnostic;

pub(crate) const BAD: Style = AnsiColor::Red.on_default().bold();
pub(crate) const WARN: Style = AnsiColor::Yellow.on_default().bold();
pub(crate) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const DIM: Style = Style::new().dimmed();

/// Prints a line of data. A reader that has had enough, such as `head`, is no error.
pub(crate) fn data(line: impl Display) -> io::Result<()> {
    let line = line.to_string();
    let line = if io::stdout().is_terminal() { only_styled(&line) } else { line };
    match writeln!(anstream::stdout(), "{line}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}

/// Prints a line for a person. If stderr is gone, there is nobody left to tell.
pub(crate) fn say(line: impl Display) {
    say_as_is(&inert(&line.to_string()));
}

/// For a line that is meant as a command to GitHub Actions.
pub(crate) fn say_as_is(line: &str) {
    let _ = writeln!(anstream::stderr(), "{}", only_styled(line));
}

/// A user's text on one line, with control characters as their pictures.
pub(crate) fn printable(text: &str) -> String {
    text.chars().map(picture).collect()
}

/// Keeps colours, lines and tabs, so that no text moves the cursor or reaches the clipboard.
fn only_styled(text: &str) -> String {
    let starts_style = |rest: &str| {
        let codes = rest.strip_prefix("\x1b[").unwrap_or_default();
        codes.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';').starts_with('m')
    };
    let kept = |(at, c): (usize, char)| match c {
        '\n' | '\t' => c,
        '\x1b' if starts_style(&text[at..]) => c,
        _ => picture(c),
    };
    text.char_indices().map(kept).collect()
}

pub(crate) fn is_in_actions() -> bool {
    std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true")
}

/// Text for a person, of which the runner of GitHub Actions takes nothing for a command. That
/// obeys `::` after any indentation, and `##[` anywhere; a space of no width breaks both.
pub(crate) fn inert(text: &str) -> String {
    if !is_in_actions() {
        return text.to_owned();
    }
    let broken = |line: &str| {
        let is_command = anstream::adapter::strip_str(line).to_string().trim().starts_with("::");
        line.replacen("::", ":\u{200b}:", is_command.into()).replace("##[", "##\u{200b}[")
    };
    text.split_inclusive('\n').map(broken).collect()
}

/// The same for JSON, whose meaning stays.
pub(crate) fn inert_json(json: &str) -> String {
    if is_in_actions() { json.replace("##[", r"##\u005b") } else { json.to_owned() }
}

/// Says that a file was written, and what there is to know of it.
pub(crate) fn wrote(file: &Path, remark: impl Display) {
    say(format_args!("{GOOD}wrote{GOOD:#} {}{remark}", file.display()));
}

pub(crate) fn warning(message: impl Display) {
    say(format_args!("{WARN}warning:{WARN:#} {}", without_codes(&message.to_string())));
}

/// Prints an error with the lines of the file that it is about, or else as `what is wrong; the cure`.
pub(crate) fn error(error: &anyhow::Error) {
    let of_server = error.downcast_ref().and_then(|error| match error {
        ghsim_server::Error::Input(diagnostic) => Some(diagnostic),
        _ => None,
    });
    match of_server.or_else(|| error.downcast_ref::<Diagnostic>()) {
        Some(it) if it.place().is_some() || !it.notes().is_empty() => say(it.render(true)),
        _ => say(format_args!("{BAD}error:{BAD:#} {}", without_codes(&format!("{error:#}")))),
    }
}

/// The system has said it in words already, so `(os error 2)` adds nothing.
fn without_codes(message: &str) -> String {
    let mut parts = message.split(" (os error ");
    let start = parts.next().into_iter();
    start.chain(parts.map(|part| part.split_once(')').map_or(part, |(_, rest)| rest))).collect()
}
