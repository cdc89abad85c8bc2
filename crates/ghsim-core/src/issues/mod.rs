//! Issues, with their comments, labels and milestones. A pull request is an issue too, and all of
//! this applies to it.

mod assignees;
mod changes;
mod comments;
mod labels;
mod lifecycle;
mod milestones;
mod reactions;
mod references;
mod timeline;

use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

pub use changes::{IssueAction, IssueChange};
pub use comments::Comment;
pub use labels::{DEFAULT_LABELS, Label, LabelChange, LabelEdit};
pub use lifecycle::NewIssue;
pub use milestones::{Milestone, MilestoneChange, NewMilestone};
pub(crate) use references::follow;
pub use references::{IssueRef, closing_references};
pub use timeline::{Closer, Happening, TimelineEvent};

use crate::{
    Error, Id, Number, Result, Table, Time, Tx,
    identity::{Permission, Role},
    posts::Post,
    repos::Repo,
};

/// A repository's issue tracker.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Issues {
    pub by_number: Table<Number, Issue>,
    pub comments: Table<Id, Comment>,
    pub labels: Table<Id, Label>,
    pub milestones: Table<Number, Milestone>,
    /// The numbers of all that are open, so that lists and counts need no scan.
    pub open: imbl::OrdSet<Number>,
    /// The issue or pull request to which an id belongs: its own, or that of a review or an event.
    pub holders: imbl::OrdMap<Id, Number>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Issue {
    pub number: Number,
    pub title: String,
    pub post: Post,
    pub is_pull: bool,
    pub closed: Option<Closed>,
    pub state_reason: Option<StateReason>,
    pub labels: Vec<Id>,
    pub assignees: Vec<Id>,
    pub milestone: Option<Number>,
    pub comments: imbl::Vector<Id>,
    pub timeline: imbl::Vector<TimelineEvent>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Closed {
    pub by: Id,
    pub at: Time,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema, IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum StateReason {
    Completed,
    NotPlanned,
    Duplicate,
    Reopened,
}

impl Issue {
    pub fn is_open(&self) -> bool {
        self.closed.is_none()
    }

    /// The permission that guards it.
    pub fn permission(&self) -> Permission {
        if self.is_pull { Permission::PullRequests } else { Permission::Issues }
    }
}

impl Repo {
    pub fn issue(&self, number: Number) -> Result<&Issue> {
        self.issues.by_number.get(&number).ok_or_else(Error::not_found)
    }
}

impl Tx {
    pub fn issue(&self, repo: Id, number: Number) -> Result<&Issue> {
        self.world.repo(repo)?.issue(number)
    }

    /// The issue, to be changed: it counts as updated.
    pub(crate) fn issue_mut(&mut self, repo: Id, number: Number) -> Result<&mut Issue> {
        let now = self.now;
        let issue =
            self.repo_mut(repo)?.issues.by_number.get_mut(&number).ok_or_else(Error::not_found)?;
        issue.post.updated = issue.post.updated.max(now);
        Ok(issue)
    }

    /// Requires the token permission that guards the issue, and the role.
    pub(crate) fn require_on_issue(&self, repo: Id, number: Number, role: Role) -> Result<()> {
        self.require_write(repo, self.visible_repo(repo)?.issue(number)?.permission(), role)
    }

    /// The role that changing a post takes: its author needs none.
    pub(crate) fn role_to_change(&self, post: &Post, role: Role) -> Role {
        if self.actor.account == Some(post.author) { Role::Read } else { role }
    }
}
