use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{Gate, Log, RunChange};
use crate::{
    Error, ErrorKind, Id, Number, Result, Time, Tx,
    checks::{Annotation, CheckRunEdit, Conclusion, OutputEdit, Progress},
    repos::{DeploymentState, Repo},
};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Job {
    pub id: Id,
    pub run: Id,
    pub attempt: Number,
    /// Its key under `jobs` in the run's workflow, which the jobs of a matrix or of a call share.
    pub key: String,
    /// The keys of the jobs that it waits for. A re-run of one of them repeats this one too.
    pub needs: Vec<String>,
    /// What `runs-on` came to.
    pub labels: Vec<String>,
    pub environment: Option<String>,
    pub environment_url: String,
    pub gate: Option<Gate>,
    pub deployment: Option<Id>,
    /// Whether a runner took it up. One that is skipped never is.
    pub ran: bool,
    pub steps: Vec<Step>,
    pub outputs: BTreeMap<String, String>,
    /// The Markdown of its steps' summaries.
    pub summary: String,
    pub uses: Vec<Resolution>,
    /// What a scripted job was told to print, which a re-run prints again.
    pub(super) told_log: Arc<str>,
    pub created: Time,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Step {
    /// Counted from 1.
    pub number: Number,
    pub name: String,
    pub progress: Progress,
    pub started: Time,
    pub completed: Option<Time>,
    pub log: Log,
}

/// What a `uses:` came to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Resolution {
    /// As the workflow has it.
    pub uses: String,
    /// A commit, a folder, a stub or a built-in, in the runner's words.
    pub source: String,
}

/// The fields are those of [`Job`].
#[derive(Clone, Debug, Default)]
pub struct NewJob {
    pub name: String,
    pub key: String,
    pub needs: Vec<String>,
    pub labels: Vec<String>,
    pub environment: Option<String>,
}

impl Repo {
    pub fn job(&self, id: Id) -> Result<&Job> {
        self.actions.jobs.get(&id).ok_or_else(Error::not_found)
    }
}

impl Tx {
    /// Adds a queued job to the run's latest attempt.
    pub fn queue_job(&mut self, repo: Id, run: Id, new: NewJob) -> Result<Id> {
        let NewJob { name, key, needs, labels, environment } = new;
        let job = Job { key, needs, labels, environment, created: self.now, ..Job::default() };
        let check = CheckRunEdit { name: Some(name), ..CheckRunEdit::default() };
        let id = self.add_job(repo, run, job, check)?;
        self.in_consequence(self.me()?, |tx| tx.announce_check_run(repo, id, None))?;
        self.emit_derived(repo, RunChange::JobQueued(id))?;
        Ok(id)
    }

    /// Shows a job as pending for its concurrency group, as waiting for its environment, or as queued again.
    pub fn hold_job(&mut self, repo: Id, id: Id, progress: Progress) -> Result<()> {
        self.move_job(repo, id, progress)?;
        match progress {
            Progress::Waiting => self.emit_derived(repo, RunChange::JobWaiting(id)),
            _ => Ok(()),
        }
    }

    /// The first job to start puts its run in progress.
    pub fn start_job(&mut self, repo: Id, id: Id) -> Result<()> {
        self.move_job(repo, id, Progress::InProgress)?;
        let job = self.job_mut(repo, id)?;
        job.ran = true;
        let run = job.run;
        if self.world.repo(repo)?.run(run)?.progress() != Progress::InProgress {
            self.set_run_progress(repo, run, Progress::InProgress)?;
            self.emit_derived(repo, RunChange::InProgress(run))?;
        }
        self.report_job_deployment(repo, id, DeploymentState::InProgress)?;
        self.emit_derived(repo, RunChange::JobStarted(id))
    }

    /// Steps that are not finished end as the job does.
    pub fn finish_job(&mut self, repo: Id, id: Id, conclusion: Conclusion) -> Result<()> {
        let before = self.move_job(repo, id, Progress::Completed(conclusion))?;
        let now = self.now;
        for step in self.job_mut(repo, id)?.steps.iter_mut().filter(|s| s.completed.is_none()) {
            (step.progress, step.completed) = (Progress::Completed(conclusion), Some(now));
        }
        self.drop_uploads(repo, id)?;
        self.report_job_deployment(repo, id, conclusion.into())?;
        let stored = self.world.repo(repo)?;
        let run = stored.run(stored.job(id)?.run)?;
        if stored.waiting_jobs(run).next().is_some() {
            self.set_run_progress(repo, run.id, Progress::Waiting)?;
        }
        self.in_consequence(self.me()?, |tx| tx.announce_check_run(repo, id, Some(before)))?;
        self.emit_derived(repo, RunChange::JobCompleted(id))
    }

    /// Adds a step that is in progress, and gives its number.
    pub fn add_step(&mut self, repo: Id, job: Id, name: &str) -> Result<Number> {
        let (started, progress) = (self.now, Progress::InProgress);
        let steps = &mut self.job_mut(repo, job)?.steps;
        let (number, log) = (steps.last().map_or(1, |last| last.number + 1), Log::default());
        steps.push(Step { number, name: name.into(), progress, started, completed: None, log });
        Ok(number)
    }

    /// Adds whole lines, already masked and without timestamps.
    pub fn append_log(&mut self, repo: Id, job: Id, step: Number, lines: &str) -> Result<()> {
        let now = self.now;
        self.step_mut(repo, job, step)?.log.append(now, lines);
        Ok(())
    }

    pub fn finish_step(
        &mut self,
        repo: Id,
        job: Id,
        step: Number,
        conclusion: Conclusion,
    ) -> Result<()> {
        let now = self.now;
        let step = self.step_mut(repo, job, step)?;
        (step.progress, step.completed) = (Progress::Completed(conclusion), Some(now));
        Ok(())
    }

    pub fn annotate_job(&mut self, repo: Id, job: Id, annotation: Annotation) -> Result<()> {
        let output = OutputEdit { annotations: vec![annotation], ..OutputEdit::default() };
        self.edit_check_run(repo, job, CheckRunEdit { output, ..CheckRunEdit::default() }).map(drop)
    }

    pub fn append_summary(&mut self, repo: Id, job: Id, markdown: &str) -> Result<()> {
        self.job_mut(repo, job)?.summary.push_str(markdown);
        Ok(())
    }

    pub fn set_job_outputs(
        &mut self,
        repo: Id,
        job: Id,
        outputs: BTreeMap<String, String>,
    ) -> Result<()> {
        self.job_mut(repo, job)?.outputs = outputs;
        Ok(())
    }

    pub fn record_resolution(&mut self, repo: Id, job: Id, resolution: Resolution) -> Result<()> {
        let uses = &mut self.job_mut(repo, job)?.uses;
        if !uses.contains(&resolution) {
            uses.push(resolution);
        }
        Ok(())
    }

    /// Carries a finished job of the attempt before into the latest, under a new id as on GitHub.
    pub(super) fn carry_job(&mut self, repo: Id, id: Id) -> Result<()> {
        let stored = self.world.repo(repo)?;
        let (job, check) = (stored.job(id)?.clone(), stored.check_run(id)?.clone());
        let annotations = check.output.annotations.into_iter().map(|(_, note)| note).collect();
        let check = CheckRunEdit {
            name: Some(check.name),
            progress: Some(check.progress),
            started: Some(check.started),
            completed: check.completed,
            output: OutputEdit { annotations, ..OutputEdit::default() },
            ..CheckRunEdit::default()
        };
        self.add_job(repo, job.run, job, check).map(drop)
    }

    fn add_job(&mut self, repo: Id, run: Id, job: Job, check: CheckRunEdit) -> Result<Id> {
        let (stored, known) = (self.world.repo(repo)?, self.require_unfinished(repo, run)?);
        let (suite, attempt) = (known.suite, known.attempt.number);
        // Until its successor is queued, a job of the attempt before still stands on the commit.
        let before = known.earlier.last().into_iter().flat_map(|attempt| &attempt.jobs).copied();
        let is_namesake =
            |id: &Id| stored.check_run(*id).is_ok_and(|old| Some(&old.name) == check.name.as_ref());
        self.supersede(repo, &before.filter(is_namesake).collect::<Vec<_>>())?;
        let id = self.add_check_run(repo, suite, check)?;
        self.repo_mut(repo)?.actions.jobs.insert(id, Job { id, run, attempt, ..job });
        self.run_mut(repo, run)?.attempt.jobs.push(id);
        Ok(id)
    }

    /// Gives the progress that the job had.
    fn move_job(&mut self, repo: Id, id: Id, progress: Progress) -> Result<Progress> {
        self.require_unfinished_job(repo, id)?;
        let started = (progress == Progress::InProgress).then_some(self.now);
        let edit = CheckRunEdit { progress: Some(progress), started, ..CheckRunEdit::default() };
        self.edit_check_run(repo, id, edit)
    }

    pub(super) fn require_unfinished_job(&self, repo: Id, id: Id) -> Result<&Job> {
        let stored = self.world.repo(repo)?;
        if stored.check_run(id)?.progress.is_completed() {
            return Err(Error::new(ErrorKind::Conflict, "The job is completed."));
        }
        stored.job(id)
    }

    pub(super) fn job_mut(&mut self, repo: Id, id: Id) -> Result<&mut Job> {
        self.repo_mut(repo)?.actions.jobs.get_mut(&id).ok_or_else(Error::not_found)
    }

    fn step_mut(&mut self, repo: Id, job: Id, number: Number) -> Result<&mut Step> {
        let mut steps = self.job_mut(repo, job)?.steps.iter_mut();
        steps.find(|step| step.number == number).ok_or_else(Error::not_found)
    }
}
