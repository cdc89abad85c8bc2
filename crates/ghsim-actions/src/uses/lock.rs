//! The lock file, which pins third-party actions, and the folder that holds their files.

use std::{collections::BTreeMap, env, fs, io, path::PathBuf};

use ghsim_git::Oid;
use ghsim_world::ActionsSetup;
use serde::{Deserialize, Serialize};

use super::Source;
use crate::error::{Result, Trouble};

/// It stands beside the world file, or in a folder above, and belongs in version control.
pub const LOCK_FILE: &str = "ghsim.lock";

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct Lock {
    version: u32,
    /// The commit of each `owner/repo@ref`, with the repository in lower case.
    pub actions: BTreeMap<String, Oid>,
    /// The same for the actions that `ghsim check` reads, and runs do not use.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub checked: BTreeMap<String, Oid>,
    #[serde(skip)]
    pub path: PathBuf,
}

impl Lock {
    pub(super) fn beside(setup: &ActionsSetup) -> Result<Self> {
        let folder = setup.folder.clone().map_or_else(env::current_dir, Ok)?;
        let path =
            folder.ancestors().map(|folder| folder.join(LOCK_FILE)).find(|path| path.exists());
        let Some(path) = path else {
            return Ok(Self {
                version: VERSION,
                actions: BTreeMap::new(),
                checked: BTreeMap::new(),
                path: folder.join(LOCK_FILE),
            });
        };
        let unreadable = |why: &dyn std::fmt::Display| {
            Trouble::Unsupported(format!("{} cannot be read: {why}", path.display()))
        };
        let lock: Self = serde_json::from_slice(&fs::read(&path)?).map_err(|error| {
            unreadable(&format_args!(
                "{error}; restore it, or delete it and run `ghsim actions fetch`"
            ))
        })?;
        if lock.version > VERSION {
            return Err(unreadable(&"a newer ghsim wrote it"));
        }
        Ok(Self { path, ..lock })
    }

    pub(super) fn key(name: &str, git_ref: &str) -> String {
        format!("{}@{git_ref}", name.to_lowercase())
    }

    pub(super) fn find(&self, name: &str, git_ref: &str) -> Result<Option<(Source, Oid)>> {
        let Some(&sha) = self.actions.get(&Self::key(name, git_ref)) else { return Ok(None) };
        let folder = store(sha)?;
        if !folder.is_dir() {
            return Err(Trouble::Unsupported(format!(
                "`{name}@{git_ref}` is pinned in {LOCK_FILE} but not on this machine; run `ghsim actions fetch`"
            )));
        }
        Ok(Some((Source::Folder(folder), sha)))
    }

    pub(super) fn save(&self) -> io::Result<()> {
        let draft = self.path.with_extension("lock.new");
        fs::write(&draft, serde_json::to_string_pretty(self)? + "\n")?;
        fs::rename(draft, &self.path)
    }
}

/// Where the files of a commit are kept, for all of the user's projects.
pub(super) fn store(sha: Oid) -> io::Result<PathBuf> {
    let named = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let of_user = || {
        Some(
            named("XDG_CACHE_HOME")
                .or_else(|| Some(env::home_dir()?.join(".cache")))?
                .join("ghsim"),
        )
    };
    let cache = named("GH_SIM_CACHE")
        .or_else(of_user)
        .ok_or_else(|| io::Error::other("there is no home folder; set GH_SIM_CACHE"))?;
    Ok(cache.join("actions").join(sha.to_string()))
}
