//! Repositories, their refs and their commits.

mod activity;
mod attachments;
mod attestations;
mod branches;
mod changes;
mod collaborators;
mod commit_comments;
mod commits;
mod contents;
mod creation;
mod deployments;
mod fittings;
mod forks;
mod history;
mod ignores;
mod languages;
mod licenses;
mod lifecycle;
mod listing;
mod names;
mod objects;
mod pages;
mod properties;
mod refs;
mod revisions;
mod settings;
mod submodules;
mod survey;
mod workflow_right;

use std::{
    collections::BTreeMap,
    sync::{Arc, OnceLock},
};

use ghsim_git::{Objects, Oid};
use serde::{Deserialize, Deserializer, Serialize};

pub use activity::{Activity, ActivityKind};
pub use attachments::Attachment;
pub use attestations::Attestation;
pub use branches::Synced;
pub use changes::RepoChange;
pub use collaborators::Invitation;
pub use commit_comments::{CommitComment, CommitPlace};
pub use commits::{Verification, signed_at};
pub use contents::FileWrite;
pub use creation::{FirstContent, NewRepo};
pub use deployments::{
    Deployment, DeploymentChange, DeploymentOrder, DeploymentReport, DeploymentState,
    DeploymentStatus,
};
pub use fittings::{Autolink, DeployKey};
pub use forks::ForkOptions;
pub use history::{Comparison, Contributor, HistoryFilter, Person};
pub use ignores::{ignore_template, ignore_templates};
pub use languages::Language;
pub use licenses::License;
pub use lifecycle::is_valid_topic;
pub use listing::{Affiliation, RepoOrder};
pub(crate) use names::replace_runs;
pub use objects::{Authorship, TreeEdit};
pub use pages::Pages;
pub use properties::PropertyValue;
pub(crate) use refs::version_key;
pub use refs::{RefChange, RefUpdate, branch_ref, is_hidden_ref, tag_ref};
pub use settings::{CommitMessage, CommitTitle, SecurityFeature, Settings, Switch, SwitchStatus};
pub use submodules::{Submodule, submodules};
pub use survey::{Survey, files_in};

use crate::{
    Error, Id, Number, Result, Table, Time, Tx, World,
    actions::Actions,
    alerts::Alerts,
    checks::Checks,
    discussions::Discussions,
    identity::Role,
    issues::Issues,
    pulls::{PullIndex, Pulls, Ruleset},
    releases::Releases,
};

/// In bytes. GitHub stores no larger file.
pub const MAX_FILE_SIZE: usize = 100 << 20;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Repos {
    by_id: Table<Id, Repo>,
    /// `owner/name` in lower case, former ones too.
    by_name: imbl::OrdMap<String, Id>,
    /// A repository and all its forks share one store.
    networks: Table<Id, Objects>,
    /// The commits that GitHub made, and so signed.
    signed: imbl::OrdSet<Oid>,
    /// Those of all organizations. Each repository holds a copy of those that apply to it.
    pub org_rulesets: Table<Id, Ruleset>,
    #[serde(skip)]
    pub(crate) pull_index: PullIndex,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Repo {
    pub id: Id,
    pub owner: Id,
    pub name: String,
    pub full_name: String,
    pub settings: Settings,
    pub collaborators: BTreeMap<Id, Role>,
    pub invitations: Table<Id, Invitation>,
    pub properties: BTreeMap<String, PropertyValue>,
    /// What it was forked from.
    pub parent: Option<Id>,
    /// Shared with its forks: the id of their first root.
    pub network: Id,
    /// What it was generated from.
    pub template: Option<Id>,
    pub archived_at: Option<Time>,
    pub created: Time,
    pub updated: Time,
    pub pushed: Time,
    /// By full name.
    pub refs: imbl::OrdMap<String, Oid>,
    pub issues: Issues,
    pub pulls: Pulls,
    pub discussions: Discussions,
    pub alerts: Alerts,
    pub releases: Releases,
    pub commit_comments: Table<Id, CommitComment>,
    pub deployments: Table<Id, Deployment>,
    pub deploy_keys: Table<Id, DeployKey>,
    pub autolinks: Table<Id, Autolink>,
    pub attestations: Table<Id, Attestation>,
    /// By UUID.
    pub attachments: Table<String, Attachment>,
    pub pages: Option<Pages>,
    pub activity: Table<Id, Activity>,
    pub checks: Checks,
    pub actions: Actions,
    /// Issues, pull requests and discussions share one sequence.
    last_number: Number,
    /// Made on first use, and replaced when the default branch moves.
    #[serde(skip)]
    survey: Arc<OnceLock<Survey>>,
}

impl Repos {
    pub fn all(&self) -> impl DoubleEndedIterator<Item = &Repo> + ExactSizeIterator {
        self.by_id.values()
    }

    /// From a state file, which holds no index.
    pub(crate) fn read<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> std::result::Result<Self, D::Error> {
        let repos = Self::deserialize(deserializer)?;
        Ok(Self { pull_index: PullIndex::of(repos.all()), ..repos })
    }
}

impl Repo {
    /// The next number, or in a seed the one that is given.
    pub(crate) fn take_number(&mut self, given: Option<Number>) -> Number {
        let number = given.unwrap_or(self.last_number.saturating_add(1));
        self.last_number = self.last_number.max(number);
        number
    }
}

impl World {
    pub fn repo(&self, id: Id) -> Result<&Repo> {
        self.repos.by_id.get(&id).ok_or_else(Error::not_found)
    }

    /// Also finds it by a former name.
    pub fn repo_named(&self, full_name: &str) -> Option<&Repo> {
        self.repos.by_id.get(self.repos.by_name.get(&full_name.to_lowercase())?)
    }

    pub fn objects(&self, repo: Id) -> Result<&Objects> {
        self.repos.networks.get(&self.repo(repo)?.network).ok_or_else(Error::not_found)
    }
}

impl Tx {
    /// Objects can be added freely: nothing shows them until a ref moves.
    pub fn objects_mut(&mut self, repo: Id) -> Result<&mut Objects> {
        let network = self.world.repo(repo)?.network;
        self.world.repos.networks.get_mut(&network).ok_or_else(Error::not_found)
    }

    pub(crate) fn repo_mut(&mut self, id: Id) -> Result<&mut Repo> {
        self.world.repos.by_id.get_mut(&id).ok_or_else(Error::not_found)
    }
}
