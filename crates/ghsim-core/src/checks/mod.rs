//! What CI reports on a commit: check runs in suites, and commit statuses.

mod runs;
mod statuses;

use std::collections::BTreeMap;

use ghsim_git::Oid;
use serde::{Deserialize, Serialize};

pub use runs::{CheckRun, CheckSuite, Conclusion, NewCheckRun, Output, Progress};
pub use statuses::{NewStatus, Status, StatusState};

use crate::{Effect, Event, Id, Table};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Checks {
    pub suites: Table<Id, CheckSuite>,
    pub runs: Table<Id, CheckRun>,
    /// By commit, oldest first.
    pub statuses: Table<Oid, Vec<Status>>,
    /// The results that each new head gets in turn, by check name. The last repeats.
    pub scripted: BTreeMap<String, Vec<Conclusion>>,
}

#[derive(Clone, Debug)]
pub enum CheckChange {
    RunCreated(CheckRun),
    RunCompleted(CheckRun),
    Status { sha: Oid, status: Status },
}

impl CheckChange {
    pub(crate) fn effect(&self, _: &Event) -> Effect {
        let of_run = |event, run: &CheckRun| {
            Effect::new(event)
                .with("name", &*run.name)
                .with("conclusion", run.progress.conclusion().map(<&str>::from))
        };
        match self {
            Self::RunCreated(run) => of_run("check_run.created", run),
            Self::RunCompleted(run) => of_run("check_run.completed", run),
            Self::Status { status, .. } => Effect::new("status")
                .with("context", &*status.context)
                .with("state", <&str>::from(status.state)),
        }
    }
}
