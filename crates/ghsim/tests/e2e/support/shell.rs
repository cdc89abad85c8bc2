//! Commands in a folder of their own, with nothing of the developer's environment.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use serde_json::Value;

use super::{GHSIM, tools};

pub(crate) struct Folder(tempfile::TempDir);

pub(crate) struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// Where this process and its children note what they served, for the coverage check.
pub(super) fn audit_record() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("served.tsv")
}

impl Folder {
    pub(crate) fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for name in ["home", "work"] {
            fs::create_dir(folder.0.path().join(name)).unwrap();
        }
        folder
    }

    pub(crate) fn path(&self) -> PathBuf {
        self.0.path().join("work")
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path().join(name)).unwrap()
    }

    pub(super) fn search_path() -> Vec<PathBuf> {
        let installed =
            ["bin", "python/bin", "node/node_modules/.bin"].map(|folder| tools().join(folder));
        let inherited = env::var_os("PATH").unwrap_or_default();
        Path::new(GHSIM)
            .parent()
            .map(PathBuf::from)
            .into_iter()
            .chain(installed)
            .chain(env::split_paths(&inherited))
            .collect()
    }

    /// A script with `ghsim` and the test clients on its path, and no world.
    pub(crate) fn command(&self, script: &str) -> Command {
        let mut command = Command::new("bash");
        command
            .args(["-eo", "pipefail", "-c", script])
            .current_dir(self.path())
            .stdin(Stdio::null())
            .env_clear();
        command.env("PATH", env::join_paths(Self::search_path()).unwrap());
        command.env("HOME", self.0.path().join("home")).env("LANG", "C.UTF-8");
        command.env("NODE_PATH", tools().join("node/node_modules"));
        command.env(ghsim_api::audit::VARIABLE, audit_record());
        command
    }

    pub(crate) fn sh(&self, script: &str) -> Ran {
        Ran::of(&mut self.command(script))
    }
}

impl Ran {
    pub(crate) fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim_end().to_owned();
        Self {
            code: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}\n{}", self.stdout, self.stderr);
        self
    }

    /// What a command that must succeed printed.
    #[track_caller]
    pub(crate) fn ok(self) -> String {
        self.exits(0).stdout
    }

    #[track_caller]
    pub(crate) fn json(self) -> Value {
        serde_json::from_str(&self.ok()).unwrap()
    }

    /// Asserts that either stream holds `text`.
    #[track_caller]
    pub(crate) fn says(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "`{text}` is not in:\n{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub(crate) fn fails_with(self, text: &str) {
        assert_ne!(self.code, Some(0), "{}\n{}", self.stdout, self.stderr);
        self.says(text);
    }
}
