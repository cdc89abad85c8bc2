use ghsim_core::{
    actions::{Attempt, Job, Run, Workflow, WorkflowState},
    repos::Repo,
};

use crate::{
    Site,
    json::Json,
    node_id::Kind,
    site::escaped,
    views::{
        check_run_path, minimal_repository, progress, pull_requests, simple_commit, simple_user,
    },
};

pub(crate) fn workflow(out: &mut Json, repo: &Repo, workflow: &Workflow) {
    let (Site { api, web, .. }, name) = (out.site(), &repo.full_name);
    let (branch, path) = (escaped(&repo.settings.default_branch), escaped(&workflow.path));
    out.put("id", workflow.id);
    out.put("node_id", Kind::Workflow.id_in(repo.id, workflow.id));
    out.put("name", &workflow.name);
    out.put("path", &workflow.path);
    out.put("state", <&str>::from(workflow.state));
    out.put("created_at", workflow.created);
    out.put("updated_at", workflow.updated);
    if workflow.state == WorkflowState::Deleted {
        out.put("deleted_at", workflow.updated);
    }
    out.put("url", format_args!("{api}/repos/{name}/actions/workflows/{}", workflow.id));
    out.put("html_url", format_args!("{web}/{name}/blob/{branch}/{path}"));
    out.put(
        "badge_url",
        format_args!("{web}/{name}/workflows/{}/badge.svg", escaped(&workflow.name)),
    );
}

/// Which of a run's faces is wanted.
#[derive(Clone, Copy)]
pub(crate) struct RunView<'w> {
    pub run: &'w Run,
    /// An attempt that was asked for by its number. Its links then name it too.
    pub attempt: Option<&'w Attempt>,
    pub with_pulls: bool,
    /// The payloads of deployments have null for it.
    pub with_commit: bool,
}

impl<'w> RunView<'w> {
    pub(crate) fn of(run: &'w Run) -> Self {
        Self { run, attempt: None, with_pulls: true, with_commit: true }
    }
}

pub(crate) fn workflow_run(out: &mut Json, repo: &Repo, view: RunView) {
    let (Site { api, web, .. }, name, run) = (out.site(), &repo.full_name, view.run);
    let attempt = view.attempt.unwrap_or(&run.attempt);
    let url = format!("{api}/repos/{name}/actions/runs/{}", run.id);
    let part = view.attempt.map(|it| format!("/attempts/{}", it.number)).unwrap_or_default();
    let previous = (attempt.number > 1).then(|| format!("{url}/attempts/{}", attempt.number - 1));
    out.put("id", run.id);
    out.put("name", &run.name);
    out.put("node_id", Kind::WorkflowRun.id_in(repo.id, run.id));
    out.put("head_branch", &run.branch);
    out.put("head_sha", run.sha);
    out.put("path", repo.workflow(run.workflow).map_or("", |workflow| &workflow.path));
    out.put("display_title", &run.title);
    out.put("run_number", run.number);
    out.put("event", &run.event);
    progress(out, attempt.progress);
    out.put("workflow_id", run.workflow);
    out.put("check_suite_id", run.suite);
    out.put("check_suite_node_id", Kind::CheckSuite.id_in(repo.id, run.suite));
    out.put("url", &url);
    out.put("html_url", format_args!("{web}/{name}/actions/runs/{}", run.id));
    pull_requests(out, repo, repo.suite(run.suite).ok().filter(|_| view.with_pulls));
    out.put("created_at", view.attempt.map_or(run.created, |attempt| attempt.started));
    out.put("updated_at", attempt.updated);
    out.object("actor", |out| simple_user(out, run.actor));
    out.put("run_attempt", attempt.number);
    out.list("referenced_workflows", &run.referenced, |out, called| {
        out.put("path", &called.path);
        out.put("sha", called.sha);
        if let Some(git_ref) = &called.git_ref {
            out.put("ref", git_ref);
        }
    });
    out.put("run_started_at", attempt.started);
    out.object("triggering_actor", |out| simple_user(out, attempt.actor));
    out.put("jobs_url", format_args!("{url}{part}/jobs"));
    out.put("logs_url", format_args!("{url}{part}/logs"));
    out.put("check_suite_url", format_args!("{api}/repos/{name}/check-suites/{}", run.suite));
    out.put("artifacts_url", format_args!("{url}/artifacts"));
    out.put("cancel_url", format_args!("{url}/cancel"));
    out.put("rerun_url", format_args!("{url}/rerun"));
    out.put("previous_attempt_url", previous);
    out.put("workflow_url", format_args!("{api}/repos/{name}/actions/workflows/{}", run.workflow));
    let commit = view.with_commit.then_some(run.sha);
    out.object_or_null("head_commit", commit, |out, sha| simple_commit(out, repo, sha));
    out.object("repository", |out| minimal_repository(out, repo));
    let head_repo = out.world().repo(run.head_repo).ok();
    out.object_or_null("head_repository", head_repo, minimal_repository);
}

pub(crate) fn job(out: &mut Json, repo: &Repo, job: &Job) {
    let (Ok(check), Ok(run)) = (repo.check_run(job.id), repo.run(job.run)) else { return };
    let (Site { api, web, .. }, name, id) = (out.site(), &repo.full_name, job.id);
    out.put("id", id);
    out.put("run_id", run.id);
    out.put("workflow_name", &run.name);
    out.put("head_branch", &run.branch);
    out.put("run_url", format_args!("{api}/repos/{name}/actions/runs/{}", run.id));
    out.put("run_attempt", job.attempt);
    out.put("node_id", Kind::CheckRun.id_in(repo.id, id));
    out.put("head_sha", run.sha);
    out.put("url", format_args!("{api}/repos/{name}/actions/jobs/{id}"));
    out.put("html_url", format_args!("{web}{}", check_run_path(repo, check)));
    progress(out, check.progress);
    out.put("created_at", job.created);
    out.put("started_at", check.started);
    out.put("completed_at", check.completed);
    out.put("name", &check.name);
    out.list("steps", &job.steps, |out, step| {
        out.put("name", &step.name);
        progress(out, step.progress);
        out.put("number", step.number);
        out.put("started_at", step.started);
        out.put("completed_at", step.completed);
    });
    out.put("check_run_url", format_args!("{api}/repos/{name}/check-runs/{id}"));
    out.values("labels", &job.labels);
    out.put("runner_id", job.ran.then_some(1));
    out.put("runner_name", job.ran.then_some("GitHub Actions 1"));
    out.put("runner_group_id", job.ran.then_some(0));
    out.put("runner_group_name", job.ran.then_some("GitHub Actions"));
}
