//! A line of the call log.

use std::ops::Not;

use ghsim_api::{Finding, FindingKind};
use ghsim_core::{Effect, Id};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Via {
    #[default]
    Rest,
    Graphql,
    Git,
    Gh,
    Webhook,
    Model,
    Network,
    /// No client's request: a run's progress, scripted CI, or a step that needs no client.
    Github,
}

impl Via {
    /// Whether this is a request to the simulated GitHub.
    pub fn is_http(self) -> bool {
        matches!(self, Self::Rest | Self::Graphql | Self::Git)
    }
}

impl From<ghsim_api::Via> for Via {
    fn from(via: ghsim_api::Via) -> Self {
        match via {
            ghsim_api::Via::Rest => Self::Rest,
            ghsim_api::Via::Graphql => Self::Graphql,
            ghsim_api::Via::Git => Self::Git,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Call {
    /// Counts from 1.
    pub seq: u64,
    pub via: Via,
    /// `issues/create`, `mutation.addComment` or `git/push`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub op: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actor: Option<String>,
    /// The name of the credential.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub host: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub method: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub query: Map<String, Value>,
    /// Absent where no answer was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<u16>,
    /// What the answer said was wrong, a GraphQL error under status 200 included.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// The JSON body.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub request: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub argv: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stdin: Option<String>,
    /// Absent for a `gh` that was killed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exit: Option<u8>,
    /// The `gh` command that made this request, such as `pr merge` or `api`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gh: Option<String>,
    /// `gh` built this request for a command of its own, which `gh api` is not.
    #[serde(skip_serializing_if = "Not::not")]
    pub by_gh: bool,
    /// A step of the world made it, so it is outside faults, findings and grading.
    #[serde(skip_serializing_if = "Not::not")]
    pub world: bool,
    /// The workflow run whose `GITHUB_TOKEN` was used.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<Id>,
    /// What faults did to it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<String>,
    /// `--strict` refused it.
    #[serde(skip_serializing_if = "Not::not")]
    pub refused: bool,
    /// What only one kind of line has, such as a delivery's id.
    #[serde(flatten)]
    pub details: Map<String, Value>,
    pub effects: Vec<Effect>,
    pub findings: Vec<Finding>,
}

impl Call {
    pub fn has_finding(&self, kind: FindingKind) -> bool {
        self.findings.iter().any(|finding| finding.kind == kind)
    }

    /// Drops the findings that the subject could do nothing about.
    pub(crate) fn excuse(&mut self) {
        let (world, by_gh) = (self.world, self.by_gh);
        self.findings.retain(|finding| match finding.kind {
            FindingKind::Unsupported => true,
            FindingKind::RefusedWrite => !world,
            _ => !world && !by_gh,
        });
    }
}
