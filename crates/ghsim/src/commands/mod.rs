//! A file a command: its `Args`, whose comments are its help, and `run(Args) -> Result<Exit>`.

mod exec;
mod serve;

use anyhow::Result;
use clap::Subcommand;

use crate::exit::Exit;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Run a command against a fresh world
    ///
    /// gh, git, curl and the SDKs find the world at github.com, and have no real credential. The
    /// command's exit status is passed on, but 0 becomes 3 after a call that is not simulated, and 1
    /// after a call that --strict refused.
    Exec(exec::Args),
    /// Keep a world up, with a control API
    Serve(serve::Args),
}

impl Command {
    pub(crate) fn run(self) -> Result<Exit> {
        match self {
            Self::Exec(args) => exec::run(args),
            Self::Serve(args) => serve::run(args),
        }
    }
}
