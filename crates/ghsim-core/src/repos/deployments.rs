//! Requests to deploy a commit, and what the deployer reports of them.

use ghsim_git::Oid;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use strum::IntoStaticStr;

use super::{Repo, branch_ref};
use crate::{
    Effect, Error, ErrorKind, Event, Id, Result, Time, Tx,
    actions::EnvironmentRules,
    checks::StatusState,
    identity::{Permission, Role},
};

const MAX_DESCRIPTION: usize = 140;
const PRODUCTION: &str = "production";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Deployment {
    pub id: Id,
    pub sha: Oid,
    pub order: DeploymentOrder,
    pub creator: Id,
    pub created: Time,
    /// Oldest first.
    pub statuses: Vec<DeploymentStatus>,
}

/// What is to be deployed, and where.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DeploymentOrder {
    /// A branch, a tag or a SHA.
    pub revision: String,
    pub task: String,
    pub environment: String,
    pub description: Option<String>,
    pub payload: Value,
    pub is_transient: bool,
    pub is_production: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DeploymentStatus {
    pub id: Id,
    pub report: DeploymentReport,
    pub creator: Id,
    pub created: Time,
}

/// Texts that were not given are empty.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct DeploymentReport {
    pub state: DeploymentState,
    pub description: String,
    pub environment: String,
    pub environment_url: String,
    pub log_url: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum DeploymentState {
    Error,
    Failure,
    #[default]
    Inactive,
    InProgress,
    Queued,
    Pending,
    Success,
}

#[derive(Clone, Debug)]
pub enum DeploymentChange {
    Created {
        id: Id,
    },
    /// The status is the deployment's last.
    Reported {
        id: Id,
    },
    /// GitHub sends no webhook for this.
    Deleted {
        environment: String,
    },
}

impl DeploymentOrder {
    /// With GitHub's defaults for all else.
    pub fn new(revision: String, environment: Option<String>) -> Self {
        let environment = environment.unwrap_or_else(|| PRODUCTION.into());
        Self {
            revision,
            task: "deploy".into(),
            description: None,
            payload: json!({}),
            is_transient: false,
            is_production: environment == PRODUCTION,
            environment,
        }
    }
}

impl Deployment {
    /// A status can move it to another.
    pub fn environment(&self) -> &str {
        self.statuses.last().map_or(&self.order.environment, |status| &status.report.environment)
    }

    pub fn state(&self) -> Option<DeploymentState> {
        self.statuses.last().map(|status| status.report.state)
    }

    pub fn updated(&self) -> Time {
        self.statuses.last().map_or(self.created, |status| status.created)
    }
}

impl Repo {
    pub fn deployment(&self, id: Id) -> Result<&Deployment> {
        self.deployments.get(&id).ok_or_else(Error::not_found)
    }
}

impl Tx {
    /// Merges the default branch into a branch that is behind it, and then tells so in place of
    /// deploying: the caller must ask again.
    pub fn catch_up_for_deployment(&mut self, repo: Id, revision: &str) -> Result<Option<String>> {
        self.require_write(repo, Permission::Deployments, Role::Write)?;
        let (stored, theirs) = (self.world.repo(repo)?, self.deployable(repo, "HEAD")?);
        let (ours, default) =
            (self.deployable(repo, revision)?, stored.settings.default_branch.clone());
        if self.world.objects(repo)?.is_ancestor(theirs, ours)? {
            return Ok(None);
        }
        let (conflict, branch) = (
            format!("Conflict merging {default} into {revision}."),
            revision.trim_start_matches("refs/heads/"),
        );
        if stored.branch(branch).is_none() {
            return Err(Error::new(ErrorKind::Conflict, conflict));
        }
        let message = format!("Auto-merged {default} into {revision} on deployment.");
        let merge = self.merge_commit(repo, ours, theirs, message.clone(), &conflict)?;
        self.update_ref(repo, &branch_ref(branch), Some(merge), false)?;
        Ok(Some(message))
    }

    /// Without `required`, all checks and statuses of the commit must have passed.
    pub fn create_deployment(
        &mut self,
        repo: Id,
        order: DeploymentOrder,
        required: Option<&[String]>,
    ) -> Result<Id> {
        self.require_write(repo, Permission::Deployments, Role::Write)?;
        let (stored, sha) = (self.world.repo(repo)?, self.deployable(repo, &order.revision)?);
        let rollup = stored.rollup(sha);
        let has_passed = match required {
            Some(contexts) => contexts
                .iter()
                .all(|name| rollup.state_of(name, None) == Some(StatusState::Success)),
            None => rollup.state().is_none_or(|state| state == StatusState::Success),
        };
        if !has_passed {
            let refusal = Error::field("Deployment", "required_contexts", "invalid");
            let message = format!("Conflict: Commit status checks failed for {}.", order.revision);
            return Err(Error { kind: ErrorKind::Conflict, message, ..refusal });
        }
        if stored.environment_named(&order.environment).is_none() {
            self.in_consequence(self.me()?, |tx| {
                tx.put_environment(repo, &order.environment, EnvironmentRules::default())
            })?;
        }
        let stamp = self.stamp()?;
        let deployment = Deployment {
            id: stamp.id,
            sha,
            order,
            creator: stamp.by,
            created: stamp.at,
            statuses: Vec::new(),
        };
        self.repo_mut(repo)?.deployments.insert(stamp.id, deployment);
        self.emit(repo, DeploymentChange::Created { id: stamp.id })?;
        Ok(stamp.id)
    }

    /// With `retires_others`, a success makes the earlier ones of its environment inactive.
    pub fn report_deployment(
        &mut self,
        repo: Id,
        id: Id,
        mut report: DeploymentReport,
        retires_others: bool,
    ) -> Result<()> {
        self.require_write(repo, Permission::Deployments, Role::Write)?;
        if report.description.chars().count() > MAX_DESCRIPTION {
            return Err(Error::field("DeploymentStatus", "description", "custom")
                .saying("description is too long (maximum is 140 characters)"));
        }
        let stored = self.world.repo(repo)?;
        if report.environment.is_empty() {
            report.environment = stored.deployment(id)?.environment().into();
        }
        let is_retired = |other: &&Deployment| {
            (retires_others && report.state == DeploymentState::Success)
                && (other.id < id
                    && other.environment() == report.environment
                    && other.state() == Some(report.state))
                && !(other.order.is_transient || other.order.is_production)
        };
        let retired: Vec<_> =
            stored.deployments.values().filter(is_retired).map(|other| other.id).collect();
        self.add_deployment_status(repo, id, report.clone())?;
        self.emit(repo, DeploymentChange::Reported { id })?;
        let inactive =
            DeploymentReport { environment: report.environment, ..DeploymentReport::default() };
        retired
            .into_iter()
            .try_for_each(|other| self.add_deployment_status(repo, other, inactive.clone()))
    }

    pub fn delete_deployment(&mut self, repo: Id, id: Id) -> Result<()> {
        self.require_write(repo, Permission::Deployments, Role::Write)?;
        let deployments = &mut self.repo_mut(repo)?.deployments;
        let deleted = deployments.remove(&id).ok_or_else(Error::not_found)?;
        if deleted.state() == Some(DeploymentState::Success) && !deployments.is_empty() {
            return Err(Error::unprocessable(
                "We cannot delete an active deployment unless it is the only deployment in a given environment.",
            ));
        }
        self.forget_deployment(repo, id)?;
        self.emit(repo, DeploymentChange::Deleted { environment: deleted.environment().into() })
    }

    fn deployable(&self, repo: Id, revision: &str) -> Result<Oid> {
        self.world
            .resolve_commit(self.world.repo(repo)?, revision)
            .ok_or_else(|| Error::invalid(format!("No ref found for: {revision}")))
    }

    fn add_deployment_status(&mut self, repo: Id, id: Id, report: DeploymentReport) -> Result<()> {
        let stamp = self.stamp()?;
        let deployment =
            self.repo_mut(repo)?.deployments.get_mut(&id).ok_or_else(Error::not_found)?;
        deployment.statuses.push(DeploymentStatus {
            id: stamp.id,
            report,
            creator: stamp.by,
            created: stamp.at,
        });
        Ok(())
    }
}

impl DeploymentChange {
    pub(crate) fn effect(&self, event: &Event) -> Effect {
        let (name, id) = match self {
            Self::Created { id } => ("deployment.created", id),
            Self::Reported { id } => ("deployment_status.created", id),
            Self::Deleted { environment } => {
                return Effect::new("deployment.deleted").with("environment", &**environment);
            }
        };
        let deployment = event.world.repo(event.repo).and_then(|repo| repo.deployment(*id)).ok();
        Effect::new(name)
            .with("environment", deployment.map(Deployment::environment))
            .with("ref", deployment.map(|deployment| &*deployment.order.revision))
            .with("state", deployment.and_then(Deployment::state).map(<&str>::from))
    }
}
