//! `issue_types`, which join those of the repository's organization.

use ghsim_core::Id;
use ghsim_core::issues::TypeColor;
use ghsim_yaml::{Located, Result, Shorthand};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Seeder;
use crate::blame::Blame;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct IssueType {
    name: Located<String>,
    description: Option<String>,
    color: Option<TypeColor>,
}

impl Shorthand for IssueType {
    const KEY: &str = "name";
}

impl IssueType {
    pub(super) fn seed(&self, seeder: &mut Seeder, repo: Id) -> Result<()> {
        let org = seeder.repo(repo)?.owner;
        seeder
            .tx
            .define_issue_type(org, &self.name, self.description.clone(), self.color)
            .at(&self.name.place)
    }
}
