//! A gist is a git repository of its own, with one branch and no folders.

use std::{borrow::Cow, collections::BTreeMap};

use ghsim_git::{Commit, Edits, Objects, Oid, is_valid_path};
use serde::{Deserialize, Serialize};

use super::PersonalChange;
use crate::{
    Error, Id, Result, Time, Tx, World,
    identity::{Level, Permission},
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Gist {
    pub id: Id,
    /// What its URLs and the API call it.
    pub name: String,
    pub owner: Id,
    pub description: String,
    /// A secret gist is in no one else's list, but anyone who knows its name may read it.
    pub public: bool,
    pub created: Time,
    pub updated: Time,
    pub objects: Objects,
    pub head: Oid,
}

pub struct GistFile<'w> {
    pub name: String,
    pub blob: Oid,
    pub text: Cow<'w, str>,
}

/// With neither a name nor content, the file is deleted.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct GistFileEdit {
    pub filename: Option<String>,
    pub content: Option<String>,
}

impl Gist {
    /// By name.
    pub fn files(&self) -> impl Iterator<Item = GistFile<'_>> {
        let entries = self.objects.commit(self.head).and_then(|head| self.objects.tree(head.tree));
        entries.into_iter().flatten().filter_map(|(name, entry)| {
            let text = String::from_utf8_lossy(self.objects.blob(entry.oid).ok()?);
            Some(GistFile { name, blob: entry.oid, text })
        })
    }

    /// Newest first.
    pub fn revisions(&self) -> Vec<(Oid, Commit)> {
        self.objects.log(self.head, &[]).unwrap_or_default()
    }
}

impl World {
    pub fn gist_named(&self, name: &str) -> Result<&Gist> {
        self.personal.gists.values().find(|gist| gist.name == name).ok_or_else(Error::not_found)
    }
}

impl Tx {
    /// Those of a user that the actor may list, oldest first.
    pub fn gists_of(&self, owner: Id) -> impl DoubleEndedIterator<Item = &Gist> {
        let sees_secret = self.actor.account == Some(owner)
            && self.token_holds(Permission::Gists, Level::Read, &["gist"]);
        let all = self.world.personal.gists.values();
        all.filter(move |gist| gist.owner == owner && (gist.public || sees_secret))
    }

    pub fn create_gist(
        &mut self,
        description: String,
        public: bool,
        files: BTreeMap<String, String>,
    ) -> Result<Id> {
        let owner = self.require_gist_writer()?;
        if files.is_empty() || files.values().any(|content| content.trim().is_empty()) {
            return Err(no_files());
        }
        let mut objects = Objects::default();
        let entry = |(name, content): (_, String)| (name, Some(objects.write_file(content)));
        let edits = files.into_iter().map(entry).collect();
        let head = self.commit_to_gist(&mut objects, None, &edits)?;

        let id = self.world.new_id();
        let hash = ring::digest::digest(&ring::digest::SHA256, &id.to_be_bytes());
        let name = hex::encode(&hash.as_ref()[..16]);
        let (created, updated) = (self.now, self.now);
        self.save_gist(
            "created",
            Gist { id, name, owner, description, public, created, updated, objects, head },
        )?;
        Ok(id)
    }

    pub fn edit_gist(
        &mut self,
        id: Id,
        description: Option<String>,
        files: BTreeMap<String, GistFileEdit>,
    ) -> Result<()> {
        let before = self.own_gist(id)?;
        let mut gist = before.clone();
        let (mut removals, mut writes) = (Edits::new(), Edits::new());
        for (name, GistFileEdit { filename, content }) in files {
            let old = before.files().find(|file| file.name == name).map(|file| file.text.into());
            let exists = old.is_some();
            match content.or(old.filter(|_| filename.is_some())).filter(|text| !text.is_empty()) {
                Some(text) => {
                    let entry = Some(gist.objects.write_file(text));
                    writes.insert(filename.unwrap_or_else(|| name.clone()), entry);
                }
                None if !exists => return Err(no_files()),
                None => {}
            }
            removals.extend(exists.then_some((name, None)));
        }
        removals.append(&mut writes);
        gist.head = self.commit_to_gist(&mut gist.objects, Some(before.head), &removals)?;
        gist.description = description.unwrap_or(gist.description);
        if gist.files().next().is_none() {
            return Err(no_files());
        }
        if (gist.head, &gist.description) == (before.head, &before.description) {
            return Ok(());
        }
        self.save_gist("edited", Gist { updated: self.now, ..gist })
    }

    pub fn delete_gist(&mut self, id: Id) -> Result<()> {
        let gist = Box::new(self.own_gist(id)?.clone());
        self.world.personal.gists.remove(&id);
        self.emit(gist.owner, PersonalChange::Gist { action: "deleted", gist })
    }

    fn require_gist_writer(&self) -> Result<Id> {
        self.require_personal(Permission::Gists, Level::Write, &["gist"])
    }

    fn own_gist(&self, id: Id) -> Result<&Gist> {
        let me = self.require_gist_writer()?;
        let gist = self.world.personal.gists.get(&id);
        gist.filter(|gist| gist.owner == me).ok_or_else(Error::not_found)
    }

    /// Gives `parent` back if nothing changes.
    fn commit_to_gist(
        &self,
        objects: &mut Objects,
        parent: Option<Oid>,
        edits: &Edits,
    ) -> Result<Oid> {
        if edits.keys().any(|name| name.contains('/') || !is_valid_path(name)) {
            let error = Error::field("Gist", "files", "invalid");
            return Err(error.saying("Contents files can't be in subdirectories or include '/'"));
        }
        let base = parent.map(|parent| objects.commit(parent)).transpose()?.map(|it| it.tree);
        let tree = objects.edit_tree(base, edits)?;
        if let Some(parent) = parent.filter(|_| base == Some(tree)) {
            return Ok(parent);
        }
        let (author, parents) = (self.signature(self.me()?), Vec::from_iter(parent));
        let (committer, message) = (author.clone(), String::new());
        Ok(objects.write_commit(&Commit { tree, parents, author, committer, message }))
    }

    fn save_gist(&mut self, action: &'static str, gist: Gist) -> Result<()> {
        self.world.personal.gists.insert(gist.id, gist.clone());
        self.emit(gist.owner, PersonalChange::Gist { action, gist: Box::new(gist) })
    }
}

fn no_files() -> Error {
    Error::field("Gist", "files", "missing_field")
}
