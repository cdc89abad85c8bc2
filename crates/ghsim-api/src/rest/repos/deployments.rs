use ghsim_core::{
    Error, Id, Result,
    repos::{Deployment, DeploymentOrder, DeploymentReport, DeploymentState},
};
use http::StatusCode;
use serde::Deserialize;
use serde_json::Value;

use crate::{
    exchange::no_content,
    rest::{Call, Reply},
    views,
};

pub(super) fn list(call: &mut Call) -> Reply {
    let (repo, wanted) =
        (call.repo()?, ["sha", "ref", "task", "environment"].map(|name| call.query(name)));
    let deployments = repo.deployments.values().rev().filter(|found| {
        let facts = [
            &*found.sha.to_string(),
            &found.order.revision,
            &found.order.task,
            found.environment(),
        ]
        .map(String::from);
        wanted.iter().zip(facts).all(|(wanted, fact)| wanted.is_none_or(|wanted| wanted == fact))
    });
    call.list(deployments, |out, deployment| views::deployment(out, repo, deployment))
}

pub(super) fn get(call: &mut Call) -> Reply {
    show(call, StatusCode::OK, call.parsed("deployment_id")?)
}

pub(super) fn create(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        r#ref: String,
        task: Option<String>,
        auto_merge: Option<bool>,
        required_contexts: Option<Vec<String>>,
        payload: Option<Value>,
        environment: Option<String>,
        description: Option<String>,
        transient_environment: Option<bool>,
        production_environment: Option<bool>,
    }
    let (repo, body): (_, Body) = (call.repo()?.id, call.body()?);
    if body.auto_merge != Some(false)
        && let Some(message) = call.tx.catch_up_for_deployment(repo, &body.r#ref)?
    {
        return call.reply(StatusCode::ACCEPTED, |out| out.put("message", message));
    }
    let usual = DeploymentOrder::new(body.r#ref, body.environment);
    let order = DeploymentOrder {
        task: body.task.unwrap_or(usual.task),
        description: body.description,
        payload: body.payload.unwrap_or(usual.payload),
        is_transient: body.transient_environment == Some(true),
        is_production: body.production_environment.unwrap_or(usual.is_production),
        ..usual
    };
    let id = call.tx.create_deployment(repo, order, body.required_contexts.as_deref())?;
    show(call, StatusCode::CREATED, id)
}

pub(super) fn delete(call: &mut Call) -> Reply {
    call.tx.delete_deployment(call.repo()?.id, call.parsed("deployment_id")?)?;
    Ok(no_content())
}

pub(super) fn list_statuses(call: &mut Call) -> Reply {
    let (repo, deployment) = (call.repo()?, named(call)?);
    call.list(deployment.statuses.iter().rev(), |out, status| {
        views::deployment_status(out, repo, deployment, status)
    })
}

pub(super) fn get_status(call: &mut Call) -> Reply {
    let (repo, deployment, id): (_, _, Id) =
        (call.repo()?, named(call)?, call.parsed("status_id")?);
    let status =
        deployment.statuses.iter().find(|status| status.id == id).ok_or_else(Error::not_found)?;
    call.ok(|out| views::deployment_status(out, repo, deployment, status))
}

pub(super) fn create_status(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        state: DeploymentState,
        target_url: Option<String>,
        log_url: Option<String>,
        description: Option<String>,
        environment: Option<String>,
        environment_url: Option<String>,
        auto_inactive: Option<bool>,
    }
    let Body {
        state,
        target_url,
        log_url,
        description,
        environment,
        environment_url,
        auto_inactive,
    } = call.body()?;
    let [log_url, description, environment, environment_url] =
        [log_url.or(target_url), description, environment, environment_url]
            .map(Option::unwrap_or_default);
    let report = DeploymentReport { state, description, environment, environment_url, log_url };
    call.tx.report_deployment(
        call.repo()?.id,
        named(call)?.id,
        report,
        auto_inactive != Some(false),
    )?;
    let (repo, deployment) = (call.repo()?, named(call)?);
    let status = deployment.statuses.last().ok_or_else(Error::not_found)?;
    call.created(|out| views::deployment_status(out, repo, deployment, status))
}

fn named<'c>(call: &'c Call) -> Result<&'c Deployment> {
    call.repo()?.deployment(call.parsed("deployment_id")?)
}

fn show(call: &Call, status: StatusCode, id: Id) -> Reply {
    let (repo, deployment) = (call.repo()?, call.repo()?.deployment(id)?);
    call.reply(status, |out| views::deployment(out, repo, deployment))
}
