//! Reads a repository on disk into memory, and changes nothing in it.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    fs,
    path::{Path, PathBuf},
};

use git2::{ErrorCode, Odb, Repository};

use crate::{Error, Kind, Objects, Oid, Result, gather::read_object, scratch::our_oid};

/// What is committed in a repository. Uncommitted changes are no part of it.
#[derive(Clone, Debug)]
pub struct DiskRepository {
    /// All that `refs`, `head` and the refs of pull requests reach.
    pub objects: Objects,
    /// Its own branches and tags, by full name.
    pub refs: BTreeMap<String, Oid>,
    /// The commit that is checked out. None before the first commit.
    pub head: Option<Oid>,
    /// The full name of the branch that is checked out. None if `HEAD` is detached.
    pub branch: Option<String>,
    /// It is a shallow clone. Its oldest commits became roots, so its commits have new SHAs.
    pub shallow: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum DiskError {
    #[error("there is no folder {}", .0.display())]
    NoFolder(PathBuf),
    #[error("{} is not a git repository: name the folder that holds `.git`", .0.display())]
    NotARepository(PathBuf),
    #[error(
        "the repository {} lacks the {kind} {oid}: if it is a partial clone, clone it again \
         without `--filter`",
        path.display()
    )]
    Incomplete { path: PathBuf, kind: Kind, oid: Oid },
    #[error("cannot read the repository {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: Error },
}

impl DiskRepository {
    /// `path` is a checkout, a linked worktree, or a bare repository.
    pub fn read(path: &Path) -> std::result::Result<Self, DiskError> {
        let explain = |cause| match cause {
            Error::Missing { kind, oid } => DiskError::Incomplete { path: path.into(), kind, oid },
            cause => DiskError::Unreadable { path: path.into(), cause },
        };
        match Repository::open(path) {
            Ok(repository) => Self::load(&repository).map_err(explain),
            Err(_) if !path.exists() => Err(DiskError::NoFolder(path.into())),
            Err(error) if error.code() == ErrorCode::NotFound => {
                Err(DiskError::NotARepository(path.into()))
            }
            Err(error) => Err(explain(error.into())),
        }
    }

    fn load(repository: &Repository) -> Result<Self> {
        let (mut refs, mut pulls) = (BTreeMap::new(), Vec::new());
        for reference in repository.references()? {
            let reference = reference?;
            let name = String::from_utf8_lossy(reference.name_bytes());
            if name.starts_with("refs/heads/") || name.starts_with("refs/tags/") {
                refs.extend(reference.target().map(|oid| (name.into_owned(), our_oid(oid))));
            } else if name.starts_with("refs/pull/") {
                pulls.extend(reference.target().map(our_oid));
            }
        }
        let head = repository.find_reference("HEAD")?;
        let branch = head.symbolic_target_bytes().map(|name| String::from_utf8_lossy(name).into());
        let mut head = head.resolve().ok().and_then(|head| head.target()).map(our_oid);

        let store = repository.odb()?;
        let listed = fs::read_to_string(repository.commondir().join("shallow")).unwrap_or_default();
        let oldest: HashSet<_> = listed.lines().filter_map(|line| line.parse().ok()).collect();
        let shallow = !oldest.is_empty();
        let mut rooted = Rooted { oldest, objects: Objects::default(), names: HashMap::new() };

        let (mut objects, none) = (Objects::default(), Objects::default());
        for tip in refs.values_mut().chain(&mut head).chain(&mut pulls) {
            if shallow {
                *tip = rooted.rewrite(&store, *tip)?;
            }
            objects.gather(*tip, &none, |oid| match rooted.objects.get(oid) {
                Some(object) => Ok(Some(object.clone())),
                None => read_object(&store, oid),
            })?;
        }
        Ok(Self { objects, refs, head, branch, shallow })
    }
}

/// A shallow history made whole, since a server cannot hold a commit without its parents.
struct Rooted {
    oldest: HashSet<Oid>,
    objects: Objects,
    /// The new name of each object that has been rewritten.
    names: HashMap<Oid, Oid>,
}

impl Rooted {
    fn rewrite(&mut self, store: &Odb<'_>, tip: Oid) -> Result<Oid> {
        let mut pending = vec![tip];
        while let Some(oid) = pending.pop() {
            if self.names.contains_key(&oid) {
                continue;
            }
            let object = read_object(store, oid)?;
            let object = object.ok_or(Error::Missing { kind: Kind::Commit, oid })?;
            let mut text = Vec::new();
            let mut waits_for = Vec::new();
            let mut in_headers = matches!(object.kind, Kind::Commit | Kind::Tag);
            for line in object.data.split_inclusive(|byte| *byte == b'\n') {
                in_headers &= line != b"\n";
                match link(line).filter(|_| in_headers) {
                    None => text.extend_from_slice(line),
                    Some(_) if self.oldest.contains(&oid) => {}
                    Some((key, target)) => match self.names.get(&target) {
                        Some(name) => text.extend(format!("{key} {name}\n").as_bytes()),
                        None => waits_for.push(target),
                    },
                }
            }
            if waits_for.is_empty() {
                self.names.insert(oid, self.objects.insert(object.kind, text));
            } else {
                pending.push(oid);
                pending.append(&mut waits_for);
            }
        }
        Ok(self.names[&tip])
    }
}

/// The header that names a commit's parent or a tag's target.
fn link(line: &[u8]) -> Option<(&str, Oid)> {
    let (key, sha) = str::from_utf8(line).ok()?.trim_end().split_once(' ')?;
    ["parent", "object"].contains(&key).then_some((key, sha.parse().ok()?))
}
