//! Evidence on disk.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use jiff::Timestamp;
use ring::digest;
use serde::Serialize;
use serde_json::{Value, json};

use super::{Checkpoint, Evidence, Printed, Redactor};
use crate::{Error, Result};

pub const RUNS_FOLDER: &str = ".ghsim/runs";
const EVIDENCE_FILE: &str = "evidence.json";
const SCHEMA: &str = "ghsim-evidence/1";

/// Makes the folder of a run: `out`, or else a new one under `.ghsim/runs`.
pub fn create_run_folder(out: Option<&Path>) -> Result<PathBuf> {
    let parent = out.unwrap_or(Path::new(RUNS_FOLDER));
    fs::create_dir_all(parent).map_err(Error::writing(parent))?;
    let folder = if out.is_some() { parent.to_owned() } else { create_dated(parent)? };
    // A folder that holds the user's own files must not hide them from git.
    if fs::read_dir(&folder).is_ok_and(|mut entries| entries.next().is_none()) {
        write_atomically(&folder.join(".gitignore"), b"*\n")?;
    }
    Ok(folder)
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
        fs::create_dir_all(folder)?;
        let draft = tempfile::Builder::new().make_in(folder, |draft| fs::write(draft, content))?;
        Ok(draft.persist(path)?)
    };
    write().map_err(Error::writing(path))
}

pub(crate) fn sha256(bytes: &[u8]) -> String {
    hex::encode(digest::digest(&digest::SHA256, bytes))
}

/// One case's folder. All text goes into it through the redactor.
pub(crate) struct Folder<'a> {
    pub path: &'a Path,
    pub redactor: &'a Redactor,
}

impl Folder<'_> {
    pub(crate) fn text(&self, name: &str, text: &str) -> Result<()> {
        write_atomically(&self.path.join(name), self.redactor.text(text).as_bytes())
    }

    pub(crate) fn json(&self, name: &str, value: &impl Serialize) -> Result<()> {
        write_atomically(&self.path.join(name), format!("{:#}\n", self.redacted(value)).as_bytes())
    }

    pub(crate) fn json_lines(&self, name: &str, values: &[Value]) -> Result<()> {
        let lines: String =
            values.iter().map(|value| format!("{}\n", self.redacted(value))).collect();
        write_atomically(&self.path.join(name), lines.as_bytes())
    }

    fn redacted(&self, value: &impl Serialize) -> Value {
        let mut value = json!(value);
        self.redactor.json(&mut value);
        value
    }

    /// Writes the evidence whole for a program, and its texts apart for a person.
    pub(crate) fn evidence(&self, evidence: &Evidence) -> Result<()> {
        let mut whole = json!(evidence);
        whole["schema"] = SCHEMA.into();
        self.json(EVIDENCE_FILE, &whole)?;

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
        let path = folder.join(EVIDENCE_FILE);
        let read = || -> std::result::Result<Self, Box<dyn std::error::Error>> {
            let json: Value = serde_json::from_slice(&fs::read(&path)?)?;
            if json["schema"] != SCHEMA {
                return Err(format!(
                    "its `schema` is {}, and this ghsim reads `{SCHEMA}`",
                    json["schema"]
                )
                .into());
            }
            Ok(serde_json::from_value(json)?)
        };
        read().map_err(|why| Error::NotARun { path: path.clone(), why: why.to_string() })
    }
}
