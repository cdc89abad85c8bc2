use std::{collections::BTreeMap, sync::Arc};

use ghsim_git::Oid;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{DeploymentReview, Job, RunChange};
use crate::{
    Error, ErrorKind, Id, Number, Result, Time, Tx,
    checks::{Conclusion, Progress},
    identity::ACTIONS_APP,
    repos::Repo,
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    pub id: Id,
    pub workflow: Id,
    /// The workflow's name at the time.
    pub name: String,
    pub number: Number,
    pub suite: Id,
    pub event: String,
    pub title: String,
    /// The commit that its checks are on.
    pub sha: Oid,
    /// The branch or tag that the API reports, which for a pull request is its head.
    pub branch: String,
    pub head_repo: Id,
    /// `GITHUB_REF` and `GITHUB_SHA`, which for a pull request are its test merge.
    pub git_ref: String,
    pub git_sha: Oid,
    pub actor: Id,
    /// `github.event`, kept for re-runs.
    pub payload: Arc<Value>,
    /// Those of a dispatch, as text and with their defaults.
    pub inputs: BTreeMap<String, String>,
    /// Its results are told, so no runner has a part in it.
    pub scripted: bool,
    pub referenced: Vec<ReferencedWorkflow>,
    pub earlier: Vec<Attempt>,
    pub attempt: Attempt,
    pub logs_deleted: bool,
    pub created: Time,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Attempt {
    pub number: Number,
    pub progress: Progress,
    /// Who started it.
    pub actor: Id,
    /// A partial re-run starts with copies of the jobs that it does not repeat.
    pub jobs: Vec<Id>,
    pub debug: bool,
    pub cancel: Option<Cancel>,
    /// Why it could not start.
    pub failure: Option<String>,
    pub reviews: Vec<DeploymentReview>,
    pub started: Time,
    pub updated: Time,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cancel {
    Normal,
    /// Even what says `if: always()` stops.
    Forced,
}

/// A reusable workflow that a run calls.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReferencedWorkflow {
    /// As `owner/repo/.github/workflows/file.yml@ref`.
    pub path: String,
    pub sha: Oid,
    pub git_ref: Option<String>,
}

/// The fields are those of [`Run`]. Its actor is whoever acts.
#[derive(Clone, Debug)]
pub struct NewRun {
    pub path: String,
    /// By default the known workflow's name, or else the path.
    pub name: Option<String>,
    pub event: String,
    /// By default the first line of the commit's message for a push, and otherwise the name.
    pub title: Option<String>,
    pub sha: Oid,
    pub branch: String,
    pub head_repo: Option<Id>,
    pub git_ref: String,
    pub git_sha: Oid,
    pub payload: Arc<Value>,
    pub inputs: BTreeMap<String, String>,
    pub scripted: bool,
}

impl NewRun {
    /// A run on the branch or tag of this full name.
    pub fn on_ref(path: &str, event: &str, git_ref: &str, sha: Oid) -> Self {
        let mut names = ["refs/heads/", "refs/tags/"].into_iter();
        Self {
            path: path.into(),
            name: None,
            event: event.into(),
            title: None,
            sha,
            branch: names.find_map(|prefix| git_ref.strip_prefix(prefix)).unwrap_or(git_ref).into(),
            head_repo: None,
            git_ref: git_ref.into(),
            git_sha: sha,
            payload: Arc::default(),
            inputs: BTreeMap::new(),
            scripted: false,
        }
    }

    /// A `pull_request` run, which checks out the test merge and reports on the head.
    pub fn on_pull(path: &str, repo: &Repo, number: Number) -> Result<Self> {
        let (pull, git_ref) = (repo.pull(number)?, format!("refs/pull/{number}/merge"));
        Ok(Self {
            title: Some(repo.issue(number)?.title.clone()),
            branch: pull.head.branch.clone(),
            head_repo: Some(pull.head.repo),
            git_sha: pull.test_merge.unwrap_or(pull.head.sha),
            ..Self::on_ref(path, "pull_request", &git_ref, pull.head.sha)
        })
    }
}

impl Run {
    pub fn progress(&self) -> Progress {
        self.attempt.progress
    }

    /// Oldest first.
    pub fn attempts(&self) -> impl DoubleEndedIterator<Item = &Attempt> {
        self.earlier.iter().chain([&self.attempt])
    }

    pub fn attempt_numbered(&self, number: Number) -> Result<&Attempt> {
        self.attempts().find(|attempt| attempt.number == number).ok_or_else(Error::not_found)
    }
}

impl Repo {
    pub fn run(&self, id: Id) -> Result<&Run> {
        self.actions.runs.get(&id).ok_or_else(Error::not_found)
    }

    pub fn jobs_of<'r>(&'r self, attempt: &'r Attempt) -> impl Iterator<Item = &'r Job> {
        attempt.jobs.iter().filter_map(|id| self.actions.jobs.get(id))
    }
}

impl Tx {
    /// A queued run without jobs.
    pub fn start_run(&mut self, repo: Id, new: NewRun) -> Result<Id> {
        let id = self.add_run(repo, new)?;
        self.emit_derived(repo, RunChange::Requested(id))?;
        Ok(id)
    }

    /// Adds what only a runner knows to a run that a request made: its payload and its `run-name`.
    pub fn describe_run(
        &mut self,
        repo: Id,
        id: Id,
        payload: Arc<Value>,
        title: Option<String>,
    ) -> Result<()> {
        let run = self.run_mut(repo, id)?;
        run.payload = payload;
        if let Some(title) = title {
            run.title = title;
        }
        Ok(())
    }

    pub fn reference_workflow(
        &mut self,
        repo: Id,
        id: Id,
        called: ReferencedWorkflow,
    ) -> Result<()> {
        let referenced = &mut self.run_mut(repo, id)?.referenced;
        if !referenced.contains(&called) {
            referenced.push(called);
        }
        Ok(())
    }

    /// Shows a run as pending for its concurrency group, as waiting for an environment, or as queued again.
    pub fn hold_run(&mut self, repo: Id, id: Id, progress: Progress) -> Result<()> {
        self.require_unfinished(repo, id)?;
        self.set_run_progress(repo, id, progress)
    }

    /// Ends a run whose workflow is invalid. The message should name the line.
    pub fn fail_startup(&mut self, repo: Id, id: Id, message: String) -> Result<()> {
        self.run_mut(repo, id)?.attempt.failure = Some(message);
        self.finish_run(repo, id, Conclusion::StartupFailure)
    }

    /// Ends the latest attempt. Jobs that are not finished are cancelled.
    pub fn finish_run(&mut self, repo: Id, id: Id, conclusion: Conclusion) -> Result<()> {
        let run = self.require_unfinished(repo, id)?.clone();
        for job in &run.attempt.jobs {
            if !self.world.repo(repo)?.check_run(*job)?.progress.is_completed() {
                self.finish_job(repo, *job, Conclusion::Cancelled)?;
            }
        }
        self.supersede(repo, run.earlier.last().map_or(&[], |attempt| &attempt.jobs))?;
        self.set_run_progress(repo, id, Progress::Completed(conclusion))?;
        self.announce_suite_completed(repo, run.suite)?;
        self.emit_derived(repo, RunChange::Completed(id))
    }

    /// Stores a run. The caller announces it.
    pub(super) fn add_run(&mut self, repo: Id, new: NewRun) -> Result<Id> {
        let workflow =
            self.register_workflow(repo, &new.path, new.name.as_ref().unwrap_or(&new.path))?;
        let suite = self.add_suite(repo, ACTIONS_APP, new.sha, Some(new.branch.clone()))?;
        let (id, actor, now) = (self.world.new_id(), self.me()?, self.now);
        self.suite_mut(repo, suite)?.workflow_run = Some(id);
        let commit = self.world.objects(repo)?.commit(new.sha)?;
        let actions = &mut self.repo_mut(repo)?.actions;
        let known = actions.workflows.get_mut(&workflow).ok_or_else(Error::not_found)?;
        known.last_run_number += 1;
        let name = new.name.unwrap_or_else(|| known.name.clone());
        let title = if new.event == "push" { commit.headline() } else { &name };
        let run = Run {
            id,
            workflow,
            title: new.title.unwrap_or_else(|| title.into()),
            name,
            number: known.last_run_number,
            suite,
            event: new.event,
            sha: new.sha,
            branch: new.branch,
            head_repo: new.head_repo.unwrap_or(repo),
            git_ref: new.git_ref,
            git_sha: new.git_sha,
            actor,
            payload: new.payload,
            inputs: new.inputs,
            scripted: new.scripted,
            referenced: Vec::new(),
            earlier: Vec::new(),
            attempt: Attempt { number: 1, actor, started: now, updated: now, ..Attempt::default() },
            logs_deleted: false,
            created: now,
        };
        actions.runs.insert(id, run);
        Ok(id)
    }

    pub(super) fn set_run_progress(&mut self, repo: Id, id: Id, progress: Progress) -> Result<()> {
        let run = self.run_mut(repo, id)?;
        run.attempt.progress = progress;
        let suite = run.suite;
        self.suite_mut(repo, suite)?.progress = progress;
        Ok(())
    }

    /// A cancellation can end a run at any moment, so each report of a runner may meet this refusal.
    pub(super) fn require_unfinished(&self, repo: Id, id: Id) -> Result<&Run> {
        let run = self.world.repo(repo)?.run(id)?;
        if run.progress().is_completed() {
            return Err(Error::new(ErrorKind::Conflict, "The workflow run is completed."));
        }
        Ok(run)
    }

    pub(super) fn run_mut(&mut self, repo: Id, id: Id) -> Result<&mut Run> {
        let now = self.now;
        let run = self.repo_mut(repo)?.actions.runs.get_mut(&id).ok_or_else(Error::not_found)?;
        run.attempt.updated = now;
        Ok(run)
    }
}
