//! Merging and renaming branches, outside pull requests.

use ghsim_git::Oid;

use super::{Settings, branch_ref};
use crate::{
    Error, ErrorKind, Id, Result, Tx,
    identity::{Permission, Role},
};

/// What bringing a fork's branch up to date took.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Synced {
    None,
    FastForward,
    Merge,
}

fn not_found(message: &str) -> Error {
    Error::new(ErrorKind::NotFound, message)
}

impl Tx {
    /// Returns the merge commit, or none if `base` has all of `head`. It never fast-forwards.
    pub fn merge_branch(
        &mut self,
        repo: Id,
        base: &str,
        head: &str,
        message: Option<String>,
    ) -> Result<Option<Oid>> {
        self.require_write(repo, Permission::Contents, Role::Write)?;
        let (stored, branch) =
            (self.world.repo(repo)?, base.strip_prefix("refs/heads/").unwrap_or(base));
        let ours = stored.branch(branch).ok_or_else(|| not_found("Base does not exist"))?;
        let theirs = self
            .world
            .resolve_commit(stored, head)
            .ok_or_else(|| not_found("Head does not exist"))?;
        if self.world.objects(repo)?.is_ancestor(theirs, ours)? {
            return Ok(None);
        }
        let message = message.unwrap_or_else(|| format!("Merge {head} into {base}"));
        let merge = self.merge_commit(repo, ours, theirs, message, "Merge conflict")?;
        self.advance_branch(repo, branch, merge)?;
        Ok(Some(merge))
    }

    /// Also returns the upstream branch, as `owner:branch`.
    pub fn merge_upstream(&mut self, repo: Id, branch: &str) -> Result<(Synced, String)> {
        self.require_write(repo, Permission::Contents, Role::Write)?;
        let fork = self.world.repo(repo)?;
        let ours = fork.branch(branch).ok_or_else(|| not_found("Branch not found"))?;
        let parent = self.visible_repo(
            fork.parent.ok_or_else(|| Error::invalid("This repository is not a fork"))?,
        )?;
        let source =
            if parent.branch(branch).is_some() { branch } else { &parent.settings.default_branch };
        let theirs = parent.branch(source).ok_or_else(|| not_found("Branch not found"))?;
        let upstream = format!("{}:{source}", self.world.account(parent.owner).login);
        let objects = self.world.objects(repo)?;
        let (synced, tip) = if objects.is_ancestor(theirs, ours)? {
            return Ok((Synced::None, upstream));
        } else if objects.is_ancestor(ours, theirs)? {
            (Synced::FastForward, theirs)
        } else {
            let message = format!("Merge branch '{upstream}' into {branch}");
            (
                Synced::Merge,
                self.merge_commit(repo, ours, theirs, message, "There are merge conflicts")?,
            )
        };
        let name = branch_ref(branch);
        if let Some(refusal) =
            self.workflow_refusal(repo, &self.plan_ref_update(repo, &name, Some(tip))?)?
        {
            return Err(Error::invalid(refusal));
        }
        self.update_ref(repo, &name, Some(tip), false)?;
        Ok((synced, upstream))
    }

    /// Pull requests into the branch follow it, as does its protection. Those from it are closed.
    pub fn rename_branch(&mut self, repo: Id, old: &str, new: &str) -> Result<()> {
        self.require_write(repo, Permission::Contents, Role::Write)?;
        let stored = self.world.repo(repo)?;
        let tip = stored.branch(old).ok_or_else(|| not_found("Branch not found"))?;
        if stored.branch(new).is_some() {
            return Err(Error::invalid("New branch already exists"));
        }
        let is_default = stored.settings.default_branch == old;
        if is_default || stored.is_protected(old) {
            self.require_write(repo, Permission::Administration, Role::Admin).map_err(|error| {
                match error.kind {
                    ErrorKind::Concealed => Error::admins_only(),
                    _ => error,
                }
            })?;
        }
        let settings = Settings { default_branch: new.into(), ..stored.settings.clone() };
        let based: Vec<_> = self.world.open_pulls_into(repo, old).map(|pull| pull.number).collect();
        self.update_ref(repo, &branch_ref(new), Some(tip), false)?;
        self.in_consequence(self.me()?, |tx| {
            if let Some(rule) = tx.world.repo(repo)?.protection_named(old).cloned() {
                tx.save_protection(repo, Some(rule.id), new, rule.protection)?;
            }
            if is_default {
                tx.update_settings(repo, settings)?;
            }
            based.into_iter().try_for_each(|number| tx.retarget_pull(repo, number, new))?;
            tx.update_ref(repo, &branch_ref(old), None, true)
        })
    }

    pub(super) fn merge_commit(
        &mut self,
        repo: Id,
        ours: Oid,
        theirs: Oid,
        message: String,
        conflict: &str,
    ) -> Result<Oid> {
        let tree = self.objects_mut(repo)?.merge(ours, theirs)?.tree();
        let tree = tree.ok_or_else(|| Error::new(ErrorKind::Conflict, conflict))?;
        self.commit_on_behalf(repo, self.me()?, tree, vec![ours, theirs], message)
    }
}
