//! Rulesets. All that fit a ref apply together, and only whom they list may bypass them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::{ProtectionChange, Rule, matches_pattern};
use crate::{
    Detail, Error, Id, Result, Time, Tx,
    identity::{AccountKind, Permission, Role},
    pulls::{RepoNames, Reviewer},
    repos::{Repo, branch_ref},
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ruleset {
    pub id: Id,
    /// The organization, unless it is a repository's own.
    #[serde(default)]
    pub org: Option<Id>,
    pub created: Time,
    pub updated: Time,
    pub spec: RulesetSpec,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RulesetSpec {
    pub name: String,
    pub target: RulesetTarget,
    pub enforcement: Enforcement,
    pub bypass_actors: Vec<BypassActor>,
    pub conditions: Conditions,
    pub rules: Vec<Rule>,
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum RulesetTarget {
    #[default]
    Branch,
    Tag,
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Enforcement {
    #[default]
    Active,
    Evaluate,
    Disabled,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Conditions {
    /// The branches or tags that it applies to.
    pub ref_name: RefNames,
    /// Only in an organization's ruleset.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repository_name: Option<RepoNames>,
}

/// Patterns of full ref names, `~DEFAULT_BRANCH` or `~ALL`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct RefNames {
    /// A ref must match one of these.
    pub include: Vec<String>,
    /// It must match none of these.
    pub exclude: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BypassActor {
    #[serde(default)]
    pub actor_id: Option<Id>,
    pub actor_type: BypassKind,
    #[serde(default)]
    pub bypass_mode: BypassMode,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema, IntoStaticStr)]
pub enum BypassKind {
    Integration,
    OrganizationAdmin,
    RepositoryRole,
    Team,
    DeployKey,
    User,
}

/// From the weakest.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum BypassMode {
    PullRequest,
    #[default]
    Always,
    Exempt,
}

impl BypassActor {
    /// GitHub's ids for the roles that may bypass. Each takes in those above it.
    pub const ROLES: [(Id, Role); 3] = [(4, Role::Write), (2, Role::Maintain), (5, Role::Admin)];
}

impl Repo {
    pub fn ruleset(&self, id: Id) -> Result<&Ruleset> {
        self.pulls.rulesets.get(&id).ok_or_else(Error::not_found)
    }

    fn own_ruleset(&self, id: Id) -> Result<&Ruleset> {
        self.ruleset(id).ok().filter(|ruleset| ruleset.org.is_none()).ok_or_else(Error::not_found)
    }

    /// The active rulesets that apply to a full ref name, whether or not the ref exists.
    pub fn rulesets_on(&self, name: &str) -> Vec<&Ruleset> {
        let fits = |pattern: &String| match &**pattern {
            "~ALL" => true,
            "~DEFAULT_BRANCH" => name == branch_ref(&self.settings.default_branch),
            pattern => matches_pattern(pattern, name),
        };
        let applies = |Ruleset { spec, .. }: &&Ruleset| {
            let RefNames { include, exclude } = &spec.conditions.ref_name;
            spec.enforcement == Enforcement::Active
                && name.starts_with(spec.target.prefix())
                && include.iter().any(fits)
                && !exclude.iter().any(fits)
        };
        self.pulls.rulesets.values().filter(applies).collect()
    }
}

impl RulesetTarget {
    /// How the full names of its refs start.
    pub fn prefix(self) -> &'static str {
        match self {
            Self::Branch => "refs/heads/",
            Self::Tag => "refs/tags/",
        }
    }
}

impl Tx {
    /// Changes the ruleset with this id, or without one creates a ruleset.
    pub fn save_ruleset(&mut self, repo: Id, id: Option<Id>, spec: RulesetSpec) -> Result<Id> {
        self.require_write(repo, Permission::Administration, Role::Admin)?;
        let stored = self.world.repo(repo)?;
        let others = stored
            .pulls
            .rulesets
            .values()
            .filter(|other| other.org.is_none() && Some(other.id) != id);
        spec.check(others, self.world.account(stored.owner).kind == AccountKind::Organization)?;
        let before = id.map(|id| stored.own_ruleset(id).cloned()).transpose()?;
        if let Some(before) = before.as_ref().filter(|before| before.spec == spec) {
            return Ok(before.id);
        }
        let after = self.revised(before.as_ref(), None, spec);
        let id = after.id;
        self.repo_mut(repo)?.pulls.rulesets.insert(id, after.clone());
        self.emit(
            repo,
            ProtectionChange::Ruleset { before: before.map(Box::new), after: Some(after.into()) },
        )?;
        Ok(id)
    }

    pub fn delete_ruleset(&mut self, repo: Id, id: Id) -> Result<()> {
        self.require_write(repo, Permission::Administration, Role::Admin)?;
        let before = self.world.repo(repo)?.own_ruleset(id)?.clone();
        self.repo_mut(repo)?.pulls.rulesets.remove(&id);
        self.emit(repo, ProtectionChange::Ruleset { before: Some(before.into()), after: None })
    }

    pub(in crate::pulls) fn revised(
        &mut self,
        before: Option<&Ruleset>,
        org: Option<Id>,
        spec: RulesetSpec,
    ) -> Ruleset {
        let (id, created) = before.map_or_else(
            || (self.world.new_small_id(), self.now),
            |before| (before.id, before.created),
        );
        Ruleset { id, org, created, updated: self.now, spec }
    }

    /// Only those who may change a ruleset learn who may bypass it.
    pub fn sees_bypass_actors(&self, repo: &Repo, ruleset: &Ruleset) -> bool {
        match ruleset.org {
            Some(org) => self.require_org_rulesets(org).is_ok(),
            None => self.has_role(repo, Role::Admin),
        }
    }

    /// How far the actor may bypass the ruleset.
    pub fn bypass_mode(&self, repo: &Repo, ruleset: &Ruleset) -> Option<BypassMode> {
        let (world, me) = (&self.world, self.actor.account?);
        let is_me = |BypassActor { actor_id, actor_type, .. }: &&BypassActor| match actor_type {
            BypassKind::User => *actor_id == Some(me),
            BypassKind::Team => {
                actor_id.is_some_and(|team| Reviewer::Team(team).includes(world, me))
            }
            BypassKind::Integration => {
                world.app_of(me).is_some_and(|app| Some(app.id) == *actor_id)
            }
            BypassKind::OrganizationAdmin => world.is_org_admin(repo.owner, me),
            BypassKind::RepositoryRole => BypassActor::ROLES
                .into_iter()
                .any(|(id, role)| *actor_id == Some(id) && world.role(me, repo) >= Some(role)),
            BypassKind::DeployKey => false,
        };
        ruleset.spec.bypass_actors.iter().filter(is_me).map(|actor| actor.bypass_mode).max()
    }
}

impl Conditions {
    pub(in crate::pulls) fn names_repo(&self, name: &str) -> bool {
        let fits = |pattern: &String| {
            pattern == "~ALL" || matches_pattern(&pattern.to_lowercase(), &name.to_lowercase())
        };
        self.repository_name
            .as_ref()
            .is_some_and(|names| names.include.iter().any(fits) && !names.exclude.iter().any(fits))
    }
}

impl RulesetSpec {
    /// Only a repository of an organization can have a queue, and only by a ruleset of its own.
    pub(in crate::pulls) fn check<'r>(
        &self,
        mut others: impl Iterator<Item = &'r Ruleset>,
        may_queue: bool,
    ) -> Result<()> {
        let RefNames { include, exclude } = &self.conditions.ref_name;
        let is_pattern = |pattern: &&String| {
            matches!(pattern.as_str(), "~ALL" | "~DEFAULT_BRANCH")
                || pattern.starts_with(self.target.prefix())
        };
        let is_wildcard = |pattern: &String| pattern == "~ALL" || pattern.contains(['*', '?', '[']);
        let is_queue = |rule: &Rule| matches!(rule, Rule::MergeQueue(_));
        let may_queue = may_queue && self.target == RulesetTarget::Branch;
        let complaint = if self.name.trim().is_empty() {
            "Name can't be blank".into()
        } else if others.any(|other| other.spec.name == self.name) {
            "Name must be unique".into()
        } else if let Some(pattern) =
            include.iter().chain(exclude).find(|pattern| !is_pattern(pattern))
        {
            format!("Invalid target patterns: '{pattern}'")
        } else if let Some(rule) =
            self.rules.iter().find(|rule| !rule.is_valid() || (is_queue(rule) && !may_queue))
        {
            format!("Invalid rule '{}': Invalid parameters", <&str>::from(rule))
        } else if self.rules.iter().any(is_queue) && include.iter().any(is_wildcard) {
            "Invalid rule 'merge_queue': Wildcard ref names are not supported when merge queue is enabled".into()
        } else {
            return Ok(());
        };
        Err(Error::invalid("Validation Failed").with(Detail::Text(complaint)))
    }
}
