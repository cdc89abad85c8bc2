//! One world's runner. It hears the world's news in order, and starts or stops runs.

use std::{collections::HashMap, sync::Arc};

use ghsim_api::webhooks::announced;
use ghsim_core::{
    Change, Event, Id, Tx,
    actions::{Cancel, RunChange},
    checks::Progress,
    identity::Actor,
};
use ghsim_server::{Call, Finding, FindingKind, News, Sim, Via};
use parking_lot::Mutex;
use tokio::sync::Semaphore;

use crate::{
    error::{Result, Trouble},
    run::{Groups, Lobby, Run},
    stop::Stop,
    trigger::{self, Chains},
};

/// As many as a free plan runs at once.
const MAX_JOBS: usize = 20;

pub(crate) struct Runner {
    pub sim: Sim,
    pub groups: Groups,
    pub lobby: Lobby,
    pub slots: Semaphore,
    pub chains: Mutex<Chains>,
    stops: Mutex<HashMap<Id, Arc<Stop>>>,
}

/// Gives a world a runner. It belongs in [`ghsim_server::Options::equip`].
pub fn equip(sim: &Sim) {
    let mut notices = sim.subscribe();
    let (mut runner, world) = (Runner::new(sim), sim.clone());
    sim.spawn(async move {
        while let Some(notice) = notices.recv().await {
            let _ = world.shield("starting workflows", || match &notice.news {
                News::Events(events) => announced(events).for_each(|event| runner.hear(event)),
                News::Advanced { from, to } => trigger::schedules(&runner, *from, *to),
                News::Reset => runner = Runner::new(&world),
            });
            runner.lobby.wake();
            drop(notice.work);
        }
    });
}

impl Runner {
    fn new(sim: &Sim) -> Arc<Self> {
        let (lobby, slots, (chains, stops)) =
            (Lobby::new(sim), Semaphore::new(MAX_JOBS), Default::default());
        let groups = Groups::new(lobby.clone());
        let runner = Arc::new(Self { sim: sim.clone(), groups, lobby, slots, chains, stops });
        runner.resume();
        runner
    }

    /// Takes up the runs that were waiting when the world was saved or forked.
    fn resume(self: &Arc<Self>) {
        for repo in self.sim.world().repos.all() {
            for run in repo.actions.runs.values().filter(|run| !run.progress().is_completed()) {
                let jobs = run.attempt.jobs.iter().filter_map(|job| repo.check_run(*job).ok());
                let mut parts = jobs.map(|job| job.progress).chain([run.progress()]);
                if parts.any(|part| matches!(part, Progress::Waiting | Progress::Pending)) {
                    self.launch(repo.id, run.id);
                }
            }
        }
    }

    fn hear(self: &Arc<Self>, event: &Event) {
        match &event.change {
            Change::Run(RunChange::Dispatched(run)) => trigger::dispatched(self, event, *run),
            Change::Run(RunChange::Rerun { run, .. } | RunChange::Approved(run)) => {
                self.launch(event.repo, *run)
            }
            Change::Run(RunChange::CancelRequested(run)) => self.cancel(event, *run),
            _ => trigger::event(self, event),
        }
        if let Change::Run(RunChange::Completed(run)) = event.change {
            self.chains.lock().end(run);
            self.stops.lock().remove(&run);
        }
    }

    /// Takes up a run that is queued in the world.
    pub(crate) fn launch(self: &Arc<Self>, repo: Id, id: Id) {
        let Ok(Some(run)) = Run::queued(self, repo, id) else { return };
        if !self.may_run(&run.path) {
            return;
        }
        self.stops.lock().insert(id, run.stop.clone());
        run.start();
    }

    fn cancel(&self, event: &Event, id: Id) {
        let how = event
            .world
            .repo(event.repo)
            .and_then(|repo| repo.run(id))
            .ok()
            .and_then(|run| run.attempt.cancel);
        if let Some(stop) = self.stops.lock().get(&id) {
            let why =
                format!("The run was canceled by @{}.", event.world.account(event.actor).login);
            stop.request(how.unwrap_or(Cancel::Normal), why);
        }
    }

    /// Changes the world as GitHub itself does, in the name of `actor`.
    pub(crate) fn act<T>(
        &self,
        actor: Id,
        act: impl FnOnce(&mut Tx) -> ghsim_core::Result<T>,
    ) -> Result<T> {
        Ok(self.sim.transact(Actor::unchecked(actor), |tx| tx.in_consequence(actor, act))?)
    }

    pub(crate) fn note(&self, run: Option<Id>, finding: Finding) {
        self.sim.record(Call { via: Via::Github, run, findings: vec![finding], ..Call::default() });
    }

    /// Blocks the verdict, if the trouble is the simulator's own.
    pub(crate) fn note_gap(&self, run: Id, place: &str, trouble: &Trouble) {
        if let Trouble::Unsupported(what) = trouble {
            self.note(
                Some(run),
                Finding::new(FindingKind::Unsupported, format!("unsupported in {place}: {what}")),
            );
        }
    }

    /// Whether the world lets this workflow run on this machine. If not, the log says so.
    pub(crate) fn may_run(&self, path: &str) -> bool {
        let may_run = self.sim.setup().actions.may_run(path);
        if !may_run {
            let error = Some(format!(
                "{path} was not run; list it under `actions.run` to let it run on this machine"
            ));
            self.sim.record(Call {
                via: Via::Github,
                op: Some(HELD.into()),
                error,
                ..Call::default()
            });
        }
        may_run
    }
}

/// The `op` of the log's line for a workflow that was due and not allowed to run.
pub const HELD: &str = "workflow/held";
