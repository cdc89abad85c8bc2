use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet},
    iter,
};

use bytes::Bytes;

use crate::{Error, Kind, Objects, Oid, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    File,
    Executable,
    Symlink,
    Submodule,
    Tree,
}

impl Mode {
    pub fn bits(self) -> u32 {
        match self {
            Self::File => 0o100644,
            Self::Executable => 0o100755,
            Self::Symlink => 0o120000,
            Self::Submodule => 0o160000,
            Self::Tree => 0o040000,
        }
    }

    pub fn from_bits(bits: u32) -> Option<Self> {
        match bits & 0o170000 {
            0o100000 if bits & 0o100 == 0 => Some(Self::File),
            0o100000 => Some(Self::Executable),
            0o120000 => Some(Self::Symlink),
            0o160000 => Some(Self::Submodule),
            0o040000 => Some(Self::Tree),
            _ => None,
        }
    }

    /// The kind of object that an entry of this mode names.
    pub fn kind(self) -> Kind {
        match self {
            Self::File | Self::Executable | Self::Symlink => Kind::Blob,
            Self::Submodule => Kind::Commit,
            Self::Tree => Kind::Tree,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub mode: Mode,
    pub oid: Oid,
}

/// Paths to set, or with `None` to remove.
pub type Edits = BTreeMap<String, Option<Entry>>;

/// One file that differs between two trees. A rename is two.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    pub path: String,
    pub old: Option<Entry>,
    pub new: Option<Entry>,
}

type Folder = BTreeMap<String, Entry>;

/// Trees are walked by recursion, so their depth is bounded, as it is in git.
const MAX_DEPTH: usize = 256;
/// A few trees that name each other many times over can stand for billions.
const MAX_ENTRIES: usize = 1_000_000;
/// And one large file can stand at each of those places.
const MAX_CONTENT: usize = 1 << 30;

impl Objects {
    /// Stores `content` as an ordinary file.
    pub fn write_file(&mut self, content: impl Into<Bytes>) -> Entry {
        Entry { mode: Mode::File, oid: self.insert(Kind::Blob, content) }
    }

    /// A tree's own entries, in git's order.
    pub fn tree(&self, oid: Oid) -> Result<Vec<(String, Entry)>> {
        self.entries(oid)?
            .map(|entry| entry.map(|(name, entry)| (name.into_owned(), entry)))
            .collect()
    }

    /// What is at `path`. The empty path is the tree itself.
    pub fn entry_at(&self, tree: Oid, path: &str) -> Result<Option<Entry>> {
        let mut entry = Entry { mode: Mode::Tree, oid: tree };
        for name in path.split('/').filter(|name| !name.is_empty()) {
            if entry.mode != Mode::Tree {
                return Ok(None);
            }
            let mut children = self.entries(entry.oid)?;
            match children
                .find(|child| !child.as_ref().is_ok_and(|(own, _)| own != name))
                .transpose()?
            {
                Some((_, child)) => entry = child,
                None => return Ok(None),
            }
        }
        Ok(Some(entry))
    }

    /// The content of the file at `path` in a commit.
    pub fn file_at(&self, commit: Oid, path: &str) -> Option<&Bytes> {
        let entry = self.entry_at(self.commit(commit).ok()?.tree, path).ok()??;
        self.blob(entry.oid).ok()
    }

    /// Every entry below `tree` with its full path, each folder before what it holds.
    pub fn walk(&self, tree: Oid) -> Result<Vec<(String, Entry)>> {
        let mut found = Vec::new();
        let mut pending: Vec<_> = self.tree(tree)?.into_iter().rev().collect();
        while let Some((path, entry)) = pending.pop() {
            if entry.mode == Mode::Tree {
                let children = self.tree(entry.oid)?.into_iter().rev();
                pending.extend(children.map(|(name, child)| (format!("{path}/{name}"), child)));
            }
            found.push((path, entry));
            within_bounds(found.len() + pending.len())?;
        }
        Ok(found)
    }

    /// For whoever is about to copy or read all these files.
    pub fn check_size(&self, files: impl IntoIterator<Item = Entry>) -> Result<()> {
        let sizes = files.into_iter().map(|file| self.blob(file.oid).map_or(0, Bytes::len));
        if sizes.fold(0, usize::saturating_add) > MAX_CONTENT {
            return Err(Error::TooMuchContent(MAX_CONTENT >> 30));
        }
        Ok(())
    }

    /// A new tree: `base` with `edits` applied. Folders left empty are dropped.
    pub fn edit_tree(&mut self, base: Option<Oid>, edits: &Edits) -> Result<Oid> {
        if let Some(path) = edits.keys().find(|path| !is_valid_path(path)) {
            return Err(Error::BadPath(path.clone()));
        }
        let edits: Vec<_> = edits.iter().map(|(path, entry)| (path.as_str(), *entry)).collect();
        let folder = self.edit_folder("", base, &edits)?;
        Ok(self.write_tree(&folder))
    }

    /// The files that differ, by path. Equal subtrees are skipped unread.
    pub fn changes(&self, old: Option<Oid>, new: Option<Oid>) -> Result<Vec<Change>> {
        let (mut changes, mut seen) = (Vec::new(), 0);
        let mut pending = vec![(String::new(), old, new)];
        while let Some((prefix, old, new)) = pending.pop() {
            let (old, new) = (self.folder(old)?, self.folder(new)?);
            seen += old.len().max(new.len());
            within_bounds(seen)?;
            for name in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
                let (old, new) = (old.get(name).copied(), new.get(name).copied());
                if subtree(old) != subtree(new) {
                    pending.push((format!("{prefix}{name}/"), subtree(old), subtree(new)));
                }
                if leaf(old) != leaf(new) {
                    let path = format!("{prefix}{name}");
                    changes.push(Change { path, old: leaf(old), new: leaf(new) });
                }
            }
        }
        changes.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(changes)
    }

    fn entries(&self, oid: Oid) -> Result<impl Iterator<Item = Result<(Cow<'_, str>, Entry)>>> {
        let mut rest = &self.data(Kind::Tree, oid)?[..];
        let malformed = move || Error::Malformed { kind: Kind::Tree, oid };
        Ok(iter::from_fn(move || {
            (!rest.is_empty()).then(|| take_entry(&mut rest).ok_or_else(malformed))
        }))
    }

    fn folder(&self, tree: Option<Oid>) -> Result<Folder> {
        Ok(tree.map(|tree| self.tree(tree)).transpose()?.into_iter().flatten().collect())
    }

    fn edit_folder(
        &mut self,
        prefix: &str,
        base: Option<Oid>,
        edits: &[(&str, Option<Entry>)],
    ) -> Result<Folder> {
        let mut folder = self.folder(base)?;
        let mut nested = BTreeMap::<&str, Vec<_>>::new();
        for &(path, entry) in edits {
            match (path.split_once('/'), entry) {
                (Some((name, rest)), _) => nested.entry(name).or_default().push((rest, entry)),
                (None, Some(entry)) => drop(folder.insert(path.into(), entry)),
                (None, None) => drop(folder.remove(path)),
            }
        }
        for (name, edits) in nested {
            let existing = folder.get(name).copied();
            let inner = self.edit_folder(&format!("{prefix}{name}/"), subtree(existing), &edits)?;
            match (leaf(existing), inner.is_empty()) {
                (Some(_), true) => {}
                (Some(_), false) => return Err(Error::FileAndFolder(format!("{prefix}{name}"))),
                (None, true) => drop(folder.remove(name)),
                (None, false) => {
                    let oid = self.write_tree(&inner);
                    folder.insert(name.into(), Entry { mode: Mode::Tree, oid });
                }
            }
        }
        Ok(folder)
    }

    fn write_tree(&mut self, folder: &Folder) -> Oid {
        let mut entries: Vec<_> = folder.iter().collect();
        // Git sorts a folder as if its name ended in a slash.
        entries.sort_by_cached_key(|(name, entry)| match entry.mode {
            Mode::Tree => format!("{name}/"),
            _ => name.to_string(),
        });
        let mut data = Vec::new();
        for (name, entry) in entries {
            data.extend(format!("{:o} {name}\0", entry.mode.bits()).bytes());
            data.extend(entry.oid.as_bytes());
        }
        self.insert(Kind::Tree, data)
    }
}

fn within_bounds(entries: usize) -> Result<()> {
    if entries > MAX_ENTRIES { Err(Error::TooManyEntries(MAX_ENTRIES)) } else { Ok(()) }
}

fn subtree(entry: Option<Entry>) -> Option<Oid> {
    entry.filter(|entry| entry.mode == Mode::Tree).map(|entry| entry.oid)
}

fn leaf(entry: Option<Entry>) -> Option<Entry> {
    entry.filter(|entry| entry.mode != Mode::Tree)
}

fn take_entry<'t>(rest: &mut &'t [u8]) -> Option<(Cow<'t, str>, Entry)> {
    let data = std::mem::take(rest);
    let (header, tail) = data.split_at(data.iter().position(|&byte| byte == 0)?);
    let (mode, name) = header.split_at(header.iter().position(|&byte| byte == b' ')?);
    let mode = Mode::from_bits(u32::from_str_radix(str::from_utf8(mode).ok()?, 8).ok()?)?;
    let entry = Entry { mode, oid: Oid::from_bytes(tail.get(1..21)?)? };
    *rest = &tail[21..];
    Some((String::from_utf8_lossy(&name[1..]), entry))
}

/// Whether git can store a file there.
pub fn is_valid_path(path: &str) -> bool {
    let is_valid_name = |name: &str| {
        !matches!(name, "" | "." | "..")
            && !name.eq_ignore_ascii_case(".git")
            && !name.contains('\0')
    };
    path.split('/').all(is_valid_name) && path.split('/').count() <= MAX_DEPTH
}
