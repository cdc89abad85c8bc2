//! A rate run on disk: its plan, and a line for each draw that has ended.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::Write,
    path::{Path, PathBuf},
};

use indexmap::{IndexMap, IndexSet};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{
    CaseId, Error, Explain, Result, Selection, evidence::read_versioned, write_atomically,
};

const PLAN_FILE: &str = "rate-plan.json";
const DRAWS_FILE: &str = "draws.jsonl";
pub(super) const PLAN_SCHEMA: &str = "ghsim-rate-plan/1";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Plan {
    pub schema: String,
    pub version: String,
    pub started: Timestamp,
    pub draws: usize,
    pub max_failures: usize,
    pub k: usize,
    pub cells: Vec<CaseId>,
    /// Those of `--set`.
    pub settings: Vec<(String, String)>,
    pub models: Vec<String>,
    pub real_model: bool,
    pub subject: Provenance,
    pub control: Option<Provenance>,
    /// The SHA-256 of each file of the subject and its inputs, by its path from the first cell's folder.
    pub hashes: BTreeMap<PathBuf, String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Provenance {
    #[serde(rename = "ref")]
    pub git_ref: Option<String>,
    /// None outside a git repository.
    pub commit: Option<String>,
    pub clean: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Arm {
    Subject,
    Control,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Drawn {
    Ok,
    Failed,
    Infra,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Draw {
    /// An index into the plan's cells.
    pub cell: usize,
    pub arm: Arm,
    /// `GH_SIM_DRAW`. One beyond the plan's draws replaces an infra draw.
    pub number: usize,
    pub outcome: Drawn,
    /// The kind of failure.
    pub kind: Option<String>,
    pub reason: String,
    pub explain: Option<Explain>,
    /// The command that rates just this case.
    pub repeat: Option<String>,
    pub duration_ms: u64,
    pub tokens: Option<f64>,
    pub cost: Option<f64>,
    /// Relative to the run's folder.
    pub evidence: String,
    #[serde(default)]
    pub versions: IndexMap<String, String>,
    #[serde(default)]
    pub hashes: IndexMap<String, String>,
}

/// The right to add draws, which one process has at a time.
pub(super) struct Ledger {
    file: File,
    path: PathBuf,
}

impl Plan {
    pub fn is_in(folder: &Path) -> bool {
        folder.join(PLAN_FILE).is_file()
    }

    pub fn read(folder: &Path) -> Result<Self> {
        read_versioned(&folder.join(PLAN_FILE), PLAN_SCHEMA)
    }

    /// Fills what a command line that resumes this run leaves out.
    pub fn complete(&self, selection: &mut Selection) {
        fn or<T>(given: &mut Vec<T>, planned: impl IntoIterator<Item = T>) {
            if given.is_empty() {
                given.extend(planned);
            }
        }
        let harnesses: IndexSet<_> =
            self.cells.iter().filter_map(|cell| cell.harness.clone()).collect();
        or(&mut selection.paths, self.cells.iter().map(|cell| PathBuf::from(&cell.file)));
        or(&mut selection.settings, self.settings.clone());
        or(&mut selection.agents.harnesses, harnesses);
        or(&mut selection.agents.models, self.models.clone());
        selection.agents.real_model |= self.real_model;
        selection.git_ref = selection.git_ref.take().or_else(|| self.subject.git_ref.clone());
    }

    pub(super) fn write(&self, folder: &Path) -> Result<()> {
        write_atomically(&folder.join(PLAN_FILE), format!("{:#}\n", json!(self)).as_bytes())
    }
}

/// The draws that have ended, and how many bytes they take. A last line that was cut is no draw.
pub(super) fn read_draws(folder: &Path) -> Result<(Vec<Draw>, usize)> {
    let path = folder.join(DRAWS_FILE);
    let bytes = match fs::read(&path) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => vec![],
        read => read.map_err(Error::reading(&path))?,
    };
    let whole = bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
    let draws = serde_json::Deserializer::from_slice(&bytes[..whole]).into_iter();
    Ok((draws.collect::<serde_json::Result<_>>().map_err(Error::reading(&path))?, whole))
}

impl Ledger {
    pub(super) fn open(folder: &Path) -> Result<(Self, Vec<Draw>)> {
        let path = folder.join(DRAWS_FILE);
        let file =
            File::options().create(true).append(true).open(&path).map_err(Error::writing(&path))?;
        if matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock)) {
            return Err(Error::Usage(format!(
                "another `ghsim rate` is drawing into {}; wait for it, or name another folder",
                folder.display()
            )));
        }
        let (draws, whole) = read_draws(folder)?;
        file.set_len(whole as u64).map_err(Error::writing(&path))?;
        Ok((Self { file, path }, draws))
    }

    pub(super) fn add(&mut self, draw: &Draw) -> Result<()> {
        let written = self.file.write_all(format!("{}\n", json!(draw)).as_bytes());
        written.and_then(|()| self.file.sync_data()).map_err(Error::writing(&self.path))
    }
}
