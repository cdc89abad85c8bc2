use std::collections::BTreeMap;

use ghsim_core::{
    checks::{CheckRun, Rollup, Status},
    identity::Permission,
    repos::Repo,
};
use ghsim_git::Oid;
use ghsim_graphql::{Field, Record, Value};

use super::upper;
use crate::{
    graph::{Graph, Node, Result},
    node_id::Kind,
};

const RUN_STATES: &str = "ACTION_REQUIRED CANCELLED COMPLETED FAILURE IN_PROGRESS NEUTRAL PENDING \
                          QUEUED SKIPPED STALE STARTUP_FAILURE SUCCESS TIMED_OUT WAITING";
const STATUS_STATES: &str = "EXPECTED ERROR FAILURE PENDING SUCCESS";

struct RollupNode<'w> {
    graph: Graph<'w>,
    repo: &'w Repo,
    oid: Oid,
    rollup: Rollup<'w>,
}

enum Context<'w> {
    Run(&'w CheckRun),
    Status(&'w Status),
}

impl<'w> Graph<'w> {
    /// Null for a commit that nothing has reported on.
    pub(in crate::graph) fn rollup(self, repo: &'w Repo, oid: Oid) -> Value<'w> {
        let rollup = Some(repo.rollup(oid)).filter(|rollup| !rollup.is_empty());
        rollup.map(|rollup| RollupNode { graph: self, repo, oid, rollup }.value()).into()
    }

    /// A `StatusCheckRollupContextConnection`.
    pub(super) fn contexts(
        self,
        repo: &'w Repo,
        oid: Oid,
        Rollup { runs, statuses }: &Rollup<'w>,
        field: &Field,
    ) -> Result<Value<'w>> {
        if field.selects("nodes") || field.selects("edges") {
            for (permission, count) in
                [(Permission::Checks, runs.len()), (Permission::Statuses, statuses.len())]
            {
                if count > 0 {
                    self.tx.require_read(repo.id, permission)?;
                }
            }
        }
        let contexts = runs.iter().copied().map(Context::Run);
        let contexts = contexts.chain(statuses.iter().copied().map(Context::Status));
        let page = field.page(contexts, |context| match context {
            Context::Run(run) => self.check_run(repo, run),
            Context::Status(status) => self.status_context(repo, oid, status),
        })?;
        let run_states = runs
            .iter()
            .map(|run| run.progress.conclusion().map_or(run.progress.status(), Into::into));
        let status_states = statuses.iter().map(|status| status.state.into());
        Ok(page
            .with("checkRunCount", runs.len())
            .with(
                "checkRunCountsByState",
                counts("CheckRunStateCount", RUN_STATES, run_states.collect()),
            )
            .with("statusContextCount", statuses.len())
            .with(
                "statusContextCountsByState",
                counts("StatusContextStateCount", STATUS_STATES, status_states.collect()),
            )
            .into())
    }
}

impl<'w> Node<'w> for RollupNode<'w> {
    fn type_name(&self) -> &'static str {
        "StatusCheckRollup"
    }

    fn field(&self, field: &Field) -> Result<Value<'w>> {
        let Self { graph, repo, oid, ref rollup } = *self;
        Ok(match field.name() {
            "id" => Kind::StatusCheckRollup.name_in(repo.id, oid).into(),
            "commit" => graph.commit(repo, oid),
            "state" => rollup.state().map(upper).into(),
            "contexts" => graph.contexts(repo, oid, rollup, field)?,
            _ => field.unsupported()?,
        })
    }
}

/// Every state has its count, even one that nothing is in.
fn counts<'w>(type_name: &'static str, all: &'static str, states: Vec<&str>) -> Value<'w> {
    let mut counts = BTreeMap::<_, usize>::new();
    for state in states {
        *counts.entry(state.to_uppercase()).or_default() += 1;
    }
    Value::list(all.split(' ').map(|state| {
        let count = counts.get(state).copied().unwrap_or(0);
        Record::new(type_name).with("state", state).with("count", count)
    }))
}
