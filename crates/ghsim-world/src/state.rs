//! State files: a [`Seed`] as one JSON object that starts with its format version.

use std::io::Write;
use std::path::Path;

use ghsim_core::World;
use ghsim_yaml::{Diagnostic, Place, Result};
use serde::{Deserialize, Serialize};

use crate::{Seed, Setup};

/// Raised when an older ghsim would misread a file. Every later one reads all earlier versions.
const STATE_VERSION: u32 = 1;

const OPENING: &str = r#"{"schema":"ghsim-"#;
const REBUILD: &str = "make it again with `ghsim world build` or `--save`";

#[derive(Serialize, Deserialize)]
struct StateFile<S, W> {
    schema: String,
    setup: S,
    world: W,
}

impl Seed {
    /// The content of a state file.
    pub fn to_state(&self) -> Result<Vec<u8>> {
        let schema = format!("ghsim-state/{STATE_VERSION}");
        let bytes =
            serde_json::to_vec(&StateFile { schema, setup: &self.setup, world: &self.world });
        let mut bytes =
            bytes.map_err(|error| Diagnostic::new(format!("cannot save the world: {error}")))?;
        bytes.push(b'\n');
        Ok(bytes)
    }

    /// Writes a state file, so that a reader finds the old one or the new one, and never a part.
    pub fn save(&self, path: &Path) -> Result<()> {
        Self::check_save(path)?;
        // Through a link, the file that it points to is replaced.
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        replace(&target, &self.to_state()?).map_err(|error| {
            Diagnostic::new(format!("cannot write {}: {}", path.display(), error.kind()))
        })
    }

    /// Whether [`Seed::save`] may write there: it replaces only a state file or an empty one.
    pub fn check_save(path: &Path) -> Result<()> {
        let (shown, folder) = (path.display(), Place::file(path).resolve("."));
        if !folder.is_dir() {
            return Err(Diagnostic::new(format!(
                "cannot write {shown}: there is no folder {}",
                folder.display()
            )));
        }
        let is_ours = |bytes: Vec<u8>| bytes.is_empty() || is_state(&bytes);
        if path.exists() && !(path.is_file() && is_ours(ghsim_yaml::read_bytes(path)?)) {
            let error =
                Diagnostic::new(format!("{shown} is not a state file, so it is not overwritten"));
            return Err(error.with_hint("choose another name, such as world.state.json"));
        }
        Ok(())
    }
}

fn replace(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut file = builder.prefix(".ghsim-").tempfile_in(Place::file(path).resolve("."))?;
    if let Ok(old) = path.metadata() {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(bytes)?;
    file.as_file().sync_data()?;
    file.persist(path)?;
    Ok(())
}

/// Whether the content starts as a state file does, whole or cut.
pub fn is_state(bytes: &[u8]) -> bool {
    let (opening, ours) = (opening(bytes), format!("{OPENING}state/"));
    opening.starts_with(&ours) || (!opening.is_empty() && ours.starts_with(&opening))
}

/// The start of a file without what reformatting or another encoding adds.
fn opening(bytes: &[u8]) -> String {
    bytes
        .iter()
        .take(512)
        .filter(|byte| byte.is_ascii_graphic())
        .map(|byte| char::from(*byte))
        .collect()
}

/// `None` if the content may be a world file.
pub(crate) fn read(path: &Path, bytes: &[u8]) -> Result<Option<Seed>> {
    let refuse = |message: String| Place::file(path).error(message);
    let cut = || refuse("the state file is cut short".into()).with_hint(REBUILD);
    if bytes.is_empty() && !path.extension().is_some_and(|end| end == "yaml" || end == "yml") {
        return Err(refuse("the file is empty".into()).with_hint(REBUILD));
    }
    let opening = opening(bytes);
    let format = opening.strip_prefix(OPENING).and_then(|rest| Some(rest.split_once('"')?.0));
    let Some(format) = format else { return if is_state(bytes) { Err(cut()) } else { Ok(None) } };
    match format.strip_prefix("state/").and_then(|version| version.parse::<u64>().ok()) {
        Some(version) if version > STATE_VERSION.into() => {
            let message = format!(
                "the state file has format version {version}, which is newer than the {STATE_VERSION} that this ghsim reads"
            );
            return Err(refuse(message).with_hint("upgrade ghsim"));
        }
        Some(1..) => {}
        _ => {
            return Err(refuse(format!(
                "this is a `ghsim-{format}` file, not a world or a state file"
            )));
        }
    }
    let text = ghsim_yaml::decode(path, bytes).map_err(|_| cut())?;
    match serde_json::from_str::<StateFile<Setup, World>>(&text) {
        Ok(StateFile { setup, world, .. }) => Ok(Some(Seed { world, setup })),
        Err(error) if error.is_eof() || !text.trim_end().ends_with('}') => Err(cut()),
        Err(error) => Err(refuse(format!("the state file is damaged: {error}")).with_hint(REBUILD)),
    }
}
