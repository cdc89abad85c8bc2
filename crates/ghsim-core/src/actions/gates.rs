//! A job's way into an environment: the branch policy, the reviewers and the timer, and the
//! deployment that follows the job.

use serde::{Deserialize, Serialize};

use super::{BranchPolicy, Environment, EnvironmentRules, Job, RefKind, Run, RunChange};
use crate::{
    Error, Id, Result, Time, Tx,
    checks::{Conclusion, Progress},
    identity::{Level, Permission},
    pulls::{Reviewer, matches_pattern},
    repos::{
        Deployment, DeploymentChange, DeploymentOrder, DeploymentReport, DeploymentState, Repo,
    },
};

/// For how many seconds a job waits for its reviewers.
const REVIEW_WINDOW: i64 = 30 * 24 * 60 * 60;

/// What stands between a job and its environment. Later changes to the rules do not touch it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Gate {
    pub environment: Id,
    pub rules: EnvironmentRules,
    pub since: Time,
    /// What a reviewer has said.
    pub is_approved: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passage {
    Open,
    /// It stays so until a review or this time, whichever comes first.
    Closed {
        until: Time,
    },
    Refused,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DeploymentReview {
    pub environments: Vec<Id>,
    pub is_approval: bool,
    pub reviewer: Id,
    pub comment: String,
}

impl Gate {
    pub fn passage(&self, now: Time) -> Passage {
        let until = if self.awaits_review() {
            self.since.plus(REVIEW_WINDOW)
        } else {
            self.since.plus(i64::from(self.rules.wait_timer) * 60)
        };
        match self.is_approved {
            Some(false) => Passage::Refused,
            _ if now < until => Passage::Closed { until },
            _ if self.awaits_review() => Passage::Refused,
            _ => Passage::Open,
        }
    }

    fn awaits_review(&self) -> bool {
        !self.rules.reviewers.is_empty() && self.is_approved.is_none()
    }
}

impl Repo {
    /// The jobs of the run that wait for an environment.
    pub fn waiting_jobs<'r>(&'r self, run: &'r Run) -> impl Iterator<Item = (&'r Job, &'r Gate)> {
        let waits = |job: &&Job| {
            self.check_run(job.id).is_ok_and(|check| check.progress == Progress::Waiting)
        };
        self.jobs_of(&run.attempt).filter(waits).filter_map(|job| Some((job, job.gate.as_ref()?)))
    }

    /// The run whose job made this deployment.
    pub fn run_behind(&self, deployment: Id) -> Option<&Run> {
        let job = self.actions.jobs.values().rfind(|job| job.deployment == Some(deployment))?;
        self.run(job.run).ok()
    }

    /// The policy is held against `GITHUB_REF`, which for a pull request is `refs/pull/N/merge`.
    fn check_policy(&self, environment: &Environment, git_ref: &str) -> Result<()> {
        let (kind, name) = match git_ref.strip_prefix("refs/tags/") {
            Some(tag) => (RefKind::Tag, tag),
            None => (RefKind::Branch, git_ref.strip_prefix("refs/heads/").unwrap_or(git_ref)),
        };
        let is_allowed = match environment.rules.branches {
            None => true,
            // As documented, all may deploy while no branch is protected.
            Some(BranchPolicy::Protected) => {
                (kind == RefKind::Branch && self.is_protected(name))
                    || self.branches().all(|(branch, _)| !self.is_protected(branch))
            }
            Some(BranchPolicy::Custom) => environment
                .patterns
                .iter()
                .any(|pattern| pattern.kind == kind && matches_pattern(&pattern.name, name)),
        };
        if is_allowed {
            return Ok(());
        }
        Err(Error::invalid(format!(
            "{kind:?} \"{name}\" is not allowed to deploy to {} due to environment protection rules.",
            environment.name
        )))
    }
}

impl Tx {
    /// Brings a queued job before its environment, which is made on first use. It is waiting
    /// afterwards if it has a [`Gate`].
    pub fn enter_environment(&mut self, repo: Id, id: Id, name: &str, deploys: bool) -> Result<()> {
        let known = self.world.repo(repo)?.environment_named(name).map(|known| known.id);
        let environment = match known {
            Some(known) => known,
            None => self.put_environment(repo, name, EnvironmentRules::default())?,
        };
        let (stored, job) = (self.world.repo(repo)?, self.require_unfinished_job(repo, id)?);
        if job.gate.is_some() {
            return Ok(());
        }
        let (run, found) = (stored.run(job.run)?.clone(), stored.environment(environment)?);
        stored.check_policy(found, &run.git_ref)?;
        let (name, rules) = (found.name.clone(), found.rules.clone());
        if deploys {
            self.deploy_job(repo, id, &run, name)?;
        }
        if rules.wait_timer == 0 && rules.reviewers.is_empty() {
            return Ok(());
        }
        let gate = Gate { environment, rules, since: self.now, is_approved: None };
        let awaits_review = gate.awaits_review();
        self.job_mut(repo, id)?.gate = Some(gate);
        self.set_run_progress(repo, run.id, Progress::Waiting)?;
        self.hold_job(repo, id, Progress::Waiting)?;
        if awaits_review { self.emit(repo, RunChange::ReviewRequested(id)) } else { Ok(()) }
    }

    /// Queues a job whose gate has opened. As on GitHub, that is announced a second time.
    pub fn pass_gate(&mut self, repo: Id, id: Id) -> Result<()> {
        self.hold_job(repo, id, Progress::Queued)?;
        self.report_job_deployment(repo, id, DeploymentState::Queued)?;
        self.emit_derived(repo, RunChange::JobQueued(id))
    }

    pub fn set_environment_url(&mut self, repo: Id, job: Id, url: String) -> Result<()> {
        self.job_mut(repo, job)?.environment_url = url;
        Ok(())
    }

    pub fn can_review(&self, run: &Run, gate: &Gate) -> bool {
        let Some(me) = self.actor.account else { return false };
        let is_me = |reviewer: &Reviewer| match reviewer {
            Reviewer::User(user) => *user == me,
            Reviewer::Team(team) => {
                self.world.identities.teams.get(team).is_some_and(|team| team.members.contains(&me))
            }
        };
        gate.awaits_review()
            && gate.rules.reviewers.iter().any(is_me)
            && !(gate.rules.prevent_self_review && run.attempt.actor == me)
    }

    /// Decides for all jobs that now wait for these environments, and gives their deployments.
    pub fn review_deployments(
        &mut self,
        repo: Id,
        id: Id,
        mut review: DeploymentReview,
    ) -> Result<Vec<Id>> {
        let stored = self.visible_repo(repo)?;
        if !self.token_allows(stored, Permission::Deployments, Level::Write) {
            return Err(self.token_refusal());
        }
        let run = stored.run(id)?;
        let decided: Vec<_> = stored
            .waiting_jobs(run)
            .filter(|(_, gate)| review.environments.contains(&gate.environment))
            .filter(|(_, gate)| self.can_review(run, gate))
            .collect();
        if decided.is_empty() {
            return Err(Error::invalid("No pending deployment requests to approve or reject"));
        }
        review.environments.retain(|id| decided.iter().any(|(_, gate)| gate.environment == *id));
        let deployments = decided.iter().filter_map(|(job, _)| job.deployment).collect();
        let jobs: Vec<_> = decided.iter().map(|(job, _)| job.id).collect();
        for job in &jobs {
            if let Some(gate) = &mut self.job_mut(repo, *job)?.gate {
                gate.is_approved = Some(review.is_approval);
            }
        }
        self.run_mut(repo, id)?.attempt.reviews.push(review.clone());
        self.emit(repo, RunChange::Reviewed { run: id, jobs, review })?;
        Ok(deployments)
    }

    /// Keeps the job's deployment, if it has one, in step with the job.
    pub(super) fn report_job_deployment(
        &mut self,
        repo: Id,
        id: Id,
        state: DeploymentState,
    ) -> Result<()> {
        let stored = self.world.repo(repo)?;
        let job = stored.job(id)?;
        let Some(deployment) = job.deployment.filter(|id| stored.deployment(*id).is_ok()) else {
            return Ok(());
        };
        let log_url =
            format!("https://github.com/{}/actions/runs/{}/job/{id}", stored.full_name, job.run);
        let environment_url = job.environment_url.clone();
        let report = DeploymentReport { state, log_url, environment_url, ..Default::default() };
        self.in_consequence(self.me()?, |tx| tx.report_deployment(repo, deployment, report, true))
    }

    fn deploy_job(&mut self, repo: Id, job: Id, run: &Run, environment: String) -> Result<()> {
        let stamp = self.stamp()?;
        let order = DeploymentOrder {
            revision: run.branch.clone(),
            task: "deploy".into(),
            environment,
            description: None,
            payload: serde_json::json!({}),
            is_transient: false,
            is_production: false,
        };
        let (id, creator, created, statuses) = (stamp.id, stamp.by, stamp.at, Vec::new());
        let deployment = Deployment { id, sha: run.sha, order, creator, created, statuses };
        self.repo_mut(repo)?.deployments.insert(id, deployment);
        self.job_mut(repo, job)?.deployment = Some(id);
        self.emit(repo, DeploymentChange::Created { id })
    }
}

impl From<Conclusion> for DeploymentState {
    fn from(conclusion: Conclusion) -> Self {
        match conclusion {
            Conclusion::Cancelled => Self::Error,
            _ if conclusion.passes() => Self::Success,
            _ => Self::Failure,
        }
    }
}
