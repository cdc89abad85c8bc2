//! Git objects, history, diffs and merges, in memory, and the back end that serves them to git.
//!
//! [`Objects`] is a persistent map, so a copy of a repository costs nothing and a discarded copy
//! leaves nothing behind. Refs are the caller's business. This crate knows nothing of GitHub.

mod blame;
mod commit;
mod diff;
mod disk;
mod error;
mod gather;
mod history;
mod merge;
mod objects;
mod oid;
mod patch;
mod refname;
mod scratch;
pub mod transport;
mod tree;

pub use commit::{Commit, Signature, Signed, Tag};
pub use diff::{FileDiff, FileStatus, is_binary};
pub use disk::{DiskError, DiskRepository};
pub use error::{Error, Result};
pub use merge::Merged;
pub use objects::{Kind, Object, Objects};
pub use oid::Oid;
pub use refname::is_valid_ref_name;
pub use tree::{Change, Edits, Entry, Mode, is_valid_path};
