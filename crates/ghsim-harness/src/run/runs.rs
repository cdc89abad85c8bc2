//! Workflow runs, in the shape that `runs` matches.

use ghsim_core::{
    World,
    actions::{Job, Run, Step},
    checks::{Conclusion, Progress},
    repos::Repo,
};
use serde_json::{Map, Value, json};

use crate::SeenRun;

/// The runs that began or moved on between two states of a world. A scripted one is the world's
/// doing, and is left out.
pub fn moved_runs<'a>(before: &World, after: &'a World) -> Vec<(&'a Repo, &'a Run)> {
    let stage = |run: &Run| (run.attempt.number, run.progress(), run.attempt.jobs.len());
    let mut runs = Vec::new();
    for repo in after.repos.all() {
        let earlier = |run: &Run| before.repo(repo.id).ok()?.actions.runs.get(&run.id).map(stage);
        let has_moved = |run: &&Run| !run.scripted && earlier(run) != Some(stage(run));
        runs.extend(repo.actions.runs.values().filter(has_moved).map(|run| (repo, run)));
    }
    runs.sort_by_key(|(_, run)| run.id);
    runs
}

pub(super) fn runs_between(before: &World, after: &World) -> Vec<SeenRun> {
    moved_runs(before, after).into_iter().map(|(repo, run)| describe(repo, run)).collect()
}

fn describe(repo: &Repo, run: &Run) -> SeenRun {
    let workflow = repo.workflow(run.workflow).ok();
    let record = |jobs: &[&Job], progress: Progress| {
        let steps = || jobs.iter().flat_map(|job| &job.steps);
        let checks = jobs.iter().filter_map(|job| repo.checks.runs.get(&job.id));
        let annotations = checks
            .flat_map(|check| &check.output.annotations)
            .map(|(_, annotation)| json!(annotation));
        let outputs = jobs
            .iter()
            .flat_map(|job| &job.outputs)
            .map(|(key, value)| (key.clone(), json!(value)));
        json!({
            "workflow": workflow.map(|workflow| workflow.file_name()),
            "path": workflow.map(|workflow| &workflow.path),
            "name": run.name,
            "repo": repo.full_name,
            "event": run.event,
            "branch": run.branch,
            "attempt": run.attempt.number,
            "status": <&str>::from(progress),
            "conclusion": progress.conclusion(),
            "error": run.attempt.failure,
            "steps": steps().map(step).collect::<Vec<_>>(),
            "summary": jobs.iter().map(|job| job.summary.as_str()).collect::<String>(),
            "annotations": annotations.collect::<Vec<_>>(),
            "outputs": outputs.collect::<Map<_, _>>(),
            "log": steps().map(log).collect::<String>(),
        })
    };
    let jobs: Vec<_> = repo.jobs_of(&run.attempt).collect();
    let of_jobs = jobs.iter().filter_map(|&job| {
        let check = repo.checks.runs.get(&job.id)?;
        let mut fields = record(&[job], check.progress);
        fields["job"] = json!(job.key);
        fields["job_name"] = json!(check.name);
        let broke = |step: &&Step| {
            matches!(step.progress.conclusion(), Some(Conclusion::Failure | Conclusion::TimedOut))
        };
        fields["failed_step"] = json!(
            job.steps.iter().find(broke).map(|step| json!({"name": step.name, "log": log(step)}))
        );
        Some(fields)
    });
    SeenRun {
        fields: record(&jobs, run.progress()),
        jobs: of_jobs.collect(),
        uses: jobs.iter().flat_map(|job| job.uses.clone()).collect(),
    }
}

fn step(step: &Step) -> Value {
    json!({"name": step.name, "status": <&str>::from(step.progress), "conclusion": step.progress.conclusion()})
}

fn log(step: &Step) -> String {
    step.log.lines().flat_map(|line| [line, "\n"]).collect()
}
