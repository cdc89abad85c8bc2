//! Keeps pull requests in step with their branches.

use ghsim_git::{FileDiff, Oid};

use super::{Pull, PullAction, PullChange, PullHappening};
use crate::{
    Change, Id, Number, Result, Tx,
    identity::{AccountKind, Role},
    issues::{Happening, IssueAction, IssueChange},
    lag::Work,
    repos::{DeploymentChange, RefChange, RefUpdate, RepoChange},
};

pub(crate) fn follow(tx: &mut Tx, repo: Id, change: &Change) -> Result<()> {
    match change {
        Change::Ref(RefChange::Pushed(update)) => {
            tx.follow_push(repo, update)?;
            tx.run_queues(repo)
        }
        Change::Issue(IssueChange { number, action: IssueAction::Closed })
            if tx.pull(repo, *number).is_ok() =>
        {
            tx.follow_closing(repo, *number)
        }
        Change::Pull(PullChange { number, .. }) => {
            tx.fire_auto_merge(repo, *number)?;
            tx.run_queues(repo)
        }
        Change::Check(_) | Change::Protection(_) if tx.world.repo(repo).is_ok() => {
            tx.fire_auto_merges(repo)?;
            tx.run_queues(repo)
        }
        Change::Repo(
            RepoChange::Created | RepoChange::Renamed { .. } | RepoChange::Transferred { .. },
        ) => tx.inherit_rulesets(repo),
        Change::Deployment(DeploymentChange::Created { id }) => tx.follow_deployment(repo, *id),
        Change::Repo(RepoChange::Forked { fork }) => tx.inherit_rulesets(*fork),
        _ => Ok(()),
    }
}

impl Tx {
    /// Works out the merge base and the test merge, and points `refs/pull/N/*` at them.
    pub(super) fn refresh_pull(&mut self, repo: Id, number: Number) -> Result<()> {
        let pull = self.pull(repo, number)?;
        let (id, base, head) = (pull.id, pull.base_tip(&self.world), pull.head.sha);
        let author = self.issue(repo, number)?.post.author;
        let objects = self.objects_mut(repo)?;
        let merge_base = objects.merge_base(base, head)?;
        let tree = objects.merge(base, head)?.tree();
        let message = format!("Merge {head} into {base}");
        let commit = |tree| self.commit_on_behalf(repo, author, tree, vec![base, head], message);
        let test_merge = tree.map(commit).transpose()?;

        let pull = self.pull_mut(repo, number)?;
        pull.merge_base = merge_base.unwrap_or(pull.merge_base);
        pull.test_merge = test_merge;
        let refs = &mut self.repo_mut(repo)?.refs;
        refs.insert(format!("refs/pull/{number}/head"), head);
        match test_merge {
            Some(commit) => refs.insert(format!("refs/pull/{number}/merge"), commit),
            None => refs.remove(&format!("refs/pull/{number}/merge")),
        };
        self.start_work(Work::Mergeable(id));
        self.move_threads(repo, number)
    }

    fn follow_closing(&mut self, repo: Id, number: Number) -> Result<()> {
        self.refile(repo, number, |tx| Ok(tx.repo_mut(repo)?.pulls.open.remove(&number)))?;
        self.repo_mut(repo)?.refs.remove(&format!("refs/pull/{number}/merge"));
        if self.pull(repo, number)?.merged.is_some() {
            return Ok(());
        }
        self.cancel_auto_merge(repo, number, "Pull request was closed")?;
        self.run_queues(repo)
    }

    fn follow_push(&mut self, pushed: Id, update: &RefUpdate) -> Result<()> {
        let Some(branch) = update.branch() else { return Ok(()) };
        let heads = self.world.open_pulls_from(pushed, branch).map(|pull| (pull, true));
        let bases = self.world.open_pulls_into(pushed, branch).map(|pull| (pull, false));
        let mut touched: Vec<_> = heads
            .chain(bases)
            .map(|(pull, is_head)| (pull.base.repo, pull.number, is_head))
            .collect();
        touched.sort_unstable();
        for (repo, number, is_head) in touched {
            // What followed from one of them may have merged another.
            if !self.is_open(repo, number)? {
                continue;
            }
            match update.after {
                Some(after) if is_head => self.move_head(repo, number, after, update.forced)?,
                Some(_) => self.move_base(repo, number, update)?,
                None if is_head => self.mark_closed(repo, number, None, None)?,
                None => {
                    self.record_pull(repo, number, PullHappening::BaseDeleted)?;
                    self.mark_closed(repo, number, None, None)?;
                }
            }
        }
        if update.before.is_none() || update.after.is_none() {
            self.note_fate_of_head(pushed, branch, update.after)?;
        }
        Ok(())
    }

    /// Tells closed pull requests that their head was deleted, or is back where it was.
    fn note_fate_of_head(&mut self, pushed: Id, branch: &str, tip: Option<Oid>) -> Result<()> {
        let is_news = |pull: &&Pull| {
            let issue = self.issue(pull.base.repo, pull.number).into_iter();
            let was_deleted =
                issue.flat_map(|issue| &issue.timeline).rev().find_map(|event| match event.what {
                    Happening::Pull(PullHappening::HeadDeleted) => Some(true),
                    Happening::Pull(PullHappening::HeadRestored) => Some(false),
                    _ => None,
                });
            tip == (was_deleted == Some(true)).then_some(pull.head.sha)
        };
        let pulls = self.world.pulls_from(pushed, branch).map(|(_, pull)| pull);
        let pulls: Vec<_> =
            pulls.filter(is_news).map(|pull| (pull.base.repo, pull.number)).collect();
        let fate =
            if tip.is_some() { PullHappening::HeadRestored } else { PullHappening::HeadDeleted };
        pulls
            .into_iter()
            .try_for_each(|(repo, number)| self.record_pull(repo, number, fate.clone()))
    }

    fn move_head(&mut self, repo: Id, number: Number, after: Oid, forced: bool) -> Result<()> {
        let (pusher, earlier) = (self.me()?, self.pull(repo, number)?.clone());
        let (before, base) = (earlier.head.sha, earlier.base_tip(&self.world));
        let pull = self.touch_pull(repo, number)?;
        (pull.head.sha, pull.base.sha) = (after, base);
        self.refresh_pull(repo, number)?;
        if forced {
            self.record_pull(repo, number, PullHappening::HeadForcePushed { before, after })?;
        }

        // Each event can fire an auto-merge, so all that stands in its way is put in place first.
        let (objects, pull) = (self.world.objects(repo)?, self.pull(repo, number)?);
        let is_spent = self.check_ahead(&pull.head, &pull.base).is_err();
        let mut dismissals = Vec::new();
        if !make_same_changes(&earlier.diff(objects)?, &pull.diff(objects)?) {
            let moment = self.world.new_id();
            let pull = self.pull_mut(repo, number)?;
            (pull.last_pusher, pull.last_push) = (pusher, moment);
            dismissals = self.void_stale_approvals(repo, number)?;
        }
        let is_trusted = self.world.account(pusher).kind == AccountKind::Bot
            || self.world.role(pusher, self.world.repo(repo)?) >= Some(Role::Write);
        if is_spent {
            self.cancel_auto_merge(repo, number, "Pull request was closed")?;
        } else if !is_trusted {
            let reason = "Head branch was pushed to by a user without write access";
            self.cancel_auto_merge(repo, number, reason)?;
        }

        self.emit_pull(repo, number, PullAction::Synchronized { before, after })?;
        dismissals.into_iter().try_for_each(|action| self.emit_pull(repo, number, action))?;
        if is_spent {
            self.mark_closed(repo, number, None, None)
        } else {
            self.request_code_owners(repo, number)
        }
    }

    fn move_base(&mut self, repo: Id, number: Number, update: &RefUpdate) -> Result<()> {
        let pull = self.pull(repo, number)?;
        let tip = pull.base_tip(&self.world);
        // GitHub notices when someone merges with git and pushes the result.
        if self.world.objects(repo)?.is_ancestor(pull.head.sha, tip)? {
            self.mark_merged(repo, number, tip)?;
            return self.delete_merged_head(repo, number);
        }
        if let Some(before) = update.before.filter(|_| update.forced) {
            self.pull_mut(repo, number)?.base.sha = tip;
            self.record_pull(repo, number, PullHappening::BaseForcePushed { before, after: tip })?;
        }
        self.refresh_pull(repo, number)?;
        // Its conflict may be gone.
        self.fire_auto_merge(repo, number)
    }
}

/// Whether two diffs add and remove the same lines, as they do after a clean merge from the base.
fn make_same_changes(one: &[FileDiff], other: &[FileDiff]) -> bool {
    fn changes(file: &FileDiff) -> (&str, Option<Oid>, Vec<&str>) {
        let lines =
            file.hunks().unwrap_or_default().lines().filter(|line| line.starts_with(['+', '-']));
        (&file.path, file.hunks().is_none().then_some(file.blob), lines.collect())
    }
    one.iter().map(changes).eq(other.iter().map(changes))
}
