use serde::{Deserialize, Serialize};
use serde_json::Value;

/// A CLI's events, in terms that all share.
#[derive(Debug, Default)]
pub(crate) struct Transcript {
    /// What its terminal event said, if one came.
    pub end: Option<Result<(), String>>,
    pub answer: String,
    /// None where the harness does not tell what it did.
    pub deeds: Option<Deeds>,
    /// The tools that it refused to run.
    pub denied: Vec<String>,
    /// A provider's error, unless the model has answered since.
    pub retrying: Option<String>,
    pub usage: Value,
    pub tokens: Option<u64>,
    pub cost: Option<f64>,
}

#[derive(Debug, Default)]
pub(crate) struct Deeds {
    pub tools: Vec<String>,
    pub commands: Vec<String>,
    /// The paths that were read with a tool.
    pub files: Vec<String>,
    /// The skills that were loaded with a tool.
    pub skills: Vec<String>,
}

/// A CLI's name for its tool of each kind, and for the argument that matters.
pub(super) struct ToolNames {
    pub shell: [&'static str; 2],
    pub read: [&'static str; 2],
    pub skill: [&'static str; 2],
}

impl Deeds {
    pub(super) fn add(&mut self, names: &ToolNames, tool: &Value, input: &Value) {
        self.tools.push(super::text(tool));
        let lists = [&mut self.commands, &mut self.files, &mut self.skills];
        for ([name, argument], list) in
            [names.shell, names.read, names.skill].into_iter().zip(lists)
        {
            list.extend(input[argument].as_str().filter(|_| tool == name).map(str::to_owned));
        }
    }
}

/// Who acted in an `agent` step, and what that used.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct AgentUse {
    pub harness: String,
    /// The model that was asked for. Without one, the CLI chose.
    pub model: Option<String>,
    pub scripted: bool,
    /// As the CLI reported it.
    pub usage: Value,
    /// The tokens of `usage`, in and out together.
    pub tokens: Option<u64>,
    /// What the CLI says that a real model cost.
    pub cost: Option<f64>,
}

/// What an agent did in one step. A list is absent where the harness does not tell.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct AgentRecord {
    #[serde(flatten)]
    pub used: AgentUse,
    pub commands: Option<Vec<String>>,
    pub skills_read: Option<Vec<String>>,
    pub tools: Option<Vec<String>>,
}
