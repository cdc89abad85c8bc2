//! Exit statuses, which mean the same in every command.

use std::process::ExitCode;

use ghsim_harness::Summary;
use ghsim_process::Exit::Code;

use crate::terminal;

pub(crate) const HELP: &str = "\
Exit status:
  0  good
  1  something failed
  2  bad usage or a bad file
  3  nothing failed, but something is blocked";

/// One of the four statuses, or the way that a child ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Exit(pub(crate) ghsim_process::Exit);

impl Exit {
    pub(crate) const GOOD: Self = Self(Code(0));
    pub(crate) const FAILED: Self = Self(Code(1));
    /// Also the status of a command that returns an error.
    pub(crate) const BAD_INPUT: Self = Self(Code(2));
    pub(crate) const BLOCKED: Self = Self(Code(3));
    /// As a shell reports Ctrl-C.
    pub(crate) const INTERRUPTED: Self = Self(Code(130));

    pub(crate) fn of(summary: &Summary) -> Self {
        if summary.interrupted { Self::INTERRUPTED } else { Self(Code(summary.exit_status())) }
    }

    /// Says why a child did not run, and gives the status that a shell would.
    pub(crate) fn after(error: ghsim_process::Error) -> Self {
        let status = error.exit_status();
        terminal::error(&error.into());
        Self(Code(status))
    }
}

impl From<Exit> for ExitCode {
    /// For a child that died of a signal, this does not return.
    fn from(exit: Exit) -> Self {
        exit.0.pass_on()
    }
}
