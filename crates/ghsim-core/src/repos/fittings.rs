//! Deploy keys and autolinks. Both are kept and listed; no ssh is served and no link is rendered.

use serde::{Deserialize, Serialize};

use super::{Repo, RepoChange};
use crate::{
    Error, Id, Result, Time, Tx,
    identity::{Level, Permission, Role},
    personal::KeyKind,
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DeployKey {
    pub id: Id,
    pub title: String,
    /// The type and the key, without the comment.
    pub key: String,
    pub read_only: bool,
    pub added_by: Id,
    pub created: Time,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Autolink {
    pub id: Id,
    pub key_prefix: String,
    pub url_template: String,
    pub is_alphanumeric: bool,
}

impl Tx {
    /// Whether the actor's role shows keys, invitations and protection. An App has no role, so
    /// only its permissions count.
    pub fn sees_administration(&self, repo: &Repo) -> bool {
        self.actor.app().is_some() || self.has_role(repo, Role::Admin)
    }

    pub fn may_read_administration(&self, repo: &Repo) -> bool {
        self.sees_administration(repo)
            && self.token_allows(repo, Permission::Administration, Level::Read)
    }

    /// The title defaults to the key's comment.
    pub fn add_deploy_key(
        &mut self,
        repo: Id,
        title: Option<String>,
        key: &str,
        read_only: bool,
    ) -> Result<Id> {
        self.require_write(repo, Permission::Administration, Role::Admin)?;
        let (key, comment) = self.unused_ssh_key(KeyKind::Ssh, key)?;
        let (id, title) =
            (self.world.new_small_id(), title.filter(|title| !title.is_empty()).unwrap_or(comment));
        let key = DeployKey { id, title, key, read_only, added_by: self.me()?, created: self.now };
        self.repo_mut(repo)?.deploy_keys.insert(id, key.clone());
        self.emit(repo, RepoChange::DeployKey { action: "created", key })?;
        Ok(id)
    }

    pub fn delete_deploy_key(&mut self, repo: Id, id: Id) -> Result<()> {
        self.require_write(repo, Permission::Administration, Role::Admin)?;
        let key = self.repo_mut(repo)?.deploy_keys.remove(&id).ok_or_else(Error::not_found)?;
        self.emit(repo, RepoChange::DeployKey { action: "deleted", key })
    }

    pub fn add_autolink(
        &mut self,
        repo: Id,
        key_prefix: String,
        url_template: String,
        is_alphanumeric: bool,
    ) -> Result<Id> {
        self.require_write(repo, Permission::Administration, Role::Admin)?;
        if !url_template.contains("<num>") {
            return Err(Error::field("KeyLink", "url_template", "custom")
                .saying("url_template must contain <num>"));
        }
        if self
            .world
            .repo(repo)?
            .autolinks
            .values()
            .any(|known| known.key_prefix.eq_ignore_ascii_case(&key_prefix))
        {
            return Err(Error::field("KeyLink", "key_prefix", "already_exists"));
        }
        let (id, prefix) = (self.world.new_small_id(), key_prefix.clone());
        self.repo_mut(repo)?
            .autolinks
            .insert(id, Autolink { id, key_prefix, url_template, is_alphanumeric });
        self.emit(repo, RepoChange::Autolink { action: "created", prefix })?;
        Ok(id)
    }

    pub fn delete_autolink(&mut self, repo: Id, id: Id) -> Result<()> {
        self.require_write(repo, Permission::Administration, Role::Admin)?;
        let prefix =
            self.repo_mut(repo)?.autolinks.remove(&id).ok_or_else(Error::not_found)?.key_prefix;
        self.emit(repo, RepoChange::Autolink { action: "deleted", prefix })
    }
}
