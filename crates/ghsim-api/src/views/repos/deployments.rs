use ghsim_core::{
    Id,
    repos::{Deployment, DeploymentStatus, Repo},
};

use crate::{
    json::Json,
    node_id::Kind,
    views::{integration, simple_user},
};

pub(crate) fn deployment(out: &mut Json, repo: &Repo, deployment: &Deployment) {
    let (order, url) = (&deployment.order, url(out, repo, deployment));
    out.put("url", &url);
    out.put("id", deployment.id);
    out.put("node_id", Kind::Deployment.id_in(repo.id, deployment.id));
    out.put("sha", deployment.sha);
    out.put("ref", &order.revision);
    out.put("task", &order.task);
    out.put("payload", &order.payload);
    out.put("original_environment", &order.environment);
    out.put("environment", deployment.environment());
    out.put("description", &order.description);
    out.put("transient_environment", order.is_transient);
    out.put("production_environment", order.is_production);
    out.put("created_at", deployment.created);
    out.put("updated_at", deployment.updated());
    out.put("statuses_url", format_args!("{url}/statuses"));
    origin(out, repo, deployment.creator);
}

pub(crate) fn deployment_status(
    out: &mut Json,
    repo: &Repo,
    deployment: &Deployment,
    status: &DeploymentStatus,
) {
    let (report, url) = (&status.report, url(out, repo, deployment));
    out.put("url", format_args!("{url}/statuses/{}", status.id));
    out.put("id", status.id);
    out.put("node_id", Kind::DeploymentStatus.id_in(repo.id, status.id));
    out.put("state", <&str>::from(report.state));
    out.put("description", &report.description);
    out.put("environment", &report.environment);
    out.put("environment_url", &report.environment_url);
    out.put("target_url", &report.log_url);
    out.put("log_url", &report.log_url);
    out.put("created_at", status.created);
    out.put("updated_at", status.created);
    out.put("deployment_url", url);
    origin(out, repo, status.creator);
}

fn url(out: &Json, repo: &Repo, deployment: &Deployment) -> String {
    format!("{}/repos/{}/deployments/{}", out.site().api, repo.full_name, deployment.id)
}

fn origin(out: &mut Json, repo: &Repo, creator: Id) {
    let app = out.world().app_of(creator);
    out.object("creator", |out| simple_user(out, creator));
    out.object_or_null("performed_via_github_app", app, integration);
    out.put("repository_url", format_args!("{}/repos/{}", out.site().api, repo.full_name));
}
