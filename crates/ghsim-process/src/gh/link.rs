//! How a wrapper finds its world, and the real gh.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use serde::{Deserialize, Serialize};

use crate::{Error, Result, Routing};

const LINK_FILE: &str = ".ghsim-link.json";

/// What it takes to put the wrapper on a child's `PATH`.
#[derive(Clone, Debug)]
pub struct Wrapper {
    /// The absolute path of a program that runs [`Link::run`] when [`is_invoked`].
    pub program: PathBuf,
    /// What the server takes as proof of a wrapper. The child can read it, so it opens nothing else.
    pub key: String,
}

/// A wrapper's tie to its world. It lies in a file beside the wrapper, so that gh stays routed even
/// when a program in between drops variables.
#[derive(Debug, Serialize, Deserialize)]
pub struct Link {
    pub(super) port: u16,
    pub(super) key: String,
    pub(super) bundle: PathBuf,
    pub(super) config: PathBuf,
    pub(super) uses_socket: bool,
}

impl Wrapper {
    pub(crate) fn install(
        &self,
        bin: &Path,
        routing: &Routing,
        bundle: &Path,
        config: &Path,
    ) -> io::Result<()> {
        let link = Link {
            port: routing.port,
            key: self.key.clone(),
            bundle: bundle.into(),
            config: config.into(),
            uses_socket: routing.gh_socket.is_some(),
        };
        fs::write(bin.join(LINK_FILE), serde_json::to_vec(&link)?)?;
        std::os::unix::fs::symlink(&self.program, bin.join("gh"))
    }
}

impl Link {
    /// The link of the `gh` that this process was started as. A shim has none.
    pub fn find() -> Option<Self> {
        let started_as = PathBuf::from(env::args_os().next()?);
        let own = started_as.parent().filter(|folder| !folder.as_os_str().is_empty());
        let path = env::var_os("PATH").unwrap_or_default();
        let mut folders = own.map(Path::to_owned).into_iter().chain(env::split_paths(&path));
        let bin = folders.find(|bin| is_ours(&bin.join("gh")))?;
        serde_json::from_slice(&fs::read(bin.join(LINK_FILE)).ok()?).ok()
    }
}

/// Whether this process was started under the name `gh`.
pub fn is_invoked() -> bool {
    env::args_os().next().is_some_and(|name| Path::new(&name).ends_with("gh"))
}

/// The first `gh` on `PATH` that is neither a wrapper nor a shim.
pub fn find_real() -> Result<PathBuf> {
    which::which_all("gh").into_iter().flatten().find(|gh| !is_ours(gh)).ok_or(Error::NoGh)
}

fn is_ours(gh: &Path) -> bool {
    let this_program = || env::current_exe().and_then(fs::canonicalize).ok();
    gh.with_file_name(LINK_FILE).exists()
        || fs::canonicalize(gh)
            .is_ok_and(|file| file.ends_with("ghsim") || Some(file) == this_program())
}
