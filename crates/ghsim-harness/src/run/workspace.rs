//! The temporary folder in which a subject works, and what it changed there.
//!
//! The baseline is kept in this process, so nothing that the subject does to `.git` hides a change.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs, io,
    os::unix::{ffi::OsStringExt, fs::PermissionsExt},
    path::{Path, PathBuf},
};

use ghsim_git::{Commit, Edits, Entry, FileDiff, Mode, Objects, Oid, Signature};
use ignore::WalkBuilder;
use serde_json::Value;

use crate::{FileChange, SeenFiles};

pub(super) struct Workspace {
    path: PathBuf,
    objects: Objects,
    /// Every file that was ever seen stays watched, whatever ignores it later.
    watched: BTreeSet<String>,
    start: Oid,
    window: Oid,
}

impl Workspace {
    /// Takes the folder as it is now for the baseline.
    pub(super) fn watch(path: PathBuf, tracked: BTreeSet<String>) -> io::Result<Self> {
        let (objects, start) = (Objects::default(), Oid::ZERO);
        let mut workspace = Self { path, objects, watched: tracked, start, window: start };
        workspace.start = workspace.snapshot()?;
        workspace.window = workspace.start;
        Ok(workspace)
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// What changed since the window opened, and the text of the `wanted` files.
    pub(super) fn observe<'a>(
        &mut self,
        wanted: impl Iterator<Item = &'a String>,
    ) -> io::Result<SeenFiles> {
        let now = self.snapshot()?;
        let (changes, before) = self.compare(self.window, now).map_err(io::Error::other)?;
        let text = |path: &String| {
            // Reading a pipe would never end.
            let file = Some(self.path.join(path)).filter(|file| file.is_file());
            file.and_then(|file| fs::read(file).ok()).map_or(Value::Null, exact_text)
        };
        let content = wanted.map(|path| (path.clone(), text(path))).collect();
        Ok(SeenFiles { before, changes, content })
    }

    pub(super) fn open_window(&mut self) -> io::Result<()> {
        self.window = self.snapshot()?;
        Ok(())
    }

    /// All that changed since the baseline, as `git diff` prints it.
    pub(super) fn diff(&mut self) -> io::Result<String> {
        let now = self.snapshot()?;
        let diffs = self.objects.diff(Some(self.start), now).map_err(io::Error::other)?;
        Ok(diffs.into_iter().map(|diff| diff.text).collect())
    }

    fn compare(
        &self,
        old: Oid,
        new: Oid,
    ) -> ghsim_git::Result<(BTreeMap<String, FileChange>, Vec<String>)> {
        let (old_tree, new_tree) = (self.objects.commit(old)?.tree, self.objects.commit(new)?.tree);
        let diffs = self.objects.diff(Some(old), new)?.into_iter();
        let mut diffs: BTreeMap<_, _> =
            diffs.map(|FileDiff { path, text, .. }| (path, text)).collect();
        let changes =
            self.objects.changes(Some(old_tree), Some(new_tree))?.into_iter().map(|change| {
                let status = match (change.old, change.new) {
                    (None, _) => "added",
                    (_, None) => "removed",
                    _ => "modified",
                };
                let diff = diffs.remove(&change.path).unwrap_or_default();
                (change.path, FileChange { status: status.to_owned(), diff })
            });
        let before =
            self.objects.walk(old_tree)?.into_iter().filter(|(_, entry)| entry.mode != Mode::Tree);
        Ok((changes.collect(), before.map(|(path, _)| path).collect()))
    }

    fn snapshot(&mut self) -> io::Result<Oid> {
        let mut walk = WalkBuilder::new(&self.path);
        walk.standard_filters(false).git_ignore(true).require_git(false);
        let found = walk
            .filter_entry(|entry| !entry.file_name().eq_ignore_ascii_case(".git"))
            .build()
            .flatten();
        let files = found.filter(|entry| entry.file_type().is_some_and(|kind| !kind.is_dir()));
        let mut odd_names = BTreeMap::new();
        for file in files {
            let Ok(relative) = file.path().strip_prefix(&self.path) else { continue };
            let name = relative.to_string_lossy().into_owned();
            if relative.to_str().is_none() {
                odd_names.insert(name.clone(), file.path().to_owned());
            }
            self.watched.insert(name);
        }

        let mut edits = Edits::new();
        for name in &self.watched {
            // Once a folder has become a link, the paths through it are no files of its own.
            let is_below_file = Path::new(name)
                .ancestors()
                .skip(1)
                .filter_map(Path::to_str)
                .any(|folder| edits.contains_key(folder));
            let path = odd_names.remove(name).unwrap_or_else(|| self.path.join(name));
            if let Some((mode, content)) = read(&path).filter(|_| !is_below_file) {
                edits
                    .insert(name.clone(), Some(Entry { mode, ..self.objects.write_file(content) }));
            }
        }
        let tree = self.objects.edit_tree(None, &edits).map_err(io::Error::other)?;
        let nobody =
            Signature { name: "ghsim".into(), email: String::new(), seconds: 0, offset_minutes: 0 };
        let commit = Commit {
            tree,
            parents: vec![],
            author: nobody.clone(),
            committer: nobody,
            message: String::new(),
        };
        Ok(self.objects.write_commit(&commit))
    }
}

/// None for what git would not store: a folder, a pipe, a socket.
fn read(path: &Path) -> Option<(Mode, Vec<u8>)> {
    let metadata = path.symlink_metadata().ok()?;
    if metadata.is_symlink() {
        return Some((Mode::Symlink, fs::read_link(path).ok()?.into_os_string().into_vec()));
    }
    let mode =
        if metadata.permissions().mode() & 0o100 == 0 { Mode::File } else { Mode::Executable };
    metadata.is_file().then(|| (mode, fs::read(path).unwrap_or_default()))
}

/// Bytes that are not UTF-8 are spelt as escapes, so that two different files never look alike.
fn exact_text(bytes: Vec<u8>) -> Value {
    let chunks = bytes
        .utf8_chunks()
        .map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii()));
    chunks.collect::<String>().into()
}

/// Copies all but `.git` and kept runs, with modes and links.
pub(crate) fn copy_folder(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
    copy_entries(&from.canonicalize()?, to, &to.canonicalize()?)
}

/// The whole `copy` may lie inside what is copied, as the temporary folder can.
fn copy_entries(from: &Path, to: &Path, copy: &Path) -> io::Result<()> {
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (kind, target) = (entry.file_type()?, to.join(entry.file_name()));
        if entry.file_name() == ".git" || entry.file_name() == ".ghsim" || entry.path() == copy {
            continue;
        } else if kind.is_dir() {
            fs::create_dir_all(&target)?;
            copy_entries(&entry.path(), &target, copy)?;
        } else if kind.is_symlink() {
            std::os::unix::fs::symlink(fs::read_link(entry.path())?, target)?;
        } else if kind.is_file() {
            fs::copy(entry.path(), target)?;
        }
    }
    Ok(())
}
