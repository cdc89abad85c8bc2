//! Every change of a branch or tag goes through here: a push, an API call, a merge, a seed.

use ghsim_git::{Kind, Objects, Oid, is_valid_ref_name};
use serde_json::{Map, Value};

use super::Repo;
use crate::{
    Effect, Error, Event, Id, Result, Tx,
    identity::{Permission, Role},
};

pub fn branch_ref(branch: &str) -> String {
    format!("refs/heads/{branch}")
}

pub fn tag_ref(tag: &str) -> String {
    format!("refs/tags/{tag}")
}

/// `None` stands for a ref that does not exist.
#[derive(Clone, Debug)]
pub struct RefUpdate {
    pub name: String,
    pub before: Option<Oid>,
    pub after: Option<Oid>,
    pub forced: bool,
}

#[derive(Clone, Debug)]
pub enum RefChange {
    Pushed(RefUpdate),
    Created { name: String },
    Deleted { name: String },
}

impl RefUpdate {
    pub fn branch(&self) -> Option<&str> {
        self.name.strip_prefix("refs/heads/")
    }

    /// The files that differ. A new ref is compared with where it left the default branch.
    pub fn changes(&self, repo: &Repo, objects: &Objects) -> Result<Vec<ghsim_git::Change>> {
        let Some(after) = self.after.map(|oid| objects.peel(oid)) else { return Ok(Vec::new()) };
        let before = match (self.before, repo.head()) {
            (Some(before), _) => Some(objects.peel(before)),
            (None, Some(head)) if self.branch() != Some(&repo.settings.default_branch) => {
                objects.merge_base(head, after)?
            }
            (None, _) => None,
        };
        let before = before.map(|oid| objects.commit(oid)).transpose()?;
        Ok(objects.changes(before.map(|commit| commit.tree), Some(objects.commit(after)?.tree))?)
    }
}

impl Repo {
    pub fn branch(&self, name: &str) -> Option<Oid> {
        self.refs.get(&branch_ref(name)).copied()
    }

    /// The tip of the default branch. An empty repository has none.
    pub fn head(&self) -> Option<Oid> {
        self.branch(&self.settings.default_branch)
    }

    /// The refs whose full names start with `prefix`.
    pub fn refs_under<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = (&'a str, Oid)> {
        let refs = self.refs.range(prefix.to_owned()..).map(|(name, oid)| (name.as_str(), *oid));
        refs.take_while(move |(name, _)| name.starts_with(prefix))
    }
}

impl Tx {
    /// Creates, moves or with `None` deletes the ref of this full name.
    pub fn update_ref(
        &mut self,
        repo: Id,
        name: &str,
        after: Option<Oid>,
        force: bool,
    ) -> Result<()> {
        self.require_write(repo, Permission::Contents, Role::Write)?;
        let before = self.world.repo(repo)?.refs.get(name).copied();
        let forced = match (before, after) {
            (None, None) => return Err(Error::invalid("Reference does not exist")),
            _ if before == after => return Ok(()),
            (_, None) => false,
            (_, Some(after)) => {
                self.check_ref_target(repo, name, after)?;
                let objects = self.world.objects(repo)?;
                before.is_some_and(|before| !objects.is_ancestor(before, after).unwrap_or(false))
            }
        };
        if forced && !force {
            return Err(Error::invalid("Update is not a fast forward"));
        }
        self.move_ref(repo, RefUpdate { name: name.into(), before, after, forced })
    }

    fn check_ref_target(&self, repo: Id, name: &str, target: Oid) -> Result<()> {
        if !name.starts_with("refs/") || !is_valid_ref_name(name) {
            return Err(Error::invalid(format!("{name} is not a valid ref name.")));
        }
        let object = self.world.objects(repo)?.get(target);
        let kind = object.ok_or_else(|| Error::invalid("Object does not exist"))?.kind;
        let repo = self.world.repo(repo)?;
        // Git keeps refs as files, so one cannot be the folder of another.
        let clashes = repo.refs_under(&format!("{name}/")).next().is_some()
            || name.match_indices('/').any(|(end, _)| repo.refs.contains_key(&name[..end]));
        if clashes || (name.starts_with("refs/heads/") && kind != Kind::Commit) {
            return Err(Error::invalid("Reference update failed"));
        }
        Ok(())
    }

    fn move_ref(&mut self, repo: Id, update: RefUpdate) -> Result<()> {
        let now = self.now;
        let stored = self.repo_mut(repo)?;
        stored.pushed = now;
        match update.after {
            Some(after) => stored.refs.insert(update.name.clone(), after),
            None => stored.refs.remove(&update.name),
        };
        let name = update.name.clone();
        let notice = match (update.before, update.after) {
            (None, _) => Some(RefChange::Created { name }),
            (_, None) => Some(RefChange::Deleted { name }),
            _ => None,
        };
        self.emit(repo, RefChange::Pushed(update))?;
        notice.map_or(Ok(()), |notice| self.in_consequence(self.me()?, |tx| tx.emit(repo, notice)))
    }
}

impl RefChange {
    pub(crate) fn effect(&self, event: &Event) -> Effect {
        match self {
            Self::Created { name } => Effect::new("create").with("ref", &**name),
            Self::Deleted { name } => Effect::new("delete").with("ref", &**name),
            Self::Pushed(update) => {
                let (files, content) = pushed_files(event, update).unwrap_or_default();
                Effect::new("push")
                    .with("ref", &*update.name)
                    .with("created", update.before.is_none())
                    .with("deleted", update.after.is_none())
                    .with("forced", update.forced)
                    .with("files", files)
                    .with("content", content)
            }
        }
    }
}

type ByPath = Map<String, Value>;

/// What became of each file, and the new content of those that are text.
fn pushed_files(event: &Event, update: &RefUpdate) -> Result<(ByPath, ByPath)> {
    let objects = event.world.objects(event.repo)?;
    let (mut files, mut content) = (Map::new(), Map::new());
    for change in update.changes(event.world.repo(event.repo)?, objects)? {
        let blob = change.new.and_then(|entry| objects.blob(entry.oid).ok());
        if let Some(text) = blob.and_then(|bytes| str::from_utf8(bytes).ok()) {
            content.insert(change.path.clone(), text.into());
        }
        let fate = match (change.old, change.new) {
            (None, _) => "added",
            (_, None) => "removed",
            _ => "modified",
        };
        files.insert(change.path, fate.into());
    }
    Ok((files, content))
}
