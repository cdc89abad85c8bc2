use ghsim_core::{
    pulls::{Rule, Ruleset},
    repos::Repo,
};
use ghsim_graphql::{Field, Record, Value};

use crate::{
    graph::{Graph, Node, Order, Result},
    node_id::Kind,
};

#[derive(Clone, Copy)]
struct RulesetNode<'w> {
    graph: Graph<'w>,
    repo: &'w Repo,
    ruleset: &'w Ruleset,
}

pub(super) fn ruleset<'w>(graph: Graph<'w>, repo: &'w Repo, ruleset: &'w Ruleset) -> Value<'w> {
    RulesetNode { graph, repo, ruleset }.value()
}

pub(super) fn one<'w>(graph: Graph<'w>, repo: &'w Repo, field: &Field) -> Result<Value<'w>> {
    note_parents(field)?;
    let found =
        field.arg::<i64>("databaseId")?.try_into().ok().and_then(|id| repo.ruleset(id).ok());
    Ok(found.map(|found| ruleset(graph, repo, found)).into())
}

pub(super) fn all<'w>(graph: Graph<'w>, repo: &'w Repo, field: &Field) -> Result<Value<'w>> {
    note_parents(field)?;
    let targets = field.arg::<Option<Vec<String>>>("targets")?;
    let rulesets = repo.pulls.rulesets.values().filter(|found| {
        targets.as_ref().is_none_or(|targets| targets.contains(&shouted(found.spec.target.into())))
    });
    Ok(field.connection(rulesets, |found| ruleset(graph, repo, found))?)
}

/// The rules that apply to a full ref name.
pub(super) fn rules_on<'w>(
    graph: Graph<'w>,
    repo: &'w Repo,
    name: &str,
    field: &Field,
) -> Result<Value<'w>> {
    let rulesets = repo.rulesets_on(name).into_iter();
    let mut rules: Vec<_> = rulesets
        .flat_map(|ruleset| ruleset.spec.rules.iter().map(move |rule| (ruleset, rule)))
        .collect();
    let order = Order::of(field)?;
    match &*order.field {
        "TYPE" => rules.sort_by_key(|(_, rule)| <&str>::from(*rule)),
        "UPDATED_AT" => rules.sort_by_key(|(ruleset, _)| ruleset.updated),
        _ => {}
    }
    Ok(field.connection(order.directed(rules), |(ruleset, rule)| {
        RulesetNode { graph, repo, ruleset }.rule(rule)
    })?)
}

impl<'w> Node<'w> for RulesetNode<'w> {
    fn type_name(&self) -> &'static str {
        "RepositoryRuleset"
    }

    fn field(&self, field: &Field) -> Result<Value<'w>> {
        let Self { graph, repo, ruleset } = *self;
        let spec = &ruleset.spec;
        Ok(match field.name() {
            "id" => Kind::RepositoryRuleset.id_in(repo.id, ruleset.id).into(),
            "databaseId" => ruleset.id.into(),
            "name" => spec.name.as_str().into(),
            "target" => shouted(spec.target.into()).into(),
            "enforcement" => shouted(spec.enforcement.into()).into(),
            "source" => graph.repository(repo),
            "createdAt" => graph.time(ruleset.created),
            "updatedAt" => graph.time(ruleset.updated),
            "conditions" => {
                let names = Record::new("RefNameConditionTarget")
                    .with("include", Value::list(&spec.conditions.ref_name.include))
                    .with("exclude", Value::list(&spec.conditions.ref_name.exclude));
                Record::new("RepositoryRuleConditions").with("refName", names).into()
            }
            "rules" => {
                let kind = field.arg::<Option<String>>("type")?;
                let rules = spec.rules.iter().filter(|rule| {
                    kind.as_ref().is_none_or(|kind| *kind == shouted((*rule).into()))
                });
                field.connection(rules, |rule| self.rule(rule))?
            }
            _ => field.unsupported()?,
        })
    }
}

impl<'w> RulesetNode<'w> {
    fn rule(self, rule: &'w Rule) -> Value<'w> {
        Record::new("RepositoryRule")
            .with("type", shouted(rule.into()))
            .with("parameters", parameters(rule))
            .with("repositoryRuleset", self.value())
            .into()
    }
}

fn parameters(rule: &Rule) -> Option<Record<'_>> {
    let (name, pattern) = match rule {
        Rule::Creation | Rule::Deletion | Rule::NonFastForward | Rule::RequiredLinearHistory => {
            return None;
        }
        Rule::Update(rule) => {
            return Some(
                Record::new("UpdateParameters")
                    .with("updateAllowsFetchAndMerge", rule.update_allows_fetch_and_merge),
            );
        }
        Rule::PullRequest(rule) => {
            let methods = rule.allowed_merge_methods.iter().map(|method| shouted(method.into()));
            let record = Record::new("PullRequestParameters")
                .with("allowedMergeMethods", Value::list(methods))
                .with("dismissStaleReviewsOnPush", rule.dismiss_stale_reviews_on_push)
                .with("requireCodeOwnerReview", rule.require_code_owner_review)
                .with("requireLastPushApproval", rule.require_last_push_approval)
                .with("requiredApprovingReviewCount", rule.required_approving_review_count)
                .with("requiredReviewThreadResolution", rule.required_review_thread_resolution);
            return Some(record);
        }
        Rule::RequiredStatusChecks(rule) => {
            let checks = rule.required_status_checks.iter().map(|check| {
                Record::new("StatusCheckConfiguration")
                    .with("context", &check.context)
                    .with("integrationId", check.integration_id)
            });
            let record = Record::new("RequiredStatusChecksParameters")
                .with("doNotEnforceOnCreate", rule.do_not_enforce_on_create)
                .with("requiredStatusChecks", Value::list(checks))
                .with(
                    "strictRequiredStatusChecksPolicy",
                    rule.strict_required_status_checks_policy,
                );
            return Some(record);
        }
        Rule::CommitMessagePattern(pattern) => ("CommitMessagePatternParameters", pattern),
        Rule::CommitAuthorEmailPattern(pattern) => ("CommitAuthorEmailPatternParameters", pattern),
        Rule::CommitterEmailPattern(pattern) => ("CommitterEmailPatternParameters", pattern),
        Rule::BranchNamePattern(pattern) => ("BranchNamePatternParameters", pattern),
        Rule::TagNamePattern(pattern) => ("TagNamePatternParameters", pattern),
    };
    let record = Record::new(name).with("name", &pattern.name).with("negate", pattern.negate);
    Some(record.with("operator", <&str>::from(pattern.operator)).with("pattern", &pattern.pattern))
}

/// A world's organizations have no rulesets, so `includeParents` changes nothing.
fn note_parents(field: &Field) -> Result<()> {
    Ok(field.arg::<Option<bool>>("includeParents").map(drop)?)
}

/// An enum value in GraphQL's spelling.
fn shouted(name: &str) -> String {
    name.to_uppercase()
}
