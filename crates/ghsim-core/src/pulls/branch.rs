//! What a pull request does to branches other than its base: updating, deleting and reverting.

use super::{End, MergeState, NewPull, Pull, merge::rebase};
use crate::{
    Error, ErrorKind, Id, Number, Result, Tx,
    identity::{Level, Permission, Role},
    repos::{Repo, branch_ref},
};

impl Tx {
    /// Brings the base's new commits into the head, by a merge or by a rebase.
    pub fn update_pull_branch(
        &mut self,
        repo: Id,
        number: Number,
        expected_head: Option<&str>,
        by_rebase: bool,
    ) -> Result<()> {
        self.require_on_issue(repo, number, Role::Read)?;
        let pull = self.pull(repo, number)?.clone();
        if !self.is_open(repo, number)? {
            return Err(Error::invalid("Cannot update the branch of a closed pull request."));
        }
        if !self.may_push_to_head(&pull) {
            let message = "user doesn't have permission to update head repository";
            return Err(Error::new(ErrorKind::Denied, message));
        }
        if pull.differs_from(expected_head) {
            return Err(Error::invalid("expected head sha didn’t match current head ref."));
        }
        if !self.world.is_behind(&pull)? {
            return Err(Error::invalid("There are no new commits on the base branch."));
        }

        let (me, base, head) = (self.me()?, pull.base_tip(&self.world), pull.head.sha);
        let tip = if by_rebase {
            let committer = self.signature(me);
            rebase(self.objects_mut(repo)?, &pull, base, &committer)?
                .ok_or_else(|| Error::invalid("rebase conflict between base and head"))?
        } else {
            let tree = self.objects_mut(repo)?.merge(head, base)?.tree();
            let tree =
                tree.ok_or_else(|| Error::invalid("merge conflict between base and head"))?;
            let message = format!("Merge branch '{}' into {}", pull.base.branch, pull.head.branch);
            self.commit_on_behalf(repo, me, tree, vec![head, base], message)?
        };
        self.update_ref(pull.head.repo, &branch_ref(&pull.head.branch), Some(tip), by_rebase)
    }

    /// Opens a pull request that undoes a merged one. `new` gives its text, if any, and `draft`.
    pub fn revert_pull(&mut self, repo: Id, number: Number, new: NewPull) -> Result<Number> {
        self.require_write(repo, Permission::Contents, Role::Write)?;
        let pull = self.pull(repo, number)?.clone();
        let merged = pull.merged.ok_or_else(|| Error::invalid("Pull request is not merged"))?;
        let tip = pull.base_tip(&self.world);
        let objects = self.objects_mut(repo)?;
        let [after, now, before] = [merged, tip, pull.base.sha].map(|oid| objects.commit(oid));
        let tree = objects.merge_trees(Some(after?.tree), now?.tree, before?.tree)?.tree();
        let tree =
            tree.ok_or_else(|| Error::invalid("Pull request cannot be reverted automatically"))?;

        let subject = format!("Revert \"{}\"", self.issue(repo, number)?.title);
        let message = format!("{subject}\n\nThis reverts commit {merged}.");
        let commit = self.commit_on_behalf(repo, self.me()?, tree, vec![tip], message)?;
        let head = format!("revert-{number}-{}", pull.head.branch);
        self.update_ref(repo, &branch_ref(&head), Some(commit), false)?;
        let or = |given: String, default| if given.is_empty() { default } else { given };
        let title = or(new.title, subject);
        let body = or(new.body, format!("Reverts {}#{number}", self.world.repo(repo)?.full_name));
        self.open_pull(
            repo,
            NewPull { title, body, head_repo: repo, head, base: pull.base.branch, ..new },
        )
    }

    pub fn may_push_to_head(&self, pull: &Pull) -> bool {
        self.require_write(pull.head.repo, Permission::Contents, Role::Write).is_ok()
            || self.maintains(pull)
    }

    /// Whether GitHub shows the actor its button for that.
    pub fn is_offered_update(&self, repo: &Repo, pull: &Pull) -> Result<bool> {
        let is_wanted = repo.settings.allow_update_branch
            || self.world.merge_state(repo, pull)? == MergeState::Behind;
        let is_possible =
            repo.is_open_pull(pull) && pull.test_merge.is_some() && self.world.is_behind(pull)?;
        Ok(is_wanted && is_possible && self.may_push_to_head(pull))
    }

    pub fn may_delete_head(&self, repo: &Repo, pull: &Pull) -> bool {
        !repo.is_open_pull(pull)
            && pull.head.tip(&self.world).is_some()
            && self.require_write(pull.head.repo, Permission::Contents, Role::Write).is_ok()
    }

    /// Whether this ref of a fork is the head of a pull request that lets the actor edit it.
    pub fn may_push_as_maintainer(&self, fork: Id, ref_name: &str) -> bool {
        let branch = ref_name.strip_prefix("refs/heads/");
        branch.is_some_and(|branch| {
            self.world.open_pulls_from(fork, branch).any(|pull| self.maintains(pull))
        })
    }

    pub fn maintains_any_branch(&self, fork: Id) -> bool {
        self.world.open_pulls_from_fork(fork).any(|pull| self.maintains(pull))
    }

    /// Automatic deletion. Pull requests that were stacked on the head move to its base.
    pub(super) fn delete_merged_head(&mut self, repo: Id, number: Number) -> Result<()> {
        let (stored, pull) = (self.world.repo(repo)?, self.pull(repo, number)?);
        let branch = pull.head.branch.clone();
        let is_kept = !stored.settings.delete_branch_on_merge
            || pull.is_from_fork()
            || branch == stored.settings.default_branch
            || pull.head.tip(&self.world) != Some(pull.head.sha)
            || stored.forbids_deletion(&branch)
            || self.world.open_pulls_from(repo, &branch).next().is_some();
        if is_kept {
            return Ok(());
        }
        let base = End { sha: pull.base_tip(&self.world), ..pull.base.clone() };
        let stacked = self.world.open_pulls_into(repo, &branch).filter(|other| {
            self.check_no_twin(&other.head, &base).is_ok()
                && self.check_ahead(&other.head, &base).is_ok()
        });
        for other in stacked.map(|other| other.number).collect::<Vec<_>>() {
            self.change_base(repo, other, base.clone(), true)?;
        }
        self.update_ref(repo, &branch_ref(&branch), None, false)
    }

    fn maintains(&self, pull: &Pull) -> bool {
        let may_write = |base: &Repo| {
            self.has_role(base, Role::Write)
                && self.token_allows(base, Permission::Contents, Level::Write)
        };
        pull.maintainer_can_modify && self.world.repo(pull.base.repo).is_ok_and(may_write)
    }
}
