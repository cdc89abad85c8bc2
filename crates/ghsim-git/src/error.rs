use crate::{Kind, Oid};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no {kind} {oid}")]
    Missing { kind: Kind, oid: Oid },
    #[error("the {kind} {oid} is malformed")]
    Malformed { kind: Kind, oid: Oid },
    #[error(
        "`{0}` is not a path that git can store: use a relative one without `.`, `..` or `.git`"
    )]
    BadPath(String),
    #[error("`{0}` cannot be both a file and a folder")]
    FileAndFolder(String),
    #[error("ghsim takes no tree of more than {0} files and folders")]
    TooManyEntries(usize),
    #[error("ghsim packs, compares or merges at most {0} GiB of files at once")]
    TooMuchContent(usize),
    #[error("libgit2: {}", .0.message())]
    Library(#[from] git2::Error),
}
