//! `environments`.

use ghsim_core::Id;
use ghsim_core::actions::{BranchPolicy, EnvironmentRules, Holder};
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
    secrets: Named<Short<Secret>>,
    variables: Named<String>,
    /// In minutes.
    wait_timer: u32,
    /// Users, or teams as `org/team`.
    reviewers: Vec<Located<String>>,
    prevent_self_review: bool,
    /// Whether only protected branches may deploy.
    protected_branches: bool,
}

impl Environment {
    pub(super) fn seed(&self, seeder: &mut Seeder, repo: Id, name: &Located<String>) -> Result<()> {
        let owner = seeder.repo(repo)?.owner;
        let reviewers = self.reviewers.iter().map(|name| match name.contains('/') {
            true => seeder.team(owner, name).map(Reviewer::Team),
            false => seeder.grantee(name).map(Reviewer::User),
        });
        let rules = EnvironmentRules {
            wait_timer: self.wait_timer,
            reviewers: reviewers.collect::<Result<_>>()?,
            prevent_self_review: self.prevent_self_review,
            branches: self.protected_branches.then_some(BranchPolicy::Protected),
        };
        let id = seeder.tx.put_environment(repo, name, rules).at(&name.place)?;
        seeder.fill_vault(Holder::Environment { repo, id }, &self.secrets, &self.variables)
    }
}
