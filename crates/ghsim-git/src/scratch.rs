//! A throwaway libgit2 repository for the two jobs that must agree with git line for line: diffing
//! and merging. It is given only the files that differ, so its cost follows the change.

use git2::{Config, Index, IndexEntry, IndexTime, ObjectType, Odb, Repository};

use crate::{Entry, Mode, Objects, Oid, Result};

pub(crate) struct Scratch(pub(crate) Repository);

impl Scratch {
    pub(crate) fn new() -> Result<Self> {
        let store = Odb::new()?;
        store.add_new_mempack_backend(1)?;
        let repository = Repository::from_odb(store)?;
        // An empty configuration keeps the user's own settings out of the results.
        repository.set_config(&Config::new()?)?;
        Ok(Self(repository))
    }

    /// A tree of just these files.
    pub(crate) fn tree<'a>(
        &self,
        objects: &Objects,
        files: impl Iterator<Item = (&'a str, Entry)>,
    ) -> Result<git2::Tree<'_>> {
        let files: Vec<_> = files.collect();
        objects.check_size(files.iter().map(|(_, entry)| *entry))?;
        let store = self.0.odb()?;
        let mut index = Index::new()?;
        for (path, entry) in files {
            if entry.mode != Mode::Submodule {
                store.write(ObjectType::Blob, objects.blob(entry.oid)?)?;
            }
            index.add(&index_entry(path, entry)?)?;
        }
        Ok(self.0.find_tree(index.write_tree_to(&self.0)?)?)
    }
}

pub(crate) fn our_oid(oid: git2::Oid) -> Oid {
    Oid::from_bytes(oid.as_bytes()).unwrap_or(Oid::ZERO)
}

fn index_entry(path: &str, entry: Entry) -> Result<IndexEntry> {
    Ok(IndexEntry {
        ctime: IndexTime::new(0, 0),
        mtime: IndexTime::new(0, 0),
        dev: 0,
        ino: 0,
        mode: entry.mode.bits(),
        uid: 0,
        gid: 0,
        file_size: 0,
        id: git2::Oid::from_bytes(entry.oid.as_bytes())?,
        flags: 0,
        flags_extended: 0,
        path: path.into(),
    })
}
