//! From draws to rates and verdicts.

use std::{fmt, path::Path};

use indexmap::IndexMap;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{
    Arm, Draw, Drawn, Plan, Provenance,
    ledger::read_draws,
    statistics::{fisher, pass_k, wilson},
};
use crate::{CaseId, Result, evidence::sha256};

const SIGNIFICANCE: f64 = 0.05;

/// What `ghsim rate --json` prints.
#[derive(Clone, Debug, Serialize)]
pub struct Rates {
    pub schema: &'static str,
    pub version: String,
    pub started: Timestamp,
    pub draws: usize,
    pub max_failures: usize,
    pub k: usize,
    #[serde(flatten)]
    pub subject: Provenance,
    pub control: Option<Provenance>,
    pub cells: Vec<Cell>,
    pub versions: IndexMap<String, String>,
    /// Of the scenarios, worlds and skills, and as `inputs` one of all that `--resume` compares.
    pub hashes: IndexMap<String, String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum RateVerdict {
    Fail,
    Incomplete,
    Unreliable,
    #[serde(rename = "ok")]
    Ok,
}

#[derive(Clone, Debug, Serialize)]
pub struct Cell {
    #[serde(flatten)]
    pub id: CaseId,
    pub verdict: RateVerdict,
    pub reason: String,
    #[serde(flatten)]
    pub counts: Counts,
    /// Planned draws that never ended.
    pub unfinished: usize,
    /// Of failure, among the draws that are not infra.
    pub rate: Option<f64>,
    pub interval: [f64; 2],
    pub pass_k: Option<f64>,
    /// Without the redraws.
    pub first_attempts: Counts,
    pub kinds: IndexMap<String, usize>,
    pub infra_kinds: IndexMap<String, usize>,
    pub mean_cost: Option<f64>,
    pub mean_tokens: Option<f64>,
    pub mean_latency_ms: Option<f64>,
    pub control: Option<Comparison>,
    /// The first draw of each kind of failure.
    #[serde(skip)]
    pub samples: Vec<Draw>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    pub ok: usize,
    pub failed: usize,
    pub infra: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    #[serde(flatten)]
    pub counts: Counts,
    pub interval: [f64; 2],
    /// By Fisher's exact test, that the subject fails more often.
    pub p: f64,
    pub p_two_sided: f64,
    /// For a failing cell: `regression`, `older` or `inconclusive`.
    pub finding: Option<&'static str>,
}

impl fmt::Display for RateVerdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(serde_json::json!(self).as_str().unwrap_or_default())
    }
}

impl Counts {
    fn of<'a>(draws: impl Iterator<Item = &'a &'a Draw> + Clone) -> Self {
        let count = |outcome| draws.clone().filter(|draw| draw.outcome == outcome).count();
        Self { ok: count(Drawn::Ok), failed: count(Drawn::Failed), infra: count(Drawn::Infra) }
    }

    /// The draws that say something of the subject.
    pub fn counted(self) -> usize {
        self.ok + self.failed
    }

    /// The share of those that failed.
    pub fn rate(self) -> Option<f64> {
        (self.counted() > 0).then(|| self.failed as f64 / self.counted() as f64)
    }

    pub fn attempts(self) -> usize {
        self.counted() + self.infra
    }
}

impl Rates {
    /// Reads a run's folder, whether or not the run came to its end.
    pub fn read(folder: &Path) -> Result<Self> {
        let (plan, (mut draws, _)) = (Plan::read(folder)?, read_draws(folder)?);
        draws
            .iter_mut()
            .for_each(|draw| draw.evidence = folder.join(&draw.evidence).display().to_string());
        Ok(Self::of(&plan, &draws))
    }

    pub(super) fn of(plan: &Plan, draws: &[Draw]) -> Self {
        let of_subject = draws.iter().filter(|draw| draw.arm == Arm::Subject);
        let inputs = ("inputs".to_owned(), sha256(format!("{:?}", plan.hashes).as_bytes()));
        Self {
            schema: "ghsim-rate/1",
            version: plan.version.clone(),
            started: plan.started,
            draws: plan.draws,
            max_failures: plan.max_failures,
            k: plan.k,
            subject: plan.subject.clone(),
            control: plan.control.clone(),
            cells: (0..plan.cells.len()).map(|cell| Cell::of(plan, cell, draws)).collect(),
            versions: draws.iter().flat_map(|draw| draw.versions.clone()).collect(),
            hashes: of_subject.flat_map(|draw| draw.hashes.clone()).chain([inputs]).collect(),
        }
    }

    /// The cells of several runs, such as shards. Of one that several have, the newest stands.
    pub fn merge(mut runs: Vec<Self>) -> Option<Self> {
        runs.sort_by_key(|run| run.started);
        runs.into_iter().reduce(|mut older, mut newer| {
            older.cells.retain(|cell| !newer.cells.iter().any(|other| other.id.is(&cell.id)));
            newer.cells.splice(..0, older.cells);
            newer
        })
    }

    pub fn are_ok(&self) -> bool {
        self.cells.iter().all(|cell| cell.verdict == RateVerdict::Ok)
    }

    pub fn to_json(&self) -> String {
        format!("{:#}\n", serde_json::json!(self))
    }
}

impl Cell {
    fn of(plan: &Plan, index: usize, all: &[Draw]) -> Self {
        let of_arm = |arm| {
            let mut draws: Vec<_> =
                all.iter().filter(|draw| draw.cell == index && draw.arm == arm).collect();
            draws.sort_by_key(|draw| draw.number);
            draws
        };
        let (draws, of_control) = (of_arm(Arm::Subject), of_arm(Arm::Control));
        let first =
            |draws: &[&Draw]| Counts::of(draws.iter().filter(|draw| draw.number <= plan.draws));
        let missing = |draws: &[&Draw]| plan.draws.saturating_sub(first(draws).attempts());
        let counts = Counts::of(draws.iter());
        let unfinished =
            missing(&draws) + plan.control.as_ref().map_or(0, |_| missing(&of_control));
        let (verdict, reason) = judge(counts, unfinished, plan.max_failures);

        let kinds = |outcome| {
            let mut kinds = IndexMap::<String, usize>::new();
            for draw in draws.iter().filter(|draw| draw.outcome == outcome) {
                *kinds.entry(draw.kind.clone().unwrap_or_default()).or_default() += 1;
            }
            kinds.sort_by(|_, a, _, b| b.cmp(a));
            kinds
        };
        let mean = |of: fn(&Draw) -> Option<f64>| {
            let values: Vec<_> = draws
                .iter()
                .filter(|draw| draw.outcome != Drawn::Infra)
                .filter_map(|draw| of(draw))
                .collect();
            (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
        };
        let mut samples: Vec<Draw> = Vec::new();
        for draw in draws.iter().filter(|draw| draw.outcome != Drawn::Ok) {
            if !samples.iter().any(|seen| (seen.outcome, &seen.kind) == (draw.outcome, &draw.kind))
            {
                samples.push((*draw).clone());
            }
        }
        Self {
            id: plan.cells[index].clone(),
            verdict,
            reason,
            counts,
            unfinished,
            rate: counts.rate(),
            interval: wilson(counts.failed, counts.counted()),
            pass_k: pass_k(counts.ok, counts.counted(), plan.k),
            first_attempts: first(&draws),
            kinds: kinds(Drawn::Failed),
            infra_kinds: kinds(Drawn::Infra),
            mean_cost: mean(|draw| draw.cost),
            mean_tokens: mean(|draw| draw.tokens),
            mean_latency_ms: mean(|draw| Some(draw.duration_ms as f64)),
            control: plan
                .control
                .as_ref()
                .map(|_| compare(counts, Counts::of(of_control.iter()), verdict)),
            samples,
        }
    }
}

fn judge(counts: Counts, unfinished: usize, max_failures: usize) -> (RateVerdict, String) {
    let failures = format!(
        "{} of {} draws failed; at most {max_failures} may",
        counts.failed,
        counts.counted()
    );
    if counts.failed > max_failures {
        (RateVerdict::Fail, failures)
    } else if unfinished > 0 {
        (
            RateVerdict::Incomplete,
            format!("{unfinished} of the planned draws never finished; --resume draws them"),
        )
    } else if counts.infra * 10 > counts.attempts() {
        (
            RateVerdict::Unreliable,
            format!(
                "{} of {} attempts were infra, which is above 10%",
                counts.infra,
                counts.attempts()
            ),
        )
    } else {
        (RateVerdict::Ok, failures)
    }
}

fn compare(subject: Counts, control: Counts, verdict: RateVerdict) -> Comparison {
    let test = fisher([[subject.failed, subject.ok], [control.failed, control.ok]]);
    // That the test finds no difference does not show the defect in the control. Only a failure does.
    let finding = match control.failed {
        _ if test.greater < SIGNIFICANCE => "regression",
        0 => "inconclusive",
        _ => "older",
    };
    Comparison {
        counts: control,
        interval: wilson(control.failed, control.counted()),
        p: test.greater,
        p_two_sided: test.two_sided,
        finding: (verdict == RateVerdict::Fail).then_some(finding),
    }
}
