//! The world file and the folder beside it. Neither appears under its name until both are whole.

use std::cell::Cell;
use std::fs;
use std::path::{Path, PathBuf};

use ghsim_world::Seed;
use ghsim_yaml::Placeholders;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::tree::{each_text, text};
use crate::yaml::Yaml;
use crate::{Error, Result};

/// Each costs a load of the whole world.
const MAX_LEFT_OUT: usize = 500;
/// The keys whose text may be `{from: FILE}`.
const TEXTS: [&str; 4] = ["title", "body", "summary", "log"];
/// A world file has a limit on its size. From half of that, all but short texts get files of their own.
const CROWDED: usize = 32 << 20;
const SHORT_TEXT: usize = 300;

/// The files that a world refers to.
pub(crate) struct Attachments {
    /// Holds the folder while it is written, on the file system that it will stay on.
    staging: TempDir,
    /// `app.data` for `app.yaml`.
    name: String,
    out: PathBuf,
    count: Cell<usize>,
}

impl Attachments {
    pub(crate) fn beside(out: &Path) -> Result<Self> {
        let folder = out.with_extension("data");
        if let Some(taken) =
            [out, &folder].into_iter().find(|path| path.symlink_metadata().is_ok() || folder == out)
        {
            return Err(Error::Exists(taken.into()));
        }
        let parent = std::path::absolute(out).map_err(Error::writing(out))?.with_file_name("");
        let staging = tempfile::Builder::new()
            .prefix(".ghsim-import-")
            .tempdir_in(parent)
            .map_err(Error::writing(out))?;
        let name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
        fs::create_dir(staging.path().join(&name)).map_err(Error::writing(&folder))?;
        Ok(Self { staging, name, out: out.into(), count: Cell::new(0) })
    }

    /// Where to write `file` now, and what the world calls it.
    pub(crate) fn place(&self, file: &str) -> (PathBuf, String) {
        let relative = format!("{}/{file}", self.name);
        (self.staging.path().join(&relative), relative)
    }

    /// Keeps content under a name like `name`, and gives `{from: FILE}`.
    pub(crate) fn add(&self, name: &str, content: &[u8]) -> Result<Value> {
        self.count.set(self.count.get() + 1);
        let safe: String = name
            .chars()
            .take(100)
            .map(|c| if c.is_ascii_alphanumeric() || c == '.' { c } else { '-' })
            .collect();
        let (path, relative) = self.place(&format!("{}-{safe}", self.count.get()));
        fs::write(&path, content).map_err(Error::writing(&path))?;
        Ok(json!({"from": relative}))
    }

    /// Writes the world. `left_out` gains each part that the loader refuses.
    pub(crate) fn finish(
        self,
        mut world: Value,
        heading: &str,
        left_out: &mut Vec<String>,
    ) -> Result<Seed> {
        self.attach_texts(&mut world)?;
        let draft = self.staging.path().join("world.yaml");
        let (yaml, seed) = loop {
            let yaml = Yaml::of(&world);
            let refusal = match Seed::from_bytes(&draft, yaml.text.as_bytes()) {
                Ok(seed) => break (yaml, seed),
                Err(refusal) => refusal,
            };
            let line = refusal
                .place()
                .filter(|place| place.path() == draft)
                .and_then(|place| place.line().checked_sub(1));
            let path = line
                .and_then(|line| yaml.paths.get(line))
                .filter(|_| left_out.len() < MAX_LEFT_OUT);
            let part = path.and_then(|path| remove_part(&mut world, path));
            let part = part.ok_or_else(|| Error::Unloadable(refusal.message().into()))?;
            left_out.push(format!("{part}: {}", refusal.message()));
        };

        let notes = left_out
            .iter()
            .map(|note| format!("# Left out: {}\n", note.replace(char::is_control, " ")));
        let text = format!("# {heading}\n{}{}", notes.collect::<String>(), yaml.text);
        fs::write(&draft, text).map_err(Error::writing(&self.out))?;
        let folder = self.out.with_extension("data");
        fs::rename(self.staging.path().join(&self.name), &folder)
            .map_err(Error::writing(&folder))?;
        fs::rename(&draft, &self.out).map_err(Error::writing(&self.out))?;
        Ok(seed)
    }

    /// Logs would drown the file, and the loader would fill a `{{head}}` that somebody wrote.
    fn attach_texts(&self, world: &mut Value) -> Result<()> {
        let (mut outcome, is_crowded) = (Ok(()), Yaml::of(world).text.len() > CROWDED);
        each_text(world, "", &mut |key, value| {
            let is_unfit = |text: &str| {
                is_crowded && text.len() > SHORT_TEXT
                    || Placeholders::names_in(text).next().is_some()
            };
            let is_due = key == "log" || TEXTS.contains(&key) && is_unfit(text(value));
            if is_due && outcome.is_ok() {
                outcome = self
                    .add(&format!("{key}.txt"), text(value).as_bytes())
                    .map(|from| *value = from);
            }
        });
        outcome
    }
}

/// Removes the smallest part at `path` that the rest can do without, and says which it was.
fn remove_part(world: &mut Value, path: &[String]) -> Option<String> {
    let pointer = |depth: usize| {
        path[..depth]
            .iter()
            .map(|step| format!("/{}", step.replace('~', "~0").replace('/', "~1")))
            .collect::<String>()
    };
    // Below `repos` and the repository's name.
    let depth = (3..=path.len()).rev().find(|depth| {
        let holds_parts = matches!(
            &*path[depth - 2],
            "checks" | "statuses" | "branches" | "assets" | "collaborators"
        );
        let is_optional = matches!(
            &*path[depth - 1],
            "assignees" | "reviewers" | "milestone" | "closed_by" | "reactions"
        );
        holds_parts
            || is_optional
            || world.pointer(&pointer(depth - 1)).is_some_and(Value::is_array)
    })?;
    let mut name = path[2..depth].join(".");
    if let Some(number) = world.pointer(&pointer(4.min(depth))).and_then(|part| part.get("number"))
    {
        name = format!("#{number} {}", path[4.min(depth)..depth].join(".")).trim_end().to_owned();
    }
    match world.pointer_mut(&pointer(depth - 1))? {
        Value::Array(items) => drop(items.remove(path[depth - 1].parse().ok()?)),
        parent => drop(parent.as_object_mut()?.shift_remove(&path[depth - 1])?),
    }
    Some(name)
}
