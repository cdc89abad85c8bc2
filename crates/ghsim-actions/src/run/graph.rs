//! The jobs of a workflow, each started when those that it needs have ended.

use std::{collections::HashMap, pin::Pin, sync::Arc};

use ghsim_core::{
    actions::{Cancel, NewJob},
    checks::Conclusion,
};
use ghsim_workflow::{Call, CallSecrets, Job, JobInstance, JobKind, Strings, Value};

use super::{
    Run, Secrets,
    idle::Crew,
    plan::{Callee, Plan},
};
use crate::{
    contexts::{Contexts, Standing, object},
    error::{Result, Trouble},
    job::{self, Assignment},
    stop::Stop,
};

/// A workflow as it runs: a run's own, or one that a job calls.
pub(crate) struct Frame {
    pub run: Arc<Run>,
    pub plan: Arc<Plan>,
    pub secrets: Secrets,
    /// `github`, `inputs` and `vars`.
    contexts: Contexts,
    stop: Arc<Stop>,
    /// The job of the run's own workflow that this is a part of.
    caller: Option<NewJob>,
}

/// How a job ended, with all of its matrix or of the workflow that it calls.
#[derive(Clone)]
pub(crate) struct Outcome {
    pub conclusion: Conclusion,
    pub outputs: Strings,
}

/// How a workflow ended.
pub(super) struct Finished {
    pub conclusion: Conclusion,
    /// The context that the outputs of a called one read.
    jobs: Value,
}

struct Ended {
    outcome: Outcome,
    /// Of the job and all that it needs, however indirectly.
    standing: Standing,
}

impl Frame {
    pub(super) fn of_run(run: Arc<Run>, plan: Arc<Plan>, contexts: Contexts) -> Arc<Self> {
        Arc::new(Self {
            stop: run.stop.clone(),
            run,
            plan,
            secrets: Secrets::Repository,
            contexts,
            caller: None,
        })
    }

    fn internal_error(&self) -> Outcome {
        let trouble = Trouble::unsupported("a job ended in an internal error of ghsim");
        self.run.runner.note_gap(self.run.record.id, &self.plan.path, &trouble);
        Outcome::of(Conclusion::Failure)
    }

    /// A job as the run's record has it, where a called workflow's go under their caller's key.
    fn entry(&self, job: &Job, name: &str) -> NewJob {
        let Some(caller) = &self.caller else {
            return NewJob {
                name: name.into(),
                key: job.id.clone(),
                needs: job.needs.clone(),
                ..NewJob::default()
            };
        };
        let siblings = (!job.needs.is_empty()).then(|| caller.key.clone());
        let needs = caller.needs.iter().cloned().chain(siblings).collect();
        NewJob { name: format!("{} / {name}", caller.name), needs, ..caller.clone() }
    }
}

impl Outcome {
    pub(crate) fn of(conclusion: Conclusion) -> Self {
        Self { conclusion, outputs: Strings::new() }
    }

    /// The worst conclusion, and of each output the last that is not empty.
    fn merged(parts: impl IntoIterator<Item = Self>) -> Self {
        parts.into_iter().fold(Self::of(Conclusion::Skipped), |mut whole, part| {
            whole.conclusion = whole.conclusion.max(part.conclusion);
            whole.outputs.extend(part.outputs.into_iter().filter(|(_, value)| !value.is_empty()));
            whole
        })
    }

    fn context(&self) -> Value {
        [("result", Value::from(<&str>::from(self.conclusion))), ("outputs", object(&self.outputs))]
            .into_iter()
            .collect()
    }
}

/// Boxed, since a job may call a workflow in turn.
pub(super) fn run_workflow(frame: Arc<Frame>) -> Pin<Box<dyn Future<Output = Finished> + Send>> {
    Box::pin(async move {
        let mut waiting: Vec<_> = frame.plan.workflow.jobs.iter().collect();
        let (mut ended, mut running) =
            (HashMap::<String, Ended>::new(), Crew::new(&frame.run.runner.sim));
        loop {
            for job in waiting.extract_if(.., |job| {
                job.needs.iter().all(|need| ended.contains_key(&need.to_lowercase()))
            }) {
                let contexts = after_needs(&frame, job, &ended);
                let (standing, id) = (contexts.standing, job.id.to_lowercase());
                let outcome = run_job(frame.clone(), Arc::new(job.clone()), contexts);
                running.spawn(async move { (id, standing, outcome.await) });
            }
            let Some((id, mut standing, outcome)) = running.next().await else { break };
            standing.failed |= outcome.conclusion == Conclusion::Failure;
            standing.skipped |= outcome.conclusion != Conclusion::Success;
            ended.insert(id, Ended { outcome, standing });
        }
        let mut conclusion =
            ended.values().map(|job| job.outcome.conclusion).max().unwrap_or(Conclusion::Skipped);
        if frame.stop.requested().is_some() {
            conclusion = Conclusion::Cancelled;
        } else if ended.len() < frame.plan.workflow.jobs.len() {
            conclusion = frame.internal_error().conclusion;
        }
        let jobs = ended.iter().map(|(id, job)| (id.clone(), job.outcome.context())).collect();
        Finished { conclusion, jobs }
    })
}

fn after_needs(frame: &Frame, job: &Job, ended: &HashMap<String, Ended>) -> Contexts {
    let needed = || job.needs.iter().filter_map(|id| Some((id, ended.get(&id.to_lowercase())?)));
    let mut contexts = frame.contexts.clone().with(
        "needs",
        needed().map(|(id, job)| (id.clone(), job.outcome.context())).collect::<Value>(),
    );
    contexts.standing = Standing {
        failed: needed().any(|(_, job)| job.standing.failed),
        skipped: needed().any(|(_, job)| job.standing.skipped),
        cancelled: frame.stop.requested().is_some(),
    };
    contexts
}

async fn run_job(frame: Arc<Frame>, job: Arc<Job>, contexts: Contexts) -> Outcome {
    let instances = job
        .condition
        .holds(&contexts)
        .and_then(|holds| if holds { job.expand(&contexts) } else { Ok(Vec::new()) });
    let instances = match instances {
        Ok(instances) if !instances.is_empty() => instances,
        unstarted => {
            let ending = match unstarted {
                Err(error) => Err(error.into()),
                _ if contexts.standing.cancelled => Ok(Conclusion::Cancelled),
                _ => Ok(Conclusion::Skipped),
            };
            return job::end_unstarted(
                &frame.run,
                frame.entry(&job, job.unexpanded_name()),
                ending,
            );
        }
    };

    let (matrix_stop, mut running) = (frame.stop.child(), Crew::new(&frame.run.runner.sim));
    let (max_parallel, mut outcomes) = (instances[0].max_parallel.max(1), Vec::new());
    for (index, JobInstance { name, matrix, strategy, fail_fast, .. }) in
        instances.into_iter().enumerate()
    {
        let assignment = Assignment {
            entry: frame.entry(&job, &name),
            contexts: contexts.clone().with("matrix", matrix).with("strategy", strategy),
            stop: matrix_stop.child(),
            frame: frame.clone(),
            job: job.clone(),
        };
        if running.len() >= max_parallel {
            outcomes.push(running.next().await);
        }
        let (matrix_stop, lobby) = (matrix_stop.clone(), frame.run.runner.lobby.clone());
        running.spawn(async move {
            let outcome = run_instance(assignment).await;
            if fail_fast && outcome.conclusion == Conclusion::Failure {
                matrix_stop.request(
                    Cancel::Normal,
                    format!("The strategy configuration was canceled because \"{name}\" failed"),
                );
                lobby.wake();
            }
            (index, outcome)
        });
    }
    while running.len() > 0 {
        outcomes.push(running.next().await);
    }
    outcomes.sort_by_key(|ended| ended.as_ref().map(|(index, _)| *index));
    let outcome_of = |ended: Option<(_, _)>| {
        ended.map_or_else(|| frame.internal_error(), |(_, outcome)| outcome)
    };
    Outcome::merged(outcomes.into_iter().map(outcome_of))
}

async fn run_instance(assignment: Assignment) -> Outcome {
    let (frame, job) = (assignment.frame.clone(), assignment.job.clone());
    match (&job.kind, frame.plan.callees.get(&job.id)) {
        (JobKind::Steps(steps), _) => job::run(&assignment, steps).await,
        (JobKind::Call(call), Some(Callee::Workflow(plan))) => {
            let outcome = call_workflow(&assignment, call, plan).await;
            outcome.unwrap_or_else(|trouble| {
                job::end_unstarted(&frame.run, assignment.entry, Err(trouble))
            })
        }
        (JobKind::Call(_), Some(Callee::Stub(stub, resolution))) => {
            job::run_stub(&assignment, stub, resolution).await
        }
        (JobKind::Call(_), None) => Outcome::of(Conclusion::Failure),
    }
}

async fn call_workflow(assignment: &Assignment, call: &Call, plan: &Arc<Plan>) -> Result<Outcome> {
    let Assignment { frame, job, contexts, stop, entry } = assignment;
    let run = &frame.run;
    let secrets = match &call.secrets {
        CallSecrets::None => Secrets::Passed(Strings::new()),
        CallSecrets::Inherit => frame.secrets.clone(),
        CallSecrets::Named(named) => {
            // The called jobs have tokens of their own, which take this one's place.
            let own = object(frame.secrets.of_job(run, None, &job.references)?);
            let with_token = contexts
                .clone()
                .with("secrets", own)
                .extended("secrets", [("GITHUB_TOKEN", job::OWN_TOKEN)]);
            Secrets::Passed(
                named.evaluate(&with_token.extended("github", [("token", job::OWN_TOKEN)]))?,
            )
        }
    };
    let inner = frame.contexts.clone().with("inputs", plan.workflow.call_inputs(call, contexts)?);
    let (mut stop, mut places) = (stop.clone(), Vec::new());
    for concurrency in
        [contexts.evaluate(&job.concurrency)?, inner.evaluate(&plan.workflow.concurrency)?]
    {
        places.extend(job::take_turn(run, concurrency, &stop, || ()).await?);
        stop = stop.child();
    }
    let caller = Some(entry.clone());
    let called = Frame {
        run: run.clone(),
        plan: plan.clone(),
        secrets,
        contexts: inner.clone(),
        stop,
        caller,
    };
    let Finished { conclusion, jobs } = run_workflow(Arc::new(called)).await;
    let contexts = inner.with("jobs", jobs);
    let outputs = plan.workflow.callable().into_iter().flat_map(|callable| &callable.outputs);
    let outputs = outputs.map(|(name, value)| Ok((name.clone(), value.evaluate(&contexts)?)));
    Ok(Outcome { conclusion, outputs: outputs.collect::<Result<_>>()? })
}
