//! Captures a real repository as a world file, by reads alone.
//!
//! [`import`] reads the API into a tree in the world file's shape, fetches the git history, and
//! writes both. What the loader then refuses is left out and named, so the result always opens.

mod anonymize;
mod capture;
mod client;
mod error;
mod history;
mod import;
mod output;
mod people;
mod pulls;
mod tree;
mod yaml;

pub use error::{Error, Result};
pub use import::{Import, Imported, Progress, import};
