//! The `rulesets` of a repository or an organization, in the shape of `repos/create-repo-ruleset` or shorter.

use std::borrow::Cow;
use std::slice;

use ghsim_core::Id;
use ghsim_core::pulls::{
    BypassActor, BypassKind, BypassMode, Conditions, Enforcement, RefNames, RepoNames, Rule,
    RulesetSpec, RulesetTarget,
};
use ghsim_yaml::{Located, Place, Result, Short, Shorthand, deserialize_with};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer};

use super::Seeder;
use crate::blame::Blame;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Ruleset {
    name: Located<String>,
    /// What it guards.
    #[serde(default)]
    target: RulesetTarget,
    /// Only an `active` one refuses anything.
    #[serde(default)]
    enforcement: Enforcement,
    /// Default: the default branch, or all tags.
    conditions: Option<Conditions>,
    /// Those who may pass its rules.
    #[serde(default)]
    bypass_actors: Vec<Short<Bypass>>,
    /// Each is a type such as `deletion`, or `{type, parameters}`.
    #[serde(default)]
    rules: Vec<RuleEntry>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Bypass {
    /// A user, an App, a team as `org/team`, or the role `write`, `maintain` or `admin`.
    name: Option<Located<String>>,
    /// In place of `name`, as GitHub's API has it.
    actor_type: Option<BypassKind>,
    /// Goes with `actor_type`.
    actor_id: Option<Id>,
    /// When they may pass.
    bypass_mode: BypassMode,
}

impl Shorthand for Bypass {
    const KEY: &str = "name";
}

/// `{type, parameters}`, or the type alone.
struct RuleEntry(Rule);

impl Ruleset {
    pub(super) fn seed(&self, seeder: &mut Seeder, repo: Id) -> Result<()> {
        let spec = self.spec(seeder, seeder.repo(repo)?.owner)?;
        if spec.conditions.repository_name.is_some() {
            return Err(self
                .name
                .error("only a ruleset of an organization has a `repository_name`"));
        }
        self.blame(seeder.tx.save_ruleset(repo, None, spec))
    }

    pub(super) fn seed_for_org(&self, seeder: &mut Seeder, org: Id) -> Result<()> {
        let mut spec = self.spec(seeder, org)?;
        let all = RepoNames { include: vec!["~ALL".into()], ..RepoNames::default() };
        spec.conditions.repository_name.get_or_insert(all);
        self.blame(seeder.tx.save_org_ruleset(org, None, spec))
    }

    fn spec(&self, seeder: &mut Seeder, owner: Id) -> Result<RulesetSpec> {
        let everyday = match self.target {
            RulesetTarget::Branch => "~DEFAULT_BRANCH",
            RulesetTarget::Tag => "~ALL",
        };
        let mut conditions = self.conditions.clone().unwrap_or_default();
        if conditions.ref_name == RefNames::default()
            && (self.conditions.is_none() || conditions.repository_name.is_some())
        {
            conditions.ref_name.include.push(everyday.into());
        }
        let bypass_actors =
            self.bypass_actors.iter().map(|actor| actor.found(seeder, owner, &actor.place));
        Ok(RulesetSpec {
            name: self.name.value.clone(),
            target: self.target,
            enforcement: self.enforcement,
            bypass_actors: bypass_actors.collect::<Result<_>>()?,
            conditions,
            rules: self.rules.iter().map(|rule| rule.0.clone()).collect(),
        })
    }

    fn blame(&self, saved: ghsim_core::Result<Id>) -> Result<()> {
        let hint = if saved.as_ref().is_err_and(|error| error.summary().contains("merge_queue")) {
            "a queue needs a repository of an organization, and a ruleset of its own that names each branch".into()
        } else {
            format!("a name is given once, and a pattern starts with `{}`", self.target.prefix())
        };
        saved.at(&self.name.place).map(drop).map_err(|error| error.with_hint(hint))
    }
}

impl Bypass {
    fn found(&self, seeder: &mut Seeder, owner: Id, place: &Place) -> Result<BypassActor> {
        let (actor_type, actor_id) = match (&self.name, self.actor_type) {
            (Some(name), None) => {
                let role = BypassActor::ROLES
                    .into_iter()
                    .find(|(_, role)| <&str>::from(role) == name.as_str());
                match role {
                    Some((id, _)) => (BypassKind::RepositoryRole, Some(id)),
                    None => {
                        let actors = seeder.actors(owner, slice::from_ref(name))?;
                        match (actors.apps.first(), actors.teams.first()) {
                            (Some(app), _) => (BypassKind::Integration, Some(*app)),
                            (_, Some(team)) => (BypassKind::Team, Some(*team)),
                            _ => (BypassKind::User, actors.users.first().copied()),
                        }
                    }
                }
            }
            (None, Some(kind)) => (kind, self.actor_id),
            _ => return Err(place.error("give either `name` or `actor_type`")),
        };
        Ok(BypassActor { actor_id, actor_type, bypass_mode: self.bypass_mode })
    }
}

impl<'de> Deserialize<'de> for RuleEntry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserialize_with(deserializer, |node| {
            let kind = node.get("type").filter(|_| node.entries().count() == 1).unwrap_or(node);
            match (kind.as_str(), kind.as_str().and_then(Rule::bare)) {
                (_, Some(rule)) => Ok(Self(rule)),
                (None, _) => node.to().map(Self),
                (Some(name), _) => Err(kind.error(format!("`{name}` is no rule that needs no `parameters`")).with_hint(
                    "write `{type: …, parameters: {…}}`, or one of creation, update, deletion, non_fast_forward, \
                     required_linear_history, pull_request and merge_queue",
                )),
            }
        })
    }
}

impl JsonSchema for RuleEntry {
    fn schema_name() -> Cow<'static, str> {
        "RulesetRule".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let bare = json_schema!({"type": "object", "required": ["type"], "maxProperties": 1});
        json_schema!({"anyOf": [{"type": "string"}, bare, generator.subschema_for::<Rule>()]})
    }
}
