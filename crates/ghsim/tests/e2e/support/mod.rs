//! A world to test against, and the ways to talk to it.

mod client;
mod hub;
mod mutations;
mod shell;

use std::{
    path::{Path, PathBuf},
    process::Command,
    sync::LazyLock,
};

pub(crate) use client::{Answer, Client};
pub(crate) use hub::Hub;
pub(crate) use serde_json::{Value, json};
pub(crate) use shell::{Folder, Ran};

pub(crate) const GHSIM: &str = env!("CARGO_BIN_EXE_ghsim");

/// A fresh RSA key for Apps, as PKCS#8 in PEM.
pub(crate) static APP_KEY: LazyLock<String> = LazyLock::new(|| {
    let script = "process.stdout.write(crypto.generateKeyPairSync('rsa', {modulusLength: 2048})\
                  .privateKey.export({type: 'pkcs8', format: 'pem'}))";
    String::from_utf8(Command::new("node").args(["-e", script]).output().unwrap().stdout).unwrap()
});

/// Where `scripts/install-tools` puts the clients.
pub(crate) fn tools() -> PathBuf {
    Path::new(GHSIM).ancestors().nth(2).unwrap().join("tools")
}

/// What `scripts/install-tools` installs only where it can. CI must have it.
pub(crate) fn optional_tool(path: &str) -> Option<PathBuf> {
    let found = Some(tools().join(path)).filter(|path| path.exists());
    if found.is_none() {
        assert!(std::env::var_os("CI").is_none(), "scripts/install-tools did not install {path}");
        eprintln!("skipped: scripts/install-tools did not install {path}");
    }
    found
}

/// The folder of acceptance files and references, which is no part of the project.
pub(crate) fn shared() -> Option<PathBuf> {
    let folder = std::env::var_os("GH_SIM_SHARED").map(PathBuf::from);
    if folder.is_none() {
        eprintln!("skipped: GH_SIM_SHARED is not set");
    }
    folder
}

/// Objects match as subsets, arrays in order and length.
#[track_caller]
pub(crate) fn assert_has(actual: &Value, expected: &Value) {
    if let Some(place) = mismatch(actual, expected) {
        let found = actual.pointer(&place).map_or("nothing".into(), |found| format!("{found:#}"));
        panic!("at `{place}`, expected {:#}\nand found {found}", expected.pointer(&place).unwrap());
    }
}

/// The JSON pointer of the first difference.
fn mismatch(actual: &Value, expected: &Value) -> Option<String> {
    let below = |key: &str, actual: Option<&Value>, expected| {
        let rest = actual.map_or(Some(String::new()), |actual| mismatch(actual, expected))?;
        Some(format!("/{}{rest}", key.replace('~', "~0").replace('/', "~1")))
    };
    match (actual, expected) {
        (Value::Object(actual), Value::Object(expected)) => {
            expected.iter().find_map(|(key, expected)| below(key, actual.get(key), expected))
        }
        (Value::Array(actual), Value::Array(expected)) if actual.len() == expected.len() => {
            expected
                .iter()
                .enumerate()
                .find_map(|(at, item)| below(&at.to_string(), actual.get(at), item))
        }
        _ => (actual != expected).then(String::new),
    }
}
