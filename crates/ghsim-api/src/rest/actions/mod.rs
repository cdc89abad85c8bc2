mod artifacts;
mod caches;
mod environments;
mod jobs;
mod runs;
mod secrets;
mod variables;
mod workflows;

use ghsim_core::{Error, Result, actions::Holder};

use super::{Call, Operation, Reply, op};
use crate::web::files;

const READ: &str = "actions=read";
const WRITE: &str = "actions=write";
const ENVIRONMENTS_READ: &str = "environments=read";
const ENVIRONMENTS_WRITE: &str = "environments=write";
const ENVIRONMENT_SECRETS_READ: &str = "secrets=read,environments=read";
const ENVIRONMENT_SECRETS_WRITE: &str = "secrets=write,environments=write";

pub(super) const OPERATIONS: &[Operation] = &[
    op("actions/list-repo-workflows", READ, workflows::list),
    op("actions/get-workflow", READ, workflows::get),
    op("actions/get-workflow-usage", READ, workflows::usage),
    op("actions/enable-workflow", WRITE, workflows::enable),
    op("actions/disable-workflow", WRITE, workflows::disable),
    op("actions/create-workflow-dispatch", WRITE, workflows::dispatch),
    op("repos/create-dispatch-event", "contents=write", workflows::dispatch_event),
    op("actions/list-workflow-runs-for-repo", READ, runs::list_for_repo),
    op("actions/list-workflow-runs", READ, runs::list_for_workflow),
    op("actions/get-workflow-run", READ, runs::get),
    op("actions/get-workflow-run-attempt", READ, runs::get),
    op("actions/get-workflow-run-usage", READ, runs::usage),
    op("actions/download-workflow-run-logs", READ, runs::download_logs),
    op("actions/download-workflow-run-attempt-logs", READ, runs::download_logs),
    op("actions/delete-workflow-run-logs", WRITE, runs::delete_logs),
    op("actions/delete-workflow-run", WRITE, runs::delete),
    op("actions/cancel-workflow-run", WRITE, runs::cancel),
    op("actions/force-cancel-workflow-run", WRITE, runs::force_cancel),
    op("actions/re-run-workflow", WRITE, runs::rerun),
    op("actions/re-run-workflow-failed-jobs", WRITE, runs::rerun_failed),
    op("actions/re-run-job-for-workflow-run", WRITE, runs::rerun_job),
    op("actions/list-jobs-for-workflow-run", READ, jobs::list_for_run),
    op("actions/list-jobs-for-workflow-run-attempt", READ, jobs::list_for_attempt),
    op("actions/get-job-for-workflow-run", READ, jobs::get),
    op("actions/download-job-logs-for-workflow-run", READ, jobs::download_log),
    op("actions/download-step-logs-for-workflow-run-job", READ, jobs::download_step_log),
    op("actions/list-artifacts-for-repo", READ, artifacts::list_for_repo),
    op("actions/list-workflow-run-artifacts", READ, artifacts::list_for_run),
    op("actions/get-artifact", READ, artifacts::get),
    op("actions/download-artifact", READ, artifacts::download),
    op("actions/delete-artifact", WRITE, artifacts::delete),
    op("actions/get-actions-cache-list", READ, caches::list),
    op("actions/get-actions-cache-usage", READ, caches::usage),
    op("actions/delete-actions-cache-by-key", WRITE, caches::delete_by_key),
    op("actions/delete-actions-cache-by-id", WRITE, caches::delete_by_id),
    op("repos/get-all-environments", READ, environments::list),
    op("repos/get-environment", READ, environments::get),
    op("repos/create-or-update-environment", "administration=write", environments::put),
    op("repos/delete-an-environment", "administration=write", environments::delete),
    op("actions/list-repo-secrets", "secrets=read", secrets::list),
    op("actions/get-repo-public-key", "secrets=read", secrets::public_key),
    op("actions/get-repo-secret", "secrets=read", secrets::get),
    op("actions/create-or-update-repo-secret", "secrets=write", secrets::put),
    op("actions/delete-repo-secret", "secrets=write", secrets::delete),
    op("actions/list-environment-secrets", ENVIRONMENT_SECRETS_READ, secrets::list),
    op("actions/get-environment-public-key", ENVIRONMENT_SECRETS_READ, secrets::public_key),
    op("actions/get-environment-secret", ENVIRONMENT_SECRETS_READ, secrets::get),
    op("actions/create-or-update-environment-secret", ENVIRONMENT_SECRETS_WRITE, secrets::put),
    op("actions/delete-environment-secret", ENVIRONMENT_SECRETS_WRITE, secrets::delete),
    op("actions/list-repo-variables", "actions_variables=read", variables::list),
    op("actions/get-repo-variable", "actions_variables=read", variables::get),
    op("actions/create-repo-variable", "actions_variables=write", variables::create),
    op("actions/update-repo-variable", "actions_variables=write", variables::update),
    op("actions/delete-repo-variable", "actions_variables=write", variables::delete),
    op("actions/list-environment-variables", ENVIRONMENTS_READ, variables::list),
    op("actions/get-environment-variable", ENVIRONMENTS_READ, variables::get),
    op("actions/create-environment-variable", ENVIRONMENTS_WRITE, variables::create),
    op("actions/update-environment-variable", ENVIRONMENTS_WRITE, variables::update),
    op("actions/delete-environment-variable", ENVIRONMENTS_WRITE, variables::delete),
];

/// Whose secrets or variables the path names.
fn holder(call: &Call) -> Result<Holder> {
    let repo = call.repo()?;
    Ok(match call.param("environment_name") {
        "" => Holder::Repo(repo.id),
        name => {
            let id = repo.environment_named(name).ok_or_else(Error::not_found)?.id;
            Holder::Environment { repo: repo.id, id }
        }
    })
}

/// Leads to a log or an artifact for a minute. Even those of a public repository take a login.
fn download(call: &Call, path: &str) -> Reply {
    call.tx.me()?;
    Ok(files::redirect(call.site, call.request, &call.tx, path, 60))
}
