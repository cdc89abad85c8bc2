//! What CI reports on a commit: check runs in suites, and commit statuses.

mod progress;
mod rollup;
mod runs;
mod statuses;
mod suites;

use ghsim_git::Oid;
use serde::{Deserialize, Serialize};

pub use progress::{Conclusion, Progress};
pub use rollup::Rollup;
pub use runs::{
    Annotation, AnnotationLevel, CheckAction, CheckRun, CheckRunEdit, Image, Output, OutputEdit,
};
pub use statuses::{NewStatus, Status, StatusState};
pub use suites::CheckSuite;
pub(crate) use suites::follow;

use crate::{Effect, Error, Event, Id, Result, Table, Tx};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Checks {
    pub suites: Table<Id, CheckSuite>,
    pub runs: Table<Id, CheckRun>,
    /// By commit, oldest first.
    pub statuses: Table<Oid, Vec<Status>>,
    /// By App, whether a push makes a suite for it. It does for those not listed.
    pub auto_trigger: imbl::OrdMap<Id, bool>,
    suites_by_commit: Table<Oid, Vec<Id>>,
}

#[derive(Clone, Debug)]
pub enum CheckChange {
    RunCreated(CheckRun),
    /// GitHub sends no webhook for this.
    RunUpdated(CheckRun),
    RunCompleted(CheckRun),
    RunRerequested(CheckRun),
    /// Its webhook goes only to the suite's App, as do those of a rerequest.
    SuiteRequested(CheckSuite),
    SuiteRerequested(CheckSuite),
    SuiteCompleted(CheckSuite),
    /// GitHub sends no webhook for this.
    PreferencesEdited,
    Status {
        sha: Oid,
        status: Status,
    },
}

impl CheckChange {
    /// The commit that it is about.
    pub fn sha(&self) -> Option<Oid> {
        match self {
            Self::RunCreated(run)
            | Self::RunUpdated(run)
            | Self::RunCompleted(run)
            | Self::RunRerequested(run) => Some(run.sha),
            Self::SuiteRequested(suite)
            | Self::SuiteRerequested(suite)
            | Self::SuiteCompleted(suite) => Some(suite.sha),
            Self::Status { sha, .. } => Some(*sha),
            Self::PreferencesEdited => None,
        }
    }

    pub(crate) fn effect(&self, event: &Event) -> Effect {
        let of_run = |name, run: &CheckRun| {
            let effect = run.progress.effect(name).with("name", &*run.name);
            let effect = effect.with("title", run.output.title.as_deref());
            effect.with("summary", run.output.summary.as_deref())
        };
        let of_suite = |name, suite: &CheckSuite| {
            let app = event.world.app(suite.app).ok().map(|app| &*app.slug);
            suite.progress.effect(name).with("app", app)
        };
        let effect = match self {
            Self::RunCreated(run) => of_run("check_run.created", run),
            Self::RunUpdated(run) => of_run("check_run.edited", run),
            Self::RunCompleted(run) => of_run("check_run.completed", run),
            Self::RunRerequested(run) => of_run("check_run.rerequested", run),
            Self::SuiteRequested(suite) => of_suite("check_suite.requested", suite),
            Self::SuiteRerequested(suite) => of_suite("check_suite.rerequested", suite),
            Self::SuiteCompleted(suite) => of_suite("check_suite.completed", suite),
            Self::PreferencesEdited => return Effect::new("check_suite_preferences.edited"),
            Self::Status { status, .. } => Effect::new("status")
                .with("context", &*status.context)
                .with("state", <&str>::from(status.state))
                .with("description", status.description.as_deref()),
        };
        effect.with("sha", self.sha().map(|sha| sha.to_string()))
    }
}

impl Tx {
    /// Announces what GitHub did by itself, in the name of whoever acts.
    pub(crate) fn emit_derived(
        &mut self,
        repo: Id,
        change: impl Into<crate::Change>,
    ) -> Result<()> {
        self.in_consequence(self.me()?, |tx| tx.emit(repo, change))
    }

    fn require_commit(&self, repo: Id, sha: Oid) -> Result<()> {
        let commit = self.world.objects(repo)?.commit(sha);
        commit.map(drop).map_err(|_| no_commit(sha))
    }
}

/// GitHub's refusal of a SHA that names no commit.
pub fn no_commit(sha: impl std::fmt::Display) -> Error {
    Error::invalid(format!("No commit found for SHA: {sha}"))
}
