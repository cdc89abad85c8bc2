//! Code scanning alerts.

use ghsim_git::Oid;
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::{Alert, Severity};
use crate::{Time, repos::Repo};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CodeAlert {
    pub alert: Alert,
    pub rule: Rule,
    pub tool: Tool,
    /// By this a later analysis knows it again.
    pub(super) fingerprint: String,
    /// One for each ref and category in which it was found. The last was seen last.
    pub instances: Vec<Instance>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Rule {
    pub id: String,
    pub name: String,
    pub level: RuleLevel,
    pub security_severity: Option<Severity>,
    pub description: String,
    pub full_description: String,
    pub tags: Vec<String>,
    pub help: Option<String>,
    pub help_uri: Option<String>,
}

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum RuleLevel {
    None,
    Note,
    #[default]
    Warning,
    Error,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tool {
    pub name: String,
    pub version: Option<String>,
    pub guid: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Instance {
    pub git_ref: String,
    pub category: String,
    pub commit: Oid,
    pub message: String,
    pub location: Location,
    pub fixed: Option<Time>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Location {
    pub path: String,
    /// The first and the last.
    pub lines: (u32, u32),
    pub columns: (u32, u32),
}

impl CodeAlert {
    /// The instance that speaks for it on a ref: the last that is open, else the last.
    pub fn instance_on(&self, git_ref: &str) -> Option<&Instance> {
        let own = self.instances.iter().filter(|instance| instance.git_ref == git_ref);
        own.max_by_key(|instance| instance.fixed.is_none())
    }

    /// That of the default branch, where it was ever found there.
    pub fn main_instance(&self, repo: &Repo) -> Option<&Instance> {
        self.instance_on(&repo.default_ref()).or(self.instances.last())
    }

    pub fn state_of(&self, instance: &Instance) -> &'static str {
        self.alert.state(instance.fixed.is_some())
    }

    pub(super) fn is_fixed(&self) -> bool {
        self.instances.iter().all(|instance| instance.fixed.is_some())
    }
}
