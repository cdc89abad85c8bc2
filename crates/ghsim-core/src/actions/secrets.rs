//! Secrets and variables.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::StoreChange;
use crate::{
    Error, ErrorKind, Id, Result, Table, Time, Tx, World,
    identity::{Level, Permission, Role},
};

const MAX_VALUE: usize = 48 * 1024;

/// Both tables go by name, in upper case.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Vault {
    pub secrets: Table<String, Secret>,
    pub variables: Table<String, Variable>,
}

/// Whose vault is meant.
#[derive(Clone, Copy, Debug)]
pub enum Holder {
    Repo(Id),
    Environment { repo: Id, id: Id },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Secret {
    pub value: SecretValue,
    pub created: Time,
    pub updated: Time,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SecretValue {
    Text(String),
    /// The name of a variable in ghsim's own environment. Its value never enters the world.
    Env(String),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Variable {
    pub value: String,
    pub created: Time,
    pub updated: Time,
}

impl Holder {
    /// Its own id.
    pub fn id(self) -> Id {
        match self {
            Self::Repo(id) | Self::Environment { id, .. } => id,
        }
    }

    fn repo(self) -> Id {
        match self {
            Self::Repo(repo) | Self::Environment { repo, .. } => repo,
        }
    }
}

impl World {
    pub fn vault(&self, holder: Holder) -> Result<&Vault> {
        match holder {
            Holder::Repo(repo) => Ok(&self.repo(repo)?.actions.vault),
            Holder::Environment { repo, id } => Ok(&self.repo(repo)?.environment(id)?.vault),
        }
    }

    pub fn all_secrets(&self) -> impl Iterator<Item = &Secret> {
        let vaults = self.repos.all().flat_map(|repo| {
            let environments = repo.actions.environments.values();
            environments.map(|environment| &environment.vault).chain([&repo.actions.vault])
        });
        vaults.flat_map(|vault| vault.secrets.values())
    }

    /// The `secrets` context of a job. An environment's replace the repository's.
    pub fn secrets_for(&self, repo: Id, environment: Option<&str>) -> BTreeMap<&str, &SecretValue> {
        let secrets = self.vaults_for(repo, environment).flat_map(|vault| vault.secrets.iter());
        secrets.map(|(name, secret)| (name.as_str(), &secret.value)).collect()
    }

    /// The `vars` context of a job.
    pub fn variables_for(&self, repo: Id, environment: Option<&str>) -> BTreeMap<&str, &str> {
        let variables = self.vaults_for(repo, environment).flat_map(|vault| vault.variables.iter());
        variables.map(|(name, variable)| (name.as_str(), variable.value.as_str())).collect()
    }

    fn vaults_for(&self, repo: Id, environment: Option<&str>) -> impl Iterator<Item = &Vault> {
        let repo = self.repo(repo).ok();
        let environment =
            repo.zip(environment).and_then(|(repo, name)| repo.environment_named(name));
        repo.map(|repo| &repo.actions.vault).into_iter().chain(environment.map(|e| &e.vault))
    }
}

impl Tx {
    /// The vault, if the actor may list it. Even in a public repository that takes a collaborator.
    pub fn readable_vault(&self, holder: Holder) -> Result<&Vault> {
        if !self.has_role(self.visible_repo(holder.repo())?, Role::Write) {
            return Err(no_role(Level::Read));
        }
        self.world.vault(holder)
    }

    /// Says whether the secret is new.
    pub fn set_secret(&mut self, holder: Holder, name: &str, value: SecretValue) -> Result<bool> {
        let updated = self.now;
        let secrets = &mut self.vault_mut(holder, Permission::Secrets)?.secrets;
        let name = checked_name("Secret", name)?;
        if matches!(&value, SecretValue::Text(text) if text.len() > MAX_VALUE) {
            return Err(Error::invalid("Value is too large."));
        }
        let before = secrets.get(&name).map(|secret| secret.created);
        secrets.insert(name.clone(), Secret { value, created: before.unwrap_or(updated), updated });
        let action = if before.is_none() { "created" } else { "edited" };
        self.emit(holder.repo(), StoreChange::Secret { action, holder, name })?;
        Ok(before.is_none())
    }

    pub fn delete_secret(&mut self, holder: Holder, name: &str) -> Result<()> {
        let name = name.to_uppercase();
        let secrets = &mut self.vault_mut(holder, Permission::Secrets)?.secrets;
        secrets.remove(&name).ok_or_else(Error::not_found)?;
        self.emit(holder.repo(), StoreChange::Secret { action: "deleted", holder, name })
    }

    /// Adds a variable, whose name must be free.
    pub fn set_variable(&mut self, holder: Holder, name: &str, value: String) -> Result<()> {
        self.store_variable(holder, name, value, None)
    }

    pub fn edit_variable(
        &mut self,
        holder: Holder,
        name: &str,
        new_name: Option<&str>,
        value: Option<String>,
    ) -> Result<()> {
        let old = self.take_variable(holder, name)?;
        let value = value.unwrap_or(old.value);
        self.store_variable(holder, new_name.unwrap_or(name), value, Some(old.created))
    }

    pub fn delete_variable(&mut self, holder: Holder, name: &str) -> Result<()> {
        let (name, value) = (name.to_uppercase(), self.take_variable(holder, name)?.value);
        self.emit(holder.repo(), StoreChange::Variable { action: "deleted", holder, name, value })
    }

    fn take_variable(&mut self, holder: Holder, name: &str) -> Result<Variable> {
        let variables = &mut self.vault_mut(holder, Permission::ActionsVariables)?.variables;
        variables.remove(&name.to_uppercase()).ok_or_else(Error::not_found)
    }

    fn store_variable(
        &mut self,
        holder: Holder,
        name: &str,
        value: String,
        created: Option<Time>,
    ) -> Result<()> {
        let (updated, action) = (self.now, if created.is_none() { "created" } else { "edited" });
        let variables = &mut self.vault_mut(holder, Permission::ActionsVariables)?.variables;
        let name = checked_name("Variable", name)?;
        if variables.get(&name).is_some() {
            return Err(Error::new(
                ErrorKind::Conflict,
                "Already exists - Variable already exists",
            ));
        }
        match value.len() {
            0 => return Err(Error::invalid("Variable value cannot be empty.")),
            1..=MAX_VALUE => {}
            _ => return Err(Error::invalid("Value is too large.")),
        }
        let created = created.unwrap_or(updated);
        variables.insert(name.clone(), Variable { value: value.clone(), created, updated });
        self.emit(holder.repo(), StoreChange::Variable { action, holder, name, value })
    }

    /// The vault, if the actor may change it. `permission` is the one that a repository's takes.
    fn vault_mut(&mut self, holder: Holder, permission: Permission) -> Result<&mut Vault> {
        let permission = match holder {
            Holder::Repo(_) => permission,
            Holder::Environment { .. } => Permission::Environments,
        };
        self.require_write(holder.repo(), permission, Role::Write).map_err(|error| {
            if error.kind == ErrorKind::Concealed { no_role(Level::Write) } else { error }
        })?;
        let actions = &mut self.repo_mut(holder.repo())?.actions;
        match holder {
            Holder::Repo(_) => Ok(&mut actions.vault),
            Holder::Environment { id, .. } => {
                Ok(&mut actions.environments.get_mut(&id).ok_or_else(Error::not_found)?.vault)
            }
        }
    }
}

fn no_role(level: Level) -> Error {
    let level = <&str>::from(level);
    let message = format!(
        "You must have repository {level} permissions or have the repository secrets fine-grained permission."
    );
    Error::new(ErrorKind::Denied, message)
}

/// The name in upper case. `noun` says of what.
fn checked_name(noun: &str, name: &str) -> Result<String> {
    let name = name.to_uppercase();
    let is_word = name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if !is_word {
        Err(Error::invalid(format!(
            "{noun} names can only contain alphanumeric characters ([a-z], [A-Z], [0-9]) or underscores (_). Spaces are not allowed. Must start with a letter ([a-z], [A-Z]) or underscores (_)."
        )))
    } else if name.starts_with("GITHUB_") {
        Err(Error::invalid(format!("{noun} names must not start with GITHUB_.")))
    } else {
        Ok(name)
    }
}
