use serde::{Deserialize, Serialize};

use super::{StoreChange, Vault};
use crate::{
    Error, Id, Result, Time, Tx,
    identity::{Permission, Role},
    pulls::Reviewer,
    repos::Repo,
};

const MAX_WAIT_MINUTES: u32 = 43_200;
const MAX_REVIEWERS: usize = 6;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Environment {
    pub id: Id,
    pub name: String,
    pub rules: EnvironmentRules,
    pub vault: Vault,
    pub created: Time,
    pub updated: Time,
}

/// What a job must pass before it gets the environment.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct EnvironmentRules {
    /// In minutes.
    pub wait_timer: u32,
    /// One of them must approve.
    pub reviewers: Vec<Reviewer>,
    pub prevent_self_review: bool,
    /// Without one, any ref may deploy.
    pub branches: Option<BranchPolicy>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BranchPolicy {
    Protected,
    Custom,
}

impl Repo {
    pub fn environment(&self, id: Id) -> Result<&Environment> {
        self.actions.environments.get(&id).ok_or_else(Error::not_found)
    }

    pub fn environment_named(&self, name: &str) -> Option<&Environment> {
        self.actions.environments.values().find(|known| known.name.eq_ignore_ascii_case(name))
    }
}

impl Tx {
    /// Makes the environment, or gives it these rules.
    ///
    /// A job that names one which does not exist calls this [`in_consequence`](Self::in_consequence).
    pub fn put_environment(&mut self, repo: Id, name: &str, rules: EnvironmentRules) -> Result<Id> {
        self.require_write(repo, Permission::Administration, Role::Admin)?;
        let exists = |reviewer: &Reviewer| match reviewer {
            Reviewer::User(user) => self.world.identities.accounts.get(user).is_some(),
            Reviewer::Team(team) => self.world.identities.teams.get(team).is_some(),
        };
        let faults = [
            ("name", name.trim().is_empty() || name.chars().count() > 255),
            ("wait_timer", rules.wait_timer > MAX_WAIT_MINUTES),
            ("reviewers", rules.reviewers.len() > MAX_REVIEWERS),
            ("reviewers", !rules.reviewers.iter().all(exists)),
        ];
        if let Some((field, _)) = faults.into_iter().find(|(_, is_wrong)| *is_wrong) {
            return Err(Error::field("Environment", field, "invalid"));
        }
        let now = self.now;
        let (environment, action) = match self.world.repo(repo)?.environment_named(name).cloned() {
            Some(known) if known.rules == rules => return Ok(known.id),
            Some(known) => (Environment { rules, updated: now, ..known }, "edited"),
            None => {
                let (id, name, vault) = (self.world.new_id(), name.into(), Vault::default());
                (Environment { id, name, rules, vault, created: now, updated: now }, "created")
            }
        };
        let (id, name) = (environment.id, environment.name.clone());
        self.repo_mut(repo)?.actions.environments.insert(id, environment);
        self.emit(repo, StoreChange::Environment { action, name })?;
        Ok(id)
    }

    pub fn delete_environment(&mut self, repo: Id, id: Id) -> Result<()> {
        self.require_write(repo, Permission::Administration, Role::Admin)?;
        let environment = self.repo_mut(repo)?.actions.environments.remove(&id);
        let name = environment.ok_or_else(Error::not_found)?.name;
        self.emit(repo, StoreChange::Environment { action: "deleted", name })
    }
}
