//! Data goes to stdout and all else to stderr, in colour where the stream is a terminal.

use std::fmt::Display;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use ghsim_yaml::Diagnostic;

pub(crate) const BAD: Style = AnsiColor::Red.on_default().bold();
pub(crate) const WARN: Style = AnsiColor::Yellow.on_default().bold();
pub(crate) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const DIM: Style = Style::new().dimmed();

/// Prints a line of data. A reader that has had enough, such as `head`, is no error.
pub(crate) fn data(line: impl Display) -> io::Result<()> {
    match writeln!(anstream::stdout(), "{line}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}

/// Prints a line for a person. If stderr is gone, there is nobody left to tell.
pub(crate) fn say(line: impl Display) {
    let _ = writeln!(anstream::stderr(), "{line}");
}

pub(crate) fn warning(message: impl Display) {
    say(format_args!("{WARN}warning:{WARN:#} {message}"));
}

/// Prints an error with its causes, or with the lines of the file that it is about.
pub(crate) fn error(error: &anyhow::Error) {
    let of_server = error.downcast_ref().and_then(|error| match error {
        ghsim_server::Error::Input(diagnostic) => Some(diagnostic),
        _ => None,
    });
    match of_server.or_else(|| error.downcast_ref::<Diagnostic>()) {
        Some(diagnostic) => say(diagnostic.render(true)),
        None => say(format_args!("{BAD}error:{BAD:#} {error:#}")),
    }
}
