use std::io;
use std::path::{Path, PathBuf};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("`{0}` is not a repository: write OWNER/REPO")]
    BadName(String),
    #[error("{} is in the way: remove it, or name another file with --out", .0.display())]
    Exists(PathBuf),
    #[error(
        "GitHub has no repository {0} that you may see: check the name, and for a private one set GH_TOKEN"
    )]
    NoRepo(String),
    #[error("GitHub answered {status} to {url}: {message}")]
    Refused { url: String, status: u16, message: String },
    #[error("cannot read {url}: {cause}")]
    Unreachable { url: String, cause: String },
    #[error("`git {command}` failed: {cause}")]
    Git { command: String, cause: String },
    #[error("cannot write {}: {cause}", path.display())]
    Write { path: PathBuf, cause: io::Error },
    #[error("the captured world does not load: {0}")]
    Unloadable(String),
}

impl Error {
    pub(crate) fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Write { path: path.into(), cause }
    }
}
