//! `branch_protection_rule` and `repository_ruleset`.

use ghsim_core::{
    World,
    pulls::{ProtectionChange, ProtectionRule, Rule, RulesetSpec},
    repos::Repo,
};
use serde_json::{Value, json};

use super::{Webhook, former, former_if_changed};
use crate::{json::Json, views};

pub(super) fn of<'e>(repo: &'e Repo, change: &'e ProtectionChange) -> Option<Webhook<'e>> {
    let of_rule = |action, rule: &'e ProtectionRule| {
        Webhook::new("branch_protection_rule", action).with_object("rule", move |out| {
            out.put("id", rule.id);
            out.put("repository_id", repo.id);
            out.put("created_at", rule.created);
            out.put("updated_at", rule.updated);
            for (key, value) in settings(out.world(), rule) {
                out.put(key, value);
            }
        })
    };
    let of_ruleset = |action, ruleset| {
        Webhook::new("repository_ruleset", action).with_object("repository_ruleset", move |out| {
            views::repository_ruleset(out, repo, ruleset)
        })
    };
    Some(match change {
        ProtectionChange::Classic { before, after } => {
            match (before.as_deref(), after.as_deref()) {
                (None, after) => of_rule("created", after?),
                (Some(before), None) => of_rule("deleted", before),
                (Some(before), Some(after)) => {
                    of_rule("edited", after).with_object("changes", move |out| {
                        let [before, after] =
                            [before, after].map(|rule| settings(out.world(), rule));
                        for ((key, before), (_, now)) in before.into_iter().zip(after) {
                            former_if_changed(out, key, before, now);
                        }
                    })
                }
            }
        }
        ProtectionChange::Ruleset { before, after } => {
            match (before.as_deref(), after.as_deref()) {
                (None, after) => of_ruleset("created", after?),
                (Some(before), None) => of_ruleset("deleted", before),
                (Some(before), Some(after)) => of_ruleset("edited", after)
                    .with_object("changes", move |out| {
                        ruleset_changes(out, &before.spec, &after.spec)
                    }),
            }
        }
    })
}

/// A rule under the names that only webhooks use.
fn settings(world: &World, rule: &ProtectionRule) -> Vec<(&'static str, Value)> {
    let protection = &rule.protection;
    let (checks, reviews) = (protection.checks.as_ref(), protection.reviews.as_ref());
    let review_rule = reviews.map(|reviews| &reviews.rule);
    let bound = if protection.enforce_admins { "everyone" } else { "non_admins" };
    let required = |is_on| json!(if is_on { bound } else { "off" });
    let allowed = |is_on| json!(if is_on { "everyone" } else { "off" });
    let contexts = checks.iter().flat_map(|checks| &checks.required_status_checks);
    let pushers = protection.restrictions.iter().flat_map(|actors| {
        let users = actors.users.iter().map(|id| &world.account(*id).login);
        let teams = actors.teams.iter().filter_map(|id| world.identities.teams.get(id));
        let apps = actors.apps.iter().filter_map(|id| world.app(*id).ok());
        users.chain(teams.map(|team| &team.slug)).chain(apps.map(|app| &app.slug))
    });
    vec![
        ("name", json!(rule.pattern)),
        ("admin_enforced", json!(protection.enforce_admins)),
        ("pull_request_reviews_enforcement_level", required(reviews.is_some())),
        (
            "required_approving_review_count",
            json!(review_rule.map_or(0, |rule| rule.required_approving_review_count)),
        ),
        (
            "dismiss_stale_reviews_on_push",
            json!(review_rule.is_some_and(|rule| rule.dismiss_stale_reviews_on_push)),
        ),
        (
            "require_code_owner_review",
            json!(review_rule.is_some_and(|rule| rule.require_code_owner_review)),
        ),
        (
            "require_last_push_approval",
            json!(review_rule.is_some_and(|rule| rule.require_last_push_approval)),
        ),
        (
            "authorized_dismissal_actors_only",
            json!(reviews.is_some_and(|reviews| reviews.dismissers.is_some())),
        ),
        ("ignore_approvals_from_contributors", json!(false)),
        ("required_status_checks", contexts.map(|check| &*check.context).collect()),
        ("required_status_checks_enforcement_level", required(checks.is_some())),
        (
            "strict_required_status_checks_policy",
            json!(checks.is_some_and(|checks| checks.strict_required_status_checks_policy)),
        ),
        (
            "linear_history_requirement_enforcement_level",
            required(protection.required_linear_history),
        ),
        (
            "required_conversation_resolution_level",
            required(protection.required_conversation_resolution),
        ),
        ("lock_branch_enforcement_level", required(protection.lock_branch)),
        ("lock_allows_fork_sync", json!(protection.allow_fork_syncing)),
        ("allow_force_pushes_enforcement_level", allowed(protection.allow_force_pushes)),
        ("allow_deletions_enforcement_level", allowed(protection.allow_deletions)),
        ("create_protected", json!(protection.block_creations)),
        ("authorized_actors_only", json!(protection.restrictions.is_some())),
        ("authorized_actor_names", pushers.map(String::as_str).collect()),
        ("signature_requirement_enforcement_level", json!("off")),
        ("required_deployments_enforcement_level", json!("off")),
        ("merge_queue_enforcement_level", json!("off")),
    ]
}

fn ruleset_changes(out: &mut Json, before: &RulesetSpec, now: &RulesetSpec) {
    former_if_changed(out, "name", &before.name, &now.name);
    former_if_changed(out, "enforcement", <&str>::from(before.enforcement), now.enforcement.into());
    let (old, new) = (&before.conditions.ref_name, &now.conditions.ref_name);
    if (&old.include, &old.exclude) != (&new.include, &new.exclude) {
        out.object("conditions", |out| {
            out.list("updated", [&now.conditions], |out, condition| {
                out.put("condition", json!(condition));
                out.object("changes", |out| {
                    former_if_changed(out, "include", json!(old.include), json!(new.include));
                    former_if_changed(out, "exclude", json!(old.exclude), json!(new.exclude));
                });
            });
        });
    }
    if before.rules != now.rules {
        let only_in = |one: &RulesetSpec, other: &RulesetSpec| -> Value {
            one.rules
                .iter()
                .filter(|rule| of_its_type(other, rule).is_none())
                .map(|rule| json!(rule))
                .collect()
        };
        let updated = now
            .rules
            .iter()
            .filter_map(|rule| Some((rule, of_its_type(before, rule).filter(|old| *old != rule)?)));
        out.object("rules", |out| {
            out.put("added", only_in(now, before));
            out.put("deleted", only_in(before, now));
            out.list("updated", updated, |out, (rule, old)| {
                out.put("rule", json!(rule));
                out.object("changes", |out| {
                    former(out, "configuration", json!(old)["parameters"].to_string())
                });
            });
        });
    }
}

fn of_its_type<'r>(spec: &'r RulesetSpec, rule: &Rule) -> Option<&'r Rule> {
    spec.rules.iter().find(|own| <&str>::from(*own) == <&str>::from(rule))
}
