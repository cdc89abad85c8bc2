//! One job: its wait in the queue, its set-up, its steps and its conclusion.

mod action;
mod backlog;
mod command;
mod environment;
mod host;
mod inputs;
mod log;
mod machine;
mod shell;
mod steps;
mod token;

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use ghsim_core::{
    actions::{Cancel, NewJob, Resolution},
    checks::{Conclusion, Progress},
};
use ghsim_workflow::{Access, Concurrency, Host, RunDefaults, StepsJob, Strings, Value};
use ghsim_world::Stub;

pub(crate) use self::{command::Invocation, inputs::Inputs, steps::Worker};
use self::{log::Log, machine::Machine, token::JobToken};
use crate::{
    contexts::{Contexts, object},
    error::{Result, Trouble},
    run::{Frame, Membership, Outcome, Run},
    stop::Stop,
};

/// Among the secrets passed to a called workflow, this stands for the token of whichever job reads it.
pub(crate) const OWN_TOKEN: &str = "\0GITHUB_TOKEN";

const DEFAULT_TIMEOUT_MINUTES: f64 = 360.0;

/// One job of a matrix, or the only one.
pub(crate) struct Assignment {
    pub frame: Arc<Frame>,
    pub job: Arc<ghsim_workflow::Job>,
    pub entry: NewJob,
    /// With `needs`, `matrix` and `strategy`.
    pub contexts: Contexts,
    pub stop: Arc<Stop>,
}

impl Assignment {
    fn run(&self) -> &Arc<Run> {
        &self.frame.run
    }

    /// The outcome of a job that a partial re-run kept from the attempt before.
    fn carried(&self) -> Option<Outcome> {
        carried(self.run(), &self.entry)
    }

    /// A job whose `if` holds even after a cancellation is stopped only by force.
    fn outlives_cancel(&self) -> bool {
        let mut cancelled = self.contexts.clone();
        cancelled.standing.cancelled = true;
        self.job.condition.holds(&cancelled).unwrap_or(false)
    }

    fn is_forced(&self) -> bool {
        self.stop.requested().is_some_and(|request| request.how == Cancel::Forced)
    }

    fn must_stop(&self) -> bool {
        self.is_forced() || (self.stop.requested().is_some() && !self.outlives_cancel())
    }

    async fn stopped(&self) {
        self.stop.wait(self.outlives_cancel()).await;
    }
}

fn carried(run: &Run, entry: &NewJob) -> Option<Outcome> {
    let repo = run.world.repo(run.repo).ok()?;
    repo.jobs_of(&run.record.attempt).filter(|job| job.key == entry.key).find_map(|job| {
        let check = repo.check_run(job.id).ok().filter(|check| check.name == entry.name)?;
        Some(Outcome {
            conclusion: check.progress.conclusion()?,
            outputs: job.outputs.clone().into_iter().collect(),
        })
    })
}

/// Records a job that no runner takes up: it is skipped, cancelled, or cannot be evaluated.
pub(crate) fn end_unstarted(run: &Arc<Run>, entry: NewJob, ending: Result<Conclusion>) -> Outcome {
    carried(run, &entry).unwrap_or_else(|| match Log::queue(run, entry) {
        Ok(log) => log.end(ending.map(Outcome::of)),
        Err(_) => Outcome::of(Conclusion::Cancelled),
    })
}

/// Joins a concurrency group and waits to be first in it. `on_wait` is told if that takes a while.
pub(crate) async fn take_turn(
    run: &Run,
    concurrency: Option<Concurrency>,
    stop: &Arc<Stop>,
    on_wait: impl FnOnce(),
) -> Result<Option<Membership>> {
    let group = concurrency.as_ref().map(|found| found.group.clone()).unwrap_or_default();
    if run.runner.groups.is_held_around(run.repo, &group, stop) {
        return Err(Trouble::Failed(format!(
            "Canceling since a deadlock was detected for concurrency group: '{group}' between a workflow and one of its jobs"
        )));
    }
    let Some(place) = run.runner.groups.join(run.repo, concurrency, stop) else { return Ok(None) };
    if !place.is_first() {
        on_wait();
        if !place.turn().await {
            return Err(Trouble::Cancelled);
        }
    }
    Ok(Some(place))
}

pub(crate) async fn run(assignment: &Assignment, job: &StepsJob) -> Outcome {
    let mut outcome = match (assignment.carried(), describe(assignment, job)) {
        (Some(outcome), _) => outcome,
        (None, Err(trouble)) => {
            end_unstarted(assignment.run(), assignment.entry.clone(), Err(trouble))
        }
        (None, Ok(entry)) => match Log::queue(assignment.run(), entry.clone()) {
            Ok(log) => log.clone().end(take_up(assignment, job, &entry, log).await),
            Err(_) => Outcome::of(Conclusion::Cancelled),
        },
    };
    // The job itself still shows as failed.
    if outcome.conclusion == Conclusion::Failure
        && matches!(assignment.contexts.evaluate(&job.continue_on_error), Ok(Some(true)))
    {
        outcome.conclusion = Conclusion::Success;
    }
    outcome
}

/// A stub in place of a called workflow is one job of one step.
pub(crate) async fn run_stub(
    assignment: &Assignment,
    stub: &Stub,
    resolution: &Resolution,
) -> Outcome {
    if let Some(outcome) = assignment.carried() {
        return outcome;
    }
    let Ok(log) = Log::queue(assignment.run(), assignment.entry.clone()) else {
        return Outcome::of(Conclusion::Cancelled);
    };
    let outcome = async {
        let token = JobToken::mint(assignment)?;
        let mut worker = start(assignment, &token, None, log.clone())?;
        log.resolved(resolution.clone());
        let invocation = Invocation { contexts: worker.contexts(), ..Invocation::default() };
        let outputs = worker.run_stub(stub, &invocation).await?;
        Ok(Outcome { conclusion: Conclusion::Success, outputs })
    };
    log.clone().end(outcome.await)
}

fn describe(assignment: &Assignment, job: &StepsJob) -> Result<NewJob> {
    let labels = job.runs_on.evaluate(&assignment.contexts)?.labels;
    let environment = assignment
        .contexts
        .evaluate(&job.environment)?
        .map(|found| found.name)
        .filter(|name| !name.is_empty());
    Ok(NewJob { labels, environment, ..assignment.entry.clone() })
}

async fn take_up(
    assignment: &Assignment,
    job: &StepsJob,
    entry: &NewJob,
    log: Log,
) -> Result<Outcome> {
    let (run, contexts) = (assignment.run(), &assignment.contexts);
    let explain_stop = |trouble: Trouble| {
        if let Some(request) = assignment.stop.requested() {
            log.annotate_failure(&request.why);
        }
        trouble
    };
    let hold = || run.report(|tx, repo| tx.hold_job(repo, log.job, Progress::Pending));
    let _place =
        take_turn(run, contexts.evaluate(&assignment.job.concurrency)?, &assignment.stop, hold)
            .await
            .map_err(explain_stop)?;
    if let Some(wanted) = contexts.evaluate(&job.environment)?.filter(|it| !it.name.is_empty()) {
        environment::enter(assignment, &wanted, &log).await.map_err(explain_stop)?;
    }
    let _slot = tokio::select! {
        biased;
        () = assignment.stopped() => return Err(explain_stop(Trouble::Cancelled)),
        slot = run.runner.slots.acquire() => slot,
    };

    let token = JobToken::mint(assignment)?;
    let mut worker = start(assignment, &token, entry.environment.as_deref(), log.clone())?;
    host::check(assignment, job, &entry.labels)?;
    let minutes = contexts.evaluate(&job.timeout_minutes)?.unwrap_or(DEFAULT_TIMEOUT_MINUTES);
    worker.deadline = deadline_in(minutes);
    configure(&mut worker, job)?;

    let conclusion = worker.run_job(&job.steps).await?;
    if worker.is_overdue() {
        log.annotate_failure(&format!(
            "The job has exceeded the maximum execution time of {minutes} minutes."
        ));
    } else if conclusion == Conclusion::Cancelled {
        explain_stop(Trouble::Cancelled);
    }
    Ok(Outcome { conclusion, outputs: complete(&worker, job)? })
}

/// Gives the job its `env` and `defaults`, over those of its workflow.
fn configure(worker: &mut Worker, job: &StepsJob) -> Result<()> {
    let workflow = &worker.assignment.frame.plan.workflow;
    worker.env.extend(worker.contexts().evaluate(&workflow.env)?.unwrap_or_default());
    worker.env.extend(worker.contexts().evaluate(&job.env)?.unwrap_or_default());
    let own = worker.contexts().evaluate(&job.defaults)?.unwrap_or_default();
    let inherited = worker.contexts().evaluate(&workflow.defaults)?.unwrap_or_default();
    worker.defaults = RunDefaults {
        shell: own.shell.or(inherited.shell),
        working_directory: own.working_directory.or(inherited.working_directory),
    };
    Ok(())
}

/// The step "Complete job", which gives the job's outputs.
fn complete(worker: &Worker, job: &StepsJob) -> Result<Strings> {
    let log = &worker.log;
    log.begin_step("Complete job");
    let outputs =
        without_secrets(log, worker.contexts().evaluate(&job.outputs)?.unwrap_or_default());
    if let Some(url) = worker.contexts().evaluate(&job.environment_url)? {
        if log.masked(&url) == url {
            log.run.report(|tx, repo| tx.set_environment_url(repo, log.job, url));
        } else {
            log.warn("Skip setting environment url as it may contain secret.");
        }
    }
    log.line("Cleaning up orphan processes");
    log.end_step(Conclusion::Success);
    Ok(outputs)
}

/// Begins the step "Set up job".
fn start<'a>(
    assignment: &'a Assignment,
    token: &JobToken,
    environment: Option<&str>,
    log: Log,
) -> Result<Worker<'a>> {
    let Assignment { frame, job, contexts, .. } = assignment;
    let run = assignment.run();
    run.act(|tx, repo| tx.start_job(repo, log.job))?;
    log.begin_step("Set up job");
    token.describe().for_each(|line| log.line(&line));
    frame.plan.resolutions.iter().for_each(|resolution| log.resolved(resolution.clone()));

    let mut secrets = frame.secrets.of_job(run, environment, &job.references)?;
    secrets.values_mut().for_each(|secret| *secret = secret.replace(OWN_TOKEN, &token.secret));
    secrets.insert("GITHUB_TOKEN".into(), token.secret.clone());
    secrets.values().for_each(|secret| log.mask(secret));

    let own = run.vault_of(environment);
    let mut contexts = contexts.clone().with("secrets", object(&secrets)).extended(
        "vars",
        own.variables.iter().map(|(name, variable)| (name, variable.value.as_str())),
    );
    let is_on = |context| {
        contexts
            .context(context)
            .get("ACTIONS_STEP_DEBUG")
            .is_some_and(|value| value.to_string() == "true")
    };
    let is_debugging = run.record.attempt.debug || is_on("secrets") || is_on("vars");
    let wants_id_token = frame.plan.permissions_of(job).get("id-token") == Some(&Access::Write);
    let machine = Machine::new(run, log.job, wants_id_token && !run.is_untrusted())?;
    contexts = contexts.with("runner", machine.context(is_debugging));
    contexts = contexts.with(
        "job",
        [("check_run_id", Value::Number(log.job as f64))].into_iter().collect::<Value>(),
    );
    contexts = contexts
        .extended("github", machine.github())
        .extended("github", [("token", &*token.secret), ("job", &*job.id)]);
    contexts.workspace = Some(machine.workspace.clone());
    Ok(Worker::new(assignment, machine, contexts, log))
}

fn without_secrets(log: &Log, mut outputs: Strings) -> Strings {
    outputs.retain(|name, value| {
        let is_clean = log.masked(value) == *value;
        if !is_clean {
            log.warn(&format!("Skip output '{name}' since it may contain secret."));
        }
        is_clean
    });
    outputs
}

fn deadline_in(minutes: f64) -> Option<Instant> {
    Instant::now().checked_add(Duration::try_from_secs_f64(minutes * 60.0).ok()?)
}
