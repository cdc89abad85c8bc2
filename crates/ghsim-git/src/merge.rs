use std::collections::BTreeMap;

use crate::{
    Change, Edits, Entry, Kind, Mode, Objects, Oid, Result,
    scratch::{Scratch, our_oid},
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Merged {
    Tree(Oid),
    /// The paths in conflict.
    Conflicts(Vec<String>),
}

impl Merged {
    pub fn tree(&self) -> Option<Oid> {
        match self {
            Self::Tree(tree) => Some(*tree),
            Self::Conflicts(_) => None,
        }
    }
}

type Files<'a> = BTreeMap<&'a str, Option<Entry>>;

impl Objects {
    /// The tree that merging two commits gives.
    pub fn merge(&mut self, ours: Oid, theirs: Oid) -> Result<Merged> {
        let base = match self.merge_bases(ours, theirs)?[..] {
            [] => None,
            [only] => Some(self.commit(only)?.tree),
            // After criss-cross merges git merges the bases themselves.
            [first, second, ..] => {
                self.merge(first, second)?.tree().or(Some(self.commit(first)?.tree))
            }
        };
        self.merge_trees(base, self.commit(ours)?.tree, self.commit(theirs)?.tree)
    }

    /// The tree that applying the change of `commit` on top of `onto` gives.
    pub fn cherry_pick(&mut self, commit: Oid, onto: Oid) -> Result<Merged> {
        let commit = self.commit(commit)?;
        let parent = commit.parents.first().map(|parent| self.commit(*parent)).transpose()?;
        self.merge_trees(parent.map(|parent| parent.tree), self.commit(onto)?.tree, commit.tree)
    }

    /// A three-way merge that follows renames.
    pub fn merge_trees(&mut self, base: Option<Oid>, ours: Oid, theirs: Oid) -> Result<Merged> {
        if base == Some(ours) {
            return Ok(Merged::Tree(theirs));
        }
        if base == Some(theirs) || ours == theirs {
            return Ok(Merged::Tree(ours));
        }
        let our_changes = self.changes(base, Some(ours))?;
        let their_changes = self.changes(base, Some(theirs))?;
        let before: Files =
            our_changes.iter().chain(&their_changes).map(|c| (&*c.path, c.old)).collect();

        let scratch = Scratch::new()?;
        let side = |changes: &[Change]| {
            let mut files = before.clone();
            files.extend(changes.iter().map(|change| (&*change.path, change.new)));
            scratch.tree(self, files.into_iter().filter_map(|(path, entry)| Some((path, entry?))))
        };
        let index = scratch.0.merge_trees(
            &side(&[])?,
            &side(&our_changes)?,
            &side(&their_changes)?,
            None,
        )?;

        let path_of = |entry: &git2::IndexEntry| String::from_utf8_lossy(&entry.path).into_owned();
        if index.has_conflicts() {
            let entries =
                index.conflicts()?.flatten().filter_map(|c| c.our.or(c.their).or(c.ancestor));
            return Ok(Merged::Conflicts(entries.map(|entry| path_of(&entry)).collect()));
        }
        let mut edits: Edits = before.keys().map(|path| (path.to_string(), None)).collect();
        for merged in index.iter() {
            let mode = Mode::from_bits(merged.mode).unwrap_or(Mode::File);
            let oid = our_oid(merged.id);
            if mode != Mode::Submodule && self.get(oid).is_none() {
                self.insert(Kind::Blob, scratch.0.find_blob(merged.id)?.content().to_vec());
            }
            edits.insert(path_of(&merged), Some(Entry { mode, oid }));
        }
        self.edit_tree(Some(ours), &edits).map(Merged::Tree)
    }
}
