use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::{Release, ReleaseAction};
use crate::{
    Error, Id, Result, Time, Tx,
    actions::Content,
    identity::{Permission, Role},
    repos::{Repo, replace_runs},
};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Asset {
    pub id: Id,
    pub name: String,
    pub label: String,
    pub content_type: String,
    pub content: Content,
    /// `sha256:` and the hash of the content.
    pub digest: String,
    pub uploader: Id,
    pub created: Time,
    pub updated: Time,
    pub downloads: u64,
}

#[derive(Debug)]
pub struct NewAsset {
    pub name: String,
    pub label: String,
    pub content_type: String,
    pub content: Bytes,
}

impl Release {
    /// Adds or replaces it. Assets are listed by name.
    fn put_asset(&mut self, asset: Asset) {
        self.assets.retain(|other| other.id != asset.id);
        self.assets.push(asset);
        self.assets.sort_by_cached_key(|asset| asset.name.to_lowercase());
    }
}

impl Repo {
    /// Whoever asks.
    pub fn asset(&self, id: Id) -> Result<(&Release, &Asset)> {
        let mut all = self
            .releases
            .all()
            .flat_map(|release| release.assets.iter().map(move |asset| (release, asset)));
        all.find(|(_, asset)| asset.id == id).ok_or_else(Error::not_found)
    }
}

impl Tx {
    /// Unless it belongs to a draft that the actor may not see.
    pub fn asset(&self, repo: Id, id: Id) -> Result<(&Release, &Asset)> {
        let (release, asset) = self.visible_repo(repo)?.asset(id)?;
        Ok((self.release(repo, release.id)?, asset))
    }

    pub fn upload_asset(&mut self, repo: Id, release: Id, new: NewAsset) -> Result<Id> {
        self.require_write(repo, Permission::Contents, Role::Write)?;
        let NewAsset { name, label, content_type, content } = new;
        let name = free_name(self.release(repo, release)?, &name, None)?;
        if content.is_empty() {
            return Err(Error::field("ReleaseAsset", "size", "custom")
                .saying("size must be greater than or equal to 1"));
        }
        let digest = format!(
            "sha256:{}",
            hex::encode(ring::digest::digest(&ring::digest::SHA256, &content))
        );
        let stamp = self.stamp()?;
        let (id, uploader, created, updated) = (stamp.id, stamp.by, stamp.at, stamp.at);
        let asset = Asset {
            id,
            name: name.clone(),
            label,
            content_type,
            content: Content(content),
            digest,
            uploader,
            created,
            updated,
            downloads: 0,
        };
        self.release_mut(repo, release)?.put_asset(asset);
        self.emit_release(repo, release, ReleaseAction::AssetUploaded(name))?;
        Ok(id)
    }

    pub fn edit_asset(
        &mut self,
        repo: Id,
        id: Id,
        name: Option<&str>,
        label: Option<String>,
    ) -> Result<()> {
        self.require_write(repo, Permission::Contents, Role::Write)?;
        let (release, asset) = self.asset(repo, id)?;
        let name = free_name(release, name.unwrap_or(&asset.name), Some(id))?;
        let label = label.unwrap_or_else(|| asset.label.clone());
        if (&name, &label) == (&asset.name, &asset.label) {
            return Ok(());
        }
        let (release, asset) =
            (release.id, Asset { name: name.clone(), label, updated: self.now, ..asset.clone() });
        self.release_mut(repo, release)?.put_asset(asset);
        self.emit_release(repo, release, ReleaseAction::AssetEdited(name))
    }

    pub fn delete_asset(&mut self, repo: Id, id: Id) -> Result<()> {
        self.require_write(repo, Permission::Contents, Role::Write)?;
        let (release, name) =
            self.asset(repo, id).map(|(release, asset)| (release.id, asset.name.clone()))?;
        self.release_mut(repo, release)?.assets.retain(|asset| asset.id != id);
        self.emit_release(repo, release, ReleaseAction::AssetDeleted(name))
    }

    /// A download is a read, so it emits nothing.
    pub fn count_download(&mut self, repo: Id, id: Id) -> Result<()> {
        self.asset_mut(repo, id)?.downloads += 1;
        Ok(())
    }

    fn asset_mut(&mut self, repo: Id, id: Id) -> Result<&mut Asset> {
        let release = self.asset(repo, id)?.0.id;
        self.release_mut(repo, release)?
            .assets
            .iter_mut()
            .find(|asset| asset.id == id)
            .ok_or_else(Error::not_found)
    }
}

/// The name as GitHub rewrites it, unless an asset other than `own` has that.
fn free_name(release: &Release, name: &str, own: Option<Id>) -> Result<String> {
    let name = replace_runs(name, |c| c.is_ascii_alphanumeric() || "-_+@".contains(c), '.');
    let name = match name.trim_end_matches('.') {
        "" => return Err(Error::field("ReleaseAsset", "name", "missing_field")),
        name if name.starts_with('.') => format!("default{name}"),
        name => name.into(),
    };
    if release
        .assets
        .iter()
        .any(|asset| asset.name.eq_ignore_ascii_case(&name) && Some(asset.id) != own)
    {
        return Err(Error::field("ReleaseAsset", "name", "already_exists"));
    }
    Ok(name)
}
