//! Secrets and variables.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Holder, Sharing, Shelf, StoreChange};
use crate::{Error, ErrorKind, Id, Result, Time, Tx};

const MAX_VALUE: usize = 48 * 1024;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Secret {
    pub value: SecretValue,
    /// Only an organization's has one.
    #[serde(default)]
    pub sharing: Option<Sharing>,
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
    /// Only an organization's has one.
    #[serde(default)]
    pub sharing: Option<Sharing>,
    pub created: Time,
    pub updated: Time,
}

/// What is left out stays as it is.
#[derive(Clone, Debug, Default)]
pub struct VariableEdit {
    pub name: Option<String>,
    pub value: Option<String>,
    pub sharing: Option<Sharing>,
}

impl Tx {
    /// Says whether the secret is new.
    pub fn set_secret(
        &mut self,
        holder: Holder,
        name: &str,
        value: SecretValue,
        sharing: Option<Sharing>,
    ) -> Result<bool> {
        self.require_vault_write(holder, Shelf::Secrets)?;
        self.check_sharing(holder, &sharing)?;
        let (name, updated) = (checked_name("Secret", name)?, self.now);
        if matches!(&value, SecretValue::Text(text) if text.len() > MAX_VALUE) {
            return Err(Error::invalid("Value is too large."));
        }
        let secrets = &mut self.vault_mut(holder)?.secrets;
        let before = secrets.get(&name).map(|secret| secret.created);
        let created = before.unwrap_or(updated);
        secrets.insert(name.clone(), Secret { value, sharing, created, updated });
        let action = if before.is_none() { "created" } else { "edited" };
        self.emit(holder.place(), StoreChange::Secret { action, holder, name })?;
        Ok(before.is_none())
    }

    pub fn delete_secret(&mut self, holder: Holder, name: &str) -> Result<()> {
        self.require_vault_write(holder, Shelf::Secrets)?;
        let name = name.to_ascii_uppercase();
        self.vault_mut(holder)?.secrets.remove(&name).ok_or_else(Error::not_found)?;
        self.emit(holder.place(), StoreChange::Secret { action: "deleted", holder, name })
    }

    /// Adds a variable, whose name must be free.
    pub fn set_variable(
        &mut self,
        holder: Holder,
        name: &str,
        value: String,
        sharing: Option<Sharing>,
    ) -> Result<()> {
        self.require_vault_write(holder, Shelf::Variables)?;
        self.check_sharing(holder, &sharing)?;
        let variable = Variable { value, sharing, created: self.now, updated: self.now };
        self.store_variable(holder, name, variable, "created")
    }

    pub fn edit_variable(&mut self, holder: Holder, name: &str, edit: VariableEdit) -> Result<()> {
        self.require_vault_write(holder, Shelf::Variables)?;
        let old = self.take_variable(holder, name)?;
        self.check_sharing(holder, &edit.sharing)?;
        let variable = Variable {
            value: edit.value.unwrap_or(old.value),
            sharing: edit.sharing.or(old.sharing),
            created: old.created,
            updated: self.now,
        };
        self.store_variable(holder, edit.name.as_deref().unwrap_or(name), variable, "edited")
    }

    pub fn delete_variable(&mut self, holder: Holder, name: &str) -> Result<()> {
        self.require_vault_write(holder, Shelf::Variables)?;
        let (name, value) = (name.to_ascii_uppercase(), self.take_variable(holder, name)?.value);
        self.emit(holder.place(), StoreChange::Variable { action: "deleted", holder, name, value })
    }

    /// The repositories that an organization's secret or variable is shared with, one by one.
    pub fn selection(&self, holder: Holder, shelf: Shelf, name: &str) -> Result<BTreeSet<Id>> {
        let (vault, name) = (self.readable_vault(holder, shelf)?, name.to_ascii_uppercase());
        let sharing = match shelf {
            Shelf::Secrets => vault.secrets.get(&name).map(|secret| &secret.sharing),
            Shelf::Variables => vault.variables.get(&name).map(|variable| &variable.sharing),
        };
        match sharing.ok_or_else(Error::not_found)? {
            Some(Sharing::Selected(repos)) => Ok(repos.clone()),
            _ => Err(Error::new(ErrorKind::Conflict, "The visibility is not set to 'selected'.")),
        }
    }

    pub fn edit_selection(
        &mut self,
        holder: Holder,
        shelf: Shelf,
        name: &str,
        edit: impl FnOnce(&mut BTreeSet<Id>),
    ) -> Result<()> {
        let mut repos = self.selection(holder, shelf, name)?;
        repos.retain(|id| self.world.repo(*id).is_ok_and(|it| Some(it.owner) == holder.org()));
        edit(&mut repos);
        let sharing = Some(Sharing::Selected(repos));
        if shelf == Shelf::Variables {
            return self.edit_variable(
                holder,
                name,
                VariableEdit { sharing, ..Default::default() },
            );
        }
        let secret = self.world.vault(holder)?.secrets.get(&name.to_ascii_uppercase());
        let value = secret.ok_or_else(Error::not_found)?.value.clone();
        self.set_secret(holder, name, value, sharing).map(drop)
    }

    fn take_variable(&mut self, holder: Holder, name: &str) -> Result<Variable> {
        let variables = &mut self.vault_mut(holder)?.variables;
        variables.remove(&name.to_ascii_uppercase()).ok_or_else(Error::not_found)
    }

    fn store_variable(
        &mut self,
        holder: Holder,
        name: &str,
        variable: Variable,
        action: &'static str,
    ) -> Result<()> {
        let variables = &mut self.vault_mut(holder)?.variables;
        let name = checked_name("Variable", name)?;
        if variables.get(&name).is_some() {
            return Err(Error::new(
                ErrorKind::Conflict,
                "Already exists - Variable already exists",
            ));
        }
        let value = variable.value.clone();
        match value.len() {
            0 => return Err(Error::invalid("Variable value cannot be empty.")),
            1..=MAX_VALUE => {}
            _ => return Err(Error::invalid("Value is too large.")),
        }
        variables.insert(name.clone(), variable);
        self.emit(holder.place(), StoreChange::Variable { action, holder, name, value })
    }
}

/// The name in upper case. `noun` says of what.
fn checked_name(noun: &str, name: &str) -> Result<String> {
    let name = name.to_ascii_uppercase();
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
