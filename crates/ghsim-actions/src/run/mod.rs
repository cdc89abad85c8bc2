//! One attempt of a run, from its workflow file to its conclusion.

mod concurrency;
mod github;
mod graph;
mod idle;
mod plan;
mod secrets;

use std::sync::Arc;

use ghsim_core::{
    Id, Tx, World, actions,
    checks::{Conclusion, Progress},
};
use ghsim_workflow::Value;

use self::plan::Plan;
pub(crate) use self::{
    concurrency::{Groups, Membership},
    graph::{Frame, Outcome},
    idle::Lobby,
    secrets::Secrets,
};
use crate::{
    contexts::{Contexts, object},
    error::{Result, Trouble},
    runner::Runner,
    stop::Stop,
};

pub(crate) struct Run {
    pub runner: Arc<Runner>,
    /// As it was when the attempt was taken up.
    pub world: World,
    pub repo: Id,
    pub record: actions::Run,
    pub path: String,
    pub stop: Arc<Stop>,
}

impl Run {
    /// The run, if it is a runner's to take up.
    pub(crate) fn queued(runner: &Arc<Runner>, repo: Id, id: Id) -> Result<Option<Arc<Self>>> {
        let world = runner.sim.world();
        let record = world.repo(repo)?.run(id)?.clone();
        let path = world.repo(repo)?.workflow(record.workflow)?.path.clone();
        let is_ours = !record.scripted && !record.progress().is_completed();
        Ok(is_ours.then(|| {
            Arc::new(Self {
                runner: runner.clone(),
                world,
                repo,
                record,
                path,
                stop: Arc::default(),
            })
        }))
    }

    /// Joins its concurrency group before it returns, so that runs queue in the order of their events.
    pub(crate) fn start(self: Arc<Self>) {
        let id = self.record.id;
        match self.prepare() {
            Ok((frame, place)) => idle::spawn(&self.runner.sim.clone(), async move {
                let has_turn = self.wait_for_turn(place.as_ref()).await;
                let conclusion = if has_turn {
                    graph::run_workflow(frame).await.conclusion
                } else {
                    Conclusion::Cancelled
                };
                self.report(|tx, repo| tx.finish_run(repo, id, conclusion));
                drop(place);
            }),
            Err(trouble) => {
                self.runner.note_gap(id, &self.path, &trouble);
                self.report(|tx, repo| tx.fail_startup(repo, id, trouble.to_string()));
            }
        }
    }

    /// A run from a fork gets a token that only reads, and no secrets.
    pub(crate) fn is_untrusted(&self) -> bool {
        self.record.head_repo != self.repo && self.record.event != "pull_request_target"
    }

    /// Such a run gets Dependabot's own secrets, and its token only reads unless it asks for more.
    pub(crate) fn is_dependabots(&self) -> bool {
        let events = [
            "push",
            "create",
            "deployment",
            "deployment_status",
            "pull_request",
            "pull_request_review",
            "pull_request_review_comment",
        ];
        self.world.account(self.record.actor).login == "dependabot[bot]"
            && events.contains(&&*self.record.event)
    }

    /// An environment's secrets and variables are read when a job starts, and all others with the run.
    pub(crate) fn vault_of(&self, environment: Option<&str>) -> actions::Vault {
        let world = self.runner.sim.world();
        let found = world
            .repo(self.repo)
            .ok()
            .zip(environment)
            .and_then(|(repo, name)| repo.environment_named(name));
        found.map(|environment| environment.vault.clone()).unwrap_or_default()
    }

    pub(crate) fn act<T>(
        &self,
        act: impl FnOnce(&mut Tx, Id) -> ghsim_core::Result<T>,
    ) -> Result<T> {
        self.runner.act(self.record.attempt.actor, |tx| act(tx, self.repo))
    }

    /// For progress, which has nowhere to go once the run is cancelled or its repository deleted.
    pub(crate) fn report<T>(&self, act: impl FnOnce(&mut Tx, Id) -> ghsim_core::Result<T>) {
        let _ = self.act(act);
    }

    fn prepare(self: &Arc<Self>) -> Result<(Arc<Frame>, Option<Membership>)> {
        let plan = Plan::of_run(self)?;
        let contexts = Contexts::default()
            .with("github", github::context(self)?)
            .with("inputs", self.inputs(&plan)?)
            .with("vars", object(self.world.variables_for(self.world.repo(self.repo)?)));
        if let Some(title) =
            contexts.evaluate(&plan.workflow.run_name)?.filter(|title| !title.trim().is_empty())
        {
            self.act(|tx, repo| {
                tx.describe_run(repo, self.record.id, self.record.payload.clone(), Some(title))
            })?;
        }
        let concurrency = contexts.evaluate(&plan.workflow.concurrency)?;
        let place = self.runner.groups.join(self.repo, concurrency, &self.stop);
        Ok((Frame::of_run(self.clone(), plan, contexts), place))
    }

    fn inputs(&self, plan: &Plan) -> Result<Value> {
        if self.record.event != "workflow_dispatch" {
            return Ok(object::<&str, &str>([]));
        }
        let given = self
            .record
            .inputs
            .iter()
            .map(|(name, value)| (name.clone(), value.as_str().into()))
            .collect();
        Ok(plan.workflow.dispatch_inputs(&given).map_err(Trouble::failed)?.context)
    }

    async fn wait_for_turn(&self, place: Option<&Membership>) -> bool {
        let Some(place) = place.filter(|place| !place.is_first()) else { return true };
        self.report(|tx, repo| tx.hold_run(repo, self.record.id, Progress::Pending));
        let has_turn = place.turn().await;
        self.report(|tx, repo| tx.hold_run(repo, self.record.id, Progress::Queued));
        has_turn
    }
}
