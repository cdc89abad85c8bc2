use ghsim_core::repos::{DeploymentChange, DeploymentState, Repo};

use super::Webhook;
use crate::{json::Null, views};

pub(super) fn of<'e>(repo: &'e Repo, change: &'e DeploymentChange) -> Option<Webhook<'e>> {
    let created = |name, deployment| {
        Webhook::new(name, "created").with(move |out| {
            out.object("deployment", |out| views::deployment(out, repo, deployment));
            // Only the API makes deployments here, so none belongs to a run.
            out.put("workflow", Null);
            out.put("workflow_run", Null);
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
