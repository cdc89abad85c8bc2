//! The steps of a job or of a composite action, in order.

use std::{collections::HashMap, pin::Pin, time::Instant};

use ghsim_core::checks::Conclusion;
use ghsim_workflow::{Condition, Host, Matchers, RunDefaults, Step, StepKind, Strings, Value};
use ghsim_world::Stub;
use indexmap::IndexMap;

use super::{
    Assignment, Inputs, Invocation, Log, Machine,
    action::{Hook, Prepared},
    command::Said,
    deadline_in,
};
use crate::{
    contexts::{Contexts, Standing, object},
    error::{Result, Trouble},
};

/// A job at work.
pub(crate) struct Worker<'a> {
    pub(super) assignment: &'a Assignment,
    pub machine: Machine,
    pub log: Log,
    /// The workflow's and the job's `env`, and what steps have added.
    pub(super) env: Strings,
    pub(super) defaults: RunDefaults,
    pub(super) deadline: Option<Instant>,
    pub said: Said,
    /// What actions have left to do, the last first.
    pub(super) posts: Vec<Hook>,
    pub(super) prepared: Prepared,
    pub(super) matchers: Matchers,
    job: Level,
}

/// A list of steps as far as it has got.
#[derive(Clone, Default)]
pub(super) struct Level {
    pub contexts: Contexts,
    /// The `env` of the steps that a composite action is inside.
    pub env: Strings,
    pub deadline: Option<Instant>,
    /// How many composite actions it is inside.
    pub depth: usize,
}

impl<'a> Worker<'a> {
    pub(super) fn new(
        assignment: &'a Assignment,
        machine: Machine,
        mut contexts: Contexts,
        log: Log,
    ) -> Self {
        contexts.standing = Standing::default();
        let job = Level {
            contexts: contexts.with("steps", object::<&str, &str>([])),
            ..Level::default()
        };
        let (env, defaults, said, posts, prepared, matchers) = Default::default();
        Self {
            assignment,
            machine,
            log,
            env,
            defaults,
            deadline: None,
            said,
            posts,
            prepared,
            matchers,
            job,
        }
    }

    /// What the job's own keys can see at this moment.
    pub(super) fn contexts(&self) -> Contexts {
        self.contexts_in(&self.job)
    }

    pub(super) fn is_overdue(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    pub(super) fn is_debugging(&self) -> bool {
        self.job.contexts.context("runner").get("debug").is_some()
    }

    /// Ends "Set up job", and runs the `pre` steps, the job's own and the `post` steps.
    pub(super) async fn run_job(&mut self, steps: &[Step]) -> Result<Conclusion> {
        let pres = self.prepare_actions(steps, &self.contexts(), 0)?;
        self.log.line(&format!("Complete job name: {}", self.assignment.entry.name));
        self.log.end_step(Conclusion::Success);
        for pre in pres {
            self.run_hook_step(pre).await;
        }
        self.job = self.run_steps(steps, self.job.clone()).await;
        while let Some(post) = self.posts.pop() {
            self.run_hook_step(post).await;
        }
        Ok(conclusion_of(self.contexts().standing))
    }

    /// Boxed, since a step may be a composite action in turn.
    pub(super) fn run_steps<'s>(
        &'s mut self,
        steps: &'s [Step],
        mut level: Level,
    ) -> Pin<Box<dyn Future<Output = Level> + Send + 's>> {
        Box::pin(async move {
            let mut counts = HashMap::new();
            for step in steps {
                let is_own = level.depth == 0;
                if is_own {
                    self.log.begin_step(&name_of(step, &self.contexts_in(&level)));
                }
                let id = step.id.clone().unwrap_or_else(|| default_id(step, &mut counts));
                let ran = self.run_step(step, id, &level).await;
                let outputs = std::mem::take(&mut self.said).outputs;
                let outcome = ran.unwrap_or_else(|trouble| self.log.trouble(&trouble));
                let is_forgiven = outcome == Conclusion::Failure
                    && matches!(
                        self.contexts_in(&level).evaluate(&step.continue_on_error),
                        Ok(Some(true))
                    );
                let conclusion = if is_forgiven { Conclusion::Success } else { outcome };
                level.contexts.standing.failed |= conclusion == Conclusion::Failure;
                if let Some(id) = &step.id {
                    let word = |conclusion| Value::from(<&str>::from(conclusion));
                    let result: Value = [
                        ("outputs", object(outputs)),
                        ("outcome", word(outcome)),
                        ("conclusion", word(conclusion)),
                    ]
                    .into_iter()
                    .collect();
                    level.contexts = level.contexts.extended("steps", [(id.clone(), result)]);
                }
                if is_own {
                    self.log.end_step(conclusion);
                }
            }
            level
        })
    }

    pub(super) fn contexts_in(&self, level: &Level) -> Contexts {
        let mut contexts =
            level.contexts.clone().with("env", object(self.env.iter().chain(&level.env)));
        contexts.standing.cancelled = self.is_overdue() || self.assignment.must_stop();
        let status = <&str>::from(conclusion_of(contexts.standing));
        contexts.extended("job", [("status", status)])
    }

    /// What the step's processes are given, or nothing if its condition does not hold.
    pub(super) fn invocation(
        &self,
        condition: &Condition,
        step_env: &Strings,
        contexts: Contexts,
        level: &Level,
    ) -> Result<Option<Invocation>> {
        let env: Strings = self
            .env
            .iter()
            .chain(&level.env)
            .chain(step_env)
            .map(|(name, value)| (name.clone(), value.clone()))
            .collect();
        let contexts = contexts.with("env", object(&env));
        if self.assignment.is_forced() || !condition.holds(&contexts)? {
            return Ok(None);
        }
        let mut cancelled = contexts.clone();
        cancelled.standing.cancelled = true;
        let outlives_cancel = condition.holds(&cancelled).unwrap_or(false);
        Ok(Some(Invocation { contexts, env, deadline: level.deadline, outlives_cancel }))
    }

    async fn run_step(&mut self, step: &Step, id: String, level: &Level) -> Result<Conclusion> {
        let contexts = self.contexts_in(level).extended("github", [("action", id)]);
        // The `env` of a step that is skipped need not make sense.
        let step_env = contexts.evaluate(&step.env);
        let invocation = self.invocation(
            &step.condition,
            step_env.as_ref().ok().and_then(Option::as_ref).unwrap_or(&Strings::new()),
            contexts,
            level,
        )?;
        let Some(mut invocation) = invocation else { return Ok(Conclusion::Skipped) };
        let step_env = step_env?.unwrap_or_default();
        let own_deadline =
            invocation.contexts.evaluate(&step.timeout_minutes)?.and_then(deadline_in);
        invocation.deadline = [invocation.deadline, own_deadline].into_iter().flatten().min();

        let (contexts, setup) =
            (&invocation.contexts, self.assignment.frame.run.runner.sim.setup());
        match (&step.kind, stub_for(&setup.actions.steps, step, contexts)) {
            (StepKind::Uses { with, .. }, Some(stub)) => {
                let given = Inputs(contexts.evaluate(with)?.unwrap_or_default());
                self.run_stub(stub, &given.added_to(&invocation)).await?;
            }
            (_, Some(stub)) => drop(self.run_stub(stub, &invocation).await?),
            (StepKind::Run { script, shell, working_directory }, _) if !step.background => {
                // A job's defaults do not reach into a composite action.
                let defaults =
                    if level.depth == 0 { self.defaults.clone() } else { RunDefaults::default() };
                let shell = contexts.evaluate(shell)?.or(defaults.shell);
                let folder = contexts.evaluate(working_directory)?.or(defaults.working_directory);
                self.run_script(
                    &script.evaluate(contexts)?,
                    shell.as_deref(),
                    folder.as_deref(),
                    &invocation,
                )
                .await?;
            }
            (StepKind::Uses { .. }, _) if !step.background => {
                let env = level.env.clone().into_iter().chain(step_env).collect();
                return self
                    .run_action(
                        step,
                        &invocation,
                        Level { env, deadline: invocation.deadline, ..level.clone() },
                    )
                    .await;
            }
            _ => {
                return Err(Trouble::unsupported(
                    "steps that run in the background or in parallel",
                ));
            }
        }
        Ok(Conclusion::Success)
    }

    async fn run_hook_step(&mut self, hook: Hook) {
        self.log.begin_step(&hook.name);
        let conclusion = self
            .run_hook(hook, self.contexts().standing)
            .await
            .unwrap_or_else(|trouble| self.log.trouble(&trouble));
        self.said = Said::default();
        self.job.contexts.standing.failed |= conclusion == Conclusion::Failure;
        self.log.end_step(conclusion);
    }
}

pub(super) fn conclusion_of(standing: Standing) -> Conclusion {
    match standing {
        Standing { cancelled: true, .. } => Conclusion::Cancelled,
        Standing { failed: true, .. } => Conclusion::Failure,
        _ => Conclusion::Success,
    }
}

pub(super) fn name_of(step: &Step, contexts: &Contexts) -> String {
    match &step.name {
        Some(name) => name.evaluate(contexts).unwrap_or_else(|_| name.source().into()),
        None => step.default_name(),
    }
}

/// The world names a step as it is written, as it shows, or by its id.
pub(super) fn stub_for<'s>(
    stubs: &'s IndexMap<String, Stub>,
    step: &Step,
    contexts: &Contexts,
) -> Option<&'s Stub> {
    if stubs.is_empty() {
        return None;
    }
    let names = [
        step.name.as_ref().map(|name| name.source().into()),
        Some(name_of(step, contexts)),
        step.id.clone(),
    ];
    names.into_iter().flatten().find_map(|name| stubs.get(&name))
}

/// The second step of a kind is `__run_2`.
fn default_id(step: &Step, counts: &mut HashMap<String, usize>) -> String {
    let id = match &step.kind {
        StepKind::Uses { action: ghsim_workflow::Uses::Repository { owner, repo, .. }, .. } => {
            format!("__{owner}_{repo}")
        }
        StepKind::Uses { .. } => "__self".into(),
        _ => "__run".into(),
    };
    match *counts.entry(id.clone()).and_modify(|count| *count += 1).or_insert(1) {
        1 => id,
        count => format!("{id}_{count}"),
    }
}
