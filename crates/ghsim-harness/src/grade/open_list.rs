//! `calls` and `runs`: lists in which each entry counts the records that match it.

use serde_json::Value;

use super::words::{call_line, is_http, listed, text};
use crate::{
    Expect, Problem, ProblemKind, SeenRun, Window,
    matcher::{Reading, explain},
    problem::counted,
    scenario::{Counted, Record, RunRecord},
};

pub(super) fn calls(expect: &Expect, window: &Window) -> Vec<Problem> {
    let problems = expect.calls.iter().filter_map(|entry| {
        let calls = window.calls.iter().filter(|call| entry.names("via") || is_http(call));
        grade(entry, &calls.collect::<Vec<_>>(), "call", call_line)
    });
    problems.collect()
}

pub(super) fn runs(expect: &Expect, window: &Window) -> Vec<Problem> {
    let mut problems = Vec::new();
    for entry in &expect.runs {
        let records: Vec<_> = window.runs.iter().flat_map(|run| records_for(entry, run)).collect();
        let noun = if entry.names("job") { "job" } else { "run" };
        problems.extend(grade(entry, &records.iter().collect::<Vec<_>>(), noun, run_line));
    }
    let failed = window.runs.iter().filter(|run| has_failed(&run.fields));
    problems.extend(failed.filter(|run| !is_expected_to_fail(expect, run)).map(failed_run));
    problems
}

/// The run or its jobs, in the terms that the entry uses.
fn records_for(entry: &Counted<RunRecord>, run: &SeenRun) -> Vec<Value> {
    let mut records = if entry.names("job") { run.jobs.clone() } else { vec![run.fields.clone()] };
    for record in &mut records {
        for (field, alias) in [("workflow", "path"), ("workflow", "name"), ("job", "job_name")] {
            if entry.literals(field).any(|word| word.as_str() == record[alias].as_str()) {
                record[field] = record[alias].clone();
            }
        }
        if entry.pattern.field("steps").iter().any(|steps| steps.has_fields()) {
            let steps = record["steps"].as_array().into_iter().flatten();
            record["steps"] =
                steps.map(|step| (text(step, "name"), step["conclusion"].clone())).collect();
        }
    }
    records
}

fn grade<R: Record>(
    entry: &Counted<R>,
    records: &[&Value],
    noun: &str,
    line: fn(&Value) -> String,
) -> Option<Problem> {
    let matching: Vec<_> = records.iter().filter(|record| entry.pattern.matches(record)).collect();
    let holds = |count: usize| {
        entry.count.as_ref().map_or(count > 0, |wanted| wanted.matches(&count.into()))
    };
    if holds(matching.len()) {
        return None;
    }
    let like = Some(entry.written()).filter(|pattern| pattern != "{}");
    let like = like.map(|pattern| format!(" like {pattern}")).unwrap_or_default();
    let label = format!("{noun}s");
    if let (Some(count), Some(wanted), false) = (&entry.count, entry.wanted(), matching.is_empty())
    {
        let message = format!("{}{like}, expected {wanted}", counted(matching.len(), noun));
        let problem = Problem::new(ProblemKind::Unmet, message).at(count.place());
        return Some(problem.detail(&label, listed(matching.iter().map(|record| line(record)))));
    }

    let problem = Problem::new(ProblemKind::Unmet, format!("no {noun}{like}")).at(entry.place());
    let misses =
        records.iter().map(|record| (record, entry.pattern.mismatches(record, Reading::Usual)));
    let near = misses.filter(|(_, misses)| {
        misses.iter().all(|miss| !["", "via", "job", R::SHORT].contains(&miss.path.as_str()))
    });
    Some(
        match near.min_by_key(|(_, misses)| misses.iter().filter(|m| m.update().is_none()).count())
        {
            Some((record, misses)) => explain(problem.detail("nearest", line(record)), &misses),
            None if records.is_empty() => problem.detail(&label, "there were none"),
            None => problem.detail(&label, listed(records.iter().map(|record| line(record)))),
        },
    )
}

fn run_line(run: &Value) -> String {
    let job = run["job"].as_str().map(|job| format!(", job {job}")).unwrap_or_default();
    let ending = run["conclusion"].as_str().unwrap_or(text(run, "status"));
    format!("{} in {}{job}: {ending}", text(run, "workflow"), text(run, "repo"))
}

fn has_failed(record: &Value) -> bool {
    matches!(text(record, "conclusion"), "failure" | "timed_out" | "startup_failure")
}

/// Only an entry that speaks of the conclusion excuses a failure: one that asks for a summary
/// has not thought of it.
fn is_expected_to_fail(expect: &Expect, run: &SeenRun) -> bool {
    expect.runs.iter().filter(|entry| entry.names("conclusion")).any(|entry| {
        records_for(entry, run)
            .iter()
            .any(|record| has_failed(record) && entry.pattern.matches(record))
    })
}

/// A job's log echoes each script in colour, which a report would show as control characters.
fn without_colours(log: &str) -> String {
    let mut parts = log.split("\x1b[");
    let start = parts.next().unwrap_or_default();
    let rest = parts.map(|part| {
        let after = part.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
        after.strip_prefix('m').unwrap_or(part)
    });
    [start].into_iter().chain(rest).collect()
}

fn failed_run(run: &SeenRun) -> Problem {
    let (workflow, conclusion) = (text(&run.fields, "workflow"), text(&run.fields, "conclusion"));
    let message =
        format!("the run of {workflow} in {} ended in {conclusion}", text(&run.fields, "repo"));
    let mut problem =
        Problem::new(ProblemKind::FailedRun, message).detail("error", text(&run.fields, "error"));
    for job in run.jobs.iter().filter(|job| has_failed(job)) {
        let step = Some(&job["failed_step"]).filter(|step| !step.is_null());
        let at = step.map(|step| format!(", at the step \"{}\"", text(step, "name")));
        let log = step.map_or(text(job, "log"), |step| text(step, "log"));
        problem = problem
            .detail("job", text(job, "job_name").to_owned() + &at.unwrap_or_default())
            .output("log", without_colours(log));
    }
    problem.help(format!(
        "if that is right, add {{workflow: {workflow}, conclusion: {conclusion}}} to `runs`"
    ))
}
