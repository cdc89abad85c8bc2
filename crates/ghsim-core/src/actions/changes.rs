use serde_json::{Map, Value};

use super::{Artifact, Cache, DeploymentReview, Holder, RefPattern, Rerun, Run};
use crate::{Effect, Event, Id, Result, repos::Repo};

/// Runs, jobs and workflows go by their ids: the event's world holds them as they were.
#[derive(Clone, Debug)]
pub enum RunChange {
    Requested(Id),
    InProgress(Id),
    Completed(Id),
    JobQueued(Id),
    JobWaiting(Id),
    JobStarted(Id),
    JobCompleted(Id),
    /// `workflow_dispatch`. The run is made and queued, and is a runner's to take up.
    Dispatched(Id),
    RepositoryDispatched {
        event_type: String,
        payload: Value,
    },
    /// The job waits for its environment's reviewers.
    ReviewRequested(Id),
    Reviewed {
        run: Id,
        jobs: Vec<Id>,
        review: DeploymentReview,
    },
    // GitHub sends no webhook for the rest.
    /// The attempt is open, and is a runner's to take up.
    Approved(Id),
    /// Unless the run is completed by now, a runner has to stop it.
    CancelRequested(Id),
    /// The attempt is open. Unless the run is scripted, a runner has to run the jobs that it lacks.
    Rerun {
        run: Id,
        which: Rerun,
    },
    Deleted(Box<Run>),
    LogsDeleted(Id),
    WorkflowEnabled(Id),
    WorkflowDisabled(Id),
}

/// A change of what Actions stores. GitHub sends no webhook for any.
#[derive(Clone, Debug)]
pub enum StoreChange {
    ArtifactCreated(Artifact),
    ArtifactDeleted(Artifact),
    CacheCreated(Cache),
    CacheDeleted(Cache),
    /// `action` is `created`, `edited` or `deleted`, here and below.
    Environment {
        action: &'static str,
        name: String,
    },
    RefPattern {
        action: &'static str,
        environment: String,
        pattern: RefPattern,
    },
    /// Of the repository's settings for Actions.
    Permissions,
    Secret {
        action: &'static str,
        holder: Holder,
        name: String,
    },
    Variable {
        action: &'static str,
        holder: Holder,
        name: String,
        value: String,
    },
}

impl RunChange {
    pub(crate) fn effect(&self, event: &Event) -> Effect {
        let described = event.world.repo(event.repo).and_then(|repo| self.describe(repo));
        described.unwrap_or_else(|_| Effect::new(self.name()))
    }

    /// The webhook's `event.action`, or a name in that style.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Requested(_) => "workflow_run.requested",
            Self::InProgress(_) => "workflow_run.in_progress",
            Self::Completed(_) => "workflow_run.completed",
            Self::JobQueued(_) => "workflow_job.queued",
            Self::JobWaiting(_) => "workflow_job.waiting",
            Self::JobStarted(_) => "workflow_job.in_progress",
            Self::JobCompleted(_) => "workflow_job.completed",
            Self::Dispatched(_) => "workflow_dispatch",
            Self::RepositoryDispatched { .. } => "repository_dispatch",
            Self::ReviewRequested(_) => "deployment_review.requested",
            Self::Reviewed { review, .. } if review.is_approval => "deployment_review.approved",
            Self::Reviewed { .. } => "deployment_review.rejected",
            Self::Approved(_) => "workflow_run.approved",
            Self::CancelRequested(_) => "workflow_run.cancelled",
            Self::Rerun { .. } => "workflow_run.rerun",
            Self::Deleted(_) => "workflow_run.deleted",
            Self::LogsDeleted(_) => "workflow_run.logs_deleted",
            Self::WorkflowEnabled(_) => "workflow.enabled",
            Self::WorkflowDisabled(_) => "workflow.disabled",
        }
    }

    fn describe(&self, repo: &Repo) -> Result<Effect> {
        let of_run = |run: &Run| -> Result<Effect> {
            Ok(run
                .progress()
                .effect(self.name())
                .with("workflow", repo.workflow(run.workflow)?.file_name())
                .with("title", &*run.title)
                .with("ref", &*run.git_ref))
        };
        let of_gate = |id: Id| -> Result<Effect> {
            let job = repo.job(id)?;
            Ok(of_run(repo.run(job.run)?)?.with("environment", job.environment.clone()))
        };
        Ok(match self {
            Self::ReviewRequested(job) => of_gate(*job)?,
            Self::Reviewed { jobs, review, .. } => {
                of_gate(jobs.first().copied().unwrap_or_default())?.with("body", &*review.comment)
            }
            Self::Requested(id)
            | Self::InProgress(id)
            | Self::Completed(id)
            | Self::Approved(id)
            | Self::CancelRequested(id)
            | Self::LogsDeleted(id) => of_run(repo.run(*id)?)?,
            Self::Deleted(run) => of_run(run)?,
            Self::Rerun { run, which } => {
                let jobs = match which {
                    Rerun::All => "all",
                    Rerun::Failed => "failed",
                    Rerun::Job(job) => &repo.check_run(*job)?.name,
                };
                of_run(repo.run(*run)?)?.with("jobs", jobs)
            }
            Self::Dispatched(id) => {
                let run = repo.run(*id)?;
                let inputs =
                    run.inputs.iter().map(|(name, value)| (name.clone(), (&**value).into()));
                of_run(run)?.with("inputs", inputs.collect::<Map<_, _>>())
            }
            Self::JobQueued(id)
            | Self::JobWaiting(id)
            | Self::JobStarted(id)
            | Self::JobCompleted(id) => {
                let check = repo.check_run(*id)?;
                check.progress.effect(self.name()).with("name", &*check.name)
            }
            Self::RepositoryDispatched { event_type, payload } => Effect::new(self.name())
                .with("event_type", &**event_type)
                .with("client_payload", payload.clone()),
            Self::WorkflowEnabled(id) | Self::WorkflowDisabled(id) => {
                Effect::new(self.name()).with("workflow", repo.workflow(*id)?.file_name())
            }
        })
    }
}

impl StoreChange {
    pub(crate) fn effect(&self, event: &Event) -> Effect {
        let named = |event: &str, name: &str| Effect::new(event).with("name", name);
        let of_cache = |event, cache: &Cache| {
            Effect::new(event).with("key", &*cache.key.key).with("ref", &*cache.git_ref)
        };
        let held = |effect: Effect, holder: &Holder| match *holder {
            Holder::Repo(_) => effect,
            Holder::RepoDependabot(_) => effect.with("app", "dependabot"),
            Holder::Org(org) => effect.with("org", &*event.world.account(org).login),
            Holder::OrgDependabot(org) => {
                effect.with("org", &*event.world.account(org).login).with("app", "dependabot")
            }
            Holder::Environment { repo, id } => {
                let environment = event.world.repo(repo).and_then(|repo| repo.environment(id));
                effect.with("environment", environment.ok().map(|found| &*found.name))
            }
        };
        match self {
            Self::ArtifactCreated(artifact) => named("artifact.created", &artifact.name),
            Self::ArtifactDeleted(artifact) => named("artifact.deleted", &artifact.name),
            Self::CacheCreated(cache) => of_cache("cache.created", cache),
            Self::CacheDeleted(cache) => of_cache("cache.deleted", cache),
            Self::Environment { action, name } => named(&format!("environment.{action}"), name),
            Self::RefPattern { action, environment, pattern } => {
                named(&format!("deployment_branch_policy.{action}"), &pattern.name)
                    .with("type", <&str>::from(pattern.kind))
                    .with("environment", &**environment)
            }
            Self::Permissions => Effect::new("actions_permissions.edited"),
            Self::Secret { action, holder, name } => {
                held(named(&format!("secret.{action}"), name), holder)
            }
            Self::Variable { action, holder, name, value } => {
                held(named(&format!("variable.{action}"), name), holder).with("value", &**value)
            }
        }
    }
}
