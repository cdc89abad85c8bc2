//! Pull requests, their reviews, and the protection of the branches that they merge into.
//!
//! Title, body, state, labels and conversation are those of the issue with the same number.

mod changes;
mod lifecycle;
mod merge;
mod protection;
mod reviews;
mod sync;

use std::collections::BTreeMap;

use ghsim_git::{Commit, FileDiff, Objects, Oid};
use serde::{Deserialize, Serialize};

pub use changes::{PullAction, PullChange, PullHappening};
pub use lifecycle::NewPull;
pub use merge::{MergeMethod, MergeRequest};
pub use protection::Protection;
pub use reviews::{
    NewReview, NewThread, Review, ReviewComment, ReviewState, Reviewer, Side, Thread,
};
pub(crate) use sync::follow;

use crate::{Error, Id, Number, Result, Table, Tx, repos::Repo};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Pulls {
    pub by_number: Table<Number, Pull>,
    pub open: imbl::OrdSet<Number>,
    /// The authors of merged pull requests.
    pub contributors: imbl::OrdSet<Id>,
    /// By branch name or pattern.
    pub protection: BTreeMap<String, Protection>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pull {
    /// Not the id of its issue.
    pub id: Id,
    pub number: Number,
    pub head: End,
    pub base: End,
    /// Where its diff starts.
    pub merge_base: Oid,
    /// The commit at `refs/pull/N/merge`. There is none while it has conflicts.
    pub test_merge: Option<Oid>,
    /// The commit that merging left at the tip of the base.
    pub merged: Option<Oid>,
    pub draft: bool,
    pub maintainer_can_modify: bool,
    pub requested: Vec<Reviewer>,
    pub reviews: Vec<Review>,
    pub threads: Vec<Thread>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct End {
    pub repo: Id,
    pub branch: String,
    pub sha: Oid,
}

impl Pull {
    /// Oldest first.
    pub fn commits(&self, objects: &Objects) -> Result<Vec<(Oid, Commit)>> {
        let mut commits = objects.log(self.head.sha, &[self.merge_base, self.base.sha])?;
        commits.reverse();
        Ok(commits)
    }

    pub fn diff(&self, objects: &Objects) -> Result<Vec<FileDiff>> {
        Ok(objects.diff(Some(self.merge_base), self.head.sha)?)
    }
}

impl Repo {
    pub fn pull(&self, number: Number) -> Result<&Pull> {
        self.pulls.by_number.get(&number).ok_or_else(Error::not_found)
    }

    pub fn open_pulls(&self) -> impl DoubleEndedIterator<Item = &Pull> {
        self.pulls.open.iter().filter_map(|number| self.pulls.by_number.get(number))
    }
}

impl Tx {
    pub fn pull(&self, repo: Id, number: Number) -> Result<&Pull> {
        self.world.repo(repo)?.pull(number)
    }

    fn pull_mut(&mut self, repo: Id, number: Number) -> Result<&mut Pull> {
        self.repo_mut(repo)?.pulls.by_number.get_mut(&number).ok_or_else(Error::not_found)
    }
}
