use std::{collections::BTreeSet, path::Path};

use indexmap::IndexMap;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    AgentUse, Error, Problem, ProblemKind, RUNS_FOLDER, Result, Verdict, evidence::read_versioned,
};

pub(crate) const SUMMARY_FILE: &str = "summary.json";
const SCHEMA: &str = "ghsim-summary/1";

/// `summary.json`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Summary {
    pub schema: String,
    /// The version of ghsim.
    pub version: String,
    pub started: Timestamp,
    pub duration_ms: u64,
    #[serde(default)]
    pub interrupted: bool,
    pub results: Vec<CaseResult>,
    /// The cases that were left to other shards, so that a merge can show its gaps.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub elsewhere: Vec<CaseId>,
}

/// One scenario, with one choice from its matrix, for one agent harness.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseId {
    /// The scenario's name, followed by the matrix values.
    pub name: String,
    pub file: String,
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub matrix: IndexMap<String, Value>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub harness: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub covers: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseResult {
    #[serde(flatten)]
    pub id: CaseId,
    pub verdict: Verdict,
    /// The message of the problem that decided the verdict.
    pub reason: String,
    /// In order of precedence, warnings last.
    #[serde(default)]
    pub problems: Vec<Problem>,
    pub explain: Option<Explain>,
    pub finished: Option<Timestamp>,
    pub duration_ms: u64,
    /// The command that runs this case again.
    pub repeat: Option<String>,
    /// The folder of evidence, relative to the summary's.
    pub evidence: Option<String>,
    pub workspace: Option<String>,
    /// The commit that `--ref` took the subject from.
    pub commit: Option<String>,
    /// Of the programs that the case used.
    #[serde(default)]
    pub versions: IndexMap<String, String>,
    /// The SHA-256 of each input, by name.
    #[serde(default)]
    pub hashes: IndexMap<String, String>,
    /// The commits, folders or stubs that each `uses:` of a workflow came to.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub uses: IndexMap<String, BTreeSet<String>>,
    /// For a case of `ghsim rate`, whose duration is the mean.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub draws: Option<crate::rate::Counts>,
    /// One for each `agent` step that ran.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub agents: Vec<AgentUse>,
}

/// What to tell the person who broke this scenario.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Explain {
    /// Why a failure matters.
    pub why: Option<String>,
    /// How to fix it.
    pub fix: Option<String>,
}

impl CaseId {
    /// The name, with the harness where there is one.
    pub fn title(&self) -> String {
        match &self.harness {
            Some(harness) => format!("{} [{harness}]", self.name),
            None => self.name.clone(),
        }
    }

    /// Runs name a file by the way from where they started, so one path may be the other's tail.
    pub(crate) fn is(&self, other: &Self) -> bool {
        let (ours, theirs) = (Path::new(&self.file), Path::new(&other.file));
        (&self.name, &self.harness) == (&other.name, &other.harness)
            && (ours.ends_with(theirs) || theirs.ends_with(ours))
    }
}

impl CaseResult {
    pub fn not_run(id: CaseId) -> Self {
        Self {
            id,
            verdict: Verdict::NotRun,
            reason: Verdict::NotRun.to_string(),
            problems: vec![],
            explain: None,
            finished: None,
            duration_ms: 0,
            repeat: None,
            evidence: None,
            workspace: None,
            commit: None,
            versions: IndexMap::new(),
            hashes: IndexMap::new(),
            uses: IndexMap::new(),
            draws: None,
            agents: vec![],
        }
    }

    /// What follows the problems of a case that did not pass, as label and text.
    pub(crate) fn advice(&self) -> Vec<(&'static str, &str)> {
        let explain = self.explain.as_ref().filter(|_| self.verdict == Verdict::Failed);
        let rows = [
            ("why", explain.and_then(|explain| explain.why.as_deref())),
            ("fix", explain.and_then(|explain| explain.fix.as_deref())),
            ("repeat", self.repeat.as_deref()),
        ];
        rows.into_iter().filter_map(|(label, text)| Some((label, text?.trim()))).collect()
    }

    fn has(&self, kind: ProblemKind) -> bool {
        self.problems.iter().any(|problem| problem.kind == kind)
    }

    /// Of two results for one case, the greater stands. One that was cut short says nothing new.
    fn standing(&self) -> (bool, Option<Timestamp>) {
        let cut_short = self.verdict == Verdict::Blocked && self.has(ProblemKind::Interrupted);
        (self.finished.is_some() && !cut_short, self.finished)
    }
}

impl Summary {
    pub fn new(started: Timestamp, results: Vec<CaseResult>) -> Self {
        Self {
            schema: SCHEMA.to_owned(),
            version: env!("CARGO_PKG_VERSION").to_owned(),
            started,
            duration_ms: 0,
            interrupted: false,
            results,
            elsewhere: vec![],
        }
    }

    /// Reads a run's folder, or its `summary.json`. The `evidence` of each result becomes a path
    /// from the current folder.
    pub fn read(run: &Path) -> Result<Self> {
        let file = if run.is_file() { run.to_owned() } else { run.join(SUMMARY_FILE) };
        if !file.exists() {
            let run = run.display();
            return Err(Error::Usage(format!(
                "{run} is not a run: it has no {SUMMARY_FILE}; name an --out folder, or one under {RUNS_FOLDER}"
            )));
        }
        let mut summary: Self = read_versioned(&file, SCHEMA)?;

        let folder = file.parent().unwrap_or(run);
        for result in &mut summary.results {
            let Some(evidence) = result.evidence.take().map(|name| folder.join(name)) else {
                continue;
            };
            // A run that was killed wrote its plan and some results, but no last summary.
            if result.verdict == Verdict::NotRun
                && let Ok(finished) = CaseResult::read(&evidence)
            {
                *result = finished;
            }
            result.evidence = evidence.is_dir().then(|| evidence.display().to_string());
        }
        Ok(summary)
    }

    /// One summary of many runs. The newest result of a case wins, and a case that was planned
    /// and has none is "not run".
    pub fn merge(runs: Vec<Self>) -> Self {
        let started = runs.iter().map(|run| run.started).min().unwrap_or_default();
        let mut merged = Self::new(started, vec![]);
        if let Some(newest) = runs.iter().max_by_key(|run| run.started) {
            merged.version.clone_from(&newest.version);
        }
        for run in runs {
            merged.duration_ms = merged.duration_ms.saturating_add(run.duration_ms);
            // The cases of one run are distinct, however alike their paths.
            let earlier = merged.results.len();
            let gaps = run.elsewhere.into_iter().map(CaseResult::not_run);
            for result in run.results.into_iter().chain(gaps) {
                let same = merged.results[..earlier].iter_mut().filter(|old| old.id.is(&result.id));
                match same.max_by_key(|old| old.id.file == result.id.file) {
                    Some(old) if result.standing() > old.standing() => *old = result,
                    Some(_) => {}
                    None => merged.results.push(result),
                }
            }
        }
        merged.results.sort_by(|a, b| a.id.file.cmp(&b.id.file));
        merged
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.results.iter().filter(|result| result.verdict == verdict).count()
    }

    /// Each verdict that occurs, with its count.
    pub(crate) fn tally(&self) -> Vec<(Verdict, usize)> {
        let verdicts = [Verdict::Passed, Verdict::Failed, Verdict::Blocked, Verdict::NotRun];
        let counts = verdicts.map(|verdict| (verdict, self.count(verdict)));
        counts.into_iter().filter(|&(_, count)| count > 0).collect()
    }

    pub fn exit_status(&self) -> u8 {
        if self.results.iter().any(|result| result.has(ProblemKind::BadFile)) {
            2
        } else if self.count(Verdict::Failed) > 0 {
            1
        } else if self.count(Verdict::Passed) < self.results.len() {
            3
        } else {
            0
        }
    }

    pub fn to_json(&self) -> String {
        format!("{:#}\n", serde_json::json!(self))
    }
}

/// "12 ms", "3.4 s", "2 min 5 s".
pub fn duration(ms: u64) -> String {
    match ms {
        0..1000 => format!("{ms} ms"),
        1000..60_000 => format!("{}.{} s", ms / 1000, ms % 1000 / 100),
        _ => format!("{} min {} s", ms / 60_000, ms / 1000 % 60),
    }
}
