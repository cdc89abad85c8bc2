//! The wait for an environment's reviewers and timer.

use std::time::Duration;

use ghsim_core::{Clock, actions::Passage};
use ghsim_workflow::Environment;

use super::{Assignment, Log};
use crate::error::{Result, Trouble};

pub(super) async fn enter(
    assignment: &Assignment,
    environment: &Environment,
    log: &Log,
) -> Result<()> {
    let (run, deploys) = (assignment.run(), environment.deployment.unwrap_or(true));
    run.act(|tx, repo| tx.enter_environment(repo, log.job, &environment.name, deploys))?;

    let (sim, lobby) = (&run.runner.sim, &run.runner.lobby);
    let mut alarm = None;
    let answer = || {
        let world = sim.world();
        let job = world.repo(run.repo).and_then(|repo| repo.job(log.job));
        let Some(gate) = job.ok().and_then(|job| job.gate.as_ref()) else { return Some(Ok(false)) };
        let now = world.clock.read(sim.now());
        match gate.passage(now) {
            _ if assignment.must_stop() => Some(Err(Trouble::Cancelled)),
            Passage::Open => Some(Ok(true)),
            Passage::Refused => Some(Err(Trouble::failed(
                "The deployment was rejected or didn't satisfy other protection rules.",
            ))),
            Passage::Closed { until } => {
                // A fixed clock moves only with news, each of which wakes the lobby.
                let due = until.plus(-world.advanced);
                if matches!(world.clock, Clock::Real { .. }) && alarm.replace(due) != Some(due) {
                    let (lobby, seconds) =
                        (lobby.clone(), until.seconds_since(now).unsigned_abs() + 1);
                    sim.spawn_until_reset(async move {
                        tokio::time::sleep(Duration::from_secs(seconds)).await;
                        lobby.wake();
                    });
                }
                None
            }
        }
    };
    let has_waited = lobby.wait_for(answer).await?;
    if has_waited { run.act(|tx, repo| tx.pass_gate(repo, log.job)) } else { Ok(()) }
}
