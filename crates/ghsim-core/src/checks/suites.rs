use ghsim_git::Oid;
use serde::{Deserialize, Serialize};

use super::{CheckChange, CheckRun, Progress};
use crate::{
    Change, Error, ErrorKind, Id, Result, Time, Tx,
    actions::Rerun,
    identity::{ACTIONS_APP, Level, Permission, Role},
    pulls::Pull,
    repos::{RefChange, Repo},
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CheckSuite {
    pub id: Id,
    pub app: Id,
    pub sha: Oid,
    pub branch: Option<String>,
    /// Where the branch stood before the push that brought the commit.
    pub before: Option<Oid>,
    /// The run that it stands for. That then sets its progress, which otherwise follows its check runs.
    pub workflow_run: Option<Id>,
    pub progress: Progress,
    pub runs: Vec<Id>,
    pub creator: Id,
    pub created: Time,
    pub updated: Time,
}

impl Repo {
    pub fn suite(&self, id: Id) -> Result<&CheckSuite> {
        self.checks.suites.get(&id).ok_or_else(Error::not_found)
    }

    /// Oldest first.
    pub fn suites_on(&self, sha: Oid) -> impl DoubleEndedIterator<Item = &CheckSuite> {
        let ids = self.checks.suites_by_commit.get(&sha).into_iter().flatten();
        ids.filter_map(|id| self.checks.suites.get(id))
    }

    /// Oldest first.
    pub fn runs_of<'r>(&'r self, suite: &'r CheckSuite) -> impl Iterator<Item = &'r CheckRun> {
        suite.runs.iter().filter_map(|id| self.checks.runs.get(id))
    }

    pub fn latest_runs_of<'r>(
        &'r self,
        suite: &'r CheckSuite,
    ) -> impl Iterator<Item = &'r CheckRun> {
        self.runs_of(suite).filter(|run| !run.superseded)
    }

    /// The pull requests that CI lists for a suite: open ones of its commit or branch, and none from a fork.
    pub fn pulls_of_suite<'r>(&'r self, suite: &'r CheckSuite) -> impl Iterator<Item = &'r Pull> {
        let run = suite.workflow_run.and_then(|run| self.actions.runs.get(&run));
        let is_local = run.is_none_or(|run| run.head_repo == self.id);
        self.open_pulls().filter(move |Pull { head, .. }| {
            is_local
                && head.repo == self.id
                && (head.sha == suite.sha || Some(&head.branch) == suite.branch.as_ref())
        })
    }

    fn suite_of_app(&self, app: Id, sha: Oid) -> Option<Id> {
        self.suites_on(sha).find(|suite| suite.app == app).map(|suite| suite.id)
    }

    fn branch_at(&self, sha: Oid) -> Option<String> {
        let (name, _) = self.refs_under("refs/heads/").find(|(_, tip)| *tip == sha)?;
        name.strip_prefix("refs/heads/").map(String::from)
    }
}

/// A push makes a suite for each App that may write checks.
pub(crate) fn follow(tx: &mut Tx, repo: Id, change: &Change) -> Result<()> {
    let Change::Ref(RefChange::Pushed(update)) = change else { return Ok(()) };
    let (Some(branch), Some(sha), false) = (update.branch(), update.after, tx.is_seeding()) else {
        return Ok(());
    };
    let stored = tx.world.repo(repo)?;
    let apps = tx.world.identities.apps.values().filter(|app| {
        app.id != ACTIONS_APP
            && app.permissions.get(&Permission::Checks) >= Some(&Level::Write)
            && tx.world.installation_on(app.id, stored).is_some()
            && stored.checks.auto_trigger.get(&app.id) != Some(&false)
            && stored.suite_of_app(app.id, sha).is_none()
    });
    for app in apps.map(|app| app.id).collect::<Vec<_>>() {
        let id = tx.add_suite(repo, app, sha, Some(branch.into()))?;
        let suite = tx.suite_mut(repo, id)?;
        suite.before = update.before;
        let suite = suite.clone();
        tx.emit(repo, CheckChange::SuiteRequested(suite))?;
    }
    Ok(())
}

impl Tx {
    /// The App that acts. Nobody else may write checks.
    pub fn checking_app(&self) -> Result<Id> {
        let refusal = || Error::new(ErrorKind::Denied, "You must authenticate via a GitHub App.");
        self.me()?;
        self.actor.app().ok_or_else(refusal)
    }

    /// The acting App's suite for the commit, and whether it is new.
    pub fn create_suite(&mut self, repo: Id, sha: Oid) -> Result<(Id, bool)> {
        let app = self.checking_app()?;
        self.require_write(repo, Permission::Checks, Role::Write)?;
        if let Some(known) = self.world.repo(repo)?.suite_of_app(app, sha) {
            return Ok((known, false));
        }
        let id = self.suite_for(repo, app, sha)?;
        self.emit(repo, CheckChange::SuiteRequested(self.world.repo(repo)?.suite(id)?.clone()))?;
        Ok((id, true))
    }

    /// Actions answers by running the workflow again.
    pub fn rerequest_suite(&mut self, repo: Id, id: Id) -> Result<()> {
        if let Some(run) = self.world.repo(repo)?.suite(id)?.workflow_run {
            return self.rerun(repo, run, Rerun::All, false);
        }
        let suite = self.requeue_suite(repo, id, "check suite")?;
        self.emit(repo, CheckChange::SuiteRerequested(suite))
    }

    /// Says for each App whether a push makes a suite for it.
    pub fn set_suite_preferences(&mut self, repo: Id, preferences: &[(Id, bool)]) -> Result<()> {
        self.require_write(repo, Permission::Checks, Role::Write)?;
        if self.actor.app().is_none() && !self.has_role(self.world.repo(repo)?, Role::Admin) {
            return Err(Error::admins_only());
        }
        for (app, setting) in preferences {
            self.world.app(*app).map_err(|_| Error::invalid(format!("Invalid app_id `{app}`")))?;
            self.repo_mut(repo)?.checks.auto_trigger.insert(*app, *setting);
        }
        self.emit(repo, CheckChange::PreferencesEdited)
    }

    /// The suite in which an App's check runs on a commit land. For `GITHUB_TOKEN` that is the
    /// first workflow run's, whichever run asks.
    pub(super) fn suite_for(&mut self, repo: Id, app: Id, sha: Oid) -> Result<Id> {
        let stored = self.world.repo(repo)?;
        match stored.suite_of_app(app, sha) {
            Some(known) => Ok(known),
            None => self.add_suite(repo, app, sha, stored.branch_at(sha)),
        }
    }

    pub(crate) fn add_suite(
        &mut self,
        repo: Id,
        app: Id,
        sha: Oid,
        branch: Option<String>,
    ) -> Result<Id> {
        self.require_commit(repo, sha)?;
        let id = self.world.new_id();
        let suite = CheckSuite {
            id,
            app,
            sha,
            branch,
            before: None,
            workflow_run: None,
            progress: Progress::Queued,
            runs: Vec::new(),
            creator: self.me()?,
            created: self.now,
            updated: self.now,
        };
        let checks = &mut self.repo_mut(repo)?.checks;
        checks.suites.insert(id, suite);
        match checks.suites_by_commit.get_mut(&sha) {
            Some(earlier) => earlier.push(id),
            None => checks.suites_by_commit.insert(sha, vec![id]),
        }
        Ok(id)
    }

    pub(crate) fn remove_suite(&mut self, repo: Id, id: Id) -> Result<()> {
        let checks = &mut self.repo_mut(repo)?.checks;
        let suite = checks.suites.remove(&id).ok_or_else(Error::not_found)?;
        for run in &suite.runs {
            checks.runs.remove(run);
        }
        if let Some(ids) = checks.suites_by_commit.get_mut(&suite.sha) {
            ids.retain(|other| *other != id);
        }
        Ok(())
    }

    /// The suite, to be changed now.
    pub(crate) fn suite_mut(&mut self, repo: Id, id: Id) -> Result<&mut CheckSuite> {
        let now = self.now;
        let suite = self.repo_mut(repo)?.checks.suites.get_mut(&id).ok_or_else(Error::not_found)?;
        suite.updated = now;
        Ok(suite)
    }

    /// Brings an App's suite in step with its check runs, and says whether that completed it.
    pub(super) fn refresh_suite(&mut self, repo: Id, id: Id) -> Result<bool> {
        let stored = self.world.repo(repo)?;
        let suite = stored.suite(id)?;
        if suite.workflow_run.is_some() {
            return Ok(false);
        }
        let progress = Progress::of_all(stored.latest_runs_of(suite).map(|run| run.progress));
        let before = std::mem::replace(&mut self.suite_mut(repo, id)?.progress, progress);
        Ok(progress.is_completed() && progress != before)
    }

    pub(crate) fn announce_suite_completed(&mut self, repo: Id, id: Id) -> Result<()> {
        let suite = self.world.repo(repo)?.suite(id)?.clone();
        self.emit_derived(repo, CheckChange::SuiteCompleted(suite))
    }

    /// What the rerequests of a suite and of a check run share. `noun` names the one that is meant.
    pub(super) fn requeue_suite(&mut self, repo: Id, id: Id, noun: &str) -> Result<CheckSuite> {
        self.require_write(repo, Permission::Checks, Role::Write)?;
        let suite = self.world.repo(repo)?.suite(id)?;
        if suite.workflow_run.is_some() || self.actor.app().is_some_and(|app| app != suite.app) {
            let message = format!("This {noun} is not rerequestable");
            return Err(Error::new(ErrorKind::Forbidden, message));
        }
        let suite = self.suite_mut(repo, id)?;
        suite.progress = Progress::Queued;
        Ok(suite.clone())
    }
}
