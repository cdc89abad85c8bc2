//! The history of a repository on disk.

use std::collections::HashSet;

use ghsim_git::{Commit, Kind, Mode, Objects, Oid};
use ghsim_yaml::{FilePath, Located, Result};

use super::WORKFLOWS;

#[derive(Clone, Debug)]
pub(crate) struct GitHistory {
    pub(crate) path: FilePath,
    /// `HEAD` unless given.
    pub(crate) revision: Option<Located<String>>,
}

pub(crate) struct Imported {
    pub(crate) head: Oid,
    /// The tags that point into the history, by their short names.
    pub(crate) tags: Vec<(String, Oid)>,
    pub(crate) has_workflows: bool,
}

type GitResult<T> = std::result::Result<T, ghsim_git::Error>;

impl GitHistory {
    pub(crate) fn import(&self, objects: &mut Objects) -> Result<Imported> {
        let (place, shown) = (&self.path.place, self.path.display());
        let repository = git2::Repository::open(&self.path.path).map_err(|error| {
            let error = place
                .error(format!("cannot open {shown} as a git repository: {}", error.message()));
            error.with_hint("name its top folder, or use `from` for a plain folder")
        })?;
        let revision = self.revision.clone().unwrap_or_else(|| Located::new("HEAD".into(), place));
        let head = repository.revparse_single(&revision).and_then(|found| found.peel_to_commit());
        let head =
            head.map_err(|_| revision.error(format!("{shown} has no commit `{revision}`")))?;
        let mut copier = Copier {
            repository: &repository,
            objects,
            copied: HashSet::new(),
            has_workflows: false,
        };
        copier.history(head.id()).map_err(|error| {
            let error = place.error(format!("cannot read the history of {shown}: {error}"));
            error.with_hint(
                "a partial clone lacks objects: use a full one, or `from` for the files alone",
            )
        })
    }
}

struct Copier<'a> {
    repository: &'a git2::Repository,
    objects: &'a mut Objects,
    copied: HashSet<Oid>,
    has_workflows: bool,
}

impl Copier<'_> {
    fn history(&mut self, head: git2::Oid) -> GitResult<Imported> {
        if self.repository.is_shallow() {
            // Its oldest commits name parents that are not there, which no clone of ours could serve.
            let original = self.commit(head)?;
            let commit = Commit { parents: Vec::new(), ..self.objects.commit(original)? };
            let head = self.objects.write_commit(&commit);
            return Ok(Imported { head, tags: Vec::new(), has_workflows: self.has_workflows });
        }
        let mut walk = self.repository.revwalk()?;
        walk.push(head)?;
        for commit in walk {
            self.commit(commit?)?;
        }
        let mut tags = Vec::new();
        for reference in self.repository.references_glob("refs/tags/*")? {
            let reference = reference?;
            let is_ours = reference
                .peel_to_commit()
                .is_ok_and(|commit| self.copied.contains(&ours(commit.id())));
            if let (true, Some(target)) = (is_ours, reference.target()) {
                let name = String::from_utf8_lossy(reference.shorthand_bytes()).into_owned();
                tags.push((name, self.tag(target)?));
            }
        }
        tags.sort();
        Ok(Imported { head: ours(head), tags, has_workflows: self.has_workflows })
    }

    fn commit(&mut self, id: git2::Oid) -> GitResult<Oid> {
        self.copy(ours(id))?;
        let tree = self.objects.commit(ours(id))?.tree;
        let mut pending = vec![(tree, Mode::Tree)];
        while let Some((oid, mode)) = pending.pop() {
            if mode != Mode::Submodule && self.copy(oid)? && mode == Mode::Tree {
                pending.extend(
                    self.objects.tree(oid)?.into_iter().map(|(_, entry)| (entry.oid, entry.mode)),
                );
            }
        }
        self.has_workflows =
            self.has_workflows || self.objects.entry_at(tree, WORKFLOWS)?.is_some();
        Ok(ours(id))
    }

    fn tag(&mut self, id: git2::Oid) -> GitResult<Oid> {
        let mut next = ours(id);
        while self.copy(next)? {
            next = self.objects.tag(next)?.target;
        }
        Ok(ours(id))
    }

    /// Whether the object was new.
    fn copy(&mut self, oid: Oid) -> GitResult<bool> {
        if !self.copied.insert(oid) {
            return Ok(false);
        }
        let store = self.repository.odb()?;
        let object = store.read(git2::Oid::from_bytes(oid.as_bytes())?)?;
        let kind = Kind::from_name(object.kind().str()).unwrap_or(Kind::Blob);
        self.objects.insert(kind, object.data().to_vec());
        Ok(true)
    }
}

fn ours(id: git2::Oid) -> Oid {
    Oid::from_bytes(id.as_bytes()).unwrap_or(Oid::ZERO)
}
