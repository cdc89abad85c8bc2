use serde::{Deserialize, Serialize};

use crate::{
    Id, Result, Time, Tx,
    identity::{Permission, Role},
};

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

impl Tx {
    pub fn set_secret(&mut self, repo: Id, name: &str, value: SecretValue) -> Result<()> {
        self.require_write(repo, Permission::Secrets, Role::Write)?;
        let (name, now) = (name.to_uppercase(), self.now);
        let secrets = &mut self.repo_mut(repo)?.actions.secrets;
        let created = secrets.get(&name).map_or(now, |secret| secret.created);
        secrets.insert(name, Secret { value, created, updated: now });
        Ok(())
    }

    pub fn set_variable(&mut self, repo: Id, name: &str, value: String) -> Result<()> {
        self.require_write(repo, Permission::ActionsVariables, Role::Write)?;
        let (name, now) = (name.to_uppercase(), self.now);
        let variables = &mut self.repo_mut(repo)?.actions.variables;
        let created = variables.get(&name).map_or(now, |variable| variable.created);
        variables.insert(name, Variable { value, created, updated: now });
        Ok(())
    }
}
