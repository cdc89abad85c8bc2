//! The `github` context, as far as it is the same for all of a run.

use ghsim_workflow::Value;
use serde_json::json;

use super::Run;
use crate::error::Result;

pub(super) fn context(run: &Run) -> Result<Value> {
    let (world, record) = (&run.world, &run.record);
    let repo = world.repo(run.repo)?;
    let ref_name = record.git_ref.splitn(3, '/').nth(2).unwrap_or_default();
    let is_tag = record.git_ref.starts_with("refs/tags/");
    let end = |side: &str| match &*record.event {
        "pull_request" | "pull_request_target" => {
            record.payload["pull_request"][side]["ref"].as_str().unwrap_or_default()
        }
        _ => "",
    };
    let secret_source = match (run.is_untrusted(), run.is_dependabots()) {
        (true, _) => "None",
        (_, true) => "Dependabot",
        _ => "Actions",
    };
    Ok(json!({
        "event_name": record.event,
        "event": *record.payload,
        "ref": record.git_ref,
        "ref_name": ref_name,
        "ref_type": if is_tag { "tag" } else { "branch" },
        "ref_protected": record.git_ref.strip_prefix("refs/heads/").is_some_and(|branch| repo.is_protected(branch)),
        "sha": record.git_sha,
        "head_ref": end("head"),
        "base_ref": end("base"),
        "repository": repo.full_name,
        "repository_id": repo.id.to_string(),
        "repository_owner": world.account(repo.owner).login,
        "repository_owner_id": repo.owner.to_string(),
        "repository_visibility": if repo.settings.private { "private" } else { "public" },
        "repositoryUrl": format!("git://github.com/{}.git", repo.full_name),
        "run_id": record.id.to_string(),
        "run_number": record.number.to_string(),
        "run_attempt": record.attempt.number.to_string(),
        "retention_days": "90",
        "actor": world.account(record.actor).login,
        "actor_id": record.actor.to_string(),
        "triggering_actor": world.account(record.attempt.actor).login,
        "workflow": record.name,
        "workflow_ref": format!("{}/{}@{}", repo.full_name, run.path, record.git_ref),
        "workflow_sha": record.git_sha,
        "secret_source": secret_source,
        "server_url": "https://github.com",
        "api_url": "https://api.github.com",
        "graphql_url": "https://api.github.com/graphql",
    })
    .into())
}
