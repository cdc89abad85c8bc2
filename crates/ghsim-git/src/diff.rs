use git2::{Delta, DiffFindOptions, DiffOptions, Patch};

use crate::{
    Objects, Oid, Result,
    scratch::{Scratch, our_oid},
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileStatus {
    Added,
    Removed,
    Modified,
    Renamed { from: String },
}

#[derive(Clone, Debug)]
pub struct FileDiff {
    pub path: String,
    pub status: FileStatus,
    /// The new content, or for a removed file the old.
    pub blob: Oid,
    pub additions: usize,
    pub deletions: usize,
    /// What `git diff` prints for this file.
    pub text: String,
}

impl FileDiff {
    /// The text from the first `@@` on. A binary file, a pure rename and a change of mode have none.
    pub fn hunks(&self) -> Option<&str> {
        let start = self.text.find("\n@@ ")?;
        let hunks = &self.text[start + 1..];
        Some(hunks.strip_suffix('\n').unwrap_or(hunks))
    }
}

impl Objects {
    /// The difference between two commits, with renames found. Without `old`, all files are new.
    pub fn diff(&self, old: Option<Oid>, new: Oid) -> Result<Vec<FileDiff>> {
        let old_tree = old.map(|old| self.commit(old)).transpose()?.map(|commit| commit.tree);
        let changes = self.changes(old_tree, Some(self.commit(new)?.tree))?;

        let scratch = Scratch::new()?;
        let old = scratch.tree(self, changes.iter().filter_map(|c| Some((&*c.path, c.old?))))?;
        let new = scratch.tree(self, changes.iter().filter_map(|c| Some((&*c.path, c.new?))))?;
        let mut options = DiffOptions::new();
        options.indent_heuristic(true);
        let mut diff = scratch.0.diff_tree_to_tree(Some(&old), Some(&new), Some(&mut options))?;
        diff.find_similar(Some(DiffFindOptions::new().renames(true)))?;

        let patches =
            (0..diff.deltas().len()).filter_map(|i| Patch::from_diff(&diff, i).transpose());
        patches.map(|patch| file_diff(patch?)).collect()
    }
}

/// Git's own test: a zero byte near the start.
pub fn is_binary(content: &[u8]) -> bool {
    content.iter().take(8000).any(|byte| *byte == 0)
}

fn file_diff(mut patch: Patch<'_>) -> Result<FileDiff> {
    let text = String::from_utf8_lossy(&patch.to_buf()?).into_owned();
    let (_, additions, deletions) = patch.line_stats()?;
    let delta = patch.delta();
    let path = |file: &git2::DiffFile<'_>| {
        String::from_utf8_lossy(file.path_bytes().unwrap_or_default()).into_owned()
    };
    let (status, file) = match delta.status() {
        Delta::Added => (FileStatus::Added, delta.new_file()),
        Delta::Deleted => (FileStatus::Removed, delta.old_file()),
        Delta::Renamed => (FileStatus::Renamed { from: path(&delta.old_file()) }, delta.new_file()),
        _ => (FileStatus::Modified, delta.new_file()),
    };
    Ok(FileDiff { path: path(&file), status, blob: our_oid(file.id()), additions, deletions, text })
}
