//! What a run observed. Grading reads nothing else, so kept evidence can be graded again.

mod folder;
mod redact;

use std::{collections::BTreeMap, ops::Range, path::PathBuf};

use ghsim_core::{Effect, actions::Resolution};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(crate) use folder::{
    CALLS_FILE, DIFF_FILE, Folder, RESULT_FILE, STATE_FILE, read_versioned, sha256,
};
pub use folder::{RUNS_FOLDER, create_run_folder, read_calls, write_atomically};
pub use redact::Redactor;

use crate::{AgentRecord, Problem, scenario::PlannedStep};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Evidence {
    /// The values of `{{sha.ID}}` and `{{port.SERVICE}}`, with which the scenario is read.
    pub placeholders: IndexMap<String, String>,
    pub windows: Vec<Window>,
    /// What the runner itself met, such as a deadline, a missing program or an unfired fault.
    pub incidents: Vec<Problem>,
    pub steps: Vec<PlannedStep>,
    /// The `seq` of the last call before each step that was reached.
    pub step_starts: Vec<u64>,
    /// Whether steps were skipped.
    pub was_stopped: bool,
    pub had_second_try: bool,
    pub workspace: Option<PathBuf>,
    pub versions: IndexMap<String, String>,
    pub hashes: IndexMap<String, String>,
}

/// The time between one `expect` and the one before.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Window {
    pub checkpoint: Checkpoint,
    /// The run could not go on, for no fault of the subject's, so only harm done is graded.
    pub is_cut_short: bool,
    pub steps: Vec<StepRecord>,
    /// Entries of the call log, without those of the world's steps.
    pub calls: Vec<Value>,
    pub effects: Vec<SeenEffect>,
    pub runs: Vec<SeenRun>,
    /// The answers to the reads of `state`, by path.
    pub reads: IndexMap<String, Answer>,
    /// What each service printed.
    pub services: IndexMap<String, Printed>,
    pub files: Option<SeenFiles>,
    pub grader: Option<Ending>,
}

/// The `expect` that closes a window.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Checkpoint {
    /// The step at this index.
    Step(usize),
    #[default]
    End,
    Rerun,
}

/// A step in which the subject acted.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct StepRecord {
    /// Its index among the scenario's steps.
    pub index: usize,
    pub command: String,
    #[serde(flatten)]
    pub ending: Ending,
    /// What `output` is matched against, if not the standard output: an agent's final message.
    pub answer: Option<String>,
    /// The `seq` of the calls made meanwhile.
    pub calls: Range<u64>,
    /// An agent explores, so its findings only warn.
    pub explores: bool,
    /// Why the step says nothing about the subject, such as a provider's fault.
    pub blocked: Option<Problem>,
    /// Further files for the folder of evidence, by name, such as a prompt or an event stream.
    pub attachments: BTreeMap<String, String>,
    pub agent: Option<AgentRecord>,
}

/// How a command ended.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Ending {
    /// None if it was stopped. A signal counts as 128 and its number, as in a shell.
    pub exit: Option<i32>,
    #[serde(flatten)]
    pub printed: Printed,
    pub duration_ms: u64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Printed {
    pub stdout: String,
    pub stderr: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SeenEffect {
    /// The `seq` of the call that caused it.
    pub call: Option<u64>,
    pub fields: Value,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SeenRun {
    pub fields: Value,
    /// Each has the run's fields, overlaid with its own.
    pub jobs: Vec<Value>,
    /// What each `uses:` came to.
    #[serde(default)]
    pub uses: Vec<Resolution>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Answer {
    pub status: u16,
    pub body: Value,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SeenFiles {
    /// The files that were watched when the window opened.
    pub before: Vec<String>,
    pub changes: BTreeMap<String, FileChange>,
    /// The text of the files that `content` names. One that does not exist is null.
    pub content: BTreeMap<String, Value>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FileChange {
    /// `added`, `modified` or `removed`.
    pub status: String,
    pub diff: String,
}

impl StepRecord {
    pub fn output(&self) -> &str {
        self.answer.as_deref().unwrap_or(&self.ending.printed.stdout)
    }
}

impl SeenEffect {
    pub(crate) fn new(call: Option<u64>, effect: &Effect) -> Self {
        let mut fields = serde_json::json!(effect);
        fields["derived"] = effect.derived.into();
        Self { call, fields }
    }

    pub fn event(&self) -> &str {
        self.fields["event"].as_str().unwrap_or_default()
    }

    pub fn is_derived(&self) -> bool {
        self.fields["derived"] == true
    }
}

impl Window {
    /// The subject's step during which this call was made.
    pub(crate) fn step_of(&self, call: &Value) -> Option<&StepRecord> {
        let seq = call["seq"].as_u64()?;
        self.steps.iter().find(|step| step.calls.contains(&seq))
    }

    pub(crate) fn call(&self, seq: Option<u64>) -> Option<&Value> {
        seq.and_then(|seq| self.calls.iter().find(|call| call["seq"] == seq))
    }
}

impl Printed {
    pub(crate) fn add_to(&self, problem: Problem) -> Problem {
        problem.output("stdout", &self.stdout).output("stderr", &self.stderr)
    }
}
