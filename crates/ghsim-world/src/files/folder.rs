//! A folder on disk, as `git add` would take it.

use std::path::Path;

use ghsim_git::Mode;
use ghsim_yaml::{FilePath, Result, read_bytes};

use super::{Change, Files, WORKFLOWS, tidy};

impl Files {
    pub(super) fn read_folder(&mut self, prefix: &str, folder: &FilePath) -> Result<()> {
        let shown = folder.display();
        if folder.is_file() {
            let error = folder.place.error(format!("{shown} is a file, not a folder"));
            return Err(error.with_hint("give it a path in the repository: `PATH: {from: FILE}`"));
        } else if !folder.is_dir() {
            return Err(folder.place.error(format!("there is no folder {shown}")));
        }
        let unreadable = |error: &dyn std::error::Error| {
            folder.place.error(format!("cannot read {shown}: {error}"))
        };
        // Only the folder's own ignore files count, so that a world is the same on every machine.
        let walk = ignore::WalkBuilder::new(&folder.path)
            .standard_filters(false)
            .git_ignore(true)
            .require_git(false)
            .filter_entry(|entry| entry.file_name() != ".git")
            .build();
        for entry in walk {
            let entry = entry.map_err(|error| unreadable(&error))?;
            let (Some(kind), Ok(inner)) =
                (entry.file_type(), entry.path().strip_prefix(&folder.path))
            else {
                continue;
            };
            let (content, mode) = if kind.is_symlink() && entry.depth() > 0 {
                let target = entry.path().read_link().map_err(|error| unreadable(&error))?;
                (target.into_os_string().into_encoded_bytes(), Mode::Symlink)
            } else if kind.is_file() {
                let content = read_bytes(entry.path()).map_err(|error| error.at(&folder.place))?;
                (content, executable_mode(entry.path()).unwrap_or(Mode::File))
            } else {
                continue;
            };
            let names: Vec<_> = inner.iter().map(|name| name.to_string_lossy()).collect();
            let path = format!("{prefix}{}", names.join("/"));
            self.imports_workflows |= tidy(&path).starts_with(WORKFLOWS);
            self.push(
                &path,
                &folder.place,
                Change::Set { content: Some(content.into()), mode: Some(mode) },
            );
        }
        Ok(())
    }
}

#[cfg(unix)]
pub(super) fn executable_mode(path: &Path) -> Option<Mode> {
    use std::os::unix::fs::PermissionsExt;
    (path.metadata().ok()?.permissions().mode() & 0o100 != 0).then_some(Mode::Executable)
}

#[cfg(not(unix))]
pub(super) fn executable_mode(_: &Path) -> Option<Mode> {
    None
}
