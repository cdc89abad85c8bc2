//! Which cases a command line means.

use std::path::PathBuf;

use anyhow::{Context, Result};
use ghsim_harness::{AgentOptions, Error, Selection, Shard, Suite};

use crate::terminal;

/// The arguments that choose cases.
#[derive(clap::Args)]
pub(crate) struct Cases {
    /// Scenario files, or folders to search for *.scenario.yaml, .yml and .json [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Run only the cases with this text in their name or path; may be repeated
    #[arg(long, short, value_name = "TEXT")]
    filter: Vec<String>,
    /// Give a key of the matrix just this value, listed there or not; may be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = setting)]
    set: Vec<(String, String)>,
    /// Run the Ith of N equal shares of the cases
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Take the subject from this git ref, and the scenarios as they are now
    #[arg(long = "ref", value_name = "REF")]
    git_ref: Option<String>,
    /// Run each `agent` step with these: claude, codex, copilot, gemini or one from ghsim.yaml
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    harness: Vec<String>,
    /// Let agents ask for this model; may be repeated
    #[arg(long, value_name = "[HARNESS=]MODEL")]
    model: Vec<String>,
    /// Ignore the scenarios' scripted `model`, and use the real provider with your own login
    #[arg(long)]
    real_model: bool,
}

fn setting(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("write KEY=VALUE, such as lang=fa")?;
    Ok((key.to_owned(), value.to_owned()))
}

impl Cases {
    pub(crate) fn selection(&self) -> Selection {
        Selection {
            paths: self.paths.clone(),
            filters: self.filter.clone(),
            settings: self.set.clone(),
            shard: self.shard,
            git_ref: self.git_ref.clone(),
            agents: AgentOptions {
                harnesses: self.harness.clone(),
                models: self.model.clone(),
                real_model: self.real_model,
                project: None,
            },
        }
    }
}

pub(crate) fn load(selection: &Selection) -> Result<Suite> {
    let suite = loaded(Suite::load(selection))?;
    let mut all = suite.cases.iter().map(|case| &case.id).chain(&suite.elsewhere);
    let AgentOptions { harnesses, models, .. } = &selection.agents;
    if !(harnesses.is_empty() && models.is_empty()) && all.all(|id| id.harness.is_none()) {
        terminal::warning("no case has an `agent` step, so --harness and --model change nothing");
    }
    Ok(suite)
}

/// Shows every bad file: all but the last here, and that one as the error.
pub(crate) fn loaded(suite: ghsim_harness::Result<Suite>) -> Result<Suite> {
    let Err(Error::BadFiles(mut diagnostics)) = suite else { return Ok(suite?) };
    let last = diagnostics.pop().context("a scenario is bad")?;
    for diagnostic in diagnostics {
        terminal::say(format_args!("{}\n", diagnostic.render(true)));
    }
    Err(last.into())
}
