//! The languages of GitHub Actions.

use std::hint::black_box;
use std::sync::LazyLock;

use ghsim_workflow::{
    Action, Annotation, Command, CommandReader, Expression, Job, JobKind, Masker, Matchers, Runs,
    Step, StepKind, Value, Workflow, parse_env_file,
};
use jiff::{SignedDuration, Timestamp};
use serde_json::{Map, json};

use crate::accepted;

static CONTEXTS: LazyLock<Value> = LazyLock::new(|| {
    Value::from(json!({
        "github": {"ref": "refs/heads/İ", "event": {"labels": [{"name": "bug"}, {"name": null}]}},
        "env": {"A": ""},
        "matrix": {"a": 1.5, "b": [[true], {}]},
    }))
});

pub fn expression(bytes: &[u8]) {
    let parsed = Expression::parse(&String::from_utf8_lossy(bytes), &["github", "env", "matrix"]);
    if let Some(value) = accepted(parsed.and_then(|parsed| parsed.evaluate(&*CONTEXTS))) {
        black_box((value.to_string(), value.to_json()));
    }
}

/// What a step prints or writes to `GITHUB_ENV`. An `add-matcher` has the matcher in place of its path.
pub fn commands(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    accepted(parse_env_file(&text));
    let mut reader = CommandReader::default();
    let (mut masker, mut matchers) = (Masker::default(), Matchers::default());
    for line in text.lines() {
        match reader.read(line) {
            Some(Command::AddMask(secret)) => {
                masker.add(&secret);
                assert!(secret.trim().is_empty() || masker.mask(&secret) == "***");
            }
            Some(Command::AddMatcher(json)) => drop(matchers.add(&json)),
            Some(Command::RemoveMatcher { owner }) => matchers.remove(&owner),
            Some(Command::Annotate(annotation)) => print_and_read_back(&annotation),
            Some(_) => {}
            None => drop(matchers.read(line)),
        }
        black_box(masker.mask(line));
    }
}

fn print_and_read_back(Annotation { level, title, message, .. }: &Annotation) {
    let line = Annotation::command(*level, "a", 1, title.as_deref().unwrap_or_default(), message);
    let read = CommandReader::default().read(line.trim_end_matches('\n'));
    assert!(matches!(read, Some(Command::Annotate(read)) if read.message == *message));
}

/// A workflow file or an `action.yml`, with the `${{ }}` templates in it.
pub fn workflow(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    if let Some(Action { runs: Runs::Composite(steps), .. }) = accepted(Action::parse(&text)) {
        steps.iter().for_each(evaluate_step);
    }
    let Some(workflow) = accepted(Workflow::parse(&text)) else { return };
    let start = Timestamp::UNIX_EPOCH;
    black_box(workflow.due_between(start, start + SignedDuration::from_hours(48)).take(3).count());
    accepted(workflow.dispatch_inputs(&Map::new()));
    black_box(workflow.run_name.map(|name| name.evaluate(&*CONTEXTS)));
    black_box(workflow.concurrency.map(|group| group.evaluate(&*CONTEXTS)));
    workflow.jobs.iter().for_each(evaluate_job);
}

fn evaluate_job(job: &Job) {
    let host = &*CONTEXTS;
    accepted(job.condition.holds(host));
    accepted(job.expand(host));
    match &job.kind {
        JobKind::Steps(job) => {
            accepted(job.runs_on.evaluate(host));
            black_box(job.environment.as_ref().map(|environment| environment.evaluate(host)));
            black_box(job.container.as_ref().map(|container| container.evaluate(host)));
            job.steps.iter().for_each(evaluate_step);
        }
        JobKind::Call(call) => drop(call.with.as_ref().map(|with| with.evaluate(host))),
    }
}

fn evaluate_step(step: &Step) {
    let host = &*CONTEXTS;
    accepted(step.condition.holds(host));
    black_box(step.env.as_ref().map(|env| env.evaluate(host)));
    black_box(step.timeout_minutes.as_ref().map(|minutes| minutes.evaluate(host)));
    match &step.kind {
        StepKind::Run { script, .. } => drop(script.evaluate(host)),
        StepKind::Uses { with: Some(with), .. } => drop(with.evaluate(host)),
        StepKind::Parallel(steps) => steps.iter().for_each(evaluate_step),
        _ => {}
    }
}
