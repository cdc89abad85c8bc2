//! Runs whose results are told, not run: by a seed, a `check` step or the world file's `ci`.

use std::{collections::BTreeMap, sync::Arc};

use ghsim_git::Oid;
use serde::{Deserialize, Serialize};

use super::{NewJob, NewRun, Run};
use crate::{
    Change, Id, Number, Result, Tx,
    checks::{
        Annotation, AnnotationLevel, CheckRunEdit, Conclusion, NewStatus, Progress, StatusState,
    },
    identity::ACTIONS_BOT,
    issues::{IssueAction, IssueChange},
    pulls::{PullAction, PullChange, QUEUE_PREFIX},
    repos::{RefChange, Repo, branch_ref},
};

/// The workflow to which scripted jobs belong.
const NAME: &str = "CI";
const PATH: &str = ".github/workflows/ci.yml";

#[derive(Clone, Debug)]
pub struct ScriptedJob {
    pub sha: Oid,
    pub branch: String,
    pub pull: Option<Number>,
    pub name: String,
    pub progress: Progress,
    pub log: String,
}

/// The results that one check gives in turn. Each branch counts for itself, and the last repeats.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Script {
    pub results: Vec<ScriptedResult>,
    /// How many each branch has had.
    given: BTreeMap<String, usize>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ScriptedResult {
    Job { progress: Progress, log: String },
    Status(StatusState),
}

/// A job's name, how far it gets, and what it prints.
type Told = (String, Progress, String);

/// Scripted CI answers each new head: of a branch, and of a pull request, which may be a fork's.
pub(super) fn follow(tx: &mut Tx, repo: Id, change: &Change) -> Result<()> {
    let is_scripted = |stored: &&Repo| !stored.actions.scripts.is_empty() && !tx.is_seeding();
    let Some(stored) = tx.world.repo(repo).ok().filter(is_scripted) else { return Ok(()) };
    let (sha, branch, pull) = match change {
        Change::Pull(PullChange { number, action: PullAction::Synchronized { .. } })
        | Change::Issue(IssueChange {
            number,
            action: IssueAction::Opened | IssueAction::Reopened,
        }) => {
            let Ok(pull) = stored.pull(*number) else { return Ok(()) };
            (pull.head.sha, pull.head.branch.clone(), Some(*number))
        }
        Change::Pull(PullChange { action: PullAction::GroupRequested(group), .. }) => {
            (group.sha, group.branch.clone(), None)
        }
        Change::Ref(RefChange::Pushed(update)) => {
            let branch = update.branch().filter(|branch| !branch.starts_with(QUEUE_PREFIX));
            let (Some(branch), Some(sha)) = (branch, update.after) else { return Ok(()) };
            // A branch that starts where another stands brings no new head.
            let sharers = stored.refs_under("refs/heads/").filter(|(_, tip)| *tip == sha);
            if update.before.is_none() && sharers.count() > 1 {
                return Ok(());
            }
            (sha, branch.into(), None)
        }
        _ => return Ok(()),
    };
    let has_status =
        |name: &String| stored.statuses_on(sha).iter().any(|status| status.has_context(name));
    if stored.scripted_run_on(sha).is_some() || stored.actions.scripts.keys().any(has_status) {
        return Ok(());
    }
    tx.play_scripts(repo, sha, &branch, pull)
}

impl Repo {
    fn scripted_run_on(&self, sha: Oid) -> Option<&Run> {
        let runs =
            self.suites_on(sha).filter_map(|suite| self.actions.runs.get(&suite.workflow_run?));
        runs.rev()
            .find(|run| run.scripted && self.workflow(run.workflow).is_ok_and(|w| w.path == PATH))
    }

    /// The id and the progress of the job of this name in a run's latest attempt.
    fn job_named(&self, run: &Run, name: &str) -> Option<(Id, Progress)> {
        let mut checks = run.attempt.jobs.iter().filter_map(|id| self.checks.runs.get(id));
        checks.find(|check| check.name == name).map(|check| (check.id, check.progress))
    }
}

impl Tx {
    pub fn script_check(
        &mut self,
        repo: Id,
        name: &str,
        results: Vec<ScriptedResult>,
    ) -> Result<()> {
        let scripts = Arc::make_mut(&mut self.repo_mut(repo)?.actions.scripts);
        scripts.insert(name.into(), Script { results, ..Script::default() });
        Ok(())
    }

    /// Moves the commit's unfinished check of this name on, or adds a job to the commit's scripted
    /// run. A finished job of this name runs again, in a new attempt.
    pub fn report_job(&mut self, repo: Id, job: ScriptedJob) -> Result<Id> {
        let ScriptedJob { sha, branch, pull, name, progress, log } = job;
        let stored = self.world.repo(repo)?;
        let open = stored.unfinished_check(sha, &name);
        let run = match open.map(|check| (check.id, stored.job(check.id))) {
            Some((id, Err(_))) => {
                let edit = CheckRunEdit { progress: Some(progress), ..CheckRunEdit::default() };
                self.in_consequence(self.me()?, |tx| tx.update_check_run(repo, id, edit))?;
                return Ok(id);
            }
            Some((_, Ok(job))) if stored.run(job.run)?.scripted => job.run,
            _ => match stored.scripted_run_on(sha) {
                Some(run) => run.id,
                None => self.start_scripted_run(repo, sha, &branch, pull)?,
            },
        };
        self.tell_job(repo, run, name, progress, log)
    }

    /// As [`report_job`](Self::report_job), in a scripted run of the caller's choice.
    pub fn tell_job(
        &mut self,
        repo: Id,
        run: Id,
        name: String,
        progress: Progress,
        log: String,
    ) -> Result<Id> {
        let stored = self.world.repo(repo)?;
        let known = stored.run(run)?;
        match (stored.job_named(known, &name), known.progress().is_completed()) {
            (Some((job, Progress::Completed(_))), true) => self.open_attempt(repo, run, &[job])?,
            (Some((job, Progress::Completed(_))), false) => {
                self.run_mut(repo, run)?.attempt.jobs.retain(|other| *other != job);
                self.supersede(repo, &[job])?;
            }
            (_, true) => self.set_run_progress(repo, run, Progress::InProgress)?,
            (_, false) => {}
        }
        let jobs = self.tell_jobs(repo, run, vec![(name, progress, log)])?;
        jobs.first().copied().ok_or_else(crate::Error::not_found)
    }

    /// Each job of a re-run takes its script's next result, or without a script ends as it did.
    pub(super) fn repeat_scripted(&mut self, repo: Id, run: Id, jobs: &[Id]) -> Result<()> {
        let branch = self.world.repo(repo)?.run(run)?.branch.clone();
        let mut told = Vec::new();
        for id in jobs {
            let stored = self.world.repo(repo)?;
            let (name, before) = stored.check_run(*id).map(|c| (c.name.clone(), c.progress))?;
            let log = stored.job(*id)?.told_log.to_string();
            told.push(match self.next_result(repo, &name, &branch)? {
                Some(ScriptedResult::Job { progress, log }) => (name, progress, log),
                _ => (name, before, log),
            });
        }
        self.tell_jobs(repo, run, told).map(drop)
    }

    fn play_scripts(
        &mut self,
        repo: Id,
        sha: Oid,
        branch: &str,
        pull: Option<Number>,
    ) -> Result<()> {
        let (mut told, mut statuses) = (Vec::new(), Vec::new());
        for name in self.world.repo(repo)?.actions.scripts.clone().keys().cloned() {
            match self.next_result(repo, &name, branch)? {
                Some(ScriptedResult::Job { progress, log }) => told.push((name, progress, log)),
                Some(ScriptedResult::Status(state)) => statuses.push((name, state)),
                None => {}
            }
        }
        if !told.is_empty() {
            let run = self.start_scripted_run(repo, sha, branch, pull)?;
            self.tell_jobs(repo, run, told)?;
        }
        for (context, state) in statuses {
            let status = NewStatus { context, state, description: None, target_url: None };
            self.in_consequence(ACTIONS_BOT, |tx| tx.create_status(repo, sha, status))?;
        }
        Ok(())
    }

    fn next_result(
        &mut self,
        repo: Id,
        name: &str,
        branch: &str,
    ) -> Result<Option<ScriptedResult>> {
        let scripts = Arc::make_mut(&mut self.repo_mut(repo)?.actions.scripts);
        let Some(script) = scripts.get_mut(name) else { return Ok(None) };
        let given = script.given.entry(branch.into()).or_default();
        let result = script.results.get(*given).or(script.results.last());
        *given += 1;
        Ok(result.cloned())
    }

    fn start_scripted_run(
        &mut self,
        repo: Id,
        sha: Oid,
        branch: &str,
        pull: Option<Number>,
    ) -> Result<Id> {
        self.register_workflow(repo, PATH, NAME)?;
        let new = match pull {
            Some(number) => NewRun::on_pull(PATH, self.world.repo(repo)?, number)?,
            None if branch.starts_with(QUEUE_PREFIX) => {
                NewRun::on_ref(PATH, "merge_group", &branch_ref(branch), sha)
            }
            None => NewRun::on_ref(PATH, "push", &branch_ref(branch), sha),
        };
        self.start_run(repo, NewRun { sha, scripted: true, ..new })
    }

    /// Queues all jobs before any ends, so that nothing takes the first result for the whole.
    fn tell_jobs(&mut self, repo: Id, run: Id, told: Vec<Told>) -> Result<Vec<Id>> {
        let mut ids = Vec::new();
        for (name, ..) in &told {
            let stored = self.world.repo(repo)?;
            let labels = vec!["ubuntu-latest".into()];
            let new = NewJob { name: name.clone(), key: name.clone(), labels, ..NewJob::default() };
            ids.push(match stored.job_named(stored.run(run)?, name) {
                Some((id, _)) => id,
                None => self.queue_job(repo, run, new)?,
            });
        }
        for (id, (name, progress, log)) in ids.iter().zip(told) {
            self.act_out(repo, *id, &name, progress, &log)?;
        }
        let stored = self.world.repo(repo)?;
        let checks =
            stored.run(run)?.attempt.jobs.iter().filter_map(|id| stored.checks.runs.get(id));
        match Progress::of_all(checks.map(|check| check.progress)) {
            Progress::Completed(conclusion) => self.finish_run(repo, run, conclusion)?,
            progress => self.set_run_progress(repo, run, progress)?,
        }
        Ok(ids)
    }

    /// Takes a job as far as `progress`, with the steps and the log of one that runs a command.
    fn act_out(
        &mut self,
        repo: Id,
        job: Id,
        name: &str,
        progress: Progress,
        log: &str,
    ) -> Result<()> {
        const MAIN_STEP: Number = 2;
        let conclusion = match progress {
            Progress::Completed(Conclusion::Skipped) => {
                return self.finish_job(repo, job, Conclusion::Skipped);
            }
            Progress::Completed(_) | Progress::InProgress => progress.conclusion(),
            held => return self.hold_job(repo, job, held),
        };
        if self.world.repo(repo)?.check_run(job)?.progress != Progress::InProgress {
            self.start_job(repo, job)?;
        }
        if self.world.repo(repo)?.job(job)?.steps.is_empty() {
            self.add_whole_step(repo, job, "Set up job", &format!("Complete job name: {name}"))?;
            self.add_step(repo, job, &format!("Run {name}"))?;
            let heading = format!(
                "##[group]Run {name}\n\x1b[36;1m{name}\x1b[0m\nshell: /usr/bin/bash -e {{0}}\n##[endgroup]"
            );
            self.append_log(repo, job, MAIN_STEP, &heading)?;
        }
        self.append_log(repo, job, MAIN_STEP, log)?;
        self.job_mut(repo, job)?.told_log = log.into();
        let Some(conclusion) = conclusion else { return Ok(()) };
        if let Some(message) = last_words(conclusion) {
            self.append_log(repo, job, MAIN_STEP, &format!("##[error]{message}"))?;
            self.annotate_job(repo, job, Annotation::general(AnnotationLevel::Failure, message))?;
        }
        self.finish_step(repo, job, MAIN_STEP, of_step(conclusion))?;
        self.add_whole_step(repo, job, "Complete job", "Cleaning up orphan processes")?;
        self.finish_job(repo, job, conclusion)
    }

    fn add_whole_step(&mut self, repo: Id, job: Id, name: &str, log: &str) -> Result<()> {
        let step = self.add_step(repo, job, name)?;
        self.append_log(repo, job, step, log)?;
        self.finish_step(repo, job, step, Conclusion::Success)
    }
}

/// A step has only four ways to end.
fn of_step(of_job: Conclusion) -> Conclusion {
    use Conclusion::*;
    match of_job {
        Skipped => Skipped,
        Success | Neutral => Success,
        Cancelled | TimedOut | Stale => Cancelled,
        Failure | StartupFailure | ActionRequired => Failure,
    }
}

/// What GitHub's runner adds to the log of a step that ends like this.
fn last_words(conclusion: Conclusion) -> Option<&'static str> {
    match conclusion {
        Conclusion::Failure => Some("Process completed with exit code 1."),
        Conclusion::Cancelled | Conclusion::TimedOut => Some("The operation was canceled."),
        _ => None,
    }
}
