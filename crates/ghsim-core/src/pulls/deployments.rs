//! The deployments of a pull request's head stand in its timeline.

use super::PullHappening;
use crate::{Id, Result, Tx, issues::Happening};

impl Tx {
    pub(super) fn follow_deployment(&mut self, repo: Id, deployment: Id) -> Result<()> {
        let stored = self.world.repo(repo)?;
        let sha = stored.deployment(deployment)?.sha;
        let deployed = stored.open_pulls().filter(|pull| pull.head.sha == sha);
        for number in deployed.map(|pull| pull.number).collect::<Vec<_>>() {
            self.record_pull(repo, number, PullHappening::Deployed { deployment })?;
        }
        Ok(())
    }

    /// A deployment that is deleted leaves the timelines too.
    pub(crate) fn forget_deployment(&mut self, repo: Id, deployment: Id) -> Result<()> {
        let gone = Happening::Pull(PullHappening::Deployed { deployment });
        let stored = self.world.repo(repo)?;
        let issues =
            stored.pulls.by_number.values().filter_map(|pull| stored.issue(pull.number).ok());
        let deployed = issues.filter(|issue| issue.timeline.iter().any(|event| event.what == gone));
        for number in deployed.map(|issue| issue.number).collect::<Vec<_>>() {
            self.issue_mut(repo, number)?.timeline.retain(|event| event.what != gone);
        }
        Ok(())
    }
}
