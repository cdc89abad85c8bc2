//! The `agent` step and the `agent` expectation.

use ghsim_yaml::{FilePath, Located, Result, Short, Shorthand};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::Matcher;

/// A coding agent works in the workspace.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AgentStep {
    /// The prompt, or a map that also names harness, model and skills.
    pub agent: Short<Task>,
    /// The user or token that it acts as. By default, the world's viewer.
    #[serde(rename = "as")]
    pub actor: Option<Located<String>>,
    /// Relative to the workspace.
    pub cwd: Option<Located<String>>,
    /// Further environment variables.
    #[serde(default)]
    pub env: IndexMap<String, String>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "AgentTask")]
pub struct Task {
    /// `claude`, `codex`, `copilot`, `gemini` or one of `ghsim.yaml`. A list gives a case each.
    pub harness: Vec<Located<String>>,
    /// What the agent is asked to do.
    pub prompt: String,
    /// The model to ask for, unless `--model` names one.
    pub model: Option<String>,
    /// Folders with a SKILL.md, which are installed where the harness looks.
    pub skills: Vec<FilePath>,
    /// A skill to call in the harness's way, with the prompt as its argument.
    pub invoke: Option<Located<String>>,
}

impl Shorthand for Task {
    const KEY: &'static str = "prompt";
}

impl AgentStep {
    pub(super) fn checked(self: Box<Self>) -> Result<Box<Self>> {
        match self.agent.prompt.trim().is_empty() && self.agent.invoke.is_none() {
            true => Err(self.agent.error("an agent needs a `prompt`, or a skill to `invoke`")),
            false => Ok(self),
        }
    }
}

/// What agents did, as their CLIs' events tell.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AgentExpect {
    /// The list of shell commands, in order.
    pub commands: Option<Matcher>,
    /// The names of the skills that were read or invoked, in any order.
    pub skills_read: Option<Matcher>,
    /// The list of tools that were called, by the harness's own names.
    pub tools: Option<Matcher>,
}

impl AgentExpect {
    pub(super) fn check(expect: &Located<Self>) -> Result<()> {
        let mut matchers =
            [&expect.commands, &expect.skills_read, &expect.tools].into_iter().flatten().peekable();
        if matchers.peek().is_none() {
            let error = expect.error("this expects nothing of the agent");
            return Err(error.with_hint("add `commands`, `skills_read` or `tools`"));
        }
        matchers.try_for_each(Matcher::for_texts)
    }
}
