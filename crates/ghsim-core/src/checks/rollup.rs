use ghsim_git::Oid;

use super::{CheckRun, Status, StatusState};
use crate::{Id, repos::Repo};

/// What CI last said about a commit.
#[derive(Clone, Debug)]
pub struct Rollup<'r> {
    /// Oldest first, as are the statuses.
    pub runs: Vec<&'r CheckRun>,
    pub statuses: Vec<&'r Status>,
}

impl Repo {
    pub fn rollup(&self, sha: Oid) -> Rollup<'_> {
        let runs = self.suites_on(sha).flat_map(|suite| self.latest_runs_of(suite));
        Rollup { runs: runs.collect(), statuses: self.latest_statuses(sha) }
    }
}

impl Rollup<'_> {
    pub fn is_empty(&self) -> bool {
        self.runs.is_empty() && self.statuses.is_empty()
    }

    /// The worst of all states. A commit that nothing reported on has none.
    pub fn state(&self) -> Option<StatusState> {
        let runs = self.runs.iter().map(|run| run.progress.state());
        runs.chain(self.statuses.iter().map(|status| status.state)).max()
    }

    /// The state of a required check, which may be pinned to one App. It has none until reported.
    ///
    /// Of check runs with one name the newest counts. A status of that name must pass as well.
    pub fn state_of(&self, name: &str, app: Option<Id>) -> Option<StatusState> {
        let run = self.run_named(name, app);
        let status = self.statuses.iter().find(|status| {
            status.has_context(name) && app.is_none_or(|app| status.app == Some(app))
        });
        run.map(|run| run.progress.state()).max(status.map(|status| status.state))
    }

    pub(crate) fn run_named(&self, name: &str, app: Option<Id>) -> Option<&CheckRun> {
        let runs = self.runs.iter().copied().filter(|run| run.name == name);
        runs.filter(|run| app.is_none_or(|app| run.app == app)).max_by_key(|run| run.id)
    }
}
