use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr};

/// What a fine-grained token or an App can be given.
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
    EnumString,
    IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Permission {
    Actions,
    ActionsVariables,
    Administration,
    Attestations,
    Checks,
    Contents,
    DependabotSecrets,
    Deployments,
    Discussions,
    Emails,
    Environments,
    Gists,
    GitSigningSshPublicKeys,
    GpgKeys,
    IssueFields,
    IssueTypes,
    Issues,
    Keys,
    Members,
    MergeQueues,
    Metadata,
    OrganizationActionsVariables,
    OrganizationAdministration,
    OrganizationDependabotSecrets,
    OrganizationHooks,
    OrganizationProjects,
    OrganizationSecrets,
    Packages,
    Pages,
    PullRequests,
    RepositoryHooks,
    RepositoryProjects,
    SecretScanningAlerts,
    Secrets,
    SecurityEvents,
    Starring,
    Statuses,
    VulnerabilityAlerts,
    Workflows,
}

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
    EnumString,
    IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Level {
    Read,
    Write,
    Admin,
}

pub type Permissions = BTreeMap<Permission, Level>;

/// The scopes of a user's own token. Each implies its narrower ones.
pub const ALL_SCOPES: &[&str] = &[
    "admin:gpg_key",
    "admin:org",
    "admin:org_hook",
    "admin:public_key",
    "admin:repo_hook",
    "admin:ssh_signing_key",
    "delete_repo",
    "gist",
    "notifications",
    "project",
    "repo",
    "user",
    "workflow",
    "write:discussion",
    "write:packages",
];

impl Permission {
    /// All that a job's token can have. `workflows` is not among them.
    pub const OF_JOBS: &[Self] = &[
        Self::Actions,
        Self::Attestations,
        Self::Checks,
        Self::Contents,
        Self::Deployments,
        Self::Discussions,
        Self::Issues,
        Self::Packages,
        Self::Pages,
        Self::PullRequests,
        Self::RepositoryProjects,
        Self::SecurityEvents,
        Self::Statuses,
    ];

    /// Whether anyone may read this of a public repository.
    pub(super) fn is_public(self) -> bool {
        use Permission::*;
        matches!(
            self,
            Actions
                | Attestations
                | Checks
                | Contents
                | Deployments
                | Discussions
                | Issues
                | Metadata
                | PullRequests
                | Statuses
        )
    }

    /// The classic scopes of which any one grants this, `repo` and `public_repo` aside.
    pub(super) fn narrow_scopes(self, level: Level) -> &'static [&'static str] {
        match (self, level) {
            (Self::Workflows, _) => &["workflow"],
            (Self::Statuses, _) => &["repo:status"],
            (Self::Deployments, _) => &["repo_deployment"],
            (Self::SecurityEvents | Self::SecretScanningAlerts | Self::VulnerabilityAlerts, _) => {
                &["security_events"]
            }
            (Self::RepositoryHooks, Level::Read) => {
                &["admin:repo_hook", "write:repo_hook", "read:repo_hook"]
            }
            (Self::RepositoryHooks, _) => &["admin:repo_hook", "write:repo_hook"],
            _ => &[],
        }
    }
}
