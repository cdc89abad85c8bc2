use std::{
    fmt::Display,
    io,
    path::{Path, PathBuf},
};

use ghsim_yaml::Diagnostic;

pub type Result<T> = std::result::Result<T, Error>;

/// What keeps a whole suite from running or from being reported. Trouble within one case is a
/// [`Problem`](crate::Problem).
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}", .0.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"))]
    BadFiles(Vec<Diagnostic>),
    #[error("{0}")]
    Usage(String),
    #[error("cannot write {}: {cause}", .path.display())]
    Write { path: PathBuf, cause: io::Error },
    #[error("cannot read {} as part of a run: {why}", .path.display())]
    NotARun { path: PathBuf, why: String },
    #[error("cannot make the JUnit report: {0}")]
    Junit(quick_junit::SerializeError),
}

impl Error {
    pub(crate) fn writing(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Write { path: path.to_owned(), cause }
    }

    pub(crate) fn reading<E: Display>(path: &Path) -> impl FnOnce(E) -> Self {
        move |why| Self::NotARun { path: path.to_owned(), why: why.to_string() }
    }
}
