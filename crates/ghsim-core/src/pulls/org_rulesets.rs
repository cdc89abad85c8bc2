//! An organization's rulesets, which apply to the repositories that they name.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{ProtectionChange, Ruleset, RulesetSpec};
use crate::{
    Error, ErrorKind, Id, Result, Tx, World,
    identity::{Level, Permission},
};

/// Patterns of repository names, or `~ALL`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct RepoNames {
    /// A repository must match one of these.
    pub include: Vec<String>,
    /// It must match none of these.
    pub exclude: Vec<String>,
    /// Whether the repositories that fit may not be renamed. Only `false` is modelled.
    pub protected: bool,
}

impl World {
    pub fn rulesets_of_org(&self, org: Id) -> impl Iterator<Item = &Ruleset> {
        self.repos.org_rulesets.values().filter(move |ruleset| ruleset.org == Some(org))
    }

    pub fn org_ruleset(&self, org: Id, id: Id) -> Result<&Ruleset> {
        self.rulesets_of_org(org).find(|ruleset| ruleset.id == id).ok_or_else(Error::not_found)
    }
}

impl Tx {
    /// Even to read them takes the right to change them.
    pub fn require_org_rulesets(&self, org: Id) -> Result<()> {
        if !self.token_holds(Permission::OrganizationAdministration, Level::Write, &["admin:org"]) {
            return Err(self.token_refusal());
        }
        if self.administers(org) {
            Ok(())
        } else {
            Err(Error::new(ErrorKind::Concealed, "Not Found"))
        }
    }

    /// Changes the ruleset with this id, or without one creates a ruleset.
    pub fn save_org_ruleset(&mut self, org: Id, id: Option<Id>, spec: RulesetSpec) -> Result<Id> {
        self.require_org_rulesets(org)?;
        if spec.conditions.repository_name.as_ref().is_some_and(|names| names.protected) {
            return Err(Error::unsupported("a ruleset that protects the names of repositories"));
        }
        spec.check(self.world.rulesets_of_org(org).filter(|other| Some(other.id) != id), false)?;
        let before = id.map(|id| self.world.org_ruleset(org, id).cloned()).transpose()?;
        let after = self.revised(before.as_ref(), Some(org), spec);
        let id = after.id;
        if before.as_ref().is_none_or(|before| before.spec != after.spec) {
            self.world.repos.org_rulesets.insert(id, after.clone());
            self.spread_rulesets(org, before, Some(after))?;
        }
        Ok(id)
    }

    pub fn delete_org_ruleset(&mut self, org: Id, id: Id) -> Result<()> {
        self.require_org_rulesets(org)?;
        let before = self.world.org_ruleset(org, id)?.clone();
        self.world.repos.org_rulesets.remove(&id);
        self.spread_rulesets(org, Some(before), None)
    }

    /// Gives the repository the copies that its owner and its name call for.
    pub(super) fn inherit_rulesets(&mut self, repo: Id) -> Result<()> {
        let stored = self.world.repo(repo)?;
        let own = stored.pulls.rulesets.values().filter(|ruleset| ruleset.org.is_none());
        let inherited = self
            .world
            .rulesets_of_org(stored.owner)
            .filter(|ruleset| ruleset.spec.conditions.names_repo(&stored.name));
        let mut rulesets = crate::Table::default();
        own.chain(inherited).for_each(|ruleset| rulesets.insert(ruleset.id, ruleset.clone()));
        self.repo_mut(repo)?.pulls.rulesets = rulesets;
        Ok(())
    }

    fn spread_rulesets(
        &mut self,
        org: Id,
        before: Option<Ruleset>,
        after: Option<Ruleset>,
    ) -> Result<()> {
        let repos: Vec<_> =
            self.world.repos.all().filter(|repo| repo.owner == org).map(|repo| repo.id).collect();
        repos.iter().try_for_each(|repo| self.inherit_rulesets(*repo))?;
        self.emit(
            org,
            ProtectionChange::Ruleset { before: before.map(Box::new), after: after.map(Box::new) },
        )?;
        self.in_consequence(self.me()?, |tx| {
            repos
                .into_iter()
                .try_for_each(|repo| tx.fire_auto_merges(repo).and_then(|()| tx.run_queues(repo)))
        })
    }
}
