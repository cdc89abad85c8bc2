//! Every change of a branch or tag goes through here: a push, an API call, a merge, a seed.

use std::{cmp::Reverse, sync::Arc};

use ghsim_git::{Kind, Objects, Oid, is_valid_ref_name};
use serde_json::{Map, Value};

use super::Repo;
use crate::{
    Effect, Error, ErrorKind, Event, Id, Result, Tx,
    identity::{Permission, Role},
};

pub fn branch_ref(branch: &str) -> String {
    format!("refs/heads/{branch}")
}

pub fn tag_ref(tag: &str) -> String {
    format!("refs/tags/{tag}")
}

/// Orders `v1.10` after `v1.9`, and `v2.0` after `v2.0-rc1`.
pub(crate) fn version_key(tag: &str) -> (&str, Vec<u64>, bool) {
    let (prefix, version) =
        tag.split_at(tag.find(|c: char| c.is_ascii_digit()).unwrap_or(tag.len()));
    let numbers = version.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let (numbers, suffix) = version.split_at(version.len() - numbers.len());
    (
        prefix,
        numbers.split('.').filter_map(|number| number.parse().ok()).collect(),
        suffix.is_empty(),
    )
}

/// Anyone may fetch these, and only GitHub moves them.
pub fn is_hidden_ref(name: &str) -> bool {
    name.starts_with("refs/pull/")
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

    pub fn tag(&self) -> Option<&str> {
        self.name.strip_prefix("refs/tags/")
    }

    /// The files that differ. A new ref is compared with where it left the default branch.
    pub fn changes(&self, repo: &Repo, objects: &Objects) -> Result<Vec<ghsim_git::Change>> {
        let commit_at = |oid| Some(objects.peel(oid)).filter(|oid| objects.commit(*oid).is_ok());
        let Some(after) = self.after.and_then(commit_at) else { return Ok(Vec::new()) };
        let before = match (self.before, repo.head()) {
            (Some(before), _) => commit_at(before),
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

    pub fn default_ref(&self) -> String {
        branch_ref(&self.settings.default_branch)
    }

    /// By short name.
    pub fn branches(&self) -> impl Iterator<Item = (&str, Oid)> {
        self.short_refs("refs/heads/")
    }

    /// By short name. An annotated tag gives its own object.
    pub fn tags(&self) -> impl Iterator<Item = (&str, Oid)> {
        self.short_refs("refs/tags/")
    }

    /// Highest first, as REST lists them.
    pub fn tags_by_version(&self) -> Vec<(&str, Oid)> {
        let mut tags: Vec<_> = self.tags().collect();
        tags.sort_by_cached_key(|&(name, _)| Reverse((version_key(name), name)));
        tags
    }

    fn short_refs(&self, prefix: &'static str) -> impl Iterator<Item = (&str, Oid)> {
        self.refs_under(prefix).map(move |(name, oid)| (&name[prefix.len()..], oid))
    }

    pub fn is_empty(&self) -> bool {
        self.branches().next().is_none()
    }

    /// Calls for commits, refs, trees and blobs start with this.
    pub fn require_content(&self) -> Result<()> {
        if self.is_empty() {
            Err(Error::new(ErrorKind::Conflict, "Git Repository is empty."))
        } else {
            Ok(())
        }
    }

    /// All but the hidden ones, of which there may be many.
    pub(super) fn own_refs(&self) -> impl Iterator<Item = (&String, &Oid)> {
        // `0` is the character after `/`.
        let (first, after) = (String::from("refs/pull/"), String::from("refs/pull0"));
        self.refs.range(..first).chain(self.refs.range(after..))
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
        if !(after.is_some() && self.may_push_as_maintainer(repo, name)) {
            self.require_write(repo, Permission::Contents, Role::Write)?;
        }
        let update = self.plan_ref_update(repo, name, after)?;
        if update.before == update.after {
            return Ok(());
        }
        if update.forced && !force {
            return Err(Error::invalid("Update is not a fast forward"));
        }
        self.check_ref_rules(repo, &update)?;
        self.move_ref(repo, update)
    }

    /// Like [`Tx::update_ref`], with zeros for no ref. It is a conflict unless the ref is at `before`.
    pub fn swap_ref(
        &mut self,
        repo: Id,
        name: &str,
        before: Option<Oid>,
        after: Oid,
        force: bool,
    ) -> Result<()> {
        let current = self.visible_repo(repo)?.refs.get(name).copied().unwrap_or(Oid::ZERO);
        if let Some(before) = before.filter(|before| *before != current) {
            let message = format!("{name} is at {current} but expected {before}");
            return Err(Error::new(ErrorKind::Conflict, message));
        }
        let after = Some(after).filter(|after| *after != Oid::ZERO);
        if after.is_none() && current == Oid::ZERO {
            return Ok(());
        }
        self.update_ref(repo, name, after, force)
    }

    pub(crate) fn check_ref_rules(&self, repo: Id, update: &RefUpdate) -> Result<()> {
        if self.workflow_refusal(repo, update)?.is_some() {
            return Err(self.token_refusal());
        }
        self.check_protection(repo, update)
    }

    /// Unlike a push, the API cannot start an empty repository this way.
    pub fn create_ref(&mut self, repo: Id, name: &str, target: Oid) -> Result<()> {
        self.require_write(repo, Permission::Contents, Role::Write)?;
        let stored = self.world.repo(repo)?;
        stored.require_content()?;
        if !name.starts_with("refs/") {
            return Err(Error::invalid("Reference name must start with 'refs/'."));
        }
        if name.matches('/').count() < 2 {
            return Err(Error::invalid(
                "Reference name must contain at least three slash-separated components.",
            ));
        }
        if stored.refs.contains_key(name) {
            return Err(Error::invalid("Reference already exists"));
        }
        self.update_ref(repo, name, Some(target), false)
    }

    /// For the API's update, which creates nothing.
    pub fn move_existing_ref(
        &mut self,
        repo: Id,
        name: &str,
        target: Oid,
        force: bool,
    ) -> Result<()> {
        let existed = self.visible_repo(repo)?.refs.contains_key(name);
        self.update_ref(repo, name, existed.then_some(target), force)
    }

    /// What setting the ref would amount to, or why nobody can do it.
    pub fn plan_ref_update(&self, repo: Id, name: &str, after: Option<Oid>) -> Result<RefUpdate> {
        let stored = self.world.repo(repo)?;
        if is_hidden_ref(name) {
            return Err(Error::invalid("refs/pull/* is read-only."));
        }
        let before = stored.refs.get(name).copied();
        let forced = match (before, after) {
            (None, None) => return Err(Error::invalid("Reference does not exist")),
            (_, None) if name == stored.default_ref() => {
                return Err(Error::invalid("Cannot delete the default branch"));
            }
            (_, None) => false,
            (_, Some(after)) => {
                self.check_ref_target(repo, name, after)?;
                let objects = self.world.objects(repo)?;
                let descends =
                    |before| objects.is_ancestor(objects.peel(before), objects.peel(after));
                before.is_some_and(|before| !descends(before).unwrap_or(false))
            }
        };
        Ok(RefUpdate { name: name.into(), before, after, forced })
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
        if let Some(first) = update.branch().filter(|_| stored.is_empty()) {
            stored.settings.default_branch = first.into();
        }
        if update.name == stored.default_ref() {
            stored.survey = Arc::default();
        }
        match update.after {
            Some(after) => stored.refs.insert(update.name.clone(), after),
            None => stored.refs.remove(&update.name),
        };
        let name = update.name.clone();
        let notice = match (update.before, update.after) {
            _ if update.branch().or(update.tag()).is_none() => None,
            (None, _) => Some(RefChange::Created { name }),
            (_, None) => Some(RefChange::Deleted { name }),
            _ => None,
        };
        let lost_tag = update.tag().filter(|_| update.after.is_none()).map(String::from);
        self.note_activity(repo, &update)?;
        self.emit(repo, RefChange::Pushed(update))?;
        lost_tag.map_or(Ok(()), |tag| self.untag_release(repo, &tag))?;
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
                    .with("sha", update.after.map(|oid| oid.to_string()))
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
