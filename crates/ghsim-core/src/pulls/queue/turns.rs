//! What a queue does by itself: build, merge and drop its entries, one turn at a time.

use ghsim_git::Oid;

use super::{
    Build, EntryState, Grouping, MergeGroup, QUEUE_PREFIX, QueueEntry, QueueRule, Removal,
};
use crate::{
    Id, Result, Time, Tx,
    checks::StatusState,
    pulls::{MergeRequest, PullAction},
    repos::{ActivityKind, Repo, branch_ref},
};

const MINUTE: i64 = 60;

impl Repo {
    pub fn entry_state(&self, entry: &QueueEntry, now: Time) -> EntryState {
        match (&entry.build, self.verdict(entry, now)) {
            (Build::Waiting, _) => EntryState::Queued,
            (_, None) => EntryState::AwaitingChecks,
            (_, Some(Ok(()))) => EntryState::Mergeable,
            (_, Some(Err(_))) => EntryState::Unmergeable,
        }
    }

    /// Whether the entry's own build has passed, once that is known.
    fn verdict(&self, entry: &QueueEntry, now: Time) -> Option<std::result::Result<(), Removal>> {
        let group = match &entry.build {
            Build::Waiting => return None,
            Build::Conflict(_) => return Some(Err(Removal::MergeConflict)),
            Build::Group(group) => group,
        };
        let rollup = self.rollup(group.sha);
        let states = self.required_checks(&group.base).into_iter().map(|check| {
            rollup.state_of(&check.context, check.integration_id).unwrap_or(StatusState::Pending)
        });
        let timeout =
            i64::from(self.queue_rule(&group.base)?.check_response_timeout_minutes) * MINUTE;
        match states.max() {
            None | Some(StatusState::Success) => Some(Ok(())),
            Some(StatusState::Pending) => {
                (now.seconds_since(group.at) >= timeout).then_some(Err(Removal::CiTimeout))
            }
            Some(_) => Some(Err(Removal::CiFailure)),
        }
    }
}

impl Tx {
    /// For when time has passed, which no change announces.
    pub fn run_all_queues(&mut self) -> Result<()> {
        let repos: Vec<_> = self.world.repos.all().map(|repo| repo.id).collect();
        repos.into_iter().try_for_each(|repo| self.run_queues(repo))
    }

    pub(in crate::pulls) fn run_queues(&mut self, repo: Id) -> Result<()> {
        let pulls = &self.world.repo(repo)?.pulls;
        // Each turn's own events lead back here.
        if pulls.queues.is_empty() || pulls.are_queues_turning {
            return Ok(());
        }
        self.repo_mut(repo)?.pulls.are_queues_turning = true;
        let bot = self.queue_bot()?;
        let mut has_moved = true;
        while std::mem::take(&mut has_moved) {
            for (branch, queue) in self.world.repo(repo)?.pulls.queues.clone().iter() {
                has_moved |= self.in_consequence(bot, |tx| tx.take_turn(repo, branch, queue))?;
            }
        }
        self.repo_mut(repo)?.pulls.are_queues_turning = false;
        Ok(())
    }

    /// Does the one thing that is most due, and tells whether there was any.
    fn take_turn(&mut self, repo: Id, branch: &str, queue: &[QueueEntry]) -> Result<bool> {
        let stored = self.world.repo(repo)?;
        for entry in queue {
            if let Some(reason) = self.unfitness(stored, branch, entry)? {
                return self.remove_entry(repo, branch, entry, reason).map(|()| true);
            }
        }
        let (Some(rule), Some(mut base)) = (stored.queue_rule(branch), stored.branch(branch))
        else {
            return Ok(false);
        };
        for (index, entry) in queue.iter().enumerate() {
            match &entry.build {
                Build::Group(group) if group.base_sha == base => base = group.sha,
                Build::Conflict(with) if *with == base => {}
                Build::Waiting if index >= rule.max_entries_to_build.max(1) => {}
                Build::Waiting => {
                    return self.build(repo, branch, entry, base, rule).map(|()| true);
                }
                Build::Group(_) | Build::Conflict(_) => {
                    self.set_build(repo, branch, entry, Build::Waiting)?;
                    return self.destroy_group(repo, entry, "invalidated").map(|()| true);
                }
            }
        }
        Ok(!self.is_seeding() && self.settle_front(repo, branch, queue, rule)?)
    }

    /// Why an entry cannot stay, whatever its checks say.
    fn unfitness(&self, repo: &Repo, branch: &str, entry: &QueueEntry) -> Result<Option<Removal>> {
        let pull = repo.pull(entry.number)?;
        Ok(if pull.merged.is_some() {
            Some(Removal::AlreadyMerged)
        } else if repo.queue_rule(branch).is_none() || repo.branch(branch).is_none() {
            Some(Removal::QueueCleared)
        } else if !repo.is_open_pull(pull)
            || pull.draft
            || pull.base.branch != branch
            || pull.head.tip(&self.world) != Some(entry.head)
        {
            Some(Removal::Manual)
        } else {
            self.world.lacks_reviews(repo, pull).then_some(Removal::BranchProtections)
        })
    }

    fn build(
        &mut self,
        repo: Id,
        branch: &str,
        entry: &QueueEntry,
        base_sha: Oid,
        rule: QueueRule,
    ) -> Result<()> {
        let (number, pull) = (entry.number, self.pull(repo, entry.number)?.clone());
        let request = MergeRequest { method: rule.merge_method.into(), ..MergeRequest::default() };
        let temporary = format!("{QUEUE_PREFIX}{branch}/pr-{number}-{base_sha}");
        let built = self.attempt(|tx| {
            let sha = tx.in_consequence(entry.enqueuer, |tx| {
                tx.merge_onto(repo, &pull, base_sha, &request)
            })?;
            tx.update_ref(repo, &branch_ref(&temporary), Some(sha), true).map(|()| sha)
        });
        let Ok(sha) = built else {
            return self.set_build(repo, branch, entry, Build::Conflict(base_sha));
        };
        let group =
            MergeGroup { branch: temporary, sha, base: branch.into(), base_sha, at: self.now };
        self.set_build(repo, branch, entry, Build::Group(group.clone()))?;
        // In the enqueuer's name, so what `GITHUB_TOKEN` queued starts no workflows, as on GitHub.
        self.in_consequence(entry.enqueuer, |tx| {
            tx.emit_pull(repo, number, PullAction::GroupRequested(group))
        })
    }

    /// Merges the first entries, or drops the very first. A later one that fails stays until then,
    /// since the fault may be that of one ahead of it.
    fn settle_front(
        &mut self,
        repo: Id,
        branch: &str,
        queue: &[QueueEntry],
        rule: QueueRule,
    ) -> Result<bool> {
        let (stored, Some(front)) = (self.world.repo(repo)?, queue.first()) else {
            return Ok(false);
        };
        let built = queue
            .iter()
            .take(rule.max_entries_to_merge.max(1))
            .take_while(|entry| entry.group().is_some());
        let verdicts: Vec<_> = built.map(|entry| stored.verdict(entry, self.now)).collect();
        let has_passed = |verdict: &Option<_>| *verdict == Some(Ok(()));
        let count = match rule.grouping_strategy {
            Grouping::AllGreen => verdicts.iter().take_while(|verdict| has_passed(verdict)).count(),
            Grouping::HeadGreen => verdicts.iter().rposition(has_passed).map_or(0, |last| last + 1),
        };
        if count > 0 {
            let waited = self.now.seconds_since(front.at) / MINUTE;
            let is_due = count >= rule.min_entries_to_merge.min(rule.max_entries_to_merge)
                || waited >= rule.min_entries_to_merge_wait_minutes.into();
            return if is_due {
                self.merge_entries(repo, branch, &queue[..count]).map(|()| true)
            } else {
                Ok(false)
            };
        }
        let may_be_saved =
            rule.grouping_strategy == Grouping::HeadGreen && verdicts.contains(&None);
        match stored.verdict(front, self.now) {
            Some(Err(reason)) if !may_be_saved => {
                self.remove_entry(repo, branch, front, reason).map(|()| true)
            }
            _ => Ok(false),
        }
    }

    /// The base gets them all in one push.
    fn merge_entries(&mut self, repo: Id, branch: &str, entries: &[QueueEntry]) -> Result<()> {
        let groups = || entries.iter().filter_map(|entry| Some((entry, entry.group()?)));
        for (entry, group) in groups() {
            self.remove_entry(repo, branch, entry, Removal::Merge)?;
            self.pull_mut(repo, entry.number)?.base.sha = group.base_sha;
            self.in_consequence(entry.enqueuer, |tx| {
                tx.mark_merged(repo, entry.number, group.sha)
            })?;
        }
        if let Some((_, last)) = groups().next_back() {
            self.push_merge(repo, &branch_ref(branch), last.sha, ActivityKind::MergeQueueMerge)?;
        }
        entries.iter().try_for_each(|entry| {
            self.destroy_group(repo, entry, "merged")?;
            self.delete_merged_head(repo, entry.number)
        })
    }

    fn set_build(
        &mut self,
        repo: Id,
        branch: &str,
        entry: &QueueEntry,
        build: Build,
    ) -> Result<()> {
        self.edit_queue(repo, branch, |queue| {
            if let Some(own) = queue.iter_mut().find(|own| own.id == entry.id) {
                own.build = build;
            }
        })
    }
}
