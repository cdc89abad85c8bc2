//! Whether a repository runs workflows at all, with what rights, and whose need an approval.

use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::{RunChange, StoreChange};
use crate::{
    Error, ErrorKind, Id, Result, Tx, World,
    checks::Conclusion,
    identity::{ACTIONS_BOT, Association, Permission, Role},
    repos::{Repo, Settings},
};

/// What the token of a job without `permissions` may do.
#[derive(
    Clone, Copy, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema, IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum DefaultPermissions {
    Read,
    Write,
}

/// Whose pull requests from forks get their runs only after an approval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ForkApproval {
    Nobody,
    FirstTimeContributors,
    AllExternalContributors,
}

impl World {
    pub fn needs_approval_from_fork(&self, repo: &Repo, account: Id) -> bool {
        let is_outsider = self.role(account, repo).is_none();
        match repo.settings.actions_fork_approval {
            ForkApproval::Nobody => false,
            ForkApproval::AllExternalContributors => is_outsider,
            ForkApproval::FirstTimeContributors => {
                is_outsider && self.association(account, repo) == Association::None
            }
        }
    }
}

impl Tx {
    /// An App has no role, so its permission is enough.
    pub fn actions_settings(&self, repo: Id) -> Result<&Settings> {
        self.require_read(repo, Permission::Administration)?;
        let repo = self.world.repo(repo)?;
        if self.actor.app().is_none() && !self.has_role(repo, Role::Admin) {
            let message = "You must have repository read permissions or have the repository Actions policies fine-grained permission.";
            return Err(Error::new(ErrorKind::Denied, message));
        }
        Ok(&repo.settings)
    }

    /// `edit` changes only the settings whose names start with `actions_`.
    pub fn edit_actions_settings(
        &mut self,
        repo: Id,
        edit: impl FnOnce(&mut Settings),
    ) -> Result<()> {
        self.require_write(repo, Permission::Administration, Role::Admin)?;
        let settings = &mut self.repo_mut(repo)?.settings;
        let before = settings.clone();
        edit(settings);
        if *settings == before { Ok(()) } else { self.emit(repo, StoreChange::Permissions) }
    }

    /// Lets a run that ended as `action_required` go ahead, as its next attempt.
    pub fn approve_run(&mut self, repo: Id, id: Id) -> Result<()> {
        self.require_actions_write(repo)?;
        let run = self.world.repo(repo)?.run(id)?;
        let refusal = |message| Err(Error::new(ErrorKind::Forbidden, message));
        if run.event != "pull_request" || (run.head_repo == repo && run.actor != ACTIONS_BOT) {
            return refusal(
                "This run is not from a fork pull request or queued by the Actions bot",
            );
        }
        if run.scripted || run.progress().conclusion() != Some(Conclusion::ActionRequired) {
            return refusal("This workflow run is not waiting for approval");
        }
        self.open_attempt(repo, id, &[])?;
        self.emit(repo, RunChange::Approved(id))
    }
}
