//! Issues, with their comments, labels and milestones. A pull request is an issue too, and most of
//! this applies to it.

mod access;
mod assignees;
mod branches;
mod changes;
mod closing;
mod comments;
mod fields;
mod intent;
mod labels;
mod lifecycle;
mod links;
mod listing;
mod locks;
mod mentions;
mod milestones;
mod pins;
mod places;
mod reactions;
mod references;
mod removal;
mod suggestions;
mod text;
mod timeline;
mod types;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

pub use branches::LinkedBranch;
pub use changes::{IssueAction, IssueChange};
pub use closing::Closing;
pub use comments::Comment;
pub use fields::{
    DataType, FieldChoice, FieldEntry, FieldValue, IssueField, IssueFieldOption, IssueFields,
};
pub use intent::{Choice, Confidence, Intent};
pub use labels::{DEFAULT_LABELS, Label, LabelChange, LabelEdit};
pub use lifecycle::{IssueEdit, NewIssue, NewState, Preset};
pub use links::{Link, Position, Progress, Relation};
pub use listing::{IssueFilter, IssueSort, Wanted};
pub use locks::{Lock, LockReason};
pub use milestones::{Milestone, MilestoneChange, MilestoneEdit, NewMilestone};
pub use pins::Pin;
pub use places::{Place, PostKind};
pub use references::IssueRef;
pub use removal::Gone;
pub use suggestions::{Proposal, Suggestion, SuggestionState};
pub(crate) use text::{check_body_length, checked_title};
pub use timeline::{Closer, Happening, TimelineEvent, TimelineItem};
pub use types::{IssueType, IssueTypes, TypeColor};

use crate::{
    Change, Error, ErrorKind, Id, Number, Result, Table, Time, Tx, posts::Post, repos::Repo,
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
    /// The post to which each reaction was given.
    pub reacted_to: imbl::OrdMap<Id, Id>,
    pub pinned: Vec<Pin>,
    pub branches: Vec<LinkedBranch>,
    pub gone: imbl::OrdMap<Number, Gone>,
    /// Some issue is older than one with a lower number, as after a transfer.
    out_of_order: bool,
    last_milestone: Number,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Issue {
    pub number: Number,
    pub title: String,
    pub post: Post,
    pub is_pull: bool,
    pub closed: Option<Closed>,
    pub state_reason: Option<StateReason>,
    pub duplicate_of: Option<IssueRef>,
    pub labels: Vec<Id>,
    pub assignees: Vec<Id>,
    pub milestone: Option<Number>,
    pub issue_type: Option<Id>,
    /// By issue field.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub fields: BTreeMap<Id, FieldEntry>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub suggestions: Vec<Suggestion>,
    pub lock: Option<Lock>,
    #[serde(default)]
    pub links: Vec<Link>,
    pub comments: imbl::Vector<Id>,
    pub pinned_comment: Option<Pin>,
    /// A persistent vector would take ten kilobytes for its first entry.
    pub timeline: Vec<TimelineEvent>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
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

    /// Where the site shows it, as `/acme/app/issues/1`.
    pub fn web_path(&self, repo: &Repo) -> String {
        let section = if self.is_pull { "pull" } else { "issues" };
        format!("/{}/{section}/{}", repo.full_name, self.number)
    }
}

impl Repo {
    pub fn issue(&self, number: Number) -> Result<&Issue> {
        self.issues.by_number.get(&number).ok_or_else(|| match self.issues.gone.get(&number) {
            Some(Gone::Deleted) => Error::new(ErrorKind::Gone, "This issue was deleted"),
            _ => Error::not_found(),
        })
    }

    /// The issue to which the id of a post, a pull request or an event belongs.
    pub fn holder_of(&self, id: Id) -> Option<&Issue> {
        self.issues.by_number.get(self.issues.holders.get(&id)?)
    }
}

impl Tx {
    pub fn issue(&self, repo: Id, number: Number) -> Result<&Issue> {
        self.world.repo(repo)?.issue(number)
    }

    /// The issue, to be changed: it counts as updated.
    pub(crate) fn issue_mut(&mut self, repo: Id, number: Number) -> Result<&mut Issue> {
        let now = self.now;
        let issue = self.issue_mut_quietly(repo, number)?;
        issue.post.updated = issue.post.updated.max(now);
        Ok(issue)
    }

    /// For what leaves `updated_at` alone, such as a reaction.
    fn issue_mut_quietly(&mut self, repo: Id, number: Number) -> Result<&mut Issue> {
        self.repo_mut(repo)?.issues.by_number.get_mut(&number).ok_or_else(Error::not_found)
    }
}

pub(crate) fn follow(tx: &mut Tx, repo: Id, change: &Change) -> Result<()> {
    suggestions::follow(tx, repo, change)?;
    references::follow(tx, repo, change)
}
