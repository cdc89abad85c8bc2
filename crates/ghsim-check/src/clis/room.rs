//! Where a CLI is tried: with a fresh home, none of the user's variables, and no network.

use std::{
    env,
    ffi::{OsStr, OsString},
    fs, io,
    path::PathBuf,
    process::Command,
    sync::Arc,
    time::{Duration, Instant},
};

use ghsim_process::{Exit, Io, Isolation};
use tempfile::TempDir;
use tokio::runtime::Runtime;

const PATIENCE: Duration = Duration::from_secs(120);
/// Nothing can listen on port 0.
const DEAD_PROXY: &str = "http://127.0.0.1:0";

pub(super) struct Room {
    isolation: ghsim_process::Result<Arc<Isolation>>,
    runtime: Runtime,
    folder: TempDir,
    search_path: OsString,
}

pub(super) struct Ran {
    pub exit: Exit,
    pub stdout: String,
    /// Both streams.
    pub text: String,
}

impl Room {
    pub(super) fn new() -> io::Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let isolation = Isolation::new(runtime.handle()).map(Arc::new);
        let search_path = env::var_os("PATH").unwrap_or_default();
        let room = Self { isolation, runtime, folder: tempfile::tempdir()?, search_path };
        for folder in [room.workspace(), room.scratch(), room.path("home")] {
            fs::create_dir(folder)?;
        }
        // Some agents only start in a repository. One that needs git will say that it is missing.
        if let Ok(mut git) = room.command("git".as_ref()) {
            git.args(["init", "--quiet"]);
            room.run(git, None)?;
        }
        Ok(room)
    }

    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(super) fn workspace(&self) -> PathBuf {
        self.path("workspace")
    }

    pub(super) fn scratch(&self) -> PathBuf {
        self.path("scratch")
    }

    /// Where a lock file is installed.
    pub(super) fn packages(&self) -> PathBuf {
        self.path("packages")
    }

    pub(super) fn prefer_packages(&mut self) -> io::Result<()> {
        let first = [self.packages().join("node_modules/.bin")];
        let folders = first.into_iter().chain(env::split_paths(&self.search_path));
        self.search_path = env::join_paths(folders).map_err(io::Error::other)?;
        Ok(())
    }

    /// Why commands could reach the network, if they ignored the proxy.
    pub(super) fn leak(&self) -> Option<String> {
        self.isolation.as_ref().err().map(ToString::to_string)
    }

    pub(super) fn command(&self, program: &OsStr) -> io::Result<Command> {
        let found = which::which_in(program, Some(&self.search_path), self.workspace());
        let found = found.map_err(|_| {
            io::Error::new(
                io::ErrorKind::NotFound,
                format!("`{}` was not found", program.display()),
            )
        })?;
        let mut command = Command::new(super::absolute(&found));
        command.env_clear().current_dir(self.workspace()).env("PATH", &self.search_path);
        command.env("HOME", self.path("home")).env("TMPDIR", self.scratch());
        command.envs([("LANG", "C.UTF-8"), ("NO_COLOR", "1")]);
        match &self.isolation {
            Ok(isolation) => isolation.clone().confine(&mut command),
            Err(_) => {
                let names = ["HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"];
                command.envs(names.map(|name| (name, DEAD_PROXY))).env("NODE_USE_ENV_PROXY", "1");
            }
        }
        Ok(command)
    }

    pub(super) fn run(&self, command: Command, stdin: Option<String>) -> io::Result<Ran> {
        self.run_within(command, stdin, PATIENCE)
    }

    pub(super) fn run_within(
        &self,
        command: Command,
        stdin: Option<String>,
        patience: Duration,
    ) -> io::Result<Ran> {
        let io = stdin.map_or_else(Io::default, |text| Io::default().stdin(text));
        let ran =
            self.runtime.block_on(ghsim_process::run(command, io, Some(Instant::now() + patience)));
        let (exit, output) = ran.map_err(io::Error::other)?;
        let text = pattern!(r"\x1b\[[\d;]*m").replace_all(&output.combined, "").into_owned();
        Ok(Ran { exit, stdout: output.stdout, text })
    }
}

impl Ran {
    /// The first lines that it printed.
    pub(super) fn gist(&self) -> Vec<String> {
        let lines = self.text.lines().filter(|line| !line.trim().is_empty());
        lines.take(6).map(|line| line.chars().take(200).collect()).collect()
    }
}
