use ghsim_core::{
    Id,
    actions::{DeploymentReview, Job},
    pulls::Reviewer,
    repos::{Deployment, DeploymentChange, DeploymentState, Repo},
};

use super::Webhook;
use crate::{
    json::{Json, Null},
    views::{self, RunView},
};

pub(super) fn of<'e>(repo: &'e Repo, change: &'e DeploymentChange) -> Option<Webhook<'e>> {
    let created = |name, deployment: &'e Deployment| {
        Webhook::new(name, "created").with(move |out| {
            out.object("deployment", |out| views::deployment(out, repo, deployment));
            let run = repo.run_behind(deployment.id);
            let view = run.map(|run| RunView { with_commit: false, ..RunView::of(run) });
            let workflow = run.and_then(|run| repo.workflow(run.workflow).ok());
            out.object_or_null("workflow", workflow, |out, it| views::workflow(out, repo, it));
            out.object_or_null("workflow_run", view, |out, it| views::workflow_run(out, repo, it));
        })
    };
    match change {
        DeploymentChange::Created { id } => Some(created("deployment", repo.deployment(*id).ok()?)),
        DeploymentChange::Reported { id } => {
            let deployment = repo.deployment(*id).ok()?;
            // As documented, an inactive state sends nothing.
            let status = deployment
                .statuses
                .last()
                .filter(|status| status.report.state != DeploymentState::Inactive)?;
            Some(created("deployment_status", deployment).with_object(
                "deployment_status",
                move |out| {
                    views::deployment_status(out, repo, deployment, status);
                },
            ))
        }
        DeploymentChange::Deleted { .. } => None,
    }
}

pub(super) fn review_request(repo: &Repo, job: Id) -> Option<Webhook<'_>> {
    let job = repo.job(job).ok()?;
    let run = repo.run(job.run).ok()?;
    Some(of_gate(repo, "requested", job)?.with(move |out| {
        out.put("environment", &job.environment);
        out.object("requestor", |out| views::simple_user(out, run.attempt.actor));
        out.object("workflow_job_run", |out| job_run(out, repo, job));
    }))
}

pub(super) fn review<'e>(
    repo: &'e Repo,
    jobs: &'e [Id],
    review: &'e DeploymentReview,
) -> Option<Webhook<'e>> {
    let action = if review.is_approval { "approved" } else { "rejected" };
    Some(of_gate(repo, action, repo.job(*jobs.first()?).ok()?)?.with(move |out| {
        let jobs = jobs.iter().filter_map(|job| repo.job(*job).ok());
        out.object("approver", |out| views::simple_user(out, review.reviewer));
        out.put("comment", &review.comment);
        out.list("workflow_job_runs", jobs, |out, job| job_run(out, repo, job));
    }))
}

fn of_gate<'e>(repo: &'e Repo, action: &'static str, job: &'e Job) -> Option<Webhook<'e>> {
    let (run, gate) = (repo.run(job.run).ok()?, job.gate.as_ref()?);
    Some(Webhook::new("deployment_review", action).with(move |out| {
        out.put("since", gate.since);
        // GitHub's schema knows teams only in a request, and there not in their usual shape.
        let is_listed = |it: &&Reviewer| action == "requested" || matches!(it, Reviewer::User(_));
        out.list("reviewers", gate.rules.reviewers.iter().filter(is_listed), reviewer);
        out.object("workflow_run", |out| views::workflow_run(out, repo, RunView::of(run)));
    }))
}

fn reviewer(out: &mut Json, reviewer: &Reviewer) {
    let Reviewer::Team(team) = reviewer else { return views::deployment_reviewer(out, reviewer) };
    out.put("type", "Team");
    out.object_or_null("reviewer", out.world().identities.teams.get(team), |out, team| {
        out.put("id", team.id);
        out.put("name", &team.name);
        out.put("slug", &team.slug);
    });
}

fn job_run(out: &mut Json, repo: &Repo, job: &Job) {
    let (web, name) = (&out.site().web, &repo.full_name);
    out.put("id", job.id);
    out.put("name", Null);
    out.put("status", "waiting");
    out.put("conclusion", Null);
    out.put("html_url", format_args!("{web}/{name}/actions/runs/{}/job/{}", job.run, job.id));
    out.put("environment", &job.environment);
    out.put("created_at", job.created);
    out.put("updated_at", job.gate.as_ref().map_or(job.created, |gate| gate.since));
}
