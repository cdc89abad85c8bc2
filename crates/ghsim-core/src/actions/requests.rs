//! What people and their scripts ask of Actions. A runner hears of each as a [`RunChange`].

use serde_json::{Map, Value};

use super::{Attempt, Cancel, Job, NewRun, RunChange, WorkflowState, workflows};
use crate::{
    Error, ErrorKind, Id, Result, Tx,
    checks::{Conclusion, Progress},
    identity::{Permission, Role},
    repos::{Repo, branch_ref, tag_ref},
};

const MAX_PAYLOAD: usize = 65_535;
const RERUN_WINDOW: i64 = 30 * 24 * 60 * 60;

/// Which jobs a re-run repeats, besides all that need them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rerun {
    All,
    Failed,
    Job(Id),
}

impl Tx {
    /// Makes the run, so that the answer can name it.
    pub fn dispatch_workflow(
        &mut self,
        repo: Id,
        workflow: Id,
        name: &str,
        inputs: &Map<String, Value>,
    ) -> Result<Id> {
        self.require_actions_write(repo)?;
        let (stored, objects) = (self.world.repo(repo)?, self.world.objects(repo)?);
        let known = stored.workflow(workflow)?;
        if !stored.settings.actions_enabled {
            return Err(Error::invalid("Actions has been disabled for this repository."));
        }
        if known.state == WorkflowState::DisabledManually {
            return Err(Error::invalid(
                "Cannot trigger a 'workflow_dispatch' on a disabled workflow",
            ));
        }
        let mut names = [name.into(), branch_ref(name), tag_ref(name)].into_iter();
        let (git_ref, sha) = names
            .find_map(|name| Some((name.clone(), objects.peel(*stored.refs.get(&name)?))))
            .filter(|(full_name, _)| !full_name.starts_with("refs/pull/"))
            .ok_or_else(|| Error::invalid(format!("No ref found for: {name}")))?;
        let file = objects.file_at(sha, &known.path);
        let file = file
            .ok_or_else(|| Error::invalid("Workflow does not have 'workflow_dispatch' trigger"))?;
        let parsed = workflows::parse(file).map_err(|error| {
            Error::invalid(format!("Invalid Argument - failed to parse workflow: {error}"))
        })?;
        let inputs = parsed.dispatch_inputs(inputs).map_err(|e| Error::invalid(e.to_string()))?;
        let new = NewRun {
            name: parsed.name,
            inputs: inputs.event.into_iter().collect(),
            ..NewRun::on_ref(&known.path, "workflow_dispatch", &git_ref, sha)
        };
        let run = self.add_run(repo, new)?;
        self.emit(repo, RunChange::Dispatched(run))?;
        self.emit_derived(repo, RunChange::Requested(run))?;
        Ok(run)
    }

    pub fn dispatch_event(&mut self, repo: Id, event_type: String, payload: Value) -> Result<()> {
        self.require_write(repo, Permission::Contents, Role::Write)?;
        if payload.to_string().len() > MAX_PAYLOAD {
            return Err(Error::invalid("client_payload is too large."));
        }
        self.emit(repo, RunChange::RepositoryDispatched { event_type, payload })
    }

    /// A run that no runner is busy with ends at once. Any other is the runner's to end.
    pub fn cancel_run(&mut self, repo: Id, id: Id, cancel: Cancel) -> Result<()> {
        self.require_actions_write(repo)?;
        let run = self.run_mut(repo, id)?;
        if run.progress().is_completed() {
            let message = "Cannot cancel a workflow run that is completed.";
            return Err(Error::new(ErrorKind::Conflict, message));
        }
        run.attempt.cancel = Some(cancel);
        let is_idle = run.scripted || run.attempt.jobs.is_empty();
        self.emit(repo, RunChange::CancelRequested(id))?;
        if is_idle { self.finish_run(repo, id, Conclusion::Cancelled) } else { Ok(()) }
    }

    /// Opens the next attempt, which holds the jobs that are not repeated.
    pub fn rerun(&mut self, repo: Id, id: Id, which: Rerun, debug: bool) -> Result<()> {
        self.require_actions_write(repo)?;
        let stored = self.world.repo(repo)?;
        let run = stored.run(id)?;
        let repeated = repeated_jobs(stored, &run.attempt, which);
        let refusal = match which {
            _ if !run.progress().is_completed() => Some("This workflow is already running"),
            _ if self.now.seconds_since(run.created) > RERUN_WINDOW => {
                Some("Unable to retry this workflow run because it was created over a month ago")
            }
            Rerun::Job(_) if repeated.is_empty() => {
                Some("Only jobs from the current attempt can be re-run")
            }
            _ if run.attempt.failure.is_some()
                || (which == Rerun::Failed && repeated.is_empty()) =>
            {
                Some("This workflow run cannot be retried")
            }
            _ => None,
        };
        if let Some(message) = refusal {
            return Err(Error::new(ErrorKind::Forbidden, message));
        }
        let scripted = run.scripted;
        self.open_attempt(repo, id, &repeated)?;
        self.run_mut(repo, id)?.attempt.debug = debug;
        self.emit(repo, RunChange::Rerun { run: id, which })?;
        if scripted { self.repeat_scripted(repo, id, &repeated) } else { Ok(()) }
    }

    /// Its checks, logs and artifacts go with it.
    pub fn delete_run(&mut self, repo: Id, id: Id) -> Result<()> {
        self.require_ended(repo, id, "Could not delete the workflow run")?;
        let actions = &mut self.repo_mut(repo)?.actions;
        let run = actions.runs.remove(&id).ok_or_else(Error::not_found)?;
        for job in run.attempts().flat_map(|attempt| &attempt.jobs) {
            actions.jobs.remove(job);
        }
        let artifacts = actions.artifacts.values().filter(|artifact| artifact.run == id);
        for artifact in artifacts.map(|artifact| artifact.id).collect::<Vec<_>>() {
            actions.artifacts.remove(&artifact);
        }
        self.remove_suite(repo, run.suite)?;
        self.emit(repo, RunChange::Deleted(Box::new(run)))
    }

    pub fn delete_run_logs(&mut self, repo: Id, id: Id) -> Result<()> {
        self.require_ended(repo, id, "Could not delete the logs of the workflow run")?;
        self.run_mut(repo, id)?.logs_deleted = true;
        self.emit(repo, RunChange::LogsDeleted(id))
    }

    pub(super) fn open_attempt(&mut self, repo: Id, id: Id, repeated: &[Id]) -> Result<()> {
        let (actor, started) = (self.me()?, self.now);
        let run = self.repo_mut(repo)?.actions.runs.get_mut(&id).ok_or_else(Error::not_found)?;
        let next = Attempt { number: run.attempt.number + 1, actor, started, ..Attempt::default() };
        let before = std::mem::replace(&mut run.attempt, next);
        let kept: Vec<_> =
            before.jobs.iter().filter(|job| !repeated.contains(job)).copied().collect();
        run.earlier.push(before);
        run.logs_deleted = false;
        self.set_run_progress(repo, id, Progress::Queued)?;
        kept.into_iter().try_for_each(|job| self.carry_job(repo, job))
    }

    /// Where other writes answer 404 to an account without the role, those of Actions ask for an admin.
    pub(super) fn require_actions_write(&self, repo: Id) -> Result<()> {
        self.require_write(repo, Permission::Actions, Role::Write).map_err(|error| {
            match error.kind {
                ErrorKind::Concealed => Error::admins_only(),
                _ => error,
            }
        })
    }

    fn require_ended(&self, repo: Id, id: Id, refusal: &str) -> Result<()> {
        self.require_actions_write(repo)?;
        let has_ended = self.world.repo(repo)?.run(id)?.progress().is_completed();
        if has_ended { Ok(()) } else { Err(Error::new(ErrorKind::Forbidden, refusal)) }
    }
}

/// The jobs that were asked for and all that need them, however indirectly, in the attempt's order.
fn repeated_jobs(repo: &Repo, attempt: &Attempt, which: Rerun) -> Vec<Id> {
    let is_asked = |job: &&Job| match which {
        Rerun::All => true,
        Rerun::Job(id) => job.id == id,
        Rerun::Failed => repo
            .check_run(job.id)
            .is_ok_and(|check| !check.progress.conclusion().is_some_and(Conclusion::passes)),
    };
    let mut repeated: Vec<_> = repo.jobs_of(attempt).filter(is_asked).collect();
    while let Some(dependent) = repo.jobs_of(attempt).find(|job| {
        repeated.iter().all(|known| known.id != job.id)
            && repeated.iter().any(|known| job.needs.contains(&known.key))
    }) {
        repeated.push(dependent);
    }
    let mut ids: Vec<_> = repeated.iter().map(|job| job.id).collect();
    ids.sort_unstable();
    ids
}
