//! The mutations of classic branch protection.

use ghsim_core::{
    Error, Id,
    pulls::{Actors, Protection, RequiredCheck, ReviewProtection},
};
use ghsim_graphql::{Field, Record, Value};
use serde::Deserialize;

use super::protection;
use crate::{
    graph::{Graph, Result, Writer},
    node_id::Kind,
};

/// That of creating, updating and deleting alike.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Input {
    repository_id: String,
    branch_protection_rule_id: String,
    pattern: Option<String>,
    allows_deletions: Option<bool>,
    allows_force_pushes: Option<bool>,
    blocks_creations: Option<bool>,
    is_admin_enforced: Option<bool>,
    lock_branch: Option<bool>,
    lock_allows_fetch_and_merge: Option<bool>,
    requires_linear_history: Option<bool>,
    requires_conversation_resolution: Option<bool>,
    requires_commit_signatures: Option<bool>,
    requires_deployments: Option<bool>,
    requires_approving_reviews: Option<bool>,
    required_approving_review_count: Option<u32>,
    dismisses_stale_reviews: Option<bool>,
    requires_code_owner_reviews: Option<bool>,
    require_last_push_approval: Option<bool>,
    bypass_pull_request_actor_ids: Option<Vec<String>>,
    restricts_review_dismissals: Option<bool>,
    review_dismissal_actor_ids: Option<Vec<String>>,
    requires_status_checks: Option<bool>,
    requires_strict_status_checks: Option<bool>,
    required_status_check_contexts: Option<Vec<String>>,
    required_status_checks: Option<Vec<CheckInput>>,
    restricts_pushes: Option<bool>,
    push_actor_ids: Option<Vec<String>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CheckInput {
    context: String,
    app_id: Option<String>,
}

pub(super) fn create<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    let input: Input = field.input()?;
    let repo = writer.graph().find_repo(&input.repository_id)?.id;
    let protection = input.applied_to(writer.graph(), Protection::default())?;
    let id =
        writer.tx.save_protection(repo, None, &input.pattern.unwrap_or_default(), protection)?;
    payload("CreateBranchProtectionRulePayload", writer.graph(), repo, id)
}

pub(super) fn update<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    let input: Input = field.input()?;
    let (repo, id) = writer
        .graph()
        .find_in_repo(&input.branch_protection_rule_id, Kind::BranchProtectionRule)?;
    let (repo, rule) = (repo.id, repo.protection_rule(id)?.clone());
    let protection = input.applied_to(writer.graph(), rule.protection)?;
    writer.tx.save_protection(
        repo,
        Some(id),
        &input.pattern.unwrap_or(rule.pattern),
        protection,
    )?;
    payload("UpdateBranchProtectionRulePayload", writer.graph(), repo, id)
}

pub(super) fn delete<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    let input: Input = field.input()?;
    let (repo, id) = writer
        .graph()
        .find_in_repo(&input.branch_protection_rule_id, Kind::BranchProtectionRule)?;
    writer.tx.delete_protection(repo.id, id)?;
    Ok(Record::new("DeleteBranchProtectionRulePayload").into())
}

impl Input {
    fn applied_to(&self, graph: Graph<'_>, mut protection: Protection) -> Result<Protection> {
        if self.requires_commit_signatures == Some(true) || self.requires_deployments == Some(true)
        {
            return Err(Error::unsupported(
                "branch protection that requires signatures or deployments",
            )
            .into());
        }
        set(&mut protection.allow_deletions, self.allows_deletions);
        set(&mut protection.allow_force_pushes, self.allows_force_pushes);
        set(&mut protection.block_creations, self.blocks_creations);
        set(&mut protection.enforce_admins, self.is_admin_enforced);
        set(&mut protection.lock_branch, self.lock_branch);
        set(&mut protection.allow_fork_syncing, self.lock_allows_fetch_and_merge);
        set(&mut protection.required_linear_history, self.requires_linear_history);
        set(
            &mut protection.required_conversation_resolution,
            self.requires_conversation_resolution,
        );

        if let Some(allowed) = switch(&mut protection.restrictions, self.restricts_pushes) {
            set(allowed, actors(graph, &self.push_actor_ids)?);
        }
        if self.requires_approving_reviews == Some(true) {
            protection.reviews.get_or_insert_with(ReviewProtection::of_one_approval);
        }
        if let Some(reviews) = switch(&mut protection.reviews, self.requires_approving_reviews) {
            set(
                &mut reviews.rule.required_approving_review_count,
                self.required_approving_review_count,
            );
            set(&mut reviews.rule.dismiss_stale_reviews_on_push, self.dismisses_stale_reviews);
            set(&mut reviews.rule.require_code_owner_review, self.requires_code_owner_reviews);
            set(&mut reviews.rule.require_last_push_approval, self.require_last_push_approval);
            set(&mut reviews.bypassers, actors(graph, &self.bypass_pull_request_actor_ids)?);
            if let Some(dismissers) =
                switch(&mut reviews.dismissers, self.restricts_review_dismissals)
            {
                set(dismissers, actors(graph, &self.review_dismissal_actor_ids)?);
            }
        }
        if let Some(rule) = switch(&mut protection.checks, self.requires_status_checks) {
            set(&mut rule.strict_required_status_checks_policy, self.requires_strict_status_checks);
            set(&mut rule.required_status_checks, self.checks(graph)?);
        }
        Ok(protection)
    }

    fn checks(&self, graph: Graph<'_>) -> Result<Option<Vec<RequiredCheck>>> {
        let Some(checks) = &self.required_status_checks else {
            let of_any_app =
                |context: &String| RequiredCheck { context: context.clone(), integration_id: None };
            let contexts = self.required_status_check_contexts.as_ref();
            return Ok(contexts.map(|contexts| contexts.iter().map(of_any_app).collect()));
        };
        let checks = checks.iter().map(|CheckInput { context, app_id }| {
            let app = app_id.as_deref().filter(|id| *id != "any");
            let app =
                app.map(|id| graph.find(id, |id| graph.world().app(id.id()?).ok())).transpose()?;
            Ok(RequiredCheck { context: context.clone(), integration_id: app.map(|app| app.id) })
        });
        checks.collect::<Result<_>>().map(Some)
    }
}

fn set<T>(setting: &mut T, given: Option<T>) {
    if let Some(given) = given {
        *setting = given;
    }
}

/// Turns a group of settings on or off, and returns it if it is on.
fn switch<T: Default>(group: &mut Option<T>, on: Option<bool>) -> Option<&mut T> {
    *group = on.unwrap_or(group.is_some()).then(|| group.take().unwrap_or_default());
    group.as_mut()
}

fn actors(graph: Graph<'_>, ids: &Option<Vec<String>>) -> Result<Option<Actors>> {
    let mut actors = Actors::default();
    for id in ids.iter().flatten() {
        graph.node(id)?;
        graph.find(id, |id| {
            let group = match id.kind {
                Kind::User => &mut actors.users,
                Kind::Team => &mut actors.teams,
                Kind::App => &mut actors.apps,
                _ => return None,
            };
            id.id().map(|id| group.push(id))
        })?;
    }
    Ok(ids.as_ref().map(|_| actors))
}

fn payload<'w>(name: &'static str, graph: Graph<'w>, repo: Id, id: Id) -> Result<Value<'w>> {
    let repo = graph.world().repo(repo)?;
    Ok(Record::new(name)
        .with("branchProtectionRule", protection::rule(graph, repo, repo.protection_rule(id)?))
        .into())
}
