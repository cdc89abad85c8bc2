//! Pull requests, their reviews, and the protection of the branches that they merge into.
//!
//! Title, body, state, labels and conversation are those of the issue with the same number.

mod auto_merge;
mod branch;
mod changes;
mod codeowners;
mod deployments;
mod index;
mod lifecycle;
mod lists;
mod merge;
mod message;
mod org_rulesets;
mod past;
mod placement;
mod protection;
mod queue;
mod readiness;
mod requests;
mod reviews;
mod sync;
mod templates;
mod threads;

use ghsim_git::{Commit, FileDiff, Objects, Oid};
use serde::{Deserialize, Serialize};

pub use auto_merge::AutoMerge;
pub use changes::{PullAction, PullChange, PullHappening};
pub use codeowners::{CodeOwners, CodeOwnersError};
pub(crate) use index::PullIndex;
pub use lifecycle::{NewPull, PullEdit};
pub use lists::{PullEntry, PullFilter, PullOrder, PullState};
pub use merge::{AsyncMerge, MergeMethod, MergeRequest};
pub use org_rulesets::RepoNames;
pub use placement::{Anchor, Placement, Side, Target};
pub use protection::*;
pub use queue::{
    Build, EntryState, Grouping, MergeGroup, QUEUE_PREFIX, QueueEntry, QueueMethod, QueueRule,
    Removal,
};
pub use readiness::{MergeState, ReviewDecision};
pub use requests::{ReviewRequest, Reviewer};
pub use reviews::{NewReview, Review, ReviewState};
pub(crate) use sync::follow;
pub use threads::{NewThread, ResolutionReason, ReviewComment, Thread};

use crate::{
    Error, Id, Number, Result, Table, Tx, World, identity::Role, posts::Post, repos::Repo,
};

/// The most commits and files of a pull request that GitHub lists.
pub const MAX_LISTED_COMMITS: usize = 250;
pub const MAX_LISTED_FILES: usize = 3000;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Pulls {
    pub by_number: Table<Number, Pull>,
    pub open: imbl::OrdSet<Number>,
    /// The authors of merged pull requests.
    pub contributors: imbl::OrdSet<Id>,
    pub protection: Table<Id, ProtectionRule>,
    /// Its own, and those of its organization that apply to it.
    pub rulesets: Table<Id, Ruleset>,
    /// By base branch.
    pub queues: Table<String, Vec<QueueEntry>>,
    #[serde(skip)]
    are_queues_turning: bool,
    /// By UUID.
    pub async_merges: Table<String, AsyncMerge>,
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
    /// Who last changed its diff, and an id from that moment: those of later reviews are higher.
    pub last_pusher: Id,
    pub last_push: Id,
    pub auto_merge: Option<AutoMerge>,
    pub requested: Vec<ReviewRequest>,
    /// Oldest first. A pending one is for its author's eyes only.
    pub reviews: Vec<Review>,
    pub threads: Vec<Thread>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct End {
    /// A fork may have been deleted since.
    pub repo: Id,
    pub branch: String,
    pub sha: Oid,
}

impl End {
    /// Where its branch is now, if that still exists.
    pub fn tip(&self, world: &World) -> Option<Oid> {
        world.repo(self.repo).ok()?.branch(&self.branch)
    }

    /// `owner:branch`.
    pub fn label(&self, world: &World) -> String {
        format!("{}:{}", self.owner_login(world), self.branch)
    }

    fn owner_login<'w>(&self, world: &'w World) -> &'w str {
        world.repo(self.repo).map_or("unknown", |repo| &world.account(repo.owner).login)
    }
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

    pub fn is_from_fork(&self) -> bool {
        self.head.repo != self.base.repo
    }

    /// A review or a review comment.
    pub fn post(&self, id: Id) -> Option<&Post> {
        let comment = || self.comment(id).ok().map(|(_, comment)| &comment.post);
        self.review(id).ok().map(|review| &review.post).or_else(comment)
    }

    /// Whether the client named a head, and another than this one.
    fn differs_from(&self, expected_head: Option<&str>) -> bool {
        expected_head.is_some_and(|expected| expected.parse() != Ok(self.head.sha))
    }

    /// The tip of the base as it is now, where `base.sha` is that of the last push to the head.
    fn base_tip(&self, world: &World) -> Oid {
        self.base.tip(world).unwrap_or(self.base.sha)
    }
}

impl Repo {
    pub fn pull(&self, number: Number) -> Result<&Pull> {
        self.pulls.by_number.get(&number).ok_or_else(Error::not_found)
    }

    /// The pull request with this id, or the one that holds the review, thread or comment with it.
    pub fn pull_holding(&self, id: Id) -> Result<&Pull> {
        self.pull(*self.issues.holders.get(&id).ok_or_else(Error::not_found)?)
    }

    pub fn open_pulls(&self) -> impl DoubleEndedIterator<Item = &Pull> {
        self.pulls.open.iter().filter_map(|number| self.pulls.by_number.get(number))
    }

    pub fn is_open_pull(&self, pull: &Pull) -> bool {
        pull.merged.is_none() && self.pulls.open.contains(&pull.number)
    }
}

impl Tx {
    pub fn pull(&self, repo: Id, number: Number) -> Result<&Pull> {
        self.world.repo(repo)?.pull(number)
    }

    fn pull_mut(&mut self, repo: Id, number: Number) -> Result<&mut Pull> {
        self.repo_mut(repo)?.pulls.by_number.get_mut(&number).ok_or_else(Error::not_found)
    }

    /// The pull request, to be changed in a way that counts as an update.
    fn touch_pull(&mut self, repo: Id, number: Number) -> Result<&mut Pull> {
        self.issue_mut(repo, number)?;
        self.pull_mut(repo, number)
    }

    pub fn may_change_pull(&self, pull: &Pull) -> bool {
        self.require_on_pull(pull.base.repo, pull.number).is_ok()
    }

    /// Requires the right to change the pull request: its author has it, and whoever may write.
    fn require_on_pull(&self, repo: Id, number: Number) -> Result<&Pull> {
        let role = self.role_to_change(&self.issue(repo, number)?.post, Role::Write);
        self.require_on_issue(repo, number, role)?;
        self.pull(repo, number)
    }

    fn is_open(&self, repo: Id, number: Number) -> Result<bool> {
        Ok(self.world.repo(repo)?.is_open_pull(self.pull(repo, number)?))
    }
}
