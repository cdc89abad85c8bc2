use ghsim_git::Oid;
use serde::{Deserialize, Serialize};

use crate::{
    Effect, Error, Event, Id, Number, Result, Time, Tx,
    checks::{NewCheckRun, Output, Progress},
    identity::ACTIONS_APP,
};

/// The workflow to which scripted jobs belong.
const SCRIPTED_NAME: &str = "CI";
const SCRIPTED_PATH: &str = ".github/workflows/ci.yml";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Workflow {
    pub id: Id,
    pub name: String,
    pub path: String,
    pub created: Time,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    pub id: Id,
    pub workflow: Id,
    pub number: Number,
    pub suite: Id,
    pub sha: Oid,
    pub branch: String,
    pub pull: Option<Number>,
    pub actor: Id,
    pub jobs: Vec<Id>,
    pub created: Time,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    pub id: Id,
    pub run: Id,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Step {
    pub name: String,
    pub progress: Progress,
    pub log: String,
}

/// A job whose result is told, not run: by a seed, a `check` step or scripted CI.
#[derive(Clone, Debug)]
pub struct ScriptedJob {
    pub sha: Oid,
    pub branch: String,
    pub pull: Option<Number>,
    pub name: String,
    pub progress: Progress,
    pub log: String,
}

#[derive(Clone, Debug)]
pub enum RunChange {
    Requested(Id),
}

impl RunChange {
    pub(crate) fn effect(&self, _: &Event) -> Effect {
        Effect::new("workflow_run.requested")
    }
}

impl Tx {
    /// Adds the job to the scripted run of its commit, which is made if there is none.
    pub fn report_job(&mut self, repo: Id, job: ScriptedJob) -> Result<Id> {
        let run = self.scripted_run(repo, &job)?;
        let ScriptedJob { name, progress, log, .. } = job;
        let check = NewCheckRun {
            name: name.clone(),
            progress,
            details_url: None,
            output: Output::default(),
        };
        let id = self.add_check_run(repo, run.suite, check)?;
        let actions = &mut self.repo_mut(repo)?.actions;
        actions.jobs.insert(id, Job { id, run: run.id, steps: vec![Step { name, progress, log }] });
        actions.runs.get_mut(&run.id).ok_or_else(Error::not_found)?.jobs.push(id);
        Ok(id)
    }

    fn scripted_run(&mut self, repo: Id, job: &ScriptedJob) -> Result<Run> {
        let workflow = self.scripted_workflow(repo)?;
        let runs = || {
            self.world
                .repo(repo)
                .into_iter()
                .flat_map(|r| r.actions.runs.values())
                .filter(|run| run.workflow == workflow)
        };
        if let Some(run) = runs().rfind(|run| run.sha == job.sha) {
            return Ok(run.clone());
        }
        let number = runs().next_back().map_or(1, |last| last.number + 1);
        let run = Run {
            id: self.world.new_id(),
            workflow,
            number,
            suite: self.add_suite(repo, ACTIONS_APP, job.sha, Some(job.branch.clone()))?,
            sha: job.sha,
            branch: job.branch.clone(),
            pull: job.pull,
            actor: self.me()?,
            jobs: Vec::new(),
            created: self.now,
        };
        self.repo_mut(repo)?.actions.runs.insert(run.id, run.clone());
        self.emit(repo, RunChange::Requested(run.id))?;
        Ok(run)
    }

    fn scripted_workflow(&mut self, repo: Id) -> Result<Id> {
        if let Some(known) =
            self.world.repo(repo)?.actions.workflows.values().find(|w| w.path == SCRIPTED_PATH)
        {
            return Ok(known.id);
        }
        let id = self.world.new_small_id();
        let workflow = Workflow {
            id,
            name: SCRIPTED_NAME.into(),
            path: SCRIPTED_PATH.into(),
            created: self.now,
        };
        self.repo_mut(repo)?.actions.workflows.insert(id, workflow);
        Ok(id)
    }
}
