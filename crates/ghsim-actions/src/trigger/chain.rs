//! Which run led to which, so that workflows that start each other for ever can be stopped.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use ghsim_core::{Change, Event, Id, actions::RunChange, repos::Repo};

const MAX_LENGTH: usize = 20;
/// A loop that starts two runs a turn would reach a million before it reached the length.
const MAX_RUNS: usize = 500;
/// GitHub's own limit on workflows that follow each other by `workflow_run`.
const MAX_WORKFLOW_RUNS: usize = 3;

/// The runs that led to one, and that one.
#[derive(Clone, Default)]
pub(crate) struct Chain {
    /// As `owner/repo/file.yml`.
    workflows: Vec<String>,
    /// How many at its end were started by `workflow_run`.
    workflow_runs: usize,
    /// Of all runs that go back to the same event.
    size: Arc<AtomicUsize>,
}

/// The runs that have not ended.
#[derive(Default)]
pub(crate) struct Chains(BTreeMap<Id, Active>);

struct Active {
    chain: Chain,
    /// The names of the tokens that its secrets hold or can mint.
    tokens: BTreeSet<String>,
}

impl Chains {
    pub(super) fn begin(&mut self, run: Id, chain: Chain) {
        self.0.insert(run, Active { chain, tokens: BTreeSet::new() });
    }

    pub(crate) fn lend(&mut self, run: Id, tokens: impl IntoIterator<Item = String>) {
        if let Some(active) = self.0.get_mut(&run) {
            active.tokens.extend(tokens);
        }
    }

    pub(crate) fn end(&mut self, run: Id) {
        self.0.remove(&run);
    }

    /// The chain of the run that caused the event. What no run caused starts a new one.
    pub(super) fn after(&self, event: &Event) -> Chain {
        let run = match event.change {
            Change::Run(
                RunChange::Requested(run) | RunChange::InProgress(run) | RunChange::Completed(run),
            ) => Some(run),
            _ => event.origin.run,
        };
        let holds_token = |active: &&Active| {
            event.origin.token.as_ref().is_some_and(|token| active.tokens.contains(&**token))
        };
        let by_token = || {
            self.0.values().filter(holds_token).min_by_key(|active| active.chain.workflows.len())
        };
        run.map_or_else(by_token, |run| self.0.get(&run))
            .map(|active| active.chain.clone())
            .unwrap_or_default()
    }
}

impl Chain {
    /// An invalid workflow is taken to listen to any event that it names, but its own failure is none.
    pub(super) fn allows(&self, event: &str, is_valid: bool) -> bool {
        event != "workflow_run" || (is_valid && self.workflow_runs < MAX_WORKFLOW_RUNS)
    }

    pub(super) fn then(mut self, repo: &Repo, path: &str, event: &str) -> Self {
        self.workflows.push(format!(
            "{}/{}",
            repo.full_name,
            path.rsplit('/').next().unwrap_or(path)
        ));
        self.workflow_runs = if event == "workflow_run" { self.workflow_runs + 1 } else { 0 };
        self.size.fetch_add(1, Ordering::Relaxed);
        self
    }

    /// Why the last run of this chain must not start.
    pub(super) fn runaway(&self) -> Option<String> {
        let limit = match self.size.load(Ordering::Relaxed) {
            _ if self.workflows.len() > MAX_LENGTH => format!("{MAX_LENGTH} runs in a row"),
            size if size > MAX_RUNS => format!("{MAX_RUNS} runs from one event"),
            _ => return None,
        };
        let (last, before) = self.workflows.split_last()?;
        let cycle =
            &self.workflows[before.iter().rposition(|earlier| earlier == last).unwrap_or(0)..];
        Some(format!(
            "ghsim stopped a chain of workflows after {limit}. These start each other: {}. GitHub would go on: \
             end the loop with an `if`, or let a step use GITHUB_TOKEN, whose events start nothing.",
            cycle.join(" → ")
        ))
    }
}
