//! A repository's `pages`, `properties`, `deploy_keys` and `autolinks`.

use ghsim_core::Id;
use ghsim_core::repos::{Pages, PropertyValue};
use ghsim_yaml::{Located, Node, Place, Result, Shorthand};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Seeder;
use crate::blame::Blame;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Site {
    /// Default: `legacy` with a `branch`, else `workflow`.
    build_type: Option<BuildType>,
    /// The branch that it is built from.
    branch: Option<String>,
    /// Whether the site is in `/docs`.
    docs: bool,
    /// Its custom domain.
    cname: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum BuildType {
    Workflow,
    Legacy,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct DeployKey {
    /// A public key, as OpenSSH writes it.
    key: Located<String>,
    /// Default: the key's comment.
    title: Option<String>,
    /// Default: true.
    read_only: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Autolink {
    /// With `<num>` in it.
    url_template: String,
    /// Default: true.
    is_alphanumeric: Option<bool>,
}

/// A text, or a list of texts.
pub(super) struct Property(pub(super) PropertyValue);

impl Shorthand for Site {
    const KEY: &str = "build_type";
}

impl Shorthand for DeployKey {
    const KEY: &str = "key";
}

impl Shorthand for Autolink {
    const KEY: &str = "url_template";
}

impl Site {
    pub(super) fn seed(&self, seeder: &mut Seeder, repo: Id, place: &Place) -> Result<()> {
        let usual = seeder.repo(repo)?.default_site();
        let site = Pages {
            by_workflow: self
                .build_type
                .map_or(self.branch.is_none(), |kind| kind == BuildType::Workflow),
            branch: self.branch.clone().unwrap_or(usual.branch),
            path: if self.docs { "/docs".into() } else { usual.path },
            cname: self.cname.clone(),
            ..usual
        };
        seeder.tx.create_site(repo, site).at(place)
    }
}

impl DeployKey {
    pub(super) fn seed(&self, seeder: &mut Seeder, repo: Id) -> Result<()> {
        let read_only = self.read_only.unwrap_or(true);
        seeder
            .tx
            .add_deploy_key(repo, self.title.clone(), &self.key, read_only)
            .at(&self.key.place)
            .map(drop)
    }
}

impl Autolink {
    pub(super) fn seed(
        &self,
        seeder: &mut Seeder,
        repo: Id,
        prefix: &Located<String>,
    ) -> Result<()> {
        let (template, is_alphanumeric) =
            (self.url_template.clone(), self.is_alphanumeric.unwrap_or(true));
        seeder
            .tx
            .add_autolink(repo, prefix.value.clone(), template, is_alphanumeric)
            .at(&prefix.place)
            .map(drop)
    }
}

impl<'de> Deserialize<'de> for Property {
    fn deserialize<D: serde::Deserializer<'de>>(
        deserializer: D,
    ) -> std::result::Result<Self, D::Error> {
        ghsim_yaml::deserialize_with(deserializer, |node: &Node| match node.as_str() {
            Some(text) => Ok(Self(PropertyValue::One(text.into()))),
            None => node.to().map(PropertyValue::Many).map(Self),
        })
    }
}
