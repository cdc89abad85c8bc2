//! Where webhooks are sent.

use serde::{Deserialize, Serialize};

use crate::{Id, Time, Tx};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum HookOwner {
    Repo(Id),
    Org(Id),
    App(Id),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Hook {
    pub id: Id,
    pub owner: HookOwner,
    pub config: HookConfig,
    pub created: Time,
    pub updated: Time,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HookConfig {
    pub url: String,
    pub secret: Option<String>,
    /// Event names, or `*`.
    pub events: Vec<String>,
}

impl Tx {
    pub fn create_hook(&mut self, owner: HookOwner, config: HookConfig) -> Id {
        let id = self.world.new_small_id();
        self.world
            .hooks
            .insert(id, Hook { id, owner, config, created: self.now, updated: self.now });
        id
    }
}
