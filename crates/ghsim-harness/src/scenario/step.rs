use std::borrow::Cow;

use ghsim_world::WorldStep;
use ghsim_yaml::{Located, Node, Place, Result, deserialize_with, suggestion};
use indexmap::IndexMap;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer};

use super::{AgentStep, Expect, key};
use crate::Matcher;

#[derive(Clone, Debug)]
pub struct Step {
    pub action: Action,
    pub place: Place,
}

#[derive(Clone, Debug)]
pub enum Action {
    World(Box<WorldStep>),
    Run(Box<RunStep>),
    Agent(Box<AgentStep>),
    Restart(Located<String>),
    Until(Box<Expect>),
    Expect(Box<Expect>),
}

/// The subject runs a command.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RunStep {
    /// A script for `bash -eo pipefail`.
    pub run: Located<String>,
    /// The user or token that it acts as. By default, the world's viewer.
    #[serde(rename = "as")]
    pub actor: Option<Located<String>>,
    /// Relative to the workspace, or without one to the scenario's folder.
    pub cwd: Option<Located<String>>,
    /// Further environment variables.
    #[serde(default)]
    pub env: IndexMap<String, String>,
    /// The exit status. By default, 0.
    pub exit: Option<Matcher>,
}

/// Stops a service and starts it again.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct RestartStep {
    /// The service's name.
    restart: Located<String>,
}

/// Waits until this holds, up to the timeout.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct UntilStep {
    /// What to wait for. Its lists are open, and the next `expect` grades the rest.
    until: Box<Expect>,
}

/// Grades the time since the last `expect`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ExpectStep {
    /// What must be true by now.
    expect: Box<Expect>,
}

const OWN_KINDS: [&str; 5] = ["run", "agent", "restart", "until", "expect"];

impl Step {
    /// Whether the subject acts in it, so that `rerun` repeats it.
    pub fn is_subjects(&self) -> bool {
        matches!(self.action, Action::Run(_) | Action::Agent(_))
    }

    /// Where to point at what the subject did in this step.
    pub(crate) fn subject_place(&self) -> &Place {
        match &self.action {
            Action::Run(step) => &step.run.place,
            _ => &self.place,
        }
    }

    pub(super) fn actors(&self) -> Vec<&Located<String>> {
        match &self.action {
            Action::World(step) => step.actors(),
            Action::Run(step) => step.actor.iter().collect(),
            Action::Agent(step) => step.actor.iter().collect(),
            _ => vec![],
        }
    }

    fn parse(node: &Node) -> Result<Self> {
        let kinds = || OWN_KINDS.into_iter().chain(WorldStep::KEYS);
        let mut named = node.entries().filter(|entry| kinds().any(|kind| kind == entry.name()));
        let Some(kind) = named.next() else {
            let is_option = |name: &str| ["as", "cwd", "env", "exit", "body"].contains(&name);
            return Err(match node.entries().find(|entry| !is_option(entry.name())) {
                Some(entry) => entry
                    .key
                    .error(format!("unknown step `{}`", entry.name()))
                    .with_hint(suggestion(entry.name(), kinds())),
                None => node.expected("a step").with_hint("a command is written `run: COMMAND`"),
            });
        };
        if let Some(second) = named.next() {
            let error = second.key.error(format!(
                "one step has both `{}` and `{}`",
                kind.name(),
                second.name()
            ));
            return Err(error.with_hint("start each step with its own `-`"));
        }
        let action = match kind.name() {
            "run" => Action::Run(node.to().and_then(RunStep::checked)?),
            "agent" => Action::Agent(node.to().and_then(AgentStep::checked)?),
            "restart" => Action::Restart(node.to::<RestartStep>()?.restart),
            "until" => Action::Until(node.to::<UntilStep>()?.until),
            "expect" => Action::Expect(node.to::<ExpectStep>()?.expect),
            _ => Action::World(node.to()?),
        };
        if matches!(&action, Action::Until(block) | Action::Expect(block) if block.is_empty()) {
            return Err(kind.key.error(format!("this `{}` expects nothing", kind.name())));
        }
        let not_awaited = ["allow", "findings", "grader", "agent"]
            .iter()
            .find_map(|name| key(node.get("until")?, name));
        if let Some(entry) = not_awaited {
            let error = entry.key.error(format!("`until` cannot wait for `{}`", entry.name()));
            return Err(error.with_hint("move it to an `expect`"));
        }
        Ok(Self { action, place: node.place.clone() })
    }
}

impl RunStep {
    pub fn accepts(&self, status: i32) -> bool {
        self.exit.as_ref().map_or(status == 0, |exit| exit.matches(&status.into()))
    }

    fn checked(self: Box<Self>) -> Result<Box<Self>> {
        if let Some(exit) = &self.exit {
            exit.for_scalar()?;
            exit.literals().try_for_each(|status| status.to::<u8>().map(drop))?;
        }
        Ok(self)
    }
}

impl<'de> Deserialize<'de> for Step {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserialize_with(deserializer, Self::parse)
    }
}

impl JsonSchema for Step {
    fn schema_name() -> Cow<'static, str> {
        "ScenarioStep".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({"anyOf": [
            generator.subschema_for::<RunStep>(),
            generator.subschema_for::<AgentStep>(),
            generator.subschema_for::<RestartStep>(),
            generator.subschema_for::<UntilStep>(),
            generator.subschema_for::<ExpectStep>(),
            generator.subschema_for::<WorldStep>(),
        ]})
    }
}
