//! `uses` steps: node and composite actions with their `pre` and `post`, built-ins and stubs.

use std::{collections::HashMap, fs, path::PathBuf, sync::Arc};

use ghsim_core::checks::Conclusion;
use ghsim_workflow::{Action, Condition, Runs, Step, StepKind, Strings, Uses};
use ghsim_world::Stub;

use super::{
    Inputs, Invocation, Worker,
    steps::{Level, conclusion_of, name_of, stub_for},
};
use crate::{
    builtin::{Builtin, PendingSave},
    contexts::{Contexts, Standing, object},
    error::{Result, Trouble},
    files::{self, text},
    uses::{self, Source, Target},
};

/// GitHub's limit on composite actions inside each other.
const MAX_DEPTH: usize = 9;

#[derive(Clone)]
enum Loaded {
    Files { action: Arc<Action>, folder: PathBuf },
    Builtin(Builtin),
    Stub(Stub),
}

#[derive(Default)]
pub(super) struct Prepared {
    actions: HashMap<Uses, Loaded>,
    /// What a `pre` saved for its action, by the line of its step.
    states: HashMap<(Uses, usize), Strings>,
}

/// A `pre` or a `post`, which is a step of its own.
pub(super) struct Hook {
    pub name: String,
    work: Work,
}

enum Work {
    Node(Box<NodeHook>),
    SaveCache(PendingSave),
}

struct NodeHook {
    script: PathBuf,
    condition: Condition,
    level: Level,
    /// The action's inputs.
    env: Strings,
    state_of: (Uses, usize),
}

impl Worker<'_> {
    /// Finds the actions that are not in the workspace, as GitHub downloads them first. Gives their `pre` steps.
    pub(super) fn prepare_actions(
        &mut self,
        steps: &[Step],
        contexts: &Contexts,
        depth: usize,
    ) -> Result<Vec<Hook>> {
        let (mut pres, stubs) =
            (Vec::new(), &self.assignment.frame.run.runner.sim.setup().actions.steps);
        for step in steps.iter().filter(|step| stub_for(stubs, step, contexts).is_none()) {
            let StepKind::Uses { action: uses @ Uses::Repository { .. }, with, at } = &step.kind
            else {
                continue;
            };
            let is_new = !self.prepared.actions.contains_key(uses);
            // An action that ghsim cannot find blocks only if its step is reached.
            let Loaded::Files { action, folder } = (match self.load(uses) {
                Err(Trouble::Unsupported(_)) => continue,
                loaded => loaded?,
            }) else {
                continue;
            };
            match &action.runs {
                Runs::Node { pre: Some(pre), .. } => {
                    let given = Inputs(contexts.evaluate(with).ok().flatten().unwrap_or_default());
                    let env = given.with_defaults(&action, contexts, None)?.variables().collect();
                    let env_of_step =
                        contexts.evaluate(&step.env).ok().flatten().unwrap_or_default();
                    let level = Level {
                        contexts: within(contexts.clone(), uses, &folder),
                        env: env_of_step,
                        ..Level::default()
                    };
                    let work = Work::Node(Box::new(NodeHook {
                        script: folder.join(&pre.entry),
                        condition: pre.condition.clone(),
                        level,
                        env,
                        state_of: (uses.clone(), at.line),
                    }));
                    pres.push(Hook { name: format!("Pre {}", name_of(step, contexts)), work });
                }
                Runs::Composite(inner) if is_new && depth < MAX_DEPTH => {
                    pres.extend(self.prepare_actions(inner, contexts, depth + 1)?)
                }
                _ => {}
            }
        }
        Ok(pres)
    }

    pub(super) async fn run_action(
        &mut self,
        step: &Step,
        invocation: &Invocation,
        level: Level,
    ) -> Result<Conclusion> {
        let StepKind::Uses { action: uses, with, at } = &step.kind else {
            return Ok(Conclusion::Skipped);
        };
        let given = Inputs(invocation.contexts.evaluate(with)?.unwrap_or_default());
        let post_name = format!("Post {}", name_of(step, &invocation.contexts));
        let (action, folder) = match self.load(uses)? {
            Loaded::Files { action, folder } => (action, folder),
            Loaded::Stub(stub) => {
                self.announce(uses, &given, invocation);
                self.run_stub(&stub, &given.added_to(invocation)).await?;
                return Ok(Conclusion::Success);
            }
            Loaded::Builtin(builtin) => {
                builtin.inputs().inspect(|declared| {
                    given.check_declared(declared, &uses.to_string(), at.line, &self.log)
                });
                self.announce(uses, &given, invocation);
                let save = builtin.run(self, &given, invocation).await?;
                self.posts
                    .extend(save.map(|save| Hook { name: post_name, work: Work::SaveCache(save) }));
                return Ok(Conclusion::Success);
            }
        };
        let declared: Vec<_> = action.inputs.iter().map(|input| &*input.name).collect();
        given.check_declared(&declared, &uses.to_string(), at.line, &self.log);
        let contexts = within(invocation.contexts.clone(), uses, &folder);
        let inputs = given.with_defaults(&action, &contexts, Some(&self.log))?;
        self.announce(uses, &inputs, invocation);

        match &action.runs {
            Runs::Docker => Err(Trouble::needs_docker(uses)),
            Runs::Composite(_) if level.depth == MAX_DEPTH => Err(Trouble::Failed(format!(
                "Composite action depth exceeded max depth {MAX_DEPTH}"
            ))),
            Runs::Composite(steps) => {
                let mut contexts = contexts
                    .with("inputs", object(&inputs.0))
                    .with("steps", object::<&str, &str>([]));
                contexts.standing = Standing::default();
                let inner = self
                    .run_steps(steps, Level { contexts, depth: level.depth + 1, ..level })
                    .await;
                let contexts = self.contexts_in(&inner);
                for output in &action.outputs {
                    self.said.outputs.insert(
                        output.name.clone(),
                        contexts.evaluate(&output.value)?.unwrap_or_default(),
                    );
                }
                Ok(conclusion_of(contexts.standing))
            }
            Runs::Node { main, post, .. } => {
                let (env, state_of): (Strings, _) =
                    (inputs.variables().collect(), (uses.clone(), at.line));
                if let Some(post) = post {
                    let level = Level { contexts: contexts.clone(), deadline: None, ..level };
                    let work = Work::Node(Box::new(NodeHook {
                        script: folder.join(&post.entry),
                        condition: post.condition.clone(),
                        level,
                        env: env.clone(),
                        state_of: state_of.clone(),
                    }));
                    self.posts.push(Hook { name: post_name, work });
                }
                self.run_node(
                    folder.join(main),
                    env,
                    state_of,
                    Invocation { contexts, ..invocation.clone() },
                )
                .await
            }
        }
    }

    pub(super) async fn run_hook(&mut self, hook: Hook, standing: Standing) -> Result<Conclusion> {
        match hook.work {
            Work::SaveCache(_) if standing.failed || standing.cancelled => Ok(Conclusion::Skipped),
            Work::SaveCache(save) => save.run(self).map(|()| Conclusion::Success),
            Work::Node(hook) => {
                let NodeHook { script, condition, mut level, env, state_of } = *hook;
                level.contexts.standing = standing;
                match self.invocation(
                    &condition,
                    &Strings::new(),
                    self.contexts_in(&level),
                    &level,
                )? {
                    Some(invocation) => self.run_node(script, env, state_of, invocation).await,
                    None => Ok(Conclusion::Skipped),
                }
            }
        }
    }

    /// The host's Node runs every action, whichever version it asks for.
    async fn run_node(
        &mut self,
        script: PathBuf,
        inputs: Strings,
        state_of: (Uses, usize),
        mut invocation: Invocation,
    ) -> Result<Conclusion> {
        if !script.is_file() {
            return Err(Trouble::Failed(format!("File not found: '{}'", script.display())));
        }
        let state = self
            .prepared
            .states
            .get(&state_of)
            .into_iter()
            .flatten()
            .map(|(name, value)| (format!("STATE_{name}"), value.clone()));
        invocation.env.extend(inputs.into_iter().chain(state).chain(self.machine.services.clone()));
        let ran = self
            .execute(&["node".into(), text(&script)], self.machine.workspace.clone(), &invocation)
            .await;
        self.prepared
            .states
            .entry(state_of)
            .or_default()
            .extend(std::mem::take(&mut self.said.state));
        ran.map(|()| Conclusion::Success)
    }

    fn announce(&self, uses: &Uses, inputs: &Inputs, invocation: &Invocation) {
        self.log.line(&format!("##[group]Run {uses}"));
        self.log_map(
            "with",
            &inputs.0.clone().into_iter().filter(|(_, value)| !value.is_empty()).collect(),
        );
        self.log_map("env", &invocation.env);
        self.log.line("##[endgroup]");
    }

    fn load(&mut self, uses: &Uses) -> Result<Loaded> {
        // An action in the workspace may change between two steps.
        if let Some(known) =
            self.prepared.actions.get(uses).filter(|_| !matches!(uses, Uses::Local(_)))
        {
            return Ok(known.clone());
        }
        let run = self.log.run.clone();
        uses::check_pinned(&run, uses)?;
        let (target, resolution) =
            uses::resolve(&run, uses, Source::Folder(self.machine.workspace.clone()))?;
        let loaded = match target {
            Target::Builtin(builtin) => Loaded::Builtin(builtin),
            Target::Stub(stub) => Loaded::Stub(stub),
            Target::Files { source: Source::Folder(folder), path } => {
                read_action(files::normalized(&folder.join(path)))?
            }
            Target::Files { source: Source::Commit { repo, sha }, path } => {
                let folder = self
                    .machine
                    .action_folder(&format!("{}/{sha}", run.world.repo(repo)?.full_name));
                if !folder.exists() {
                    files::write_commit(run.world.objects(repo)?, sha, &folder)?;
                }
                read_action(files::normalized(&folder.join(path)))?
            }
        };
        self.log.resolved(resolution);
        self.prepared.actions.insert(uses.clone(), loaded.clone());
        Ok(loaded)
    }
}

fn read_action(folder: PathBuf) -> Result<Loaded> {
    let found = Action::FILE_NAMES
        .iter()
        .find_map(|name| Some((name, fs::read_to_string(folder.join(name)).ok()?)));
    match found {
        Some((name, source)) => {
            let action = Action::parse(&source).map_err(|error| {
                Trouble::Failed(format!("Failed to load {}: {error}", folder.join(name).display()))
            })?;
            Ok(Loaded::Files { action: action.into(), folder })
        }
        None if folder.join("Dockerfile").exists() => Err(Trouble::needs_docker(folder.display())),
        None => Err(Trouble::Failed(format!(
            "Can't find 'action.yml', 'action.yaml' or 'Dockerfile' under '{}'. Did you forget to run actions/checkout before running your local action?",
            folder.display()
        ))),
    }
}

/// The contexts as an action's own expressions and processes see them.
fn within(contexts: Contexts, uses: &Uses, folder: &std::path::Path) -> Contexts {
    let (repository, git_ref) = match uses {
        Uses::Repository { owner, repo, git_ref, .. } => {
            (format!("{owner}/{repo}"), git_ref.clone())
        }
        _ => Default::default(),
    };
    contexts.extended(
        "github",
        [("action_path", text(folder)), ("action_repository", repository), ("action_ref", git_ref)],
    )
}
