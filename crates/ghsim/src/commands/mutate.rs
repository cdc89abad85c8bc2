use anyhow::Result;
use ghsim_harness::mutate_case;

use super::running::{Cases, Running, load};
use crate::exit::Exit;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    cases: Cases,
    #[command(flatten)]
    running: Running,
}

pub(crate) fn run(Args { cases, running }: Args) -> Result<Exit> {
    let suite = load(&cases.selection())?;
    let summary = running.examine(&suite, running.jobs(), running.options(), mutate_case)?;
    running.conclude(&summary)
}
