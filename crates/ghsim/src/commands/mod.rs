//! A file a command: its `Args`, whose comments are its help, and `run(Args) -> Result<Exit>`.

use anyhow::Result;
use clap::Subcommand;

use crate::exit::Exit;

#[derive(Subcommand)]
pub(crate) enum Command {}

impl Command {
    pub(crate) fn run(self) -> Result<Exit> {
        match self {}
    }
}
