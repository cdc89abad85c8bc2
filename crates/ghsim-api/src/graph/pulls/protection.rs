//! Classic branch protection, and the state of the CODEOWNERS file.

use ghsim_core::{
    identity::{Permission, Role},
    pulls::{Actors, Protection, ProtectionRule},
    repos::{Repo, branch_ref},
};
use ghsim_graphql::{Field, Object, Record, Value};

use crate::{
    graph::{Graph, Node, Result},
    node_id::Kind,
};

#[derive(Clone, Copy)]
struct RuleNode<'w> {
    graph: Graph<'w>,
    repo: &'w Repo,
    rule: &'w ProtectionRule,
}

pub(super) fn rule<'w>(graph: Graph<'w>, repo: &'w Repo, rule: &'w ProtectionRule) -> Value<'w> {
    RuleNode { graph, repo, rule }.value()
}

pub(super) fn rules<'w>(graph: Graph<'w>, repo: &'w Repo, field: &Field) -> Result<Value<'w>> {
    graph.tx.require_read(repo.id, Permission::Administration)?;
    let rules = repo.pulls.protection.values().filter(|_| graph.tx.may_read_protection(repo));
    Ok(field.connection(rules, |found| rule(graph, repo, found))?)
}

/// The part of a rule that those who are no admins may see.
pub(super) fn update_rule<'w>(
    graph: Graph<'w>,
    repo: &'w Repo,
    rule: &'w ProtectionRule,
    branch: &str,
) -> Value<'w> {
    let may_push =
        graph.tx.has_role(repo, Role::Write) && graph.tx.is_allowed_on(repo, &rule.protection);
    settings("RefUpdateRule", rule)
        .with("requiresSignatures", false)
        .with("viewerAllowedToDismissReviews", graph.tx.may_dismiss_reviews(repo, branch))
        .with("viewerCanPush", may_push)
        .into()
}

pub(super) fn code_owners<'w>(
    graph: Graph<'w>,
    repo: &'w Repo,
    field: &Field,
) -> Result<Value<'w>> {
    let (world, name) = (graph.world(), field.arg::<Option<String>>("refName")?);
    let commit = world.resolve_commit(repo, name.as_deref().unwrap_or("HEAD"));
    let Some(file) = commit.and_then(|commit| world.code_owners(repo, commit)) else {
        return Ok(Value::Null);
    };
    let errors = file.errors.into_iter().map(|error| {
        Record::new("RepositoryCodeownersError")
            .with("message", error.message())
            .with("line", error.line)
            .with("column", error.column)
            .with("kind", error.kind)
            .with("path", file.path)
            .with("source", error.source)
            .with("suggestion", error.suggestion)
    });
    Ok(Record::new("RepositoryCodeowners").with("errors", Value::list(errors)).into())
}

impl<'w> Node<'w> for RuleNode<'w> {
    fn type_name(&self) -> &'static str {
        "BranchProtectionRule"
    }

    fn field(&self, field: &Field) -> Result<Value<'w>> {
        let Self { graph, repo, rule } = *self;
        let protection = &rule.protection;
        let (checks, reviews) = (protection.checks.as_ref(), protection.reviews.as_ref());
        let dismissers = reviews.and_then(|reviews| reviews.dismissers.as_ref());
        Ok(match field.name() {
            "id" => Kind::BranchProtectionRule.id_in(repo.id, rule.id).into(),
            "databaseId" => rule.id.into(),
            "creator" => graph.account(rule.creator),
            "repository" => graph.repository(repo),
            "isAdminEnforced" => protection.enforce_admins.into(),
            "lockBranch" => protection.lock_branch.into(),
            "lockAllowsFetchAndMerge" => protection.allow_fork_syncing.into(),
            "requiresApprovingReviews" => reviews.is_some().into(),
            "dismissesStaleReviews" => {
                reviews.is_some_and(|reviews| reviews.rule.dismiss_stale_reviews_on_push).into()
            }
            "requireLastPushApproval" => {
                reviews.is_some_and(|reviews| reviews.rule.require_last_push_approval).into()
            }
            "requiresStatusChecks" => checks.is_some().into(),
            "requiresStrictStatusChecks" => {
                checks.is_some_and(|rule| rule.strict_required_status_checks_policy).into()
            }
            "requiredStatusChecks" => Value::list(
                checks.iter().flat_map(|rule| &rule.required_status_checks).map(|check| {
                    Record::new("RequiredStatusCheckDescription")
                        .with("context", &check.context)
                        .with("app", check.integration_id.map(|app| graph.app(app)))
                }),
            ),
            "requiresCommitSignatures" | "requiresDeployments" => false.into(),
            "requiredDeploymentEnvironments" => Value::List(Vec::new()),
            "restrictsPushes" => protection.restrictions.is_some().into(),
            "restrictsReviewDismissals" => dismissers.is_some().into(),
            "pushAllowances" => {
                self.allowances("PushAllowance", protection.restrictions.as_ref(), field)?
            }
            "reviewDismissalAllowances" => {
                self.allowances("ReviewDismissalAllowance", dismissers, field)?
            }
            "bypassPullRequestAllowances" => self.allowances(
                "BypassPullRequestAllowance",
                reviews.map(|reviews| &reviews.bypassers),
                field,
            )?,
            "bypassForcePushAllowances" => field.empty_connection()?,
            "matchingRefs" => {
                let query = field.arg::<Option<String>>("query")?.unwrap_or_default();
                let branches = repo.refs.keys().filter_map(|name| name.strip_prefix("refs/heads/"));
                let branches = branches.filter(|branch| {
                    branch.contains(&query)
                        && repo.protection_of(branch).is_some_and(|own| own.id == rule.id)
                });
                field.connection(branches, |branch| graph.git_ref(repo, &branch_ref(branch)))?
            }
            _ => settings(self.type_name(), rule).resolve(field)?,
        })
    }
}

impl<'w> RuleNode<'w> {
    fn allowances(
        self,
        name: &'static str,
        actors: Option<&Actors>,
        field: &Field,
    ) -> Result<Value<'w>> {
        let (graph, Actors { users, teams, apps }) =
            (self.graph, actors.cloned().unwrap_or_default());
        let actors = (users.into_iter().map(|id| graph.user(id)))
            .chain(teams.into_iter().map(|id| graph.team(id)))
            .chain(apps.into_iter().map(|id| graph.app(id)));
        let allowance = |actor| {
            Record::new(name).with("actor", actor).with("branchProtectionRule", self.value()).into()
        };
        Ok(field.connection(actors, allowance)?)
    }
}

/// The fields that `BranchProtectionRule` and `RefUpdateRule` share.
fn settings<'w>(name: &'static str, rule: &'w ProtectionRule) -> Record<'w> {
    let protection @ Protection { checks, reviews, .. } = &rule.protection;
    let reviews = reviews.as_ref().map(|reviews| &reviews.rule);
    let contexts =
        checks.iter().flat_map(|rule| &rule.required_status_checks).map(|check| &check.context);
    Record::new(name)
        .with("pattern", &rule.pattern)
        .with("allowsDeletions", protection.allow_deletions)
        .with("allowsForcePushes", protection.allow_force_pushes)
        .with("blocksCreations", protection.block_creations)
        .with(
            "requiredApprovingReviewCount",
            reviews.map(|rule| rule.required_approving_review_count),
        )
        .with("requiredStatusCheckContexts", Value::list(contexts))
        .with(
            "requiresCodeOwnerReviews",
            reviews.is_some_and(|rule| rule.require_code_owner_review),
        )
        .with("requiresConversationResolution", protection.required_conversation_resolution)
        .with("requiresLinearHistory", protection.required_linear_history)
}
