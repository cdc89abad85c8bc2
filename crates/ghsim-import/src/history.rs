//! The git history, as a bare repository beside the world file.

use std::collections::HashMap;
use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use crate::anonymize::Pseudonyms;
use crate::{Error, Result};

pub(crate) struct History<'a>(pub(crate) &'a Path);

impl History<'_> {
    /// Fetches all branches and tags, and the heads of these pull requests.
    pub(crate) fn fetch(
        &self,
        full_name: &str,
        branch: &str,
        pulls: &[u64],
        token: Option<&str>,
    ) -> Result<()> {
        self.git(&["init", "--quiet", "--bare", "--template="], b"")?;
        self.git(&["symbolic-ref", "HEAD", &format!("refs/heads/{branch}")], b"")?;
        // As patterns these may match nothing, which a plain name may not.
        let heads = pulls.iter().map(|number| format!("refs/pull/{number}/head*"));
        let names = ["refs/heads/*".into(), "refs/tags/*".into()].into_iter().chain(heads);
        let refspecs: String = names.map(|name| format!("+{name}:{name}\n")).collect();

        let url = format!("https://github.com/{full_name}.git");
        let arguments = [
            "fetch",
            "--quiet",
            "--keep",
            "--no-write-fetch-head",
            "--no-auto-gc",
            "--stdin",
            &url,
        ];
        let mut command = self.command(&arguments);
        if let Some(token) = token {
            // In the environment it shows in no process list and stays in no file.
            let count = std::env::var("GIT_CONFIG_COUNT")
                .ok()
                .and_then(|count| count.parse().ok())
                .unwrap_or(0usize);
            let header = format!(
                "Authorization: Basic {}",
                BASE64_STANDARD.encode(format!("x-access-token:{token}"))
            );
            command.env("GIT_CONFIG_COUNT", (count + 1).to_string());
            command.env(format!("GIT_CONFIG_KEY_{count}"), "http.https://github.com/.extraHeader");
            command.env(format!("GIT_CONFIG_VALUE_{count}"), header);
        }
        run(command, arguments[0], refspecs.as_bytes())?;
        // git keeps no empty folder, and without this one a checked-in copy is no repository.
        let keep = self.0.join("refs/.keep");
        fs::write(&keep, "").map_err(Error::writing(&keep))
    }

    /// Each commit by its SHA on GitHub.
    pub(crate) fn commits(&self) -> Result<HashMap<String, String>> {
        let listed = self.git(&["rev-list", "--all"], b"")?;
        Ok(String::from_utf8_lossy(&listed)
            .lines()
            .map(|sha| (sha.to_owned(), sha.to_owned()))
            .collect())
    }

    pub(crate) fn tip(&self, branch: &str) -> Option<String> {
        let sha = self
            .git(&["rev-parse", "--verify", "--quiet", &format!("refs/heads/{branch}")], b"")
            .ok()?;
        Some(String::from_utf8_lossy(&sha).trim().to_owned())
    }

    /// Rewrites all commits under pseudonyms, and gives each one's new SHA by its old.
    pub(crate) fn anonymize(&self, names: &mut Pseudonyms) -> Result<HashMap<String, String>> {
        let marks = self.0.join("marks");
        let keep_marks = format!("--export-marks={}", marks.display());
        let read_marks = || -> Result<HashMap<String, String>> {
            let lines = fs::read_to_string(&marks).map_err(Error::writing(&marks))?;
            Ok(lines
                .lines()
                .filter_map(|line| line.split_once(' '))
                .map(|(mark, sha)| (mark.into(), sha.into()))
                .collect())
        };
        let export = [
            "fast-export",
            "--all",
            "--no-data",
            "--signed-tags=strip",
            "--reencode=yes",
            &keep_marks,
        ];
        let stream = self.git(&export, b"")?;
        let before = read_marks()?;
        // A message may name somebody whose first commit comes later.
        rewrite(&stream, names);
        self.git(&["fast-import", "--quiet", "--force", &keep_marks], &rewrite(&stream, names))?;
        let mut after = read_marks()?;
        fs::remove_file(&marks).map_err(Error::writing(&marks))?;
        self.git(&["repack", "-a", "-d", "-q"], b"")?;
        self.git(&["prune", "--expire=now"], b"")?;
        Ok(before.into_iter().filter_map(|(mark, old)| Some((old, after.remove(&mark)?))).collect())
    }

    fn git(&self, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>> {
        run(self.command(arguments), arguments[0], input)
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new("git");
        command.args(arguments).env("GIT_DIR", self.0).env("GIT_TERMINAL_PROMPT", "0");
        command.env_remove("GIT_WORK_TREE").env_remove("GIT_OBJECT_DIRECTORY");
        command
    }
}

fn run(mut command: Command, name: &str, input: &[u8]) -> Result<Vec<u8>> {
    let failed = |cause: String| Error::Git { command: name.into(), cause };
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child =
        command.spawn().map_err(|cause| failed(format!("{cause}; is git installed?")))?;
    let stdin = child.stdin.take();
    let output = std::thread::scope(|scope| {
        // If git stops reading, its exit status tells why.
        scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input)));
        child.wait_with_output()
    });
    let output = output.map_err(|cause| failed(cause.to_string()))?;
    if !output.status.success() {
        return Err(failed(String::from_utf8_lossy(&output.stderr).trim().to_owned()));
    }
    Ok(output.stdout)
}

/// Replaces the people in a fast-export stream without blobs, where all `data` is a message.
fn rewrite(mut stream: &[u8], names: &mut Pseudonyms) -> Vec<u8> {
    let mut rewritten = Vec::with_capacity(stream.len());
    while let Some(end) = stream.iter().position(|byte| *byte == b'\n') {
        let raw;
        (raw, stream) = stream.split_at(end + 1);
        let line = String::from_utf8_lossy(raw);
        match line.trim_end().split_once(' ') {
            Some((role @ ("author" | "committer" | "tagger"), person)) => {
                let (name, rest) = person.split_once('<').unwrap_or(("", person));
                let (email, time) = rest.split_once('>').unwrap_or((rest, ""));
                rewritten.extend(
                    format!("{role} {}{time}\n", names.signature(name.trim(), email)).bytes(),
                );
            }
            Some(("data", length)) => {
                let message;
                (message, stream) = stream.split_at(length.parse().unwrap_or(0).min(stream.len()));
                let message = names.in_text(&String::from_utf8_lossy(message));
                rewritten.extend(format!("data {}\n{message}", message.len()).bytes());
            }
            _ => rewritten.extend(raw),
        }
    }
    rewritten
}
