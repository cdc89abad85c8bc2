//! `gists`.

use std::collections::BTreeMap;

use ghsim_yaml::{Located, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Seeder;
use crate::blame::Blame;
use crate::{Text, When};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Gist {
    /// The text of each, by name.
    files: Located<BTreeMap<String, Text>>,
    #[serde(default)]
    description: String,
    /// Default: a secret gist.
    #[serde(default)]
    public: bool,
    /// Default: the viewer's user.
    #[serde(alias = "owner")]
    author: Option<Located<String>>,
    /// Default: 2020-01-01.
    created: Option<Located<When>>,
}

impl Gist {
    pub(super) fn seed(&self, seeder: &mut Seeder) -> Result<()> {
        seeder.act(&self.author, seeder.past(&self.created)?.unwrap_or(seeder.dawn))?;
        let files = self.files.iter().map(|(name, text)| (name.clone(), text[..].to_owned()));
        let created = seeder.tx.create_gist(self.description.clone(), self.public, files.collect());
        created.at(&self.files.place).map(drop)
    }
}
