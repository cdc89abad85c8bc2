use ghsim_core::{
    Id, World,
    pulls::{BypassMode, Rule, Ruleset},
    repos::Repo,
};
use serde_json::json;

use super::pull::link;
use crate::{Site, json::Json, node_id::Kind};

/// A ruleset as lists have it. `home` is the repository or the organization in which it is seen.
pub(crate) fn ruleset_summary(out: &mut Json, home: Id, ruleset: &Ruleset) {
    let (Site { api, web, .. }, Ruleset { id, spec, .. }) = (out.site(), ruleset);
    let (kind, name) = source(out.world(), home, ruleset);
    out.put("id", id);
    out.put("name", &spec.name);
    out.put("target", <&str>::from(spec.target));
    out.put("source_type", kind);
    out.put("source", name);
    out.put("enforcement", <&str>::from(spec.enforcement));
    out.put("node_id", Kind::RepositoryRuleset.id_in(ruleset.org.unwrap_or(home), *id));
    let [own, page] = match out.world().repo(home) {
        Ok(Repo { full_name, .. }) => [format!("repos/{full_name}"), full_name.clone()],
        Err(_) => [format!("orgs/{name}"), format!("organizations/{name}/settings")],
    };
    out.object("_links", |out| {
        link(out, "self", &format!("{api}/{own}/rulesets/{id}"));
        link(out, "html", &format!("{web}/{page}/rules/{id}"));
    });
    out.put("created_at", ruleset.created);
    out.put("updated_at", ruleset.updated);
}

pub(crate) fn repository_ruleset(out: &mut Json, repo: &Repo, ruleset: &Ruleset) {
    let (spec, viewer) = (&ruleset.spec, out.scene.viewer);
    ruleset_summary(out, repo.id, ruleset);
    out.put("conditions", json!(spec.conditions));
    out.put("rules", json!(spec.rules));
    if viewer.is_none_or(|viewer| viewer.sees_bypass_actors(repo, ruleset)) {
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
        out.put_named(key, value);
    }
    let (kind, name) = source(out.world(), repo.id, ruleset);
    out.put("ruleset_source_type", kind);
    out.put("ruleset_source", name);
    out.put("ruleset_id", ruleset.id);
}

pub(crate) fn org_ruleset(out: &mut Json, org: Id, ruleset: &Ruleset) {
    ruleset_summary(out, org, ruleset);
    out.put("conditions", json!(ruleset.spec.conditions));
    out.put("rules", json!(ruleset.spec.rules));
    out.put("bypass_actors", json!(ruleset.spec.bypass_actors));
}

/// The type and the name of its owner.
fn source<'w>(world: &'w World, home: Id, ruleset: &Ruleset) -> (&'static str, &'w str) {
    match ruleset.org {
        Some(org) => ("Organization", &world.account(org).login),
        None => ("Repository", world.repo(home).map_or("", |repo| &repo.full_name)),
    }
}
