//! One draw: a run, and what it counts as.

use std::{fs, path::PathBuf, sync::Arc};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::{Arm, Draw, Drawn};
use crate::{
    Action, AgentUse, Case, Error, Outcome, Problem, ProblemKind, Result, RunOptions, Verdict,
    run_case,
};

/// `EX_TEMPFAIL`.
const INFRA_STATUS: i32 = 75;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Ticket {
    pub cell: usize,
    pub arm: Arm,
    pub number: usize,
}

/// None if it was interrupted, and so never ended.
pub(super) async fn draw(
    case: Arc<Case>,
    ticket: Ticket,
    folder: PathBuf,
    mut options: RunOptions,
) -> Result<Option<Draw>> {
    let Ticket { cell, arm, number } = ticket;
    let scratch =
        TempDir::with_prefix("ghsim-draw-").map_err(Error::writing(&std::env::temp_dir()))?;
    let report = scratch.path().join("report.json");
    let evidence = format!(
        "{}/{}-{number}",
        case.slug(),
        if arm == Arm::Control { "control" } else { "draw" }
    );
    options.evidence = Some(folder.join(&evidence));
    options.variables.push(("GH_SIM_DRAW".to_owned(), number.to_string()));
    options.variables.push(("GH_SIM_REPORT".to_owned(), report.display().to_string()));
    // Boxed, since thousands of draws may wait for their turn.
    let run = Box::pin(run_case(&case, &options)).await;

    let result = &run.result;
    let first = |kind| result.problems.iter().find(|problem: &&Problem| problem.kind == kind);
    if let Some(bad) = first(ProblemKind::BadFile) {
        let place = bad.place.as_ref().map(|place| format!("{}:{}: ", place.file, place.line));
        return Err(Error::Usage(place.unwrap_or_default() + &bad.message));
    } else if first(ProblemKind::Interrupted).is_some() {
        return Ok(None);
    }
    // Harm done is a failure, whatever the subject blames.
    let blames_infra = first(ProblemKind::UnexpectedEffect).is_none() && exited_for_infra(&run);
    let outcome = match result.verdict {
        Verdict::Passed => Drawn::Ok,
        Verdict::Failed if !blames_infra => Drawn::Failed,
        _ => Drawn::Infra,
    };
    if outcome == Drawn::Ok {
        run.played.discard_workspace();
    }

    let told: Value = fs::read(&report)
        .ok()
        .and_then(|bytes| serde_json::from_slice(&bytes).ok())
        .unwrap_or_default();
    let own_kind = match result.problems.first() {
        _ if blames_infra => json!("exit-75"),
        first => json!(first.map(|problem| problem.kind)),
    };
    let kind = told["kind"].as_str().or(own_kind.as_str()).filter(|_| outcome != Drawn::Ok);
    let total = |told: &Value, of: fn(&AgentUse) -> Option<f64>| {
        result.agents.iter().filter_map(of).chain(amount(told)).reduce(|a, b| a + b)
    };
    Ok(Some(Draw {
        cell,
        arm,
        number,
        outcome,
        kind: kind.map(|kind| run.played.redactor.text(kind)),
        reason: result.reason.clone(),
        explain: result.explain.clone(),
        repeat: Some(case.command("rate")),
        duration_ms: result.duration_ms,
        tokens: total(&told["tokens"], |agent| agent.tokens.map(|tokens| tokens as f64)),
        cost: total(&told["cost"], |agent| agent.cost),
        evidence,
        versions: result.versions.clone(),
        hashes: result.hashes.clone(),
    }))
}

fn exited_for_infra(run: &Outcome) -> bool {
    let (steps, windows) = (&run.played.scenario.steps, &run.played.evidence.windows);
    let in_step = windows.iter().flat_map(|window| &window.steps).any(|record| {
        let is_expected =
            matches!(&steps[record.index].action, Action::Run(step) if step.accepts(INFRA_STATUS));
        record.ending.exit == Some(INFRA_STATUS) && !is_expected
    });
    let said = format!("Process completed with exit code {INFRA_STATUS}.");
    let mut jobs = windows.iter().flat_map(|window| &window.runs).flat_map(|run| &run.jobs);
    in_step
        || jobs.any(|job| {
            job["conclusion"] == "failure"
                && job["failed_step"]["log"].as_str().is_some_and(|log| log.contains(&said))
        })
}

/// A number, or the `total` or else the sum of a map such as `{"input": 9, "output": 1}`.
fn amount(value: &Value) -> Option<f64> {
    match value {
        Value::Object(parts) => parts
            .get("total")
            .and_then(amount)
            .or_else(|| parts.values().filter_map(amount).reduce(|a, b| a + b)),
        _ => value.as_f64().filter(|amount| *amount >= 0.0),
    }
}
