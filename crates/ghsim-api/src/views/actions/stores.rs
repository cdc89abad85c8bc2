use ghsim_core::{
    actions::{
        Artifact, BranchPolicy, Cache, Environment, Holder, RefPattern, Secret, Sharing, Shelf,
        Variable,
    },
    pulls::Reviewer,
    repos::Repo,
};
use ring::digest;

use crate::{
    Site,
    json::Json,
    node_id::{self, Kind},
    site::escaped,
    views::{simple_user, team_simple},
};

pub(crate) fn artifact(out: &mut Json, repo: &Repo, artifact: &Artifact) {
    let (api, id) = (&out.site().api, artifact.id);
    let url = format!("{api}/repos/{}/actions/artifacts/{id}", repo.full_name);
    out.put("id", id);
    out.put("node_id", node_id::legacy("Artifact", id));
    out.put("name", &artifact.name);
    out.put("size_in_bytes", artifact.content.0.len());
    out.put("url", &url);
    out.put("archive_download_url", format_args!("{url}/zip"));
    out.put("expired", out.scene.viewer.is_some_and(|viewer| artifact.is_expired(viewer.now)));
    out.put("digest", artifact_digest(artifact));
    out.put("created_at", artifact.created);
    out.put("updated_at", artifact.created);
    out.put("expires_at", artifact.expires);
    out.object_or_null("workflow_run", repo.run(artifact.run).ok(), |out, run| {
        out.put("id", run.id);
        out.put("repository_id", repo.id);
        out.put("head_repository_id", run.head_repo);
        out.put("head_branch", &run.branch);
        out.put("head_sha", run.sha);
    });
}

pub(crate) fn artifact_digest(artifact: &Artifact) -> String {
    format!("sha256:{}", hex::encode(digest::digest(&digest::SHA256, &artifact.content.0)))
}

pub(crate) fn actions_cache(out: &mut Json, cache: &Cache) {
    out.put("id", cache.id);
    out.put("ref", &cache.git_ref);
    out.put("key", &cache.key.key);
    out.put("version", &cache.key.version);
    out.put("last_accessed_at", cache.accessed);
    out.put("created_at", cache.created);
    out.put("size_in_bytes", cache.content.0.len());
}

pub(crate) fn actions_secret(out: &mut Json, name: &str, secret: &Secret) {
    out.put("name", name);
    out.put("created_at", secret.created);
    out.put("updated_at", secret.updated);
}

pub(crate) fn actions_variable(out: &mut Json, holder: Holder, name: &str, variable: &Variable) {
    out.put("name", name);
    out.put("value", &variable.value);
    out.put("created_at", variable.created);
    out.put("updated_at", variable.updated);
    sharing(out, holder, Shelf::Variables, name, &variable.sharing);
}

/// What a secret or a variable has more when its organization lists it.
pub(crate) fn sharing(
    out: &mut Json,
    holder: Holder,
    shelf: Shelf,
    name: &str,
    sharing: &Option<Sharing>,
) {
    let (Some(org), Some(sharing)) = (holder.org(), sharing) else { return };
    out.put("visibility", sharing.visibility());
    if let Sharing::Selected(_) = sharing {
        let (api, org) = (&out.site().api, &out.world().account(org).login);
        let kind = match (holder, shelf) {
            (Holder::OrgDependabot(_), _) => "dependabot/secrets",
            (_, Shelf::Secrets) => "actions/secrets",
            (_, Shelf::Variables) => "actions/variables",
        };
        out.put(
            "selected_repositories_url",
            format_args!("{api}/orgs/{org}/{kind}/{name}/repositories"),
        );
    }
}

pub(crate) fn ref_pattern(out: &mut Json, pattern: &RefPattern) {
    out.put("id", pattern.id);
    out.put("node_id", node_id::legacy("GateBranchPolicy", pattern.id));
    out.put("name", &pattern.name);
    out.put("type", <&str>::from(pattern.kind));
}

pub(crate) fn environment_short(out: &mut Json, repo: &Repo, environment: &Environment) {
    let Site { api, web, .. } = out.site();
    let (full_name, name) =
        (&repo.full_name, escaped(&environment.name).to_string().replace('/', "%2F"));
    out.put("id", environment.id);
    out.put("node_id", Kind::Environment.id_in(repo.id, environment.id));
    out.put("name", &environment.name);
    out.put("url", format_args!("{api}/repos/{full_name}/environments/{name}"));
    out.put(
        "html_url",
        format_args!("{web}/{full_name}/deployments/activity_log?environments_filter={name}"),
    );
}

pub(crate) fn environment(out: &mut Json, repo: &Repo, environment: &Environment) {
    let rules = &environment.rules;
    environment_short(out, repo, environment);
    out.put("created_at", environment.created);
    out.put("updated_at", environment.updated);
    let kinds = [
        (1, "wait_timer", rules.wait_timer > 0),
        (2, "required_reviewers", !rules.reviewers.is_empty()),
        (3, "branch_policy", rules.branches.is_some()),
    ];
    out.list("protection_rules", kinds.iter().filter(|kind| kind.2), |out, (place, kind, _)| {
        let id = environment.id * 10 + place;
        out.put("id", id);
        out.put("node_id", Kind::Gate.id_in(repo.id, id));
        out.put("type", kind);
        match *kind {
            "wait_timer" => out.put("wait_timer", rules.wait_timer),
            "required_reviewers" => {
                out.put("prevent_self_review", rules.prevent_self_review);
                out.list("reviewers", &rules.reviewers, deployment_reviewer);
            }
            _ => {}
        }
    });
    out.object_or_null("deployment_branch_policy", rules.branches, |out, policy| {
        out.put("protected_branches", policy == BranchPolicy::Protected);
        out.put("custom_branch_policies", policy == BranchPolicy::Custom);
    });
}

pub(crate) fn deployment_reviewer(out: &mut Json, reviewer: &Reviewer) {
    match *reviewer {
        Reviewer::User(user) => {
            out.put("type", "User");
            out.object("reviewer", |out| simple_user(out, user));
        }
        Reviewer::Team(team) => {
            out.put("type", "Team");
            out.object_or_null("reviewer", out.world().identities.teams.get(&team), team_simple);
        }
    }
}
