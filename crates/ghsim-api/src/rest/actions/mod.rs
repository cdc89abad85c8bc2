mod artifacts;
mod caches;
mod environments;
mod gates;
mod jobs;
mod patterns;
mod policy;
mod runs;
mod secrets;
mod sharing;
mod variables;
mod workflows;

use ghsim_core::{Result, actions::Holder};

use super::{Call, Operation, Reply, op};
use crate::web::files;

const READ: &str = "actions=read";
const WRITE: &str = "actions=write";
const ADMIN_READ: &str = "administration=read";
const ADMIN_WRITE: &str = "administration=write";
const ORG_SECRETS_READ: &str = "organization_secrets=read";
const ORG_SECRETS_WRITE: &str = "organization_secrets=write";
const ORG_VARIABLES_READ: &str = "organization_actions_variables=read";
const ORG_VARIABLES_WRITE: &str = "organization_actions_variables=write";
const ORG_DEPENDABOT_READ: &str = "organization_dependabot_secrets=read";
const ORG_DEPENDABOT_WRITE: &str = "organization_dependabot_secrets=write";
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
    op("repos/create-or-update-environment", ADMIN_WRITE, environments::put),
    op("repos/delete-an-environment", ADMIN_WRITE, environments::delete),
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
    op("actions/approve-workflow-run", WRITE, runs::approve),
    op("actions/get-pending-deployments-for-run", READ, gates::list_pending),
    op("actions/review-pending-deployments-for-run", "deployments=write", gates::review),
    op("actions/get-reviews-for-run", READ, gates::list_reviews),
    op("repos/list-deployment-branch-policies", READ, patterns::list),
    op("repos/get-deployment-branch-policy", READ, patterns::get),
    op("repos/create-deployment-branch-policy", ADMIN_WRITE, patterns::create),
    op("repos/update-deployment-branch-policy", ADMIN_WRITE, patterns::update),
    op("repos/delete-deployment-branch-policy", ADMIN_WRITE, patterns::delete),
    op("actions/get-github-actions-permissions-repository", ADMIN_READ, policy::get),
    op("actions/set-github-actions-permissions-repository", ADMIN_WRITE, policy::set),
    op(
        "actions/get-github-actions-default-workflow-permissions-repository",
        ADMIN_READ,
        policy::get_defaults,
    ),
    op(
        "actions/set-github-actions-default-workflow-permissions-repository",
        ADMIN_WRITE,
        policy::set_defaults,
    ),
    op("actions/list-repo-organization-secrets", "secrets=read", secrets::list_shared),
    op(
        "actions/list-repo-organization-variables",
        "actions_variables=read",
        variables::list_shared,
    ),
    op("actions/list-org-secrets", ORG_SECRETS_READ, secrets::list),
    op("actions/get-org-public-key", ORG_SECRETS_READ, secrets::public_key),
    op("actions/get-org-secret", ORG_SECRETS_READ, secrets::get),
    op("actions/create-or-update-org-secret", ORG_SECRETS_WRITE, secrets::put),
    op("actions/delete-org-secret", ORG_SECRETS_WRITE, secrets::delete),
    op("actions/list-selected-repos-for-org-secret", ORG_SECRETS_READ, sharing::list),
    op("actions/set-selected-repos-for-org-secret", ORG_SECRETS_WRITE, sharing::set),
    op("actions/add-selected-repo-to-org-secret", ORG_SECRETS_WRITE, sharing::add),
    op("actions/remove-selected-repo-from-org-secret", ORG_SECRETS_WRITE, sharing::remove),
    op("actions/list-org-variables", ORG_VARIABLES_READ, variables::list),
    op("actions/get-org-variable", ORG_VARIABLES_READ, variables::get),
    op("actions/create-org-variable", ORG_VARIABLES_WRITE, variables::create),
    op("actions/update-org-variable", ORG_VARIABLES_WRITE, variables::update),
    op("actions/delete-org-variable", ORG_VARIABLES_WRITE, variables::delete),
    op("actions/list-selected-repos-for-org-variable", ORG_VARIABLES_READ, sharing::list),
    op("actions/set-selected-repos-for-org-variable", ORG_VARIABLES_WRITE, sharing::set),
    op("actions/add-selected-repo-to-org-variable", ORG_VARIABLES_WRITE, sharing::add),
    op("actions/remove-selected-repo-from-org-variable", ORG_VARIABLES_WRITE, sharing::remove),
    op("dependabot/list-repo-secrets", "dependabot_secrets=read", secrets::list),
    op("dependabot/get-repo-public-key", "dependabot_secrets=read", secrets::public_key),
    op("dependabot/get-repo-secret", "dependabot_secrets=read", secrets::get),
    op("dependabot/create-or-update-repo-secret", "dependabot_secrets=write", secrets::put),
    op("dependabot/delete-repo-secret", "dependabot_secrets=write", secrets::delete),
    op("dependabot/list-org-secrets", ORG_DEPENDABOT_READ, secrets::list),
    op("dependabot/get-org-public-key", ORG_DEPENDABOT_READ, secrets::public_key),
    op("dependabot/get-org-secret", ORG_DEPENDABOT_READ, secrets::get),
    op("dependabot/create-or-update-org-secret", ORG_DEPENDABOT_WRITE, secrets::put),
    op("dependabot/delete-org-secret", ORG_DEPENDABOT_WRITE, secrets::delete),
    op("dependabot/list-selected-repos-for-org-secret", ORG_DEPENDABOT_READ, sharing::list),
    op("dependabot/set-selected-repos-for-org-secret", ORG_DEPENDABOT_WRITE, sharing::set),
    op("dependabot/add-selected-repo-to-org-secret", ORG_DEPENDABOT_WRITE, sharing::add),
    op("dependabot/remove-selected-repo-from-org-secret", ORG_DEPENDABOT_WRITE, sharing::remove),
];

/// Whose secrets or variables the path names.
fn holder(call: &Call) -> Result<Holder> {
    let is_dependabot = call.route.operation.id.starts_with("dependabot/");
    if !call.param("org").is_empty() {
        let org = call.org()?.id;
        return Ok(if is_dependabot { Holder::OrgDependabot(org) } else { Holder::Org(org) });
    }
    let repo = call.repo()?;
    Ok(match call.param("environment_name") {
        "" if is_dependabot => Holder::RepoDependabot(repo.id),
        "" => Holder::Repo(repo.id),
        _ => Holder::Environment { repo: repo.id, id: environments::named_environment(call)?.id },
    })
}

/// Leads to a log or an artifact for a minute. Even those of a public repository take a login.
fn download(call: &Call, path: &str) -> Reply {
    call.tx.me()?;
    Ok(files::redirect(call.site, call.request, &call.tx, path, 60))
}
