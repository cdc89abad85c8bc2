//! Classic branch protection.

use ghsim_core::{
    Error, ErrorKind, Id, Result,
    identity::AccountKind,
    pulls::{Actors, ChecksRule, Protection, ProtectionRule, RequiredCheck, ReviewProtection},
};
use http::{Method, StatusCode};
use serde::Deserialize;
use serde_json::Value;

use crate::{
    exchange::{json_response, no_content},
    rest::{Call, Reply},
    views,
};

#[derive(Deserialize)]
struct ChecksBody {
    strict: Option<bool>,
    contexts: Option<Vec<String>>,
    checks: Option<Vec<CheckBody>>,
}

#[derive(Deserialize)]
struct CheckBody {
    context: String,
    /// -1 lets any App report.
    app_id: Option<i64>,
}

#[derive(Deserialize)]
struct ReviewsBody {
    dismissal_restrictions: Option<ActorsBody>,
    dismiss_stale_reviews: Option<bool>,
    require_code_owner_reviews: Option<bool>,
    required_approving_review_count: Option<u32>,
    require_last_push_approval: Option<bool>,
    bypass_pull_request_allowances: Option<ActorsBody>,
}

#[derive(Deserialize)]
struct ActorsBody {
    users: Option<Vec<String>>,
    teams: Option<Vec<String>>,
    apps: Option<Vec<String>>,
}

pub(super) fn get(call: &mut Call) -> Reply {
    let (url, protection) = current(call)?;
    call.ok(|out| views::branch_protection(out, &url, protection))
}

pub(super) fn update(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        required_status_checks: Option<ChecksBody>,
        enforce_admins: Option<bool>,
        required_pull_request_reviews: Option<ReviewsBody>,
        restrictions: Option<ActorsBody>,
        required_linear_history: Option<bool>,
        allow_force_pushes: Option<bool>,
        allow_deletions: Option<bool>,
        block_creations: Option<bool>,
        required_conversation_resolution: Option<bool>,
        lock_branch: Option<bool>,
        allow_fork_syncing: Option<bool>,
    }
    let body: Body = call.body()?;
    let branch = named_branch(call)?.to_owned();
    let protection = Protection {
        checks: body.required_status_checks.map(|checks| checks.applied_to(None)),
        reviews: body
            .required_pull_request_reviews
            .map(|reviews| reviews.applied_to(call, None))
            .transpose()?,
        restrictions: body.restrictions.map(|actors| actors.found(call)).transpose()?,
        enforce_admins: body.enforce_admins.unwrap_or(false),
        required_linear_history: body.required_linear_history.unwrap_or(false),
        required_conversation_resolution: body.required_conversation_resolution.unwrap_or(false),
        allow_force_pushes: body.allow_force_pushes.unwrap_or(false),
        allow_deletions: body.allow_deletions.unwrap_or(false),
        block_creations: body.block_creations.unwrap_or(false),
        lock_branch: body.lock_branch.unwrap_or(false),
        allow_fork_syncing: body.allow_fork_syncing.unwrap_or(false),
    };
    call.tx.protect_branch(call.repo()?.id, &branch, protection)?;
    get(call)
}

pub(super) fn delete(call: &mut Call) -> Reply {
    let own = call.repo()?.protection_named(named_branch(call)?).ok_or_else(unprotected)?.id;
    call.tx.delete_protection(call.repo()?.id, own)?;
    Ok(no_content())
}

pub(super) fn get_checks(call: &mut Call) -> Reply {
    let (url, checks) = (current(call)?.0, current_checks(call)?);
    call.ok(|out| views::status_check_policy(out, &url, checks))
}

pub(super) fn update_checks(call: &mut Call) -> Reply {
    let checks = call.body::<ChecksBody>()?.applied_to(Some(current_checks(call)?.clone()));
    change(call, |protection| protection.checks = Some(checks))?;
    get_checks(call)
}

pub(super) fn delete_checks(call: &mut Call) -> Reply {
    change(call, |protection| protection.checks = None).map(|_| no_content())
}

pub(super) fn list_contexts(call: &mut Call) -> Reply {
    let contexts: Value =
        current_checks(call)?.required_status_checks.iter().map(|check| &*check.context).collect();
    Ok(json_response(StatusCode::OK, contexts.to_string()))
}

/// Adds, sets or removes them, as the method says.
pub(super) fn change_contexts(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Body {
        Keyed { contexts: Vec<String> },
        Bare(Vec<String>),
    }
    let (Body::Keyed { contexts } | Body::Bare(contexts)) = call.body()?;
    let (mut rule, method) = (current_checks(call)?.clone(), &call.request.method);
    let checks = &mut rule.required_status_checks;
    checks.retain(|check| {
        method == Method::POST || contexts.contains(&check.context) == (method == Method::PUT)
    });
    for context in contexts {
        if method != Method::DELETE && checks.iter().all(|check| check.context != context) {
            checks.push(RequiredCheck { context, integration_id: None });
        }
    }
    change(call, |protection| protection.checks = Some(rule))?;
    list_contexts(call)
}

pub(super) fn get_reviews(call: &mut Call) -> Reply {
    let (url, protection) = current(call)?;
    let reviews = protection.reviews.clone().unwrap_or_default();
    call.ok(|out| views::review_protection(out, &url, &reviews))
}

pub(super) fn update_reviews(call: &mut Call) -> Reply {
    let body: ReviewsBody = call.body()?;
    let is_organization =
        call.tx.world.account(call.repo()?.owner).kind == AccountKind::Organization;
    let reviews = body.applied_to(call, current(call)?.1.reviews.clone())?;
    if reviews.dismissers.is_some() && !is_organization {
        return Err(Error::invalid(
            "Dismissal restrictions are supported only for repositories owned by an organization.",
        ));
    }
    change(call, |protection| protection.reviews = Some(reviews))?;
    get_reviews(call)
}

pub(super) fn delete_reviews(call: &mut Call) -> Reply {
    change(call, |protection| protection.reviews = None).map(|_| no_content())
}

pub(super) fn get_admins(call: &mut Call) -> Reply {
    let (url, protection) = current(call)?;
    call.ok(|out| views::admin_enforcement(out, &url, protection))
}

pub(super) fn bind_admins(call: &mut Call) -> Reply {
    change(call, |protection| protection.enforce_admins = true)?;
    get_admins(call)
}

pub(super) fn free_admins(call: &mut Call) -> Reply {
    change(call, |protection| protection.enforce_admins = false).map(|_| no_content())
}

impl ChecksBody {
    fn applied_to(self, rule: Option<ChecksRule>) -> ChecksRule {
        let mut rule = rule.unwrap_or_default();
        let of_any_app = |context| CheckBody { context, app_id: None };
        let checks = self
            .checks
            .or(self.contexts.map(|contexts| contexts.into_iter().map(of_any_app).collect()));
        if let Some(checks) = checks {
            let checks = checks.into_iter().map(|CheckBody { context, app_id }| RequiredCheck {
                context,
                integration_id: app_id.and_then(|id| id.try_into().ok()),
            });
            rule.required_status_checks = checks.collect();
        }
        let strict = &mut rule.strict_required_status_checks_policy;
        *strict = self.strict.unwrap_or(*strict);
        rule
    }
}

impl ReviewsBody {
    fn applied_to(self, call: &Call, known: Option<ReviewProtection>) -> Result<ReviewProtection> {
        let mut reviews = known.unwrap_or_else(ReviewProtection::of_one_approval);
        let rule = &mut reviews.rule;
        rule.required_approving_review_count =
            self.required_approving_review_count.unwrap_or(rule.required_approving_review_count);
        for (setting, given) in [
            (&mut rule.dismiss_stale_reviews_on_push, self.dismiss_stale_reviews),
            (&mut rule.require_code_owner_review, self.require_code_owner_reviews),
            (&mut rule.require_last_push_approval, self.require_last_push_approval),
        ] {
            *setting = given.unwrap_or(*setting);
        }
        match self.dismissal_restrictions {
            None => {}
            Some(ActorsBody { users: None, teams: None, apps: None }) => reviews.dismissers = None,
            Some(dismissers) => reviews.dismissers = Some(dismissers.found(call)?),
        }
        if let Some(bypassers) = self.bypass_pull_request_allowances {
            reviews.bypassers = bypassers.found(call)?;
        }
        Ok(reviews)
    }
}

impl ActorsBody {
    /// GitHub drops the names that it does not know.
    fn found(self, call: &Call) -> Result<Actors> {
        let (world, owner) = (&call.tx.world, call.repo()?.owner);
        let ids = |names: Option<Vec<String>>, find: &dyn Fn(&str) -> Option<Id>| {
            names.iter().flatten().filter_map(|name| find(name)).collect()
        };
        Ok(Actors {
            users: ids(self.users, &|login| Some(world.account_named(login)?.id)),
            teams: ids(self.teams, &|slug| Some(world.team_named(owner, slug)?.id)),
            apps: ids(self.apps, &|slug| Some(world.app_named(slug)?.id)),
        })
    }
}

fn named_branch<'c>(call: &'c Call) -> Result<&'c str> {
    let (repo, branch) = (call.repo()?, call.param("branch"));
    if !call.tx.may_read_protection(repo) {
        return Err(Error::new(ErrorKind::Concealed, "Not Found"));
    }
    repo.branch(branch)
        .map(|_| branch)
        .ok_or_else(|| Error::new(ErrorKind::NotFound, "Branch not found"))
}

/// The URL of the branch's protection, and what that demands.
fn current<'c>(call: &'c Call) -> Result<(String, &'c Protection)> {
    let (repo, branch) = (call.repo()?, named_branch(call)?);
    let ProtectionRule { protection, .. } = repo.protection_of(branch).ok_or_else(unprotected)?;
    Ok((views::protection_url(call.site, repo, branch), protection))
}

fn current_checks<'c>(call: &'c Call) -> Result<&'c ChecksRule> {
    let checks = current(call)?.1.checks.as_ref();
    checks.ok_or_else(|| Error::new(ErrorKind::NotFound, "Required status checks not enabled"))
}

/// A branch that a pattern protected gets a rule of its own.
fn change(call: &mut Call, edit: impl FnOnce(&mut Protection)) -> Result<Id> {
    let (branch, mut protection) = (call.param("branch").to_owned(), current(call)?.1.clone());
    edit(&mut protection);
    call.tx.protect_branch(call.repo()?.id, &branch, protection)
}

fn unprotected() -> Error {
    Error::new(ErrorKind::NotFound, "Branch not protected")
}
