use serde::{Deserialize, Serialize};

use crate::{
    Id, Result, Tx,
    identity::{Permission, Role},
};

/// Classic branch protection.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Protection {
    /// The checks and status contexts that must pass.
    pub checks: Vec<String>,
    /// Whether the head must be up to date with the base.
    pub strict: bool,
    /// How many approvals a merge needs. With any number, even 0, changes need a pull request.
    pub approvals: Option<u32>,
}

impl Tx {
    pub fn protect_branch(
        &mut self,
        repo: Id,
        pattern: &str,
        protection: Protection,
    ) -> Result<()> {
        self.require_write(repo, Permission::Administration, Role::Admin)?;
        self.repo_mut(repo)?.pulls.protection.insert(pattern.into(), protection);
        Ok(())
    }
}
