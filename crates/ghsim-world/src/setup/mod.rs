//! What a world file says that is not GitHub's state.

mod actions;
mod network;

use std::collections::BTreeMap;

use ghsim_git::Oid;
use ghsim_yaml::Placeholders;
use serde::{Deserialize, Serialize};

pub(crate) use actions::ActionsSection;
pub use actions::{ActionSource, ActionsSetup, RunPolicy, Stub};
pub use network::Network;

use crate::Fault;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Setup {
    /// The name of the user or token that commands act as.
    pub viewer: String,
    pub faults: Vec<Fault>,
    pub network: Network,
    pub actions: ActionsSetup,
    /// The seeded commits that have an `id`.
    pub shas: BTreeMap<String, Oid>,
    /// The real time at which the world file was loaded.
    pub loaded: jiff::Timestamp,
}

impl Setup {
    /// All of `{{sha.ID}}`.
    pub(crate) fn sha_placeholders(&self) -> Placeholders {
        let mut placeholders = Placeholders::new();
        for (id, sha) in &self.shas {
            placeholders.set_text(format!("sha.{id}"), &sha.to_string());
        }
        placeholders.close("sha");
        placeholders
    }
}
