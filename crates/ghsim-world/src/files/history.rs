//! The history of a repository on disk.

use std::collections::BTreeMap;

use ghsim_git::{DiskRepository, Kind, Objects, Oid};
use ghsim_yaml::{FilePath, Located, Result, suggestion};

use super::WORKFLOWS;
use crate::blame::Blame;

#[derive(Clone, Debug)]
pub(crate) struct GitHistory {
    pub(crate) path: FilePath,
    /// A branch or tag, in place of `HEAD`.
    pub(crate) revision: Option<Located<String>>,
}

pub(crate) struct Imported {
    /// What becomes the default branch.
    pub(crate) head: Oid,
    /// Branches and tags, by full name.
    pub(crate) refs: BTreeMap<String, Oid>,
    pub(crate) has_workflows: bool,
}

impl GitHistory {
    /// `objects` is the store of a repository that is still empty.
    pub(crate) fn import(&self, objects: &mut Objects) -> Result<Imported> {
        let disk = DiskRepository::read(&self.path).at(&self.path.place)?;
        let head = self.head(&disk)?;
        *objects = disk.objects;
        let has_workflows = |commit| {
            let tree = objects.commit(commit).map(|commit| commit.tree);
            matches!(tree.and_then(|tree| objects.entry_at(tree, WORKFLOWS)), Ok(Some(_)))
        };
        let has_workflows =
            objects.iter().any(|(oid, object)| object.kind == Kind::Commit && has_workflows(oid));
        Ok(Imported { head, refs: disk.refs, has_workflows })
    }

    fn head(&self, disk: &DiskRepository) -> Result<Oid> {
        let shown = self.path.display();
        let Some(name) = &self.revision else {
            let empty = || {
                self.path
                    .place
                    .error(format!("{shown} has no commit yet"))
                    .with_hint("use `from` to take its files")
            };
            return disk.head.ok_or_else(empty);
        };
        let named = ["", "refs/heads/", "refs/tags/"]
            .iter()
            .find_map(|prefix| disk.refs.get(&format!("{prefix}{name}")).copied());
        let found = named
            .or(disk.head.filter(|_| name.value == "HEAD"))
            .or_else(|| disk.objects.find_prefix(name));
        found.map(|oid| disk.objects.peel(oid)).ok_or_else(|| {
            let known = disk.refs.keys().filter_map(|name| name.splitn(3, '/').nth(2));
            name.error(format!("{shown} has no branch, tag or commit `{name}`"))
                .with_hint(suggestion(name, known))
        })
    }
}
