use std::{fs, path::PathBuf, process::Command};

use ghsim_git::Oid;

/// Real git, in a temporary folder of its own. A command's words are split at spaces.
pub(crate) struct Client(tempfile::TempDir);

impl Client {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn cloning(arguments: &str) -> Self {
        let client = Self::new();
        client.run(&format!("clone {arguments} ."));
        client
    }

    pub(crate) fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    pub(crate) fn commit(&self, file: &str, content: impl AsRef<[u8]>) -> Oid {
        fs::write(self.path(file), content).unwrap();
        self.run(&format!("add {file}"));
        self.run("commit --message Change");
        self.oid("rev-parse HEAD")
    }

    #[track_caller]
    pub(crate) fn oid(&self, command: &str) -> Oid {
        self.run(command).parse().unwrap()
    }

    /// All that a command prints, which must succeed.
    #[track_caller]
    pub(crate) fn run(&self, command: &str) -> String {
        self.attempt(command).unwrap()
    }

    #[track_caller]
    pub(crate) fn fail(&self, command: &str) -> String {
        self.attempt(command).unwrap_err()
    }

    fn attempt(&self, command: &str) -> Result<String, String> {
        let output = Command::new("git")
            .args(["-c", "user.name=Alice", "-c", "user.email=alice@example.com"])
            .args(["-c", "init.defaultBranch=main", "-c", "maintenance.auto=false"])
            .args(command.split(' '))
            .current_dir(self.0.path())
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap())
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .output()
            .unwrap();
        let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).trim().into();
        if output.status.success() { Ok(text) } else { Err(text) }
    }
}
