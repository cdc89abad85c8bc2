//! Rulesets. All that fit a ref apply together, and only whom they list may bypass them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::{ProtectionChange, Rule, matches_pattern};
use crate::{
    Detail, Error, Id, Result, Time, Tx,
    identity::{OrgRole, Permission, Role},
    pulls::Reviewer,
    repos::{Repo, branch_ref},
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ruleset {
    pub id: Id,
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
    pub ref_name: RefNames,
}

/// Patterns of full ref names, `~DEFAULT_BRANCH` or `~ALL`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct RefNames {
    pub include: Vec<String>,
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
        if let Some(complaint) = complaint(stored, id, &spec) {
            return Err(Error::invalid("Validation Failed").with(Detail::Text(complaint)));
        }
        let before = id.map(|id| stored.ruleset(id).cloned()).transpose()?;
        let now = self.now;
        let after = match before.clone() {
            Some(ruleset) if ruleset.spec == spec => return Ok(ruleset.id),
            Some(ruleset) => Ruleset { spec, updated: now, ..ruleset },
            None => Ruleset { id: self.world.new_small_id(), created: now, updated: now, spec },
        };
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
        let before =
            self.repo_mut(repo)?.pulls.rulesets.remove(&id).ok_or_else(Error::not_found)?;
        self.emit(repo, ProtectionChange::Ruleset { before: Some(before.into()), after: None })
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
            BypassKind::OrganizationAdmin => {
                world.account(repo.owner).members.get(&me) == Some(&OrgRole::Admin)
            }
            BypassKind::RepositoryRole => BypassActor::ROLES
                .into_iter()
                .any(|(id, role)| *actor_id == Some(id) && world.role(me, repo) >= Some(role)),
            BypassKind::DeployKey => false,
        };
        ruleset.spec.bypass_actors.iter().filter(is_me).map(|actor| actor.bypass_mode).max()
    }
}

fn complaint(repo: &Repo, id: Option<Id>, spec: &RulesetSpec) -> Option<String> {
    let RefNames { include, exclude } = &spec.conditions.ref_name;
    let is_pattern = |pattern: &&String| {
        matches!(pattern.as_str(), "~ALL" | "~DEFAULT_BRANCH")
            || pattern.starts_with(spec.target.prefix())
    };
    if spec.name.trim().is_empty() {
        Some("Name can't be blank".into())
    } else if repo
        .pulls
        .rulesets
        .values()
        .any(|other| other.spec.name == spec.name && Some(other.id) != id)
    {
        Some("Name must be unique".into())
    } else if let Some(pattern) = include.iter().chain(exclude).find(|pattern| !is_pattern(pattern))
    {
        Some(format!("Invalid target patterns: '{pattern}'"))
    } else {
        let invalid = spec.rules.iter().find(|rule| !rule.is_valid())?;
        Some(format!("Invalid rule '{}': Invalid parameters", <&str>::from(invalid)))
    }
}
