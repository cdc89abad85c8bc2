//! The server's side of git's smart protocol, in its stateless form: bytes in, bytes out.
//!
//! | The client asks | The answer comes from |
//! |---|---|
//! | `info/refs?service=…` | [`advertise`] |
//! | `git-upload-pack` | [`Backend::fetch`] |
//! | `git-receive-pack` | [`Push::parse`], [`Backend::unpack`], the caller's own rules, [`Push::report`] |

mod advertise;
mod backend;
mod fetch;
mod pack_size;
mod packet;
mod push;
mod unpack;

use std::{collections::BTreeMap, io};

pub use advertise::advertise;
pub use backend::Backend;
pub use push::{Command, Push};

use crate::Oid;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Refs {
    /// The full name of the default branch, such as `refs/heads/main`. It need not exist yet.
    pub head: String,
    /// By full name.
    pub refs: BTreeMap<String, Oid>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Service {
    UploadPack,
    ReceivePack,
}

impl Service {
    pub fn name(self) -> &'static str {
        match self {
            Self::UploadPack => "git-upload-pack",
            Self::ReceivePack => "git-receive-pack",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        [Self::UploadPack, Self::ReceivePack].into_iter().find(|service| service.name() == name)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    V0,
    V2,
}

impl Protocol {
    /// From what the client sent as `Git-Protocol`. One that asks for version 1 accepts version 0.
    pub fn requested(parameters: Option<&str>) -> Self {
        let wants_v2 = parameters.unwrap_or_default().split(':').any(|part| part == "version=2");
        if wants_v2 { Self::V2 } else { Self::V0 }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The only one that is the client's fault.
    #[error("this is not a request of git's protocol: {0}")]
    BadRequest(String),
    #[error("cannot run git, which must be on PATH: {0}")]
    NoGit(io::Error),
    #[error("git index-pack failed: {0}")]
    Index(String),
    #[error("cannot write a temporary repository: {0}")]
    Io(#[from] io::Error),
    #[error("libgit2: {}", .0.message())]
    Library(#[from] git2::Error),
}

type Result<T> = std::result::Result<T, Error>;
