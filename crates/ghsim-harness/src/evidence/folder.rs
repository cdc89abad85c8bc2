//! Evidence on disk.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use jiff::Timestamp;
use ring::digest;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use super::{Checkpoint, Evidence, Printed, Redactor};
use crate::{CaseResult, Error, Result};

pub const RUNS_FOLDER: &str = ".ghsim/runs";
pub(crate) const CALLS_FILE: &str = "calls.jsonl";
pub(crate) const DIFF_FILE: &str = "workspace.diff";
pub(crate) const STATE_FILE: &str = "world.state";
pub(crate) const RESULT_FILE: &str = "result.json";
const EVIDENCE_FILE: &str = "evidence.json";
const SCHEMA: &str = "ghsim-evidence/1";

/// Makes the folder of a run: `out`, or else a new one under `.ghsim/runs`.
pub fn create_run_folder(out: Option<&Path>) -> Result<PathBuf> {
    let parent = out.unwrap_or(Path::new(RUNS_FOLDER));
    make_folder(parent).map_err(Error::writing(parent))?;
    let folder = if out.is_some() { parent.to_owned() } else { create_dated(parent)? };
    // A folder that holds the user's own files must not hide them from git.
    if fs::read_dir(&folder).is_ok_and(|mut entries| entries.next().is_none()) {
        write_atomically(&folder.join(".gitignore"), b"*\n")?;
    }
    Ok(folder)
}

/// Of a file that is in the way, the system would only say that it exists.
fn make_folder(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder).map_err(|error| match error.kind() {
        io::ErrorKind::AlreadyExists => {
            io::Error::other(format!("{} is a file, not a folder", folder.display()))
        }
        _ => error,
    })
}

fn create_dated(parent: &Path) -> Result<PathBuf> {
    let date = Timestamp::now().strftime("%Y%m%d-%H%M%S").to_string();
    let (mut folder, mut tries) = (parent.join(&date), 1);
    loop {
        match fs::create_dir(&folder) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => tries += 1,
            made => return made.map_err(Error::writing(&folder)).map(|()| folder.clone()),
        }
        folder = parent.join(format!("{date}-{tries}"));
    }
}

/// Writes a file and its folders, so that a reader finds the old content or the new, never a part.
pub fn write_atomically(path: &Path, content: &[u8]) -> Result<()> {
    let write = || {
        // A link or a device, such as /dev/stdout, is written through and not replaced.
        if path.symlink_metadata().is_ok_and(|existing| !existing.is_file()) {
            return fs::write(path, content);
        }
        let folder =
            path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        make_folder(folder)?;
        let draft = tempfile::Builder::new().make_in(folder, |draft| fs::write(draft, content))?;
        Ok(draft.persist(path)?)
    };
    write().map_err(Error::writing(path))
}

pub(crate) fn sha256(bytes: &[u8]) -> String {
    hex::encode(digest::digest(&digest::SHA256, bytes))
}

/// One case's folder. All text goes into it through the redactor.
///
/// Its files are written in place: the folder is new, and counts only once it has its result.
pub(crate) struct Folder<'a> {
    pub path: &'a Path,
    pub redactor: &'a Redactor,
}

impl Folder<'_> {
    pub(crate) fn bytes(&self, name: &str, content: &[u8]) -> Result<()> {
        let path = self.path.join(name);
        let written = fs::write(&path, content).or_else(|error| match path.parent() {
            Some(folder) if error.kind() == io::ErrorKind::NotFound => {
                fs::create_dir_all(folder).and_then(|()| fs::write(&path, content))
            }
            _ => Err(error),
        });
        written.map_err(Error::writing(&path))
    }

    pub(crate) fn text(&self, name: &str, text: &str) -> Result<()> {
        self.bytes(name, self.redactor.text(text).as_bytes())
    }

    pub(crate) fn json(&self, name: &str, value: &impl Serialize) -> Result<()> {
        self.bytes(name, format!("{:#}\n", self.redacted(value)).as_bytes())
    }

    pub(crate) fn json_lines(&self, name: &str, values: &[Value]) -> Result<()> {
        let lines: String =
            values.iter().map(|value| format!("{}\n", self.redacted(value))).collect();
        self.bytes(name, lines.as_bytes())
    }

    fn redacted(&self, value: &impl Serialize) -> Value {
        let mut value = json!(value);
        self.redactor.json(&mut value);
        value
    }

    /// Writes the evidence whole for a program, and its texts apart for a person.
    pub(crate) fn evidence(&self, evidence: &Evidence) -> Result<()> {
        let mut whole = self.redacted(evidence);
        whole["schema"] = SCHEMA.into();
        self.bytes(EVIDENCE_FILE, format!("{whole:#}\n").as_bytes())?;

        let mut services = indexmap::IndexMap::<&str, Printed>::new();
        let mut output = String::new();
        for (number, window) in evidence.windows.iter().enumerate() {
            let part = if window.checkpoint == Checkpoint::Rerun { "rerun" } else { "step" };
            for step in &window.steps {
                let name = format!("{part}-{}", step.index + 1);
                self.text(
                    &format!("{name}/command.txt"),
                    &format!("{}\n", step.command.trim_end()),
                )?;
                self.printed(&name, &step.ending.printed)?;
                step.attachments
                    .iter()
                    .try_for_each(|(file, text)| self.text(&format!("{name}/{file}"), text))?;
                output += step.output();
            }
            for (name, printed) in &window.services {
                let all = services.entry(name).or_default();
                all.stdout += &printed.stdout;
                all.stderr += &printed.stderr;
            }
            if let Some(grader) = &window.grader {
                self.printed(&format!("grader-{}", number + 1), &grader.printed)?;
            }
        }
        for (name, printed) in services {
            self.printed(&format!("service-{}", name.replace('/', "-")), &printed)?;
        }
        self.text("output.txt", &output)
    }

    fn printed(&self, folder: &str, printed: &Printed) -> Result<()> {
        let streams = [("stdout", &printed.stdout), ("stderr", &printed.stderr)];
        let mut streams = streams.into_iter().filter(|(_, text)| !text.is_empty());
        streams.try_for_each(|(name, text)| self.text(&format!("{folder}/{name}.txt"), text))
    }
}

impl Evidence {
    /// Reads the evidence in one case's folder.
    pub fn read(folder: &Path) -> Result<Self> {
        read_versioned(&folder.join(EVIDENCE_FILE), SCHEMA)
    }
}

impl CaseResult {
    /// Reads the result in one case's folder.
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(RESULT_FILE);
        serde_json::from_slice(&read(&path)?).map_err(Error::reading(&path))
    }
}

/// Reads the whole call log in one case's folder.
pub fn read_calls<T: DeserializeOwned>(folder: &Path) -> Result<Vec<T>> {
    let path = folder.join(CALLS_FILE);
    let bytes = read(&path)?;
    let lines = serde_json::Deserializer::from_slice(&bytes).into_iter();
    lines.collect::<serde_json::Result<_>>().map_err(Error::reading(&path))
}

/// Reads a JSON file of a run, which names its format in `schema`.
pub(crate) fn read_versioned<T: DeserializeOwned>(path: &Path, schema: &str) -> Result<T> {
    let json: Value = serde_json::from_slice(&read(path)?).map_err(Error::reading(path))?;
    let why = match json["schema"].as_str() {
        Some(own) if own == schema => return T::deserialize(json).map_err(Error::reading(path)),
        Some(other) => format!("it is `{other}`, and this ghsim reads `{schema}`"),
        None => "it has no `schema`".to_owned(),
    };
    Err(Error::reading(path)(why))
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).map_err(Error::reading(path))
}
