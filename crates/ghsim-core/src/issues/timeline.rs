use ghsim_git::Oid;
use serde::{Deserialize, Serialize};

use super::{IssueRef, StateReason};
use crate::{Id, Number, Result, Time, Tx, posts::Stamp, pulls::PullHappening};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TimelineEvent {
    pub id: Id,
    pub actor: Id,
    pub at: Time,
    pub what: Happening,
}

/// Names are copied in, since a timeline outlives a deleted label or milestone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Happening {
    Closed { reason: Option<StateReason>, closer: Option<Closer> },
    Reopened,
    Renamed { from: String, to: String },
    Labeled { label: Id, name: String, color: String },
    Unlabeled { label: Id, name: String, color: String },
    Assigned { user: Id },
    Unassigned { user: Id },
    Milestoned { title: String },
    Demilestoned { title: String },
    CrossReferenced { source: IssueRef },
    Pull(PullHappening),
}

/// What held the keyword that closed an issue.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Closer {
    Pull(IssueRef),
    Commit { repo: Id, sha: Oid },
}

impl Tx {
    pub(crate) fn record(&mut self, repo: Id, number: Number, what: Happening) -> Result<()> {
        let Stamp { id, by, at } = self.stamp()?;
        self.issue_mut(repo, number)?.timeline.push_back(TimelineEvent { id, actor: by, at, what });
        self.repo_mut(repo)?.issues.holders.insert(id, number);
        Ok(())
    }
}
