//! Exit statuses, which mean the same in every command.

use std::process::ExitCode;

pub(crate) const HELP: &str = "\
Exit status:
  0  good
  1  something failed
  2  bad usage or a bad file
  3  nothing failed, but something is blocked";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Exit(pub(crate) u8);

#[allow(dead_code, reason = "the statuses are a contract, whichever commands use them")]
impl Exit {
    pub(crate) const GOOD: Self = Self(0);
    pub(crate) const FAILED: Self = Self(1);
    /// Also the status of a command that returns an error.
    pub(crate) const BAD_INPUT: Self = Self(2);
    pub(crate) const BLOCKED: Self = Self(3);
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        exit.0.into()
    }
}
