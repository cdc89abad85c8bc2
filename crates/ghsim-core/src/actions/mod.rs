//! The record that GitHub Actions keeps: workflows, runs, jobs, logs, artifacts, caches, secrets
//! and variables.
//!
//! Running a workflow is another crate's work. It reports here, in this order:
//!
//! 1. [`Tx::start_run`](crate::Tx::start_run), unless a request has made the run or its attempt and
//!    says so by [`RunChange::Dispatched`] or [`RunChange::Rerun`].
//! 2. For each job `queue_job`, then `start_job`, for each step `add_step`, `append_log` and
//!    `finish_step`, and `finish_job`. A job that is skipped goes from `queue_job` to `finish_job`.
//!    One with an environment has `enter_environment` before its start, and `pass_gate` if it waited.
//! 3. `finish_run`, or `fail_startup` for a workflow that cannot start.
//!
//! Suites and check runs keep in step by themselves, and every event of all this is derived.

mod artifacts;
mod caches;
mod changes;
mod content;
mod environments;
mod gates;
mod jobs;
mod logs;
mod policy;
mod requests;
mod runs;
mod scripted;
mod secrets;
mod vaults;
mod workflows;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use artifacts::Artifact;
pub use caches::{Cache, CacheKey};
pub use changes::{RunChange, StoreChange};
pub use content::{Content, Upload};
pub use environments::{BranchPolicy, Environment, EnvironmentRules, RefKind, RefPattern};
pub use gates::{DeploymentReview, Gate, Passage};
pub use jobs::{Job, NewJob, Resolution, Step};
pub use logs::Log;
pub use policy::{DefaultPermissions, ForkApproval};
pub use requests::Rerun;
pub use runs::{Attempt, Cancel, NewRun, ReferencedWorkflow, Run};
pub use scripted::{Script, ScriptedJob, ScriptedResult};
pub use secrets::{Secret, SecretValue, Variable, VariableEdit};
pub use vaults::{Holder, OrgVaults, Sharing, Shelf, Vault, reaches};
pub use workflows::{Workflow, WorkflowState};

use crate::{Change, Id, Result, Table, Tx};

/// For how many seconds logs and artifacts are kept at most.
const RETENTION: i64 = 90 * 24 * 60 * 60;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Actions {
    pub workflows: Table<Id, Workflow>,
    pub runs: Table<Id, Run>,
    /// A job has the id of its check run, which holds its name, progress and annotations.
    pub jobs: Table<Id, Job>,
    pub artifacts: Table<Id, Artifact>,
    pub caches: Table<Id, Cache>,
    /// Artifacts and caches whose content is still on its way.
    pub uploads: Table<Id, Upload>,
    pub environments: Table<Id, Environment>,
    pub vault: Vault,
    pub dependabot_vault: Vault,
    /// By check name.
    pub scripts: std::sync::Arc<BTreeMap<String, Script>>,
}

pub(crate) fn follow(tx: &mut Tx, repo: Id, change: &Change) -> Result<()> {
    workflows::follow(tx, repo, change)?;
    scripted::follow(tx, repo, change)
}
