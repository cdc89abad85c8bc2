use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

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
    /// What [`BranchPolicy::Custom`] lets deploy.
    #[serde(default)]
    pub patterns: Vec<RefPattern>,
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

/// A deployment branch policy, in GitHub's words.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RefPattern {
    pub id: Id,
    pub name: String,
    pub kind: RefKind,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum RefKind {
    #[default]
    Branch,
    Tag,
}

impl Environment {
    /// Only an environment with custom policies has a list of them.
    pub fn custom_patterns(&self) -> Result<&[RefPattern]> {
        let is_custom = self.rules.branches == Some(BranchPolicy::Custom);
        is_custom.then_some(&self.patterns[..]).ok_or_else(Error::not_found)
    }

    pub fn pattern(&self, id: Id) -> Result<&RefPattern> {
        self.custom_patterns()?.iter().find(|known| known.id == id).ok_or_else(Error::not_found)
    }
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
            Some(mut known) => {
                known.patterns.retain(|_| rules.branches == Some(BranchPolicy::Custom));
                (Environment { rules, updated: now, ..known }, "edited")
            }
            None => {
                let (id, name, vault) = (self.world.new_id(), name.into(), Vault::default());
                let (patterns, created, updated) = (Vec::new(), now, now);
                (Environment { id, name, rules, patterns, vault, created, updated }, "created")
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

    /// Gives the policy's id, and whether it is new.
    pub fn add_ref_pattern(
        &mut self,
        repo: Id,
        environment: Id,
        name: &str,
        kind: RefKind,
    ) -> Result<(Id, bool)> {
        self.require_write(repo, Permission::Administration, Role::Admin)?;
        let known = self.world.repo(repo)?.environment(environment)?.custom_patterns()?;
        if let Some(same) = known.iter().find(|known| known.name == name && known.kind == kind) {
            return Ok((same.id, false));
        }
        let id = self.world.new_id();
        let pattern = RefPattern { id, name: checked_pattern(name)?, kind };
        self.environment_mut(repo, environment)?.patterns.push(pattern.clone());
        self.emit_pattern(repo, environment, "created", pattern).map(|()| (id, true))
    }

    pub fn rename_ref_pattern(
        &mut self,
        repo: Id,
        environment: Id,
        id: Id,
        name: &str,
    ) -> Result<()> {
        self.require_write(repo, Permission::Administration, Role::Admin)?;
        let mut patterns = self.environment_mut(repo, environment)?.patterns.iter_mut();
        let pattern = patterns.find(|known| known.id == id).ok_or_else(Error::not_found)?;
        pattern.name = checked_pattern(name)?;
        let pattern = pattern.clone();
        self.emit_pattern(repo, environment, "edited", pattern)
    }

    pub fn delete_ref_pattern(&mut self, repo: Id, environment: Id, id: Id) -> Result<()> {
        self.require_write(repo, Permission::Administration, Role::Admin)?;
        let stored = self.environment_mut(repo, environment)?;
        let pattern = stored.pattern(id)?.clone();
        stored.patterns.retain(|known| known.id != id);
        self.emit_pattern(repo, environment, "deleted", pattern)
    }

    fn emit_pattern(
        &mut self,
        repo: Id,
        environment: Id,
        action: &'static str,
        pattern: RefPattern,
    ) -> Result<()> {
        let environment = self.world.repo(repo)?.environment(environment)?.name.clone();
        self.emit(repo, StoreChange::RefPattern { action, environment, pattern })
    }

    pub(super) fn environment_mut(&mut self, repo: Id, id: Id) -> Result<&mut Environment> {
        self.repo_mut(repo)?.actions.environments.get_mut(&id).ok_or_else(Error::not_found)
    }
}

fn checked_pattern(name: &str) -> Result<String> {
    let blank = || Error::field("GateBranchPolicy", "name", "missing_field");
    if name.trim().is_empty() { Err(blank()) } else { Ok(name.into()) }
}
