use ghsim_core::{
    identity::Role,
    pulls::{BypassMode, Rule, Ruleset},
    repos::Repo,
};
use serde_json::json;

use super::pull::link;
use crate::{Site, json::Json, node_id::Kind};

/// A ruleset as lists have it.
pub(crate) fn ruleset_summary(out: &mut Json, repo: &Repo, ruleset: &Ruleset) {
    let (Site { api, web, .. }, name, Ruleset { id, spec, .. }) =
        (out.site(), &repo.full_name, ruleset);
    out.put("id", id);
    out.put("name", &spec.name);
    out.put("target", <&str>::from(spec.target));
    out.put("source_type", "Repository");
    out.put("source", name);
    out.put("enforcement", <&str>::from(spec.enforcement));
    out.put("node_id", Kind::RepositoryRuleset.id_in(repo.id, *id));
    out.object("_links", |out| {
        link(out, "self", &format!("{api}/repos/{name}/rulesets/{id}"));
        link(out, "html", &format!("{web}/{name}/rules/{id}"));
    });
    out.put("created_at", ruleset.created);
    out.put("updated_at", ruleset.updated);
}

pub(crate) fn repository_ruleset(out: &mut Json, repo: &Repo, ruleset: &Ruleset) {
    let (spec, viewer) = (&ruleset.spec, out.scene.viewer);
    ruleset_summary(out, repo, ruleset);
    out.put("conditions", json!(spec.conditions));
    out.put("rules", json!(spec.rules));
    if viewer.is_none_or(|viewer| viewer.has_role(repo, Role::Admin)) {
        out.put("bypass_actors", json!(spec.bypass_actors));
    }
    if let Some(viewer) = viewer.filter(|viewer| viewer.actor.account.is_some()) {
        let mode = match viewer.bypass_mode(repo, ruleset) {
            None => "never",
            Some(BypassMode::PullRequest) => "pull_requests_only",
            Some(mode) => mode.into(),
        };
        out.put("current_user_can_bypass", mode);
    }
}

pub(crate) fn repository_rule_detailed(
    out: &mut Json,
    repo: &Repo,
    ruleset: &Ruleset,
    rule: &Rule,
) {
    for (key, value) in json!(rule).as_object().into_iter().flatten() {
        out.put(key, value);
    }
    out.put("ruleset_source_type", "Repository");
    out.put("ruleset_source", &repo.full_name);
    out.put("ruleset_id", ruleset.id);
}
