//! The scenario file.

mod agent;
mod case;
mod entry;
mod expect;
mod judge;
mod matrix;
mod planned;
mod step;

use std::{borrow::Cow, time::Duration};

use ghsim_world::Length;
use ghsim_yaml::{Entry, FilePath, Located, Node, Result, Short, Shorthand, suggestion};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

pub use crate::model::Reply;
pub use agent::{AgentExpect, AgentStep, Task};
pub use case::{Case, Subject};
pub(crate) use case::{folder_of, read_file, real_path};
pub use entry::{CallRecord, Counted, EffectRecord, Record, RunRecord};
pub use expect::{Expect, FilesExpect, FindingsPolicy, OutputExpect, PathGlob, StateExpect};
pub use judge::{Exhibit, Judge, Provider};
pub(crate) use matrix::{Matrix, label};
pub use planned::PlannedStep;
pub use step::{Action, RunStep, Step};

use crate::{Checkpoint, Explain};

const DEFAULT_TIMEOUT: Length = Length(Duration::from_secs(300));

/// A world, what happens in it, and what must be true afterwards.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    /// By default, the file's name.
    pub name: Option<String>,
    /// The requirements that this scenario stands for, by id.
    #[serde(default)]
    pub covers: Vec<String>,
    /// What to tell the person who breaks it.
    pub explain: Option<Explain>,
    /// The path of a world file or a state file, or a world written in place.
    #[serde(default)]
    pub world: Option<Node>,
    /// Values by key. The scenario runs once for each combination, with `{{matrix.KEY}}` filled.
    #[serde(default)]
    pub matrix: IndexMap<String, Vec<Node>>,
    /// How long all steps together may take. By default, 5m.
    pub timeout: Option<Located<Length>>,
    /// Programs without which the scenario is blocked.
    #[serde(default)]
    pub requires: Vec<Located<String>>,
    /// A command that runs once, on the real network, before any world.
    pub setup: Option<Located<String>>,
    /// What the subject's temporary git workspace starts from.
    #[serde(default, deserialize_with = "expect::present")]
    pub workspace: Option<Located<WorkspaceSource>>,
    /// Programs that run throughout, by name. Each gets a free port in `PORT`.
    #[serde(default)]
    pub services: IndexMap<String, Short<Service>>,
    /// The replies of a scripted model, which takes the place of every provider.
    #[serde(default, deserialize_with = "expect::present")]
    pub model: Option<Vec<Located<Reply>>>,
    /// What the world and the subject do, in order.
    #[serde(default)]
    pub steps: Vec<Step>,
    /// What must be true after the last step.
    #[serde(default)]
    pub expect: Expect,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WorkspaceSource {
    /// A repository of the world, as `owner/name`.
    pub clone: Option<Located<String>>,
    /// The branch to check out in the clone.
    pub branch: Option<Located<String>>,
    /// A folder to copy and commit.
    pub from: Option<FilePath>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Service {
    /// A script for `bash -eo pipefail`.
    pub run: Located<String>,
    /// The port that it listens on when it is ready, or text that it prints then.
    pub ready: Option<Located<String>>,
    /// The user or token that it acts as. By default, the world's viewer.
    #[serde(rename = "as")]
    pub actor: Option<Located<String>>,
    /// Relative to the workspace, or without one to the scenario's folder.
    pub cwd: Option<Located<String>>,
    /// Further environment variables.
    #[serde(default)]
    pub env: IndexMap<String, String>,
}

impl Shorthand for Service {
    const KEY: &'static str = "run";
}

/// The JSON Schema of a scenario file, for editors.
pub fn scenario_schema() -> serde_json::Value {
    let mut schema = ghsim_yaml::schema_for::<Scenario>();
    let mut world = ghsim_world::schema();
    for (name, definition) in world["definitions"].take().as_object().into_iter().flatten() {
        schema["definitions"][name] = definition.clone();
    }
    if let Some(world) = world.as_object_mut() {
        world.retain(|key, _| key != "$schema" && key != "definitions");
    }
    let keys = &mut schema["properties"];
    keys["world"]["anyOf"] = json!([{"type": "string"}, world]);
    keys["extends"] = json!({"description": "Scenario files that this one is laid over."});
    keys["$schema"] = json!({"type": "string"});
    schema
}

impl Scenario {
    /// Reads a tree whose placeholders are filled.
    pub(crate) fn read(node: &Node) -> Result<Self> {
        let scenario: Self = node.to()?;
        scenario.check(node)?;
        Ok(scenario)
    }

    pub fn time_allowed(&self) -> Length {
        self.timeout.as_ref().map_or(DEFAULT_TIMEOUT, |timeout| timeout.value)
    }

    /// Every `expect`, `until` and `rerun`.
    pub fn expectations(&self) -> impl Iterator<Item = &Expect> {
        let in_steps = self.steps.iter().filter_map(|step| match &step.action {
            Action::Expect(expect) | Action::Until(expect) => Some(&**expect),
            _ => None,
        });
        in_steps.chain([&self.expect]).chain(self.expect.rerun.as_ref().map(|rerun| &*rerun.value))
    }

    pub fn expect_at(&self, checkpoint: Checkpoint) -> Option<Cow<'_, Expect>> {
        match checkpoint {
            Checkpoint::End => Some(Cow::Borrowed(&self.expect)),
            Checkpoint::Step(index) => match &self.steps.get(index)?.action {
                Action::Expect(expect) => Some(Cow::Borrowed(expect)),
                _ => None,
            },
            // The same steps give the same findings, so the same leave holds.
            Checkpoint::Rerun => self.expect.rerun.as_ref().map(|rerun| {
                let findings = rerun.findings.clone().or_else(|| self.expect.findings.clone());
                Cow::Owned(Expect { findings, ..*rerun.value.clone() })
            }),
        }
    }

    pub fn needs_workspace(&self) -> bool {
        self.workspace.is_some()
            || self.agent_steps().next().is_some()
            || self.expectations().any(|expect| expect.files.is_some())
    }

    pub fn agent_steps(&self) -> impl Iterator<Item = &AgentStep> {
        self.steps.iter().filter_map(|step| match &step.action {
            Action::Agent(step) => Some(&**step),
            _ => None,
        })
    }

    /// The users and tokens that steps and services act as.
    pub(crate) fn actors(&self) -> impl Iterator<Item = &Located<String>> {
        let services = self.services.values().filter_map(|service| service.actor.as_ref());
        self.steps.iter().flat_map(Step::actors).chain(services)
    }

    fn check(&self, node: &Node) -> Result<()> {
        if self.expectations().all(Expect::is_empty) {
            let error = key(node, "expect")
                .map_or(node, |entry| &entry.key)
                .error("this scenario expects nothing");
            return Err(error.with_hint(
                "add an `expect`; `expect: {effects: []}` says that nothing may change",
            ));
        }
        self.expectations().try_for_each(Expect::check)?;
        if let Some(timeout) = self.timeout.as_ref().filter(|timeout| timeout.is_zero()) {
            return Err(timeout.error("the timeout is zero").with_hint("write one such as `60s`"));
        }
        self.workspace.iter().try_for_each(|source| source.check())?;
        self.check_rerun()?;
        let mut others = self.expectations().filter(|expect| !std::ptr::eq(*expect, &self.expect));
        if let Some(judge) = others.find_map(|expect| expect.judge.first()) {
            return Err(judge.rubric.error("a judge belongs in the scenario's last `expect`"));
        }
        self.check_agent_expectations()?;
        self.model.iter().flatten().try_for_each(Reply::check)?;
        let outputs = self.expectations().flat_map(|expect| &expect.output);
        let restarted = self.steps.iter().filter_map(|step| match &step.action {
            Action::Restart(service) => Some(service),
            _ => None,
        });
        let mut named = outputs.filter_map(|output| output.service.as_ref()).chain(restarted);
        named.find(|name| !self.services.contains_key(name.as_str())).map_or(Ok(()), |name| {
            let hint = suggestion(name, self.services.keys().map(String::as_str));
            Err(name.error(format!("there is no service `{name}`")).with_hint(hint))
        })
    }

    /// With no agent in its time, `skills_read: []` would hold and prove nothing.
    fn check_agent_expectations(&self) -> Result<()> {
        let check = |expect: &Expect, has_agent: bool| match &expect.agent {
            Some(agent) if !has_agent => {
                Err(agent.error("no `agent` step runs in the time that this covers"))
            }
            _ => Ok(()),
        };
        let mut has_agent = false;
        for step in &self.steps {
            match &step.action {
                Action::Agent(_) => has_agent = true,
                Action::Expect(expect) => check(expect, std::mem::take(&mut has_agent))?,
                _ => {}
            }
        }
        check(&self.expect, has_agent)?;
        let has_any = self.agent_steps().next().is_some();
        self.expect.rerun.iter().try_for_each(|rerun| check(rerun, has_any))
    }

    fn check_rerun(&self) -> Result<()> {
        let mut others = self.expectations().filter(|expect| !std::ptr::eq(*expect, &self.expect));
        if let Some(misplaced) = others.find_map(|expect| expect.rerun.as_ref()) {
            return Err(misplaced.error("`rerun` belongs in the scenario's last `expect`"));
        }
        match &self.expect.rerun {
            Some(rerun) if rerun.is_empty() => Err(rerun
                .error("this `rerun` expects nothing")
                .with_hint("write `rerun: {effects: []}`")),
            Some(rerun) if !self.steps.iter().any(Step::is_subjects) => {
                Err(rerun.error("`rerun` repeats the `run` and `agent` steps, and there are none"))
            }
            _ => Ok(()),
        }
    }
}

impl WorkspaceSource {
    fn check(&self) -> Result<()> {
        match (&self.clone, &self.branch, &self.from) {
            (Some(_), _, Some(from)) => {
                Err(from.place.error("a workspace has `clone` or `from`, not both"))
            }
            (None, Some(branch), _) => Err(branch.error("`branch` needs `clone`")),
            _ => Ok(()),
        }
    }
}

fn key<'a>(node: &'a Node, name: &str) -> Option<&'a Entry> {
    node.as_map()?.entry(name)
}
