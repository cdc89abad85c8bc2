//! The manual and the examples say what is true.

mod examples;
mod links;
mod sessions;

use std::path::PathBuf;

use crate::support::{Folder, GHSIM};

fn root() -> PathBuf {
    PathBuf::from(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).canonicalize().unwrap()
}

#[test]
fn the_generated_references_are_fresh() {
    let script = root().join("scripts/reference.py");
    Folder::new().sh(&format!("GHSIM='{GHSIM}' '{}' --check", script.display())).ok();
}
