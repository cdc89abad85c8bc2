//! `releases`.

use ghsim_core::Id;
use ghsim_core::releases::{MakeLatest, NewAsset, ReleaseEdit};
use ghsim_git::Objects;
use ghsim_yaml::{Located, Result, Shorthand};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Seeder;
use crate::blame::Blame;
use crate::{Files, Text, When};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Release {
    /// It is made if it is not among `tags`.
    #[serde(alias = "tag_name")]
    tag: Located<String>,
    /// Where a new tag goes: a commit's `id`, a branch or a tag. Default: the default branch.
    #[serde(alias = "target_commitish")]
    target: Option<Located<String>>,
    /// Default: the tag.
    #[serde(alias = "title")]
    name: Option<String>,
    /// Its notes.
    body: Option<Text>,
    #[serde(default)]
    draft: bool,
    #[serde(default)]
    prerelease: bool,
    /// Default: the one with the newest commit is the latest.
    #[serde(default)]
    latest: bool,
    /// Default: the viewer's user.
    author: Option<Located<String>>,
    /// Default: `now`.
    #[serde(alias = "created", alias = "published_at")]
    published: Option<Located<When>>,
    /// By name, in any form that `files` has.
    assets: Option<Located<Files>>,
}

impl Shorthand for Release {
    const KEY: &str = "tag";
}

impl Release {
    pub(super) fn seed(&self, seeder: &mut Seeder, repo: Id) -> Result<()> {
        seeder.act(&self.author, seeder.past(&self.published)?.unwrap_or(seeder.now))?;
        let target = match &self.target {
            Some(name) if seeder.repo(repo)?.branch(name).is_none() => {
                Some(seeder.revision(repo, name)?.to_string())
            }
            name => name.as_ref().map(|name| name.value.clone()),
        };
        let edit = ReleaseEdit {
            tag: Some(self.tag.value.clone()),
            target,
            name: Some(self.name.as_ref().unwrap_or(&self.tag).clone()),
            body: Some(self.body.as_deref().unwrap_or_default().into()),
            draft: Some(self.draft),
            prerelease: Some(self.prerelease),
            make_latest: self.latest.then_some(MakeLatest::True),
            discussion_category: None,
        };
        let release = seeder.tx.create_release(repo, edit).at(&self.tag.place)?;
        let Some(assets) = &self.assets else { return Ok(()) };
        let (mut objects, place) = (Objects::default(), &assets.place);
        let tree = assets.apply(&mut objects, None).map_err(|error| error.at(place))?;
        for (name, entry) in objects.tree(tree).at(place)? {
            let in_folder = |_| {
                place
                    .error(format!("the asset `{name}` is a folder"))
                    .with_hint("name each file without a slash")
            };
            let content = objects.blob(entry.oid).map_err(in_folder)?.clone();
            let asset = NewAsset {
                name,
                label: String::new(),
                content_type: "application/octet-stream".into(),
                content,
            };
            seeder.tx.upload_asset(repo, release, asset).at(place)?;
        }
        Ok(())
    }
}
