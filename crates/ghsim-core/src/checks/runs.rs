use ghsim_git::Oid;
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::CheckChange;
use crate::{
    Error, Id, Result, Time, Tx,
    identity::{Permission, Role},
    repos::Repo,
};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema, IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Conclusion {
    Success,
    Failure,
    Neutral,
    Cancelled,
    Skipped,
    TimedOut,
    ActionRequired,
    Stale,
    StartupFailure,
}

/// GitHub's `status` and `conclusion` as one, since only a completed run has a conclusion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Progress {
    Requested,
    Waiting,
    Pending,
    Queued,
    InProgress,
    Completed(Conclusion),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CheckSuite {
    pub id: Id,
    pub app: Id,
    pub sha: Oid,
    pub branch: Option<String>,
    pub runs: Vec<Id>,
    pub created: Time,
    pub updated: Time,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CheckRun {
    pub id: Id,
    pub suite: Id,
    pub name: String,
    pub progress: Progress,
    pub started: Time,
    pub completed: Option<Time>,
    pub details_url: Option<String>,
    pub output: Output,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Output {
    pub title: Option<String>,
    pub summary: Option<String>,
    pub text: Option<String>,
}

#[derive(Clone, Debug)]
pub struct NewCheckRun {
    pub name: String,
    pub progress: Progress,
    pub details_url: Option<String>,
    pub output: Output,
}

impl Progress {
    pub fn conclusion(self) -> Option<Conclusion> {
        match self {
            Self::Completed(conclusion) => Some(conclusion),
            _ => None,
        }
    }
}

impl Repo {
    pub fn suites_on(&self, sha: Oid) -> impl Iterator<Item = &CheckSuite> {
        self.checks.suites.values().filter(move |suite| suite.sha == sha)
    }
}

impl Tx {
    /// A check run of `app`, in the one suite that an App has for a commit.
    pub fn create_check_run(
        &mut self,
        repo: Id,
        app: Id,
        sha: Oid,
        new: NewCheckRun,
    ) -> Result<Id> {
        self.require_write(repo, Permission::Checks, Role::Write)?;
        let known = self
            .world
            .repo(repo)?
            .suites_on(sha)
            .find(|suite| suite.app == app)
            .map(|suite| suite.id);
        let suite = known.map_or_else(|| self.add_suite(repo, app, sha, None), Ok)?;
        self.add_check_run(repo, suite, new)
    }

    pub(crate) fn add_suite(
        &mut self,
        repo: Id,
        app: Id,
        sha: Oid,
        branch: Option<String>,
    ) -> Result<Id> {
        self.world
            .objects(repo)?
            .commit(sha)
            .map_err(|_| Error::invalid(format!("No commit found for SHA: {sha}")))?;
        let (id, now) = (self.world.new_id(), self.now);
        let suite =
            CheckSuite { id, app, sha, branch, runs: Vec::new(), created: now, updated: now };
        self.repo_mut(repo)?.checks.suites.insert(id, suite);
        Ok(id)
    }

    pub(crate) fn add_check_run(&mut self, repo: Id, suite: Id, new: NewCheckRun) -> Result<Id> {
        let NewCheckRun { name, progress, details_url, output } = new;
        let (id, now) = (self.world.new_id(), self.now);
        let completed = progress.conclusion().map(|_| now);
        let run =
            CheckRun { id, suite, name, progress, started: now, completed, details_url, output };
        let checks = &mut self.repo_mut(repo)?.checks;
        let suite = checks.suites.get_mut(&suite).ok_or_else(Error::not_found)?;
        suite.runs.push(id);
        suite.updated = now;
        checks.runs.insert(id, run.clone());
        self.emit(repo, CheckChange::RunCreated(run.clone()))?;
        if completed.is_some() {
            self.in_consequence(self.me()?, |tx| tx.emit(repo, CheckChange::RunCompleted(run)))?;
        }
        Ok(id)
    }

    pub fn script_check(&mut self, repo: Id, name: &str, results: Vec<Conclusion>) -> Result<()> {
        self.repo_mut(repo)?.checks.scripted.insert(name.into(), results);
        Ok(())
    }
}
