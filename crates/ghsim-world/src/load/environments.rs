//! `environments`.

use ghsim_core::Id;
use ghsim_core::actions::{BranchPolicy, EnvironmentRules, Holder, RefKind};
use ghsim_core::pulls::Reviewer;
use ghsim_yaml::{Located, Result, Short};
use schemars::JsonSchema;
use serde::Deserialize;

use super::secrets::Secret;
use super::{Named, Seeder};
use crate::blame::Blame;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Environment {
    /// By name. In its jobs they win over the repository's.
    secrets: Named<Short<Secret>>,
    /// By name. In its jobs they win over the repository's.
    variables: Named<String>,
    /// In minutes.
    wait_timer: u32,
    /// Users, or teams as `org/team`.
    reviewers: Vec<Located<String>>,
    /// Whether the one who started a run may not approve it.
    prevent_self_review: bool,
    /// Whether only protected branches may deploy.
    protected_branches: bool,
    /// Patterns for the only branches that may deploy, such as `release/*`.
    branches: Vec<Located<String>>,
    /// Patterns for the only tags that may deploy.
    tags: Vec<Located<String>>,
}

impl Environment {
    pub(super) fn seed(&self, seeder: &mut Seeder, repo: Id, name: &Located<String>) -> Result<()> {
        let owner = seeder.repo(repo)?.owner;
        let reviewers = self.reviewers.iter().map(|name| match name.contains('/') {
            true => seeder.team(owner, name).map(Reviewer::Team),
            false => seeder.grantee(name).map(Reviewer::User),
        });
        let branches = match (self.protected_branches, self.branches.first().or(self.tags.first()))
        {
            (false, None) => None,
            (true, None) => Some(BranchPolicy::Protected),
            (false, Some(_)) => Some(BranchPolicy::Custom),
            (true, Some(pattern)) => {
                let error = pattern.error("an environment has patterns or `protected_branches`");
                return Err(error.with_hint("remove one of them"));
            }
        };
        let rules = EnvironmentRules {
            wait_timer: self.wait_timer,
            reviewers: reviewers.collect::<Result<_>>()?,
            prevent_self_review: self.prevent_self_review,
            branches,
        };
        let id = seeder.tx.put_environment(repo, name, rules).at(&name.place)?;
        for (kind, patterns) in [(RefKind::Branch, &self.branches), (RefKind::Tag, &self.tags)] {
            for pattern in patterns {
                seeder.tx.add_ref_pattern(repo, id, pattern, kind).at(&pattern.place)?;
            }
        }
        seeder.fill_vault(Holder::Environment { repo, id }, &self.secrets, &self.variables)
    }
}
