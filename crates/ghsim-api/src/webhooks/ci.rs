//! Checks, statuses, workflow runs and what dispatches them.

use ghsim_core::{
    actions::RunChange,
    checks::{CheckChange, CheckRun, CheckSuite, Status},
    repos::Repo,
};
use ghsim_git::Oid;
use serde_json::json;

use super::{Audience, Webhook, deployments};
use crate::{
    json::Json,
    views::{self, RunView},
};

const MAX_BRANCHES: usize = 10;

pub(super) fn check<'e>(repo: &'e Repo, change: &'e CheckChange) -> Option<Webhook<'e>> {
    use CheckChange::*;
    let of_run = |action, run: &'e CheckRun| {
        Webhook::new("check_run", action).with_object("check_run", move |out| {
            views::check_run_with_simple_check_suite(out, repo, run);
        })
    };
    let of_suite = |action, suite: &'e CheckSuite| {
        Webhook::new("check_suite", action)
            .with_object("check_suite", move |out| views::event_check_suite(out, repo, suite))
    };
    let to_app = |app, webhook| Webhook { audience: Audience::App(app), ..webhook };
    Some(match change {
        RunCreated(run) => of_run("created", run),
        RunCompleted(run) => of_run("completed", run),
        RunRerequested(run) => to_app(run.app, of_run("rerequested", run)),
        SuiteRequested(suite) => to_app(suite.app, of_suite("requested", suite)),
        SuiteRerequested(suite) => to_app(suite.app, of_suite("rerequested", suite)),
        SuiteCompleted(suite) => of_suite("completed", suite),
        Status { sha, status } => Webhook::without_action("status")
            .with(move |out| commit_status(out, repo, *sha, status)),
        RunUpdated(_) | PreferencesEdited => return None,
    })
}

pub(super) fn run<'e>(repo: &'e Repo, change: &'e RunChange) -> Option<Webhook<'e>> {
    use RunChange::*;
    let with_workflow = |id| {
        let run = repo.run(id).ok()?;
        Some((run, repo.workflow(run.workflow).ok()?))
    };
    let of_run = |action, id| {
        let (run, workflow) = with_workflow(id)?;
        Some(Webhook::new("workflow_run", action).with(move |out| {
            out.object("workflow_run", |out| views::workflow_run(out, repo, RunView::of(run)));
            out.object("workflow", |out| views::workflow(out, repo, workflow));
        }))
    };
    let of_job = |action, id| {
        let job = repo.job(id).ok()?;
        Some(Webhook::new("workflow_job", action).with(move |out| {
            out.object("workflow_job", |out| views::job(out, repo, job));
            if let Some(deployment) = job.deployment.and_then(|id| repo.deployment(id).ok()) {
                out.object("deployment", |out| views::deployment(out, repo, deployment));
            }
        }))
    };
    match change {
        Requested(run) => of_run("requested", *run),
        InProgress(run) => of_run("in_progress", *run),
        Completed(run) => of_run("completed", *run),
        JobQueued(job) => of_job("queued", *job),
        JobWaiting(job) => of_job("waiting", *job),
        JobStarted(job) => of_job("in_progress", *job),
        JobCompleted(job) => of_job("completed", *job),
        Dispatched(run) => {
            let (run, workflow) = with_workflow(*run)?;
            Some(Webhook::without_action("workflow_dispatch").with(move |out| {
                out.put("inputs", (!run.inputs.is_empty()).then(|| json!(run.inputs)));
                out.put("ref", &run.git_ref);
                out.put("workflow", &workflow.path);
            }))
        }
        RepositoryDispatched { event_type, payload } => {
            Some(Webhook::new("repository_dispatch", event_type).with(move |out| {
                out.put("branch", &repo.settings.default_branch);
                out.put("client_payload", payload);
            }))
        }
        ReviewRequested(job) => deployments::review_request(repo, *job),
        Reviewed { jobs, review, .. } => deployments::review(repo, jobs, review),
        Approved(_)
        | CancelRequested(_)
        | Rerun { .. }
        | Deleted(_)
        | LogsDeleted(_)
        | WorkflowEnabled(_)
        | WorkflowDisabled(_) => None,
    }
}

fn commit_status(out: &mut Json, repo: &Repo, sha: Oid, status: &Status) {
    let objects = out.world().objects(repo.id).ok();
    let holds_it =
        |tip| objects.is_some_and(|objects| objects.is_ancestor(sha, tip).unwrap_or(false));
    let branches = repo.branches().filter(|(_, tip)| holds_it(*tip)).take(MAX_BRANCHES);
    out.put("id", status.id);
    out.put("sha", sha);
    out.put("name", &repo.full_name);
    out.put("target_url", &status.target_url);
    out.put("avatar_url", views::status_avatar(status));
    out.put("context", &status.context);
    out.put("description", &status.description);
    out.put("state", <&str>::from(status.state));
    out.object("commit", |out| views::commit(out, repo, sha));
    out.list("branches", branches, |out, (name, tip)| views::branch_short(out, repo, name, tip));
    out.put("created_at", status.created);
    out.put("updated_at", status.created);
}
