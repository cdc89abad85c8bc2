//! Merge queues. A pull request joins its base's queue, is tested on top of those ahead of it, and
//! is merged when the required checks pass there.

mod rule;
mod turns;

use ghsim_git::Oid;
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

pub use rule::{Grouping, QueueMethod, QueueRule};

use super::{Pull, PullAction, PullHappening, Rule, merge::HEAD_MODIFIED};
use crate::{
    Error, Id, Number, Result, Time, Tx, World,
    identity::{AccountKind, Permission, Profile, Role},
    repos::Repo,
};

/// How the names of a queue's temporary branches start.
pub const QUEUE_PREFIX: &str = "gh-readonly-queue/";
const BOT: &str = "github-merge-queue[bot]";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct QueueEntry {
    pub id: Id,
    pub number: Number,
    /// The head of the pull request when it joined.
    pub head: Oid,
    pub enqueuer: Id,
    pub at: Time,
    pub jump: bool,
    pub build: Build,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Build {
    Waiting,
    /// It conflicts with this commit, which has those ahead of it.
    Conflict(Oid),
    Group(MergeGroup),
}

/// A pull request merged on top of those ahead of it, on a temporary branch.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MergeGroup {
    pub branch: String,
    pub sha: Oid,
    pub base: String,
    pub base_sha: Oid,
    pub at: Time,
}

#[derive(Clone, Copy, Debug, PartialEq, IntoStaticStr)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum EntryState {
    Queued,
    AwaitingChecks,
    Mergeable,
    Unmergeable,
}

/// Why a pull request left its queue, as the webhook names it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum Removal {
    Manual,
    Merge,
    MergeConflict,
    CiFailure,
    CiTimeout,
    AlreadyMerged,
    QueueCleared,
    BranchProtections,
}

impl QueueEntry {
    pub fn group(&self) -> Option<&MergeGroup> {
        match &self.build {
            Build::Group(group) => Some(group),
            Build::Waiting | Build::Conflict(_) => None,
        }
    }
}

impl Repo {
    /// The settings of the branch's queue, if it has one.
    pub fn queue_rule(&self, branch: &str) -> Option<QueueRule> {
        self.rules_on(branch).into_iter().find_map(|rule| match rule {
            Rule::MergeQueue(rule) => Some(rule),
            _ => None,
        })
    }

    /// The next to merge comes first.
    pub fn queue(&self, branch: &str) -> &[QueueEntry] {
        self.pulls.queues.get(branch).map_or(&[], Vec::as_slice)
    }

    pub fn queue_entry(&self, pull: &Pull) -> Option<&QueueEntry> {
        self.queue(&pull.base.branch).iter().find(|entry| entry.number == pull.number)
    }
}

impl World {
    pub fn has_queued_pulls(&self) -> bool {
        self.repos.all().any(|repo| !repo.pulls.queues.is_empty())
    }

    /// Whether the branch is the head of a pull request in a queue.
    pub(super) fn is_queued_head(&self, repo: Id, branch: &str) -> bool {
        self.pulls_from(repo, branch).any(|(base, pull)| base.queue_entry(pull).is_some())
    }
}

impl Tx {
    /// Returns the entry as it joined. It may have left again by then.
    pub fn enqueue_pull(
        &mut self,
        repo: Id,
        number: Number,
        expected_head: Option<&str>,
        jump: bool,
    ) -> Result<(QueueEntry, usize)> {
        self.require_write(
            repo,
            Permission::Contents,
            if jump { Role::Admin } else { Role::Write },
        )?;
        let pull = self.pull(repo, number)?.clone();
        self.check_can_enqueue(self.world.repo(repo)?, &pull, expected_head)?;
        let stamp = self.stamp()?;
        let entry = QueueEntry {
            id: stamp.id,
            number,
            head: pull.head.sha,
            enqueuer: stamp.by,
            at: stamp.at,
            jump,
            build: Build::Waiting,
        };
        let position = self.edit_queue(repo, &pull.base.branch, |queue| {
            let index = if jump { 0 } else { queue.len() };
            queue.insert(index, entry.clone());
            index + 1
        })?;
        self.touch_pull(repo, number)?;
        self.set_auto_merge(repo, number, None)?;
        self.record_pull(repo, number, PullHappening::Enqueued)?;
        self.emit_pull(repo, number, PullAction::Enqueued)?;
        Ok((entry, position))
    }

    pub fn dequeue_pull(&mut self, repo: Id, number: Number) -> Result<()> {
        let pull = self.require_on_pull(repo, number)?;
        let (branch, entry) =
            (pull.base.branch.clone(), self.world.repo(repo)?.queue_entry(pull).cloned());
        let entry = entry.ok_or_else(|| Error::invalid("Pull request is not in the queue"))?;
        self.remove_entry(repo, &branch, &entry, Removal::Manual)
    }

    fn check_can_enqueue(
        &self,
        repo: &Repo,
        pull: &Pull,
        expected_head: Option<&str>,
    ) -> Result<()> {
        let branch = &pull.base.branch;
        let why = if repo.queue_rule(branch).is_none() {
            return Err(Error::invalid(format!("No merge queue found for branch '{branch}'")));
        } else if repo.queue_entry(pull).is_some() {
            "is already in the queue".into()
        } else if !repo.is_open_pull(pull) {
            "is closed".into()
        } else if pull.draft {
            "is in draft".into()
        } else if pull.differs_from(expected_head) {
            HEAD_MODIFIED.into()
        } else if pull.test_merge.is_none() {
            "has merge conflicts".into()
        } else {
            self.world.merge_obstacles(repo, pull)?.join(" ")
        };
        if why.is_empty() { Ok(()) } else { Err(Error::invalid(format!("Pull request {why}"))) }
    }

    fn remove_entry(
        &mut self,
        repo: Id,
        branch: &str,
        entry: &QueueEntry,
        reason: Removal,
    ) -> Result<()> {
        self.edit_queue(repo, branch, |queue| queue.retain(|other| other.id != entry.id))?;
        let (enqueuer, commit) = (entry.enqueuer, entry.group().map(|group| group.sha));
        self.record_pull(repo, entry.number, PullHappening::Dequeued { reason, enqueuer, commit })?;
        self.emit_pull(repo, entry.number, PullAction::Dequeued(reason))?;
        if reason == Removal::Merge { Ok(()) } else { self.destroy_group(repo, entry, "dequeued") }
    }

    fn destroy_group(&mut self, repo: Id, entry: &QueueEntry, reason: &'static str) -> Result<()> {
        let Some(group) = entry.group().cloned() else { return Ok(()) };
        let (bot, name) = (self.queue_bot()?, crate::repos::branch_ref(&group.branch));
        self.in_consequence(bot, |tx| {
            tx.emit_pull(repo, entry.number, PullAction::GroupDestroyed { group, reason })?;
            let is_there = tx.world.repo(repo)?.refs.contains_key(&name);
            if is_there { tx.update_ref(repo, &name, None, false) } else { Ok(()) }
        })
    }

    /// An empty queue is not kept.
    fn edit_queue<T>(
        &mut self,
        repo: Id,
        branch: &str,
        edit: impl FnOnce(&mut Vec<QueueEntry>) -> T,
    ) -> Result<T> {
        let queues = &mut self.repo_mut(repo)?.pulls.queues;
        let mut queue = queues.remove(branch).unwrap_or_default();
        let result = edit(&mut queue);
        if !queue.is_empty() {
            queues.insert(branch.into(), queue);
        }
        Ok(result)
    }

    fn queue_bot(&mut self) -> Result<Id> {
        match self.world.account_named(BOT) {
            Some(bot) => Ok(bot.id),
            None => self.create_account(BOT, AccountKind::Bot, Profile::default()),
        }
    }
}
