//! The values that an organization's custom properties have for a repository.

use serde::{Deserialize, Serialize};

use crate::{Error, Id, Result, Tx, identity::AccountKind};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(untagged)]
pub enum PropertyValue {
    One(String),
    Many(Vec<String>),
}

impl Tx {
    /// Properties are defined nowhere else in a world, so only a seed calls this.
    pub fn set_property(&mut self, repo: Id, name: &str, value: PropertyValue) -> Result<()> {
        if self.world.account(self.world.repo(repo)?.owner).kind != AccountKind::Organization {
            return Err(Error::invalid("Only an organization's repository has custom properties"));
        }
        self.repo_mut(repo)?.properties.insert(name.into(), value);
        Ok(())
    }
}
