use ghsim_core::{
    pulls::{Actors, ChecksRule, Protection, ReviewProtection},
    repos::Repo,
};

use super::pull::team_list;
use crate::{
    Site,
    json::Json,
    site::escaped,
    views::{self, simple_user},
};

pub(crate) fn protection_url(site: &Site, repo: &Repo, branch: &str) -> String {
    format!("{}/repos/{}/branches/{}/protection", site.api, repo.full_name, escaped(branch))
}

pub(crate) fn branch_protection(out: &mut Json, url: &str, protection: &Protection) {
    out.put("url", url);
    if let Some(checks) = &protection.checks {
        out.object("required_status_checks", |out| status_check_policy(out, url, checks));
    }
    if let Some(allowed) = &protection.restrictions {
        out.object("restrictions", |out| {
            restrictions(out, &format!("{url}/restrictions"), allowed)
        });
    }
    if let Some(reviews) = &protection.reviews {
        out.object("required_pull_request_reviews", |out| review_protection(out, url, reviews));
    }
    out.object("required_signatures", |out| {
        out.put("url", format_args!("{url}/required_signatures"));
        out.put("enabled", false);
    });
    out.object("enforce_admins", |out| admin_enforcement(out, url, protection));
    for (key, enabled) in [
        ("required_linear_history", protection.required_linear_history),
        ("allow_force_pushes", protection.allow_force_pushes),
        ("allow_deletions", protection.allow_deletions),
        ("block_creations", protection.block_creations),
        ("required_conversation_resolution", protection.required_conversation_resolution),
        ("lock_branch", protection.lock_branch),
        ("allow_fork_syncing", protection.allow_fork_syncing),
    ] {
        out.object(key, |out| out.put("enabled", enabled));
    }
}

/// A branch's own `protection`, which anyone may read. It tells nothing of rulesets.
pub(crate) fn branch_protection_summary(out: &mut Json, repo: &Repo, branch: &str) {
    let protection = repo.protection_of(branch).map(|rule| &rule.protection);
    let checks = protection.and_then(|protection| protection.checks.as_ref());
    let level = match protection.filter(|_| checks.is_some()) {
        None => "off",
        Some(Protection { enforce_admins: true, .. }) => "everyone",
        Some(_) => "non_admins",
    };
    out.put("enabled", protection.is_some());
    out.object("required_status_checks", |out| {
        out.put("enforcement_level", level);
        required_checks(out, checks.unwrap_or(&ChecksRule::default()));
    });
}

pub(crate) fn status_check_policy(out: &mut Json, url: &str, checks: &ChecksRule) {
    out.put("url", format_args!("{url}/required_status_checks"));
    out.put("strict", checks.strict_required_status_checks_policy);
    out.put("contexts_url", format_args!("{url}/required_status_checks/contexts"));
    required_checks(out, checks);
}

pub(crate) fn review_protection(out: &mut Json, url: &str, reviews: &ReviewProtection) {
    let ReviewProtection { rule, dismissers, bypassers } = reviews;
    out.put("url", format_args!("{url}/required_pull_request_reviews"));
    out.put("dismiss_stale_reviews", rule.dismiss_stale_reviews_on_push);
    out.put("require_code_owner_reviews", rule.require_code_owner_review);
    out.put("require_last_push_approval", rule.require_last_push_approval);
    out.put("required_approving_review_count", rule.required_approving_review_count);
    if let Some(dismissers) = dismissers {
        let url = format!("{url}/dismissal_restrictions");
        out.object("dismissal_restrictions", |out| restrictions(out, &url, dismissers));
    }
    if !bypassers.is_empty() {
        out.object("bypass_pull_request_allowances", |out| actors(out, bypassers));
    }
}

pub(crate) fn admin_enforcement(out: &mut Json, url: &str, protection: &Protection) {
    out.put("url", format_args!("{url}/enforce_admins"));
    out.put("enabled", protection.enforce_admins);
}

fn required_checks(out: &mut Json, rule: &ChecksRule) {
    out.values("contexts", rule.required_status_checks.iter().map(|check| &check.context));
    out.list("checks", &rule.required_status_checks, |out, check| {
        out.put("context", &check.context);
        out.put("app_id", check.integration_id);
    });
}

fn restrictions(out: &mut Json, url: &str, allowed: &Actors) {
    out.put("url", url);
    out.put("users_url", format_args!("{url}/users"));
    out.put("teams_url", format_args!("{url}/teams"));
    out.put("apps_url", format_args!("{url}/apps"));
    actors(out, allowed);
}

fn actors(out: &mut Json, Actors { users, teams, apps }: &Actors) {
    let world = out.world();
    out.list("users", users.iter().copied(), simple_user);
    team_list(out, "teams", teams);
    out.list("apps", apps.iter().filter_map(|id| world.app(*id).ok()), views::integration);
}
