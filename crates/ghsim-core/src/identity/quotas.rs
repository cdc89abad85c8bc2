//! Primary rate limits. Their windows follow real time, and `advance` lets them lapse.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use strum::{EnumIter, IntoStaticStr};

use super::{ACTIONS_APP, Actor, Grant};
use crate::World;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    schemars::JsonSchema,
    EnumIter,
    IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Resource {
    Core,
    Search,
    Graphql,
    CodeSearch,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Quotas {
    /// Nothing is counted, so no limit is ever reached.
    pub off: bool,
    /// Replace GitHub's, for every caller.
    pub limits: BTreeMap<Resource, u64>,
    windows: imbl::OrdMap<String, Window>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Window {
    used: u64,
    /// On the scale of [`World::lapsed`].
    ends: i64,
}

/// Where a caller stands.
#[derive(Clone, Copy, Debug)]
pub struct Quota {
    pub limit: u64,
    pub used: u64,
    /// In real seconds since the epoch.
    pub reset: i64,
}

impl Quota {
    pub fn remaining(self) -> u64 {
        self.limit.saturating_sub(self.used)
    }
}

impl Resource {
    fn window_seconds(self) -> i64 {
        match self {
            Self::Core | Self::Graphql => 3600,
            Self::Search | Self::CodeSearch => 60,
        }
    }

    fn limit_for(self, actor: &Actor) -> u64 {
        match (self, actor.account) {
            (Self::Core, None) => 60,
            (Self::Graphql, None) => 0,
            (Self::CodeSearch, _) | (Self::Search, None) => 10,
            (Self::Search, _) => 30,
            _ if actor.app() == Some(ACTIONS_APP) => 1000,
            _ => 5000,
        }
    }
}

impl World {
    pub fn quota(&self, actor: &Actor, resource: Resource, real_now: Timestamp) -> Quota {
        let window = self.window(actor, resource, real_now);
        let limit = self.identities.quotas.limits.get(&resource).copied();
        let limit = limit.unwrap_or_else(|| resource.limit_for(actor));
        Quota { limit, used: window.used.min(limit), reset: window.ends - self.advanced }
    }

    pub fn is_metered(&self, actor: &Actor) -> bool {
        !self.identities.quotas.off && !actor.origin.world_step
    }

    pub fn spend_quota(
        &mut self,
        actor: &Actor,
        resource: Resource,
        points: u64,
        real_now: Timestamp,
    ) {
        if self.is_metered(actor) {
            let window = self.window(actor, resource, real_now);
            let spent = Window { used: window.used.saturating_add(points), ..window };
            self.identities.quotas.windows.insert(account_of(actor, resource), spent);
        }
    }

    fn window(&self, actor: &Actor, resource: Resource, real_now: Timestamp) -> Window {
        let now = self.lapsed(real_now);
        let open = self
            .identities
            .quotas
            .windows
            .get(&account_of(actor, resource))
            .filter(|window| now < window.ends);
        open.copied()
            .unwrap_or(Window { used: 0, ends: now.saturating_add(resource.window_seconds()) })
    }
}

/// All of a user's tokens share a quota. So do an installation's, and all jobs of a repository.
fn account_of(actor: &Actor, resource: Resource) -> String {
    let within = match &*actor.grant {
        Grant::Installation { app: ACTIONS_APP, repos, .. } => {
            repos.iter().flatten().next().copied()
        }
        Grant::Installation { installation, .. } => *installation,
        _ => None,
    };
    format!("{} {} {}", <&str>::from(resource), actor.account.unwrap_or(0), within.unwrap_or(0))
}
