//! Releases, their assets and their generated notes.

mod assets;
mod lifecycle;
mod notes;
mod reactions;

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

pub use assets::{Asset, NewAsset};
pub use lifecycle::{MakeLatest, ReleaseEdit};
pub use notes::NotesRequest;

use crate::{
    Effect, Error, Event, Id, Result, Table, Time, Tx,
    identity::{Level, Permission, Role},
    posts::{Emoji, Reactions},
    repos::{Repo, version_key},
};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Releases {
    by_id: Table<Id, Release>,
    /// The one that was made the latest.
    pinned: Option<Id>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Release {
    pub id: Id,
    pub tag: String,
    /// Where the tag is made if it is missing: a branch or a SHA.
    pub target: String,
    pub name: Option<String>,
    pub body: Option<String>,
    pub prerelease: bool,
    pub author: Id,
    /// The date of its tag or commit. That of a draft is when it was written.
    pub created: Time,
    pub updated: Time,
    /// A draft has none.
    pub published: Option<Time>,
    pub assets: Vec<Asset>,
    pub reactions: Reactions,
    /// The one that announces it.
    pub discussion: Option<crate::Number>,
}

#[derive(Clone, Debug)]
pub struct ReleaseChange {
    /// As it is now, or was when it was deleted.
    pub release: Box<Release>,
    pub action: ReleaseAction,
}

#[derive(Clone, Debug)]
pub enum ReleaseAction {
    Created,
    Published,
    Released,
    Prereleased,
    Unpublished,
    Edited {
        before: Box<Release>,
    },
    Deleted,
    /// GitHub sends no webhook for the three about assets, which hold the asset's name.
    AssetUploaded(String),
    AssetEdited(String),
    AssetDeleted(String),
    /// Nor for this.
    Reacted {
        content: Emoji,
        added: bool,
    },
}

impl Release {
    pub fn is_draft(&self) -> bool {
        self.published.is_none()
    }

    /// What stands for it in its URLs.
    pub fn slug(&self) -> String {
        if self.is_draft() { format!("untagged-{:020x}", self.id) } else { self.tag.clone() }
    }

    /// Whether an edit could tell the two apart.
    fn reads_as(&self, other: &Self) -> bool {
        (&self.tag, &self.target, &self.name, &self.body, self.prerelease, self.published)
            == (
                &other.tag,
                &other.target,
                &other.name,
                &other.body,
                other.prerelease,
                other.published,
            )
    }

    fn can_be_latest(&self) -> bool {
        !self.is_draft() && !self.prerelease
    }
}

impl Releases {
    /// Drafts included, in the order in which they were made.
    pub fn all(&self) -> impl Iterator<Item = &Release> {
        self.by_id.values()
    }

    /// Only a published release has a tag.
    pub fn tagged(&self, tag: &str) -> Option<&Release> {
        self.all().find(|release| release.tag == tag && !release.is_draft())
    }

    pub fn latest(&self) -> Option<&Release> {
        let pinned = self
            .pinned
            .and_then(|id| self.by_id.get(&id))
            .filter(|release| release.can_be_latest());
        pinned.or_else(|| {
            self.all()
                .filter(|release| release.can_be_latest())
                .max_by_key(|release| (release.created, version_key(&release.tag)))
        })
    }
}

impl Tx {
    /// Those that the actor may see: drafts first, then the newest.
    pub fn releases<'w>(&self, repo: &'w Repo) -> Vec<&'w Release> {
        let sees_drafts = self.sees_draft_releases(repo);
        let mut releases: Vec<_> =
            repo.releases.all().filter(|release| sees_drafts || !release.is_draft()).collect();
        releases.sort_by_key(|release| Reverse((release.is_draft(), release.created, release.id)));
        releases
    }

    pub fn release(&self, repo: Id, id: Id) -> Result<&Release> {
        let repo = self.visible_repo(repo)?;
        let release = repo.releases.by_id.get(&id);
        release
            .filter(|release| !release.is_draft() || self.sees_draft_releases(repo))
            .ok_or_else(Error::not_found)
    }

    fn sees_draft_releases(&self, repo: &Repo) -> bool {
        self.has_role(repo, Role::Write)
            && self.token_allows(repo, Permission::Contents, Level::Write)
    }

    fn release_mut(&mut self, repo: Id, id: Id) -> Result<&mut Release> {
        self.repo_mut(repo)?.releases.by_id.get_mut(&id).ok_or_else(Error::not_found)
    }

    fn emit_release(&mut self, repo: Id, id: Id, action: ReleaseAction) -> Result<()> {
        let release = self.release_mut(repo, id)?.clone().into();
        self.emit(repo, ReleaseChange { release, action })
    }
}

impl ReleaseChange {
    pub(crate) fn effect(&self, event: &Event) -> Effect {
        let release = &self.release;
        let asset = |action, name: &str| {
            Effect::new(format!("release_asset.{action}"))
                .with("tag", &*release.tag)
                .with("name", name)
        };
        let action = match &self.action {
            ReleaseAction::Created => "created",
            ReleaseAction::Published => "published",
            ReleaseAction::Released => "released",
            ReleaseAction::Prereleased => "prereleased",
            ReleaseAction::Unpublished => "unpublished",
            ReleaseAction::Edited { .. } => "edited",
            ReleaseAction::Deleted => "deleted",
            ReleaseAction::AssetUploaded(name) => return asset("uploaded", name),
            ReleaseAction::AssetEdited(name) => return asset("edited", name),
            ReleaseAction::AssetDeleted(name) => return asset("deleted", name),
            ReleaseAction::Reacted { content, added } => {
                let event = if *added { "reaction.created" } else { "reaction.deleted" };
                return Effect::new(event)
                    .with("tag", &*release.tag)
                    .with("reaction", <&str>::from(content));
            }
        };
        Effect::new(format!("release.{action}"))
            .with("tag", &*release.tag)
            .with("title", release.name.as_deref())
            .with("draft", release.is_draft())
            .with("prerelease", release.prerelease)
            .with_body(&event.world, release.body.as_deref().unwrap_or_default())
    }
}
