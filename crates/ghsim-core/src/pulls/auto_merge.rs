//! A merge that waits until the base's rules are met.

use serde::{Deserialize, Serialize};

use super::{MergeRequest, MergeState, Pull, PullAction, PullHappening};
use crate::{
    Error, Id, Number, Result, Time, Tx,
    identity::{Permission, Role},
    repos::Repo,
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AutoMerge {
    pub by: Id,
    pub at: Time,
    /// The run whose `GITHUB_TOKEN` enabled it. The merge is that token's, and starts no workflows.
    pub run: Option<Id>,
    pub request: MergeRequest,
}

impl Tx {
    pub fn check_can_auto_merge(&self, repo: &Repo, pull: &Pull) -> Result<()> {
        self.require_write(repo.id, Permission::PullRequests, Role::Write)?;
        self.require_write(repo.id, Permission::Contents, Role::Write)?;
        let why = match self.world.merge_state(repo, pull)? {
            _ if !repo.settings.allow_auto_merge => "Auto merge is not allowed for this repository",
            _ if !repo.is_open_pull(pull) => "Pull request is closed",
            _ if pull.draft => "Pull request is a draft",
            _ if repo.queue_entry(pull).is_some() => "Pull request is already queued to merge",
            _ if repo.queue_rule(&pull.base.branch).is_some() => return Ok(()),
            MergeState::Clean => "Pull request is in clean status",
            MergeState::Unstable => "Pull request is in unstable status",
            _ if !repo.is_protected(&pull.base.branch) => {
                "Protected branch rules not configured for this branch"
            }
            _ => return Ok(()),
        };
        Err(Error::invalid(format!("Pull request {why}")))
    }

    pub fn enable_auto_merge(
        &mut self,
        repo: Id,
        number: Number,
        request: MergeRequest,
    ) -> Result<()> {
        let (stored, pull) = (self.visible_repo(repo)?, self.pull(repo, number)?);
        self.check_can_auto_merge(stored, pull)?;
        let queue = stored.queue_rule(&pull.base.branch);
        if queue.is_some() && self.world.merge_state(stored, pull)?.allows_merge() {
            return self
                .enqueue_pull(repo, number, request.expected_head.as_deref(), false)
                .map(drop);
        }
        let (by, method) =
            (self.me()?, queue.map_or(request.method, |queue| queue.merge_method.into()));
        stored.check_merge_method(method).map_err(|_| {
            let method = <&str>::from(method);
            Error::invalid(format!(
                "Pull request Merge method {method} merging is not allowed on this repository"
            ))
        })?;
        request.check_head(pull)?;
        self.merge_author(by, &request)?;

        let request = MergeRequest { method, expected_head: None, obey_rules: true, ..request };
        let auto_merge = AutoMerge { by, at: self.now, run: self.actor.origin.run, request };
        let earlier = self.set_auto_merge(repo, number, Some(auto_merge))?;
        if earlier.is_some_and(|earlier| (earlier.by, earlier.request.method) == (by, method)) {
            return Ok(());
        }
        self.record_pull(repo, number, PullHappening::AutoMergeEnabled(method))?;
        self.emit_pull(repo, number, PullAction::AutoMergeEnabled(method))
    }

    pub fn disable_auto_merge(&mut self, repo: Id, number: Number) -> Result<()> {
        self.require_on_pull(repo, number)?;
        self.drop_auto_merge(repo, number, "Manually disabled by user")
    }

    /// Disables it in consequence of something else.
    pub(super) fn cancel_auto_merge(
        &mut self,
        repo: Id,
        number: Number,
        reason: &'static str,
    ) -> Result<()> {
        self.in_consequence(self.me()?, |tx| tx.drop_auto_merge(repo, number, reason))
    }

    /// Merges each pull request that has waited and now may.
    pub(super) fn fire_auto_merges(&mut self, repo: Id) -> Result<()> {
        let waiting: Vec<_> = self.world.auto_merging_pulls(repo).map(|pull| pull.number).collect();
        waiting.into_iter().try_for_each(|number| self.fire_auto_merge(repo, number))
    }

    pub(super) fn fire_auto_merge(&mut self, repo: Id, number: Number) -> Result<()> {
        let (stored, pull) = (self.world.repo(repo)?, self.pull(repo, number)?);
        let Some(AutoMerge { by, run, request, .. }) = pull.auto_merge.clone() else {
            return Ok(());
        };
        // In the middle of a push, a pull request may not have heard of it yet.
        let is_current = pull.head.tip(&self.world) == Some(pull.head.sha);
        if !stored.is_open_pull(pull)
            || !is_current
            || !self.world.merge_state(stored, pull)?.allows_merge()
        {
            return Ok(());
        }
        let has_queue = stored.queue_rule(&pull.base.branch).is_some();
        let merged = self.in_consequence(by, |tx| {
            tx.actor.origin.run = run;
            tx.attempt(|tx| {
                if has_queue {
                    tx.enqueue_pull(repo, number, None, false).map(drop)
                } else {
                    tx.merge_pull(repo, number, request).map(drop)
                }
            })
        });
        merged.or_else(|_| self.cancel_auto_merge(repo, number, "Merge could not be completed"))
    }

    /// Returns the earlier one.
    pub(super) fn set_auto_merge(
        &mut self,
        repo: Id,
        number: Number,
        auto_merge: Option<AutoMerge>,
    ) -> Result<Option<AutoMerge>> {
        self.refile(repo, number, |tx| {
            Ok(std::mem::replace(&mut tx.pull_mut(repo, number)?.auto_merge, auto_merge))
        })
    }

    fn drop_auto_merge(&mut self, repo: Id, number: Number, reason: &'static str) -> Result<()> {
        if self.set_auto_merge(repo, number, None)?.is_none() {
            return Ok(());
        }
        self.record_pull(repo, number, PullHappening::AutoMergeDisabled { reason: reason.into() })?;
        self.emit_pull(repo, number, PullAction::AutoMergeDisabled { reason })
    }
}
