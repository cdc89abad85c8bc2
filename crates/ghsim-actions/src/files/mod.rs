//! Paths and files in a job's folders.

mod archive;
mod search;

use std::{
    ffi::OsStr,
    fs,
    io::Write,
    os::unix::{
        ffi::OsStrExt,
        fs::{PermissionsExt, symlink},
    },
    path::{Component, Path, PathBuf},
};

use ghsim_git::{Mode, Objects, Oid};

pub(crate) use self::{
    archive::{Keep, unzip, zip},
    search::{Links, find, hash},
};
use crate::error::{Result, Trouble};

pub(crate) fn write_commit(objects: &Objects, commit: Oid, folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    for (name, entry) in objects.walk(objects.commit(commit)?.tree)? {
        let path = inside(folder, &name)
            .ok_or_else(|| Trouble::Failed(format!("`{name}` leads out of the action's folder")))?;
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

/// `name` joined to `folder`, unless a `..`, a root or a link on the way leads out of it.
pub(crate) fn inside(folder: &Path, name: impl AsRef<Path>) -> Option<PathBuf> {
    let real = |path: &Path| {
        let existing = path.ancestors().find(|part| part.symlink_metadata().is_ok())?;
        Some(existing.canonicalize().ok()?.join(path.strip_prefix(existing).ok()?))
    };
    let path = normalized(&folder.join(name));
    real(&path)?.starts_with(real(folder)?).then_some(path)
}

pub(crate) fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}
