//! What a person does after a loud failure: run it again.

use ghsim_core::{
    Id,
    actions::Rerun,
    checks::Conclusion,
    hooks::HookOwner,
    identity::{Actor, GHOST},
};
use ghsim_server::{Call, Via};
use ghsim_world::{FaultAction, StepAction, WorldStep};
use ghsim_yaml::Place;

use super::{obstacles::server_problem, player::Player, steps::Stop};
use crate::{Action, Problem, ProblemKind, Step};

/// Which failure of the subject's is followed by another try. A run has at most one.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum SecondTry {
    #[default]
    Never,
    UnlessExpected,
    /// Also an exit status or a failed workflow run that the scenario expects.
    Always,
}

impl Player<'_> {
    /// Takes a step, and does again whatever failed in it.
    pub(super) async fn step_with_second_try(
        &mut self,
        index: usize,
        step: &Step,
    ) -> Result<(), Stop> {
        let outcome = self.step(index, step).await;
        if self.options.second_try == SecondTry::Never || self.evidence.had_second_try {
            return outcome;
        }
        let calls = self.server.calls().map_err(server_problem)?;
        let is_crash = |problem: &Problem| problem.kind == ProblemKind::Exit;
        let has_crashed = matches!(&outcome, Err(Stop::Incidents(all)) if all.iter().all(is_crash));
        let has_failed = match &outcome {
            Err(Stop::Recorded) => true,
            Err(_) if !has_crashed => return outcome,
            _ if calls.iter().all(|call| call.fault.is_none()) => return outcome,
            _ => self.options.second_try == SecondTry::Always && self.ended_in_error(index),
        };
        let work = self.failed_work(&calls);
        if !has_failed && !has_crashed && work.is_empty() {
            return outcome;
        }

        self.evidence.had_second_try = true;
        self.lift_added_faults().await?;
        // A service that died of a delivery has closed the connection, and may not have exited yet.
        let is_unanswered =
            calls.iter().any(|call| is_failed_delivery(call) && call.status.is_none());
        let (scenario, crashed) = (self.scenario, self.services.crashed());
        for name in scenario.services.keys().filter(|name| is_unanswered || crashed.contains(name))
        {
            self.start_service(name).await?;
        }
        if has_failed || (has_crashed && matches!(step.action, Action::Until(_))) {
            return self.step(index, step).await;
        }
        self.repeat(work);
        Ok(self.settle(&step.place).await?)
    }

    fn ended_in_error(&self, index: usize) -> bool {
        self.records.iter().any(|record| record.index == index && record.ending.exit != Some(0))
    }

    /// The scenario's own faults stay, since its expectations count on them. Of the added ones, only
    /// a page size outlasts its first call.
    async fn lift_added_faults(&self) -> Result<(), Problem> {
        let mut faults = self.server.snapshot().setup.faults;
        faults.retain(|fault| {
            !(fault.place.is_nowhere() && matches!(fault.action, FaultAction::PageSize(_)))
        });
        let step =
            WorldStep { action: StepAction::Faults(faults), actor: None, place: Place::default() };
        self.server.step(&step).await.map_err(server_problem)
    }

    fn failed_work(&self, calls: &[Call]) -> Vec<Failed> {
        let entries = self.case.scenario.expectations().flat_map(|expect| &expect.runs);
        let mut conclusions = entries.flat_map(|entry| entry.literals("conclusion"));
        let spares_runs = self.options.second_try != SecondTry::Always
            && conclusions.any(|word| word.as_str() == Some("failure"));
        let (world, mut failed) = (self.server.world(), Vec::new());
        for repo in world.repos.all().filter(|_| !spares_runs) {
            let runs = repo.actions.runs.values().filter(|run| {
                !run.scripted && run.progress().conclusion() == Some(Conclusion::Failure)
            });
            failed.extend(runs.map(|run| Failed::Run { repo: repo.id, id: run.id, by: run.actor }));
        }
        let lost = |guid: &str| {
            calls.iter().any(|call| {
                is_failed_delivery(call)
                    && call.details.get("delivery").is_some_and(|id| id == guid)
            })
        };
        for hook in world.hooks.values() {
            let mut refused: Vec<_> = (world.deliveries.of(hook.id))
                .filter(|delivery| lost(&delivery.message.guid))
                .map(|it| Failed::Delivery { owner: hook.owner, hook: hook.id, id: it.id })
                .collect();
            refused.reverse();
            failed.extend(refused);
        }
        failed
    }

    /// What GitHub would refuse to repeat stays undone, which the grading then shows.
    fn repeat(&self, failed: Vec<Failed>) {
        let person = |account| {
            let mut actor = Actor::unchecked(account);
            actor.origin.world_step = true;
            actor
        };
        for work in failed {
            let _ = match work {
                Failed::Run { repo, id, by } => self
                    .server
                    .transact(person(by), |tx| tx.rerun(repo, id, Rerun::Failed, false).map(drop)),
                Failed::Delivery { owner, hook, id } => {
                    self.server.transact(person(GHOST), |tx| tx.redeliver(owner, hook, id))
                }
            };
        }
    }
}

/// One that a fault dropped or doubled is meant to be so.
fn is_failed_delivery(call: &Call) -> bool {
    call.via == Via::Webhook && call.error.is_some() && call.fault.is_none()
}

enum Failed {
    Run { repo: Id, id: Id, by: Id },
    Delivery { owner: HookOwner, hook: Id, id: Id },
}
