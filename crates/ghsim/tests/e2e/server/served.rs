//! `ghsim serve` as a process of its own.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use super::LABELS;
use crate::support::{Client, Folder, Value, json};

/// A `ghsim serve`, which ends when its stdin is dropped.
pub(crate) struct Served {
    pub process: Child,
    pub folder: Folder,
    pub first: World,
}

pub(crate) struct World {
    pub ready: Value,
    pub url: String,
    pub api: Client,
    pub key: Client,
}

impl Served {
    pub(crate) fn start(arguments: &str) -> Self {
        Self::start_in(Folder::new(), "", arguments)
    }

    /// `variables` are assignments, as a shell takes them before a command.
    pub(crate) fn start_in(folder: Folder, variables: &str, arguments: &str) -> Self {
        let script = format!(
            "mkdir tmp; TMPDIR=$PWD/tmp {variables} exec ghsim serve --json --until-stdin-closes {arguments}"
        );
        let mut process =
            folder.command(&script).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { process, folder, first: World::new(serde_json::from_str(&line).unwrap()) }
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        // Waiting closes stdin first.
        self.process.wait().unwrap();
    }
}

impl World {
    pub(crate) fn new(ready: Value) -> Self {
        let url = ready["url"].as_str().unwrap().to_owned();
        let client = |secret: &Value| Client::new(&url).bearer(secret.as_str().unwrap());
        Self {
            api: client(&ready["env"]["GH_TOKEN"]),
            key: client(&ready["control_key"]),
            url,
            ready,
        }
    }

    pub(crate) fn route(&self, name: &str) -> String {
        format!("{}/_sim/{name}", self.url)
    }

    pub(crate) fn read(&self, name: &str) -> Value {
        self.key.get(&self.route(name)).ok()
    }

    pub(crate) fn post(&self, name: &str, body: Value) -> Value {
        self.key.post(&self.route(name), body).ok()
    }

    pub(crate) fn has_label(&self, name: &str) -> bool {
        self.api.get(&format!("{LABELS}/{name}")).status == 200
    }

    pub(crate) fn add_label(&self, name: &str) {
        self.api.post(LABELS, json!({"name": name})).ok();
    }
}
