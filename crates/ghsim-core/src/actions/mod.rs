//! The record that GitHub Actions keeps: workflows, runs, jobs, logs, secrets and variables.
//! Running them is another crate's work.

mod runs;
mod secrets;

use serde::{Deserialize, Serialize};

pub use runs::{Job, Run, RunChange, ScriptedJob, Step, Workflow};
pub use secrets::{Secret, SecretValue, Variable};

use crate::{Id, Table};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Actions {
    pub workflows: Table<Id, Workflow>,
    pub runs: Table<Id, Run>,
    /// A job has the id of its check run, which holds its name and progress.
    pub jobs: Table<Id, Job>,
    /// By name, in upper case.
    pub secrets: Table<String, Secret>,
    pub variables: Table<String, Variable>,
}
