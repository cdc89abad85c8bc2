use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot write a temporary folder in {}: {cause}; set TMPDIR to a writable folder", .parent.display())]
    Folder { parent: PathBuf, cause: io::Error },
    #[error("cannot run `{0}`: {why}", why = why_not_found(.0))]
    NotFound(String),
    #[error("cannot run `{program}` in {}: there is no such folder", .folder.display())]
    NoWorkingFolder { program: String, folder: PathBuf },
    #[error("cannot run `{program}`: {cause}{cure}", cure = cure_for(.cause))]
    Spawn { program: String, cause: io::Error },
    #[error("the real `gh` is not on PATH; install it from https://cli.github.com")]
    NoGh,
    #[error("this `gh` belongs to a world that does not answer on port {port}: {cause}")]
    NoWorld { port: u16, cause: io::Error },
    #[error(
        "cannot isolate: only Linux has network namespaces; run in a container, or without isolation"
    )]
    IsolationNeedsLinux,
    #[error(
        "cannot isolate: this system refuses user namespaces: {0}\n\
         On Ubuntu, allow them with `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`; \
         in Docker, with `--security-opt seccomp=unconfined --security-opt apparmor=unconfined`"
    )]
    NoIsolation(io::Error),
    #[error("cannot open a socket in the isolated network: {0}")]
    Isolated(io::Error),
    #[error("lost track of a child process: {0}")]
    Child(io::Error),
}

impl Error {
    /// The status that a shell gives for the same trouble.
    pub fn exit_status(&self) -> u8 {
        match self {
            Self::NotFound(_) | Self::NoGh => 127,
            Self::Spawn { .. } | Self::NoWorkingFolder { .. } => 126,
            _ => 2,
        }
    }

    pub(crate) fn folder(cause: io::Error) -> Self {
        Self::Folder { parent: std::env::temp_dir(), cause }
    }

    pub(crate) fn spawning(command: &Command, cause: io::Error) -> Self {
        let program = command.get_program().to_string_lossy().into_owned();
        match command.get_current_dir() {
            Some(folder) if !folder.is_dir() => {
                Self::NoWorkingFolder { program, folder: folder.into() }
            }
            _ if cause.kind() == io::ErrorKind::NotFound => Self::NotFound(program),
            _ => Self::Spawn { program, cause },
        }
    }
}

fn why_not_found(program: &str) -> &'static str {
    match (program.contains('/'), Path::new(program).exists()) {
        (false, _) => "it was not found; install it or correct PATH",
        (true, false) => "there is no such file",
        (true, true) => {
            "the program in its `#!` line was not found; install that or correct the line"
        }
    }
}

fn cure_for(cause: &io::Error) -> &'static str {
    match cause.kind() {
        io::ErrorKind::PermissionDenied => "; make it executable with `chmod +x`",
        _ => "",
    }
}
