use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{
    Clock, Table,
    hooks::{Deliveries, Hook},
    identity::Identities,
    issues::{IssueFields, IssueTypes},
    lag::Lag,
    markers::Marker,
    personal::Personal,
    projects::Projects,
    repos::Repos,
};

/// Unique in a world across all kinds of entity, so that an id of the wrong kind finds nothing.
pub type Id = u64;

/// What people see: the number of an issue, a pull request, a milestone.
pub type Number = u32;

/// Everything that a GitHub holds.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct World {
    pub clock: Clock,
    pub identities: Identities,
    #[serde(deserialize_with = "Repos::read")]
    pub repos: Repos,
    pub hooks: Table<Id, Hook>,
    #[serde(default)]
    pub issue_types: IssueTypes,
    #[serde(default)]
    pub issue_fields: IssueFields,
    #[serde(default)]
    pub projects: Projects,
    #[serde(default)]
    pub personal: Personal,
    #[serde(default)]
    pub deliveries: Deliveries,
    pub markers: Arc<Vec<Marker>>,
    pub lag: Lag,
    /// The sum of all `advance` steps. What expires by real time counts it as time gone by.
    pub advanced: i64,
    last_id: Id,
    last_small_id: Id,
}

impl World {
    /// A world with GitHub's own accounts and nothing else.
    pub fn new(clock: Clock) -> Self {
        Self {
            clock,
            identities: Identities::built_in(),
            repos: Repos::default(),
            hooks: Table::default(),
            issue_types: Table::default(),
            issue_fields: Table::default(),
            projects: Projects::default(),
            personal: Personal::default(),
            deliveries: Deliveries::default(),
            markers: Arc::default(),
            lag: Lag::default(),
            advanced: 0,
            // Past 32 signed bits, as on GitHub, where that has broken clients.
            last_id: 3_000_000_000,
            last_small_id: 100_000_000,
        }
    }

    pub fn advance(&mut self, seconds: i64) {
        self.clock.advance(seconds);
        self.advanced = self.advanced.saturating_add(seconds);
    }

    pub(crate) fn new_id(&mut self) -> Id {
        self.last_id += 1;
        self.last_id
    }

    /// For accounts, apps and repositories, whose ids on GitHub still fit 32 bits.
    pub(crate) fn new_small_id(&mut self) -> Id {
        self.last_small_id += 1;
        self.last_small_id
    }
}
