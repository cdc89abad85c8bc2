use ghsim_core::{
    Id,
    identity::Permission,
    pulls::{BypassActor, BypassKind, Rule, Ruleset},
    repos::Repo,
};
use ghsim_graphql::{Field, Record, Value};

use crate::{
    graph::{Graph, Node, Order, Result},
    node_id::{Kind, NodeId},
};

#[derive(Clone, Copy)]
struct RulesetNode<'w> {
    graph: Graph<'w>,
    /// None where it is seen in its organization.
    repo: Option<&'w Repo>,
    ruleset: &'w Ruleset,
}

impl<'w> Graph<'w> {
    /// `ruleset` and `rulesets` of an organization, which has no parent to include.
    pub(in crate::graph) fn org_rulesets(self, org: Id, field: &Field) -> Result<Value<'w>> {
        self.tx.require_org_rulesets(org)?;
        field.arg::<Option<bool>>("includeParents")?;
        one_or_all(self, None, self.world().rulesets_of_org(org), field)
    }
}

pub(super) fn of_repository<'w>(
    graph: Graph<'w>,
    repo: &'w Repo,
    field: &Field,
) -> Result<Value<'w>> {
    let with_parents = field.arg::<Option<bool>>("includeParents")? != Some(false);
    let rulesets =
        repo.pulls.rulesets.values().filter(|ruleset| with_parents || ruleset.org.is_none());
    one_or_all(graph, Some(repo), rulesets, field)
}

/// A ruleset, or one of its rules or bypass actors, whose ids hold `RULESET:PART`.
pub(super) fn node<'w>(graph: Graph<'w>, id: &NodeId) -> Option<Value<'w>> {
    if id.kind == Kind::RepositoryRuleset {
        return find(graph, id, id.id()?).map(Node::value);
    }
    let (ruleset, part) = id.name()?.split_once(':')?;
    let node = find(graph, id, ruleset.parse().ok()?)?;
    let (spec, index): (_, usize) = (&node.ruleset.spec, part.parse().ok()?);
    match id.kind {
        Kind::RepositoryRule => Some(node.rule(index, spec.rules.get(index)?)),
        _ => Some(node.bypass_actor(index, node.bypass_actors().get(index)?)),
    }
}

/// In the repository or the organization that `id` lies within.
fn find<'w>(graph: Graph<'w>, id: &NodeId, ruleset: Id) -> Option<RulesetNode<'w>> {
    let (home, repo) = (id.within?, graph.home_of(id, Permission::Metadata));
    let found = match repo {
        Some(repo) => repo.ruleset(ruleset),
        None => graph.tx.require_org_rulesets(home).and(graph.world().org_ruleset(home, ruleset)),
    };
    Some(RulesetNode { graph, repo, ruleset: found.ok()? })
}

fn one_or_all<'w>(
    graph: Graph<'w>,
    repo: Option<&'w Repo>,
    mut rulesets: impl Iterator<Item = &'w Ruleset>,
    field: &Field,
) -> Result<Value<'w>> {
    let node = |ruleset| RulesetNode { graph, repo, ruleset }.value();
    if field.name() == "ruleset" {
        let id = field.arg::<i64>("databaseId")?.try_into().ok();
        return Ok(rulesets.find(|ruleset| Some(ruleset.id) == id).map(node).into());
    }
    let targets = field.arg::<Option<Vec<String>>>("targets")?;
    let is_wanted = |found: &&Ruleset| {
        targets.as_ref().is_none_or(|targets| targets.contains(&shouted(found.spec.target.into())))
    };
    Ok(field.connection(rulesets.filter(is_wanted), node)?)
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
        .flat_map(|ruleset| ruleset.spec.rules.iter().enumerate().map(move |rule| (ruleset, rule)))
        .collect();
    let order = Order::of(field)?;
    match &*order.field {
        "TYPE" => rules.sort_by_key(|(_, (_, rule))| <&str>::from(*rule)),
        "UPDATED_AT" => rules.sort_by_key(|(ruleset, _)| ruleset.updated),
        _ => {}
    }
    Ok(field.connection(order.directed(rules), |(ruleset, (index, rule))| {
        RulesetNode { graph, repo: Some(repo), ruleset }.rule(index, rule)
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
            "id" => Kind::RepositoryRuleset.id_in(self.owner(), ruleset.id).into(),
            "databaseId" => ruleset.id.into(),
            "name" => spec.name.as_str().into(),
            "target" => shouted(spec.target.into()).into(),
            "enforcement" => shouted(spec.enforcement.into()).into(),
            "source" => ruleset
                .org
                .map(|org| graph.account(org))
                .or(repo.map(|repo| graph.repository(repo)))
                .into(),
            "bypassActors" => {
                let actors = self.bypass_actors().iter().enumerate();
                field.connection(actors, |(index, actor)| self.bypass_actor(index, actor))?
            }
            "createdAt" => graph.time(ruleset.created),
            "updatedAt" => graph.time(ruleset.updated),
            "conditions" => {
                let names = Record::new("RefNameConditionTarget")
                    .with("include", Value::list(&spec.conditions.ref_name.include))
                    .with("exclude", Value::list(&spec.conditions.ref_name.exclude));
                let repos = spec.conditions.repository_name.as_ref().map(|names| {
                    Record::new("RepositoryNameConditionTarget")
                        .with("include", Value::list(&names.include))
                        .with("exclude", Value::list(&names.exclude))
                        .with("protected", names.protected)
                });
                Record::new("RepositoryRuleConditions")
                    .with("refName", names)
                    .with("repositoryName", repos)
                    .with("repositoryId", Value::Null)
                    .with("repositoryProperty", Value::Null)
                    .into()
            }
            "rules" => {
                let kind = field.arg::<Option<String>>("type")?;
                let rules = spec.rules.iter().enumerate().filter(|(_, rule)| {
                    kind.as_ref().is_none_or(|kind| *kind == shouted((*rule).into()))
                });
                field.connection(rules, |(index, rule)| self.rule(index, rule))?
            }
            _ => field.unsupported()?,
        })
    }
}

impl<'w> RulesetNode<'w> {
    fn owner(self) -> Id {
        self.ruleset.org.or(self.repo.map(|repo| repo.id)).unwrap_or_default()
    }

    fn id_of_part(self, kind: Kind, index: usize) -> NodeId {
        kind.name_in(self.owner(), format_args!("{}:{index}", self.ruleset.id))
    }

    fn bypass_actors(self) -> &'w [BypassActor] {
        let Self { graph, repo, ruleset } = self;
        let is_seen = repo.is_none_or(|repo| graph.tx.sees_bypass_actors(repo, ruleset));
        if is_seen { &ruleset.spec.bypass_actors } else { &[] }
    }

    fn bypass_actor(self, index: usize, actor: &BypassActor) -> Value<'w> {
        let id_if = |kind| actor.actor_id.filter(|_| actor.actor_type == kind);
        let role = BypassActor::ROLES
            .into_iter()
            .find(|(id, _)| Some(*id) == id_if(BypassKind::RepositoryRole));
        let node = id_if(BypassKind::Integration)
            .map(|app| self.graph.app(app))
            .or(id_if(BypassKind::Team).map(|team| self.graph.team(team)))
            .or(id_if(BypassKind::User).map(|user| self.graph.user(user)));
        Record::new("RepositoryRulesetBypassActor")
            .with("id", self.id_of_part(Kind::RepositoryRulesetBypassActor, index))
            .with("actor", node)
            .with("bypassMode", shouted(actor.bypass_mode.into()))
            .with("deployKey", actor.actor_type == BypassKind::DeployKey)
            .with("organizationAdmin", actor.actor_type == BypassKind::OrganizationAdmin)
            .with("enterpriseOwner", false)
            .with("enterpriseRole", false)
            .with("enterpriseRoleDatabaseId", Value::Null)
            .with("repositoryRoleDatabaseId", role.map(|(id, _)| id))
            .with("repositoryRoleName", role.map(|(_, role)| <&str>::from(role)))
            .with("repositoryRuleset", self.value())
            .into()
    }

    fn rule(self, index: usize, rule: &'w Rule) -> Value<'w> {
        Record::new("RepositoryRule")
            .with("id", self.id_of_part(Kind::RepositoryRule, index))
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
        Rule::MergeQueue(rule) => {
            let record = Record::new("MergeQueueParameters")
                .with("checkResponseTimeoutMinutes", rule.check_response_timeout_minutes)
                .with("groupingStrategy", <&str>::from(rule.grouping_strategy))
                .with("maxEntriesToBuild", rule.max_entries_to_build)
                .with("maxEntriesToMerge", rule.max_entries_to_merge)
                .with("mergeMethod", <&str>::from(rule.merge_method))
                .with("minEntriesToMerge", rule.min_entries_to_merge)
                .with("minEntriesToMergeWaitMinutes", rule.min_entries_to_merge_wait_minutes);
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

/// An enum value in GraphQL's spelling.
fn shouted(name: &str) -> String {
    name.to_uppercase()
}
