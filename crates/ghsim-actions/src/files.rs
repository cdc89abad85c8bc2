//! Files in a job's folders: finding them by pattern, hashing, zipping and checking out.

use std::{
    collections::BTreeSet,
    ffi::OsStr,
    fs,
    io::{self, Cursor, Write},
    os::unix::{
        ffi::OsStrExt,
        fs::{PermissionsExt, symlink},
    },
    path::{Component, Path, PathBuf},
};

use bytes::Bytes;
use ghsim_git::{Mode, Objects, Oid};
use globset::{GlobBuilder, GlobMatcher};
use ring::digest::{Context, SHA256, digest};
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

use crate::error::{Result, Trouble};

/// What the files of one artifact or cache may come to. The archive itself is kept in memory.
const MAX_ARCHIVED: u128 = 4 << 30;

/// A line of a `path` input, or an argument of `hashFiles`.
struct Pattern {
    /// The part before the first wildcard.
    root: PathBuf,
    glob: GlobMatcher,
    excludes: bool,
}

pub(crate) struct Found {
    pub files: BTreeSet<PathBuf>,
    /// The deepest folder that holds all that the patterns could find.
    pub root: PathBuf,
}

impl Pattern {
    fn new(base: &Path, line: &str) -> Result<Self> {
        let (excludes, line) = line.strip_prefix('!').map_or((false, line), |rest| (true, rest));
        let path = normalized(&base.join(line));
        let is_literal =
            |part: &Component| !part.as_os_str().to_string_lossy().contains(['*', '?', '[']);
        let glob = GlobBuilder::new(&path.to_string_lossy())
            .literal_separator(true)
            .build()
            .map_err(Trouble::failed)?;
        Ok(Self {
            root: path.components().take_while(is_literal).collect(),
            glob: glob.compile_matcher(),
            excludes,
        })
    }

    /// A pattern that finds a folder finds all that is in it.
    fn covers(&self, file: &Path) -> bool {
        file.ancestors().any(|path| self.glob.is_match(path))
    }
}

/// The files that the patterns find, of which a later one overrules an earlier.
pub(crate) fn find(base: &Path, lines: &[String]) -> Result<Found> {
    let patterns = lines.iter().map(|line| Pattern::new(base, line)).collect::<Result<Vec<_>>>()?;
    let roots: Vec<_> =
        patterns.iter().filter(|pattern| !pattern.excludes).map(|pattern| &*pattern.root).collect();
    let mut files = BTreeSet::new();
    let mut pending: Vec<_> = roots.iter().map(PathBuf::from).collect();
    while let Some(path) = pending.pop() {
        if path.is_dir() && !path.is_symlink() {
            pending.extend(fs::read_dir(&path)?.flatten().map(|entry| entry.path()));
        } else if path.symlink_metadata().is_ok()
            && patterns.iter().rfind(|p| p.covers(&path)).is_some_and(|p| !p.excludes)
        {
            files.insert(path);
        }
    }
    let holds_all =
        |folder: &&Path| !folder.is_file() && roots.iter().all(|root| root.starts_with(folder));
    let root =
        roots.first().and_then(|first| first.ancestors().find(holds_all)).unwrap_or(base).into();
    Ok(Found { files, root })
}

/// `hashFiles`: the SHA-256 of each file's SHA-256, or nothing where there is no file.
pub(crate) fn hash(workspace: &Path, patterns: &[String]) -> Result<String> {
    let mut files = find(workspace, patterns)?.files;
    files.retain(|file| file.starts_with(workspace) && file.is_file());
    let mut all = Context::new(&SHA256);
    for file in &files {
        all.update(digest(&SHA256, &fs::read(file)?).as_ref());
    }
    Ok(if files.is_empty() { String::new() } else { hex::encode(all.finish()) })
}

/// What an archive keeps of a file besides its content.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Keep {
    /// An artifact loses modes and links, which has surprised many.
    ContentOnly,
    ModesAndLinks,
}

pub(crate) fn zip(files: impl IntoIterator<Item = (String, PathBuf)>, keep: Keep) -> Result<Bytes> {
    let files: Vec<_> = files.into_iter().collect();
    let size_of = |path: &Path| match keep {
        Keep::ContentOnly => path.metadata(),
        Keep::ModesAndLinks => path.symlink_metadata(),
    };
    check_size(
        files.iter().flat_map(|(_, path)| size_of(path)).map(|it| u128::from(it.len())).sum(),
    )?;
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, path) in files {
        let options = SimpleFileOptions::default();
        if keep == Keep::ModesAndLinks && path.is_symlink() {
            archive
                .add_symlink(name, fs::read_link(&path)?.to_string_lossy(), options)
                .map_err(Trouble::failed)?;
        } else if path.is_file() {
            let mode = if keep == Keep::ContentOnly {
                0o644
            } else {
                path.metadata()?.permissions().mode()
            };
            archive.start_file(name, options.unix_permissions(mode)).map_err(Trouble::failed)?;
            io::copy(&mut fs::File::open(&path)?, &mut archive)?;
        }
    }
    Ok(archive.finish().map_err(Trouble::failed)?.into_inner().into())
}

/// No name in the archive can lead out of `folder`.
pub(crate) fn unzip(archive: &[u8], folder: &Path) -> Result<()> {
    let mut archive = ZipArchive::new(Cursor::new(archive)).map_err(Trouble::failed)?;
    let count = archive.len();
    let size_of =
        |index| Ok(u128::from(archive.by_index_raw(index).map_err(Trouble::failed)?.size()));
    check_size((0..count).map(size_of).sum::<Result<_>>()?)?;
    fs::create_dir_all(folder)?;
    archive.extract(folder).map_err(Trouble::failed)
}

fn check_size(bytes: u128) -> Result<()> {
    if bytes > MAX_ARCHIVED {
        let most = MAX_ARCHIVED >> 30;
        return Err(Trouble::Unsupported(format!("an archive of more than {most} GiB of files")));
    }
    Ok(())
}

pub(crate) fn write_commit(objects: &Objects, commit: Oid, folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    for (name, entry) in objects.walk(objects.commit(commit)?.tree)? {
        let path = normalized(&folder.join(&name));
        if !path.starts_with(folder) {
            return Err(Trouble::Failed(format!("`{name}` leads out of the action's folder")));
        }
        match entry.mode {
            Mode::Tree | Mode::Submodule => fs::create_dir(&path)?,
            Mode::Symlink => symlink(OsStr::from_bytes(objects.blob(entry.oid)?), &path)?,
            Mode::File | Mode::Executable => {
                write_file(&path, objects.blob(entry.oid)?, entry.mode.bits() & 0o777)?
            }
        }
    }
    Ok(())
}

pub(crate) fn write_file(path: &Path, content: &[u8], mode: u32) -> Result<()> {
    fs::File::create_new(path)?.write_all(content)?;
    Ok(fs::set_permissions(path, fs::Permissions::from_mode(mode))?)
}

/// Without `.` and `..`, whether or not the path exists.
pub(crate) fn normalized(path: &Path) -> PathBuf {
    let mut clean = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => drop(clean.pop()),
            other => clean.push(other),
        }
    }
    clean
}
