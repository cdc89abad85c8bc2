//! Users' public keys. They are kept and listed; no ssh is served and no signature is verified.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::{PersonalChange, PgpKey};
use crate::{
    Error, Id, Result, Time, Tx,
    identity::{Level, Permission},
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Key {
    pub id: Id,
    pub owner: Id,
    pub kind: KeyKind,
    pub title: String,
    /// An ssh key's type and data, or a GPG key in its armor.
    pub text: String,
    pub created: Time,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
pub enum KeyKind {
    #[strum(serialize = "public_key")]
    Ssh,
    #[strum(serialize = "ssh_signing_key")]
    SshSigning,
    #[strum(serialize = "gpg_key")]
    Gpg,
}

impl Tx {
    /// The user, if the credential has a permission that is about the user's own account.
    pub fn require_personal(
        &self,
        permission: Permission,
        level: Level,
        scopes: &[&str],
    ) -> Result<Id> {
        let me = self.require_user()?;
        if self.token_holds(permission, level, scopes) { Ok(me) } else { Err(self.token_refusal()) }
    }

    pub fn keys_of(&self, owner: Id, kind: KeyKind) -> impl Iterator<Item = &Key> {
        self.world.personal.keys.values().filter(move |key| (key.owner, key.kind) == (owner, kind))
    }

    pub fn own_keys(&self, kind: KeyKind) -> Result<impl Iterator<Item = &Key>> {
        Ok(self.keys_of(self.require_keys(kind, Level::Read)?, kind))
    }

    pub fn add_key(&mut self, kind: KeyKind, title: Option<String>, text: &str) -> Result<Id> {
        let owner = self.require_keys(kind, Level::Write)?;
        let (text, comment) = match kind {
            KeyKind::Gpg => (self.unused_gpg_key(text)?, String::new()),
            _ => self.unused_ssh_key(kind, text)?,
        };
        let title = title.filter(|title| !title.is_empty()).unwrap_or(comment);
        let id = self.world.new_small_id();
        let key = Key { id, owner, kind, title: title.clone(), text, created: self.now };
        self.world.personal.keys.insert(id, key);
        self.emit(owner, PersonalChange::Key { action: "created", kind, title })?;
        Ok(id)
    }

    pub fn delete_key(&mut self, kind: KeyKind, id: Id) -> Result<()> {
        let owner = self.require_keys(kind, Level::Admin)?;
        let key = self.keys_of(owner, kind).find(|key| key.id == id);
        let title = key.ok_or_else(Error::not_found)?.title.clone();
        self.world.personal.keys.remove(&id);
        self.emit(owner, PersonalChange::Key { action: "deleted", kind, title })
    }

    /// The type and the data of a key, and its comment. A key logs in to one place only, be that
    /// an account or, as a deploy key, a repository.
    pub(crate) fn unused_ssh_key(&self, kind: KeyKind, text: &str) -> Result<(String, String)> {
        let refusal = |message| Err(Error::field("PublicKey", "key", "custom").saying(message));
        let mut words = text.trim().splitn(3, ' ');
        let [algorithm, data, comment] = [(); 3].map(|()| words.next().unwrap_or_default());
        // The data starts with four bytes of length, and then names its type again.
        let names_algorithm = |bytes: Vec<u8>| {
            bytes.get(4..).is_some_and(|rest| rest.starts_with(algorithm.as_bytes()))
        };
        if !BASE64_STANDARD.decode(data).is_ok_and(names_algorithm) {
            return refusal("key is invalid. You must supply a key in OpenSSH public key format");
        }
        let key = format!("{algorithm} {data}");
        let mut of_repos = self.world.repos.all().flat_map(|repo| repo.deploy_keys.values());
        if self.world.personal.keys.values().any(|known| known.kind == kind && known.text == key)
            || (kind == KeyKind::Ssh && of_repos.any(|known| known.key == key))
        {
            return refusal("key is already in use");
        }
        Ok((key, comment.into()))
    }

    fn unused_gpg_key(&self, armored: &str) -> Result<String> {
        let id = PgpKey::parse(armored)?.primary.key_id;
        let is_same =
            |known: &Key| PgpKey::parse(&known.text).is_ok_and(|it| it.primary.key_id == id);
        if self.world.personal.keys.values().any(is_same) {
            return Err(Error::field("GpgKey", "key_id", "custom").saying("key_id already exists"));
        }
        Ok(armored.into())
    }

    /// Deleting takes the `admin:` scope, for which a fine-grained token's `write` stands.
    fn require_keys(&self, kind: KeyKind, level: Level) -> Result<Id> {
        let permission = match kind {
            KeyKind::Ssh => Permission::Keys,
            KeyKind::SshSigning => Permission::GitSigningSshPublicKeys,
            KeyKind::Gpg => Permission::GpgKeys,
        };
        let scopes: Vec<_> = [Level::Read, Level::Write, Level::Admin]
            .into_iter()
            .filter(|enough| *enough >= level)
            .map(|enough| format!("{}:{}", <&str>::from(enough), <&str>::from(kind)))
            .collect();
        let scopes: Vec<_> = scopes.iter().map(String::as_str).collect();
        self.require_personal(permission, level.min(Level::Write), &scopes)
    }
}
