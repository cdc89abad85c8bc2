//! A case's steps, each with its calls, faults, effects, deliveries, output and job logs.

use ghsim_harness::{CaseResult, Ending, Printed, Problem, SeenRun, StepRecord, Window};
use ghsim_server::Call;
use maud::{Markup, html};
use serde_json::Value;

use super::{
    case::problem_anchor,
    duration, look,
    problem::look_of,
    stages::{Record, Stage},
};
use crate::kit::{
    Icon, Tone, call, counted,
    diff::diff,
    log::log,
    markdown::{Context, markdown},
    message, tag,
};

/// Of a step's calls that neither changed anything nor went wrong, and of those that did.
const MOST_CALLS: usize = 150;

/// A report has no world to link to.
struct Nowhere;

impl Context for Nowhere {}

pub(super) fn timeline(id: &str, result: &CaseResult, record: &Record) -> Markup {
    let stages = record.stages();
    let (icon, tone) = look(result.verdict);
    let problems = |is_here: &dyn Fn(&Problem) -> bool| {
        let found = result.problems.iter().enumerate().filter(|(_, problem)| is_here(problem));
        html! {
            @for (index, problem) in found {
                @let (icon, tone) = look_of(problem);
                p { a.(tone.class()) href={ "#" (problem_anchor(id, index)) } { (icon) " " bdi { (message(&problem.message)) } } }
            }
        }
    };
    html! {
        ol.stages aria-label="Timeline" {
            @for it in &stages { (stage(id, it, problems(&|problem| is_about(problem, it)))) }
            li.stage {
                span.badge.(tone.class()) { (icon) }
                div.stack.tight {
                    h4 { "Verdict: " (result.verdict.to_string()) }
                    (problems(&|problem| !stages.iter().any(|stage| is_about(problem, stage))))
                }
            }
        }
    }
}

fn is_about(problem: &Problem, stage: &Stage) -> bool {
    (problem.place.as_ref().zip(stage.planned)).is_some_and(|(place, step)| step.holds(place))
}

fn stage(id: &str, stage: &Stage, problems: Markup) -> Markup {
    let happened = html! {
        (calls(id, stage.calls))
        @for record in &stage.records { (step_output(record)) }
        @if let Some(window) = stage.window { (observed(window)) }
    };
    if stage.number.is_none() && happened.0.is_empty() {
        return html! {};
    }
    let source = stage.planned.map(|step| &step.text);
    html! {
        li.stage {
            span.badge.quiet aria-hidden="true" {
                @match stage.number { Some(number) => b { (number) }, None => (Icon::Flag), }
            }
            div.stack.tight {
                div.line {
                    h4 { (stage.title) @if let Some(number) = stage.number { " " (number) } }
                    @if stage.planned.is_some_and(|step| step.is_worlds) { (tag(Tone::Quiet, "the world acts")) }
                    @if stage.is_skipped { (tag(Tone::Quiet, "skipped")) }
                    @if let Some(record) = stage.records.last() { span.aside.end { (ending(&record.ending)) } }
                }
                @if let Some(text) = source.or(stage.records.first().map(|record| &record.command)) {
                    pre.written.quiet[stage.is_skipped] { (text.trim_end()) }
                }
                (happened)
                (problems)
            }
        }
    }
}

fn ending(ending: &Ending) -> String {
    let how = ending.exit.map_or("stopped".to_owned(), |status| format!("exit {status}"));
    format!("{how} · {}", duration(ending.duration_ms))
}

fn calls(id: &str, calls: &[Call]) -> Markup {
    let mut counts = [0, 0];
    let shown = calls.iter().filter(|it| {
        let count = &mut counts[usize::from(call::is_troubled(it) || !it.effects.is_empty())];
        *count += 1;
        *count <= MOST_CALLS
    });
    let shown: Vec<_> = shown.collect();
    html! {
        @if !calls.is_empty() {
            ol.box.rows aria-label="Calls" {
                @for it in &shown { (call::row(it, &format!("{id}-call-{}", it.seq), &|_| None)) }
                @if shown.len() < calls.len() {
                    li.row.quiet { (counted(calls.len() - shown.len(), "more call")) " in calls.jsonl" }
                }
            }
        }
    }
}

fn fold(title: Markup, aside: &str, is_open: bool, body: Markup) -> Markup {
    html! {
        details.box open[is_open] {
            summary.head { span.grow { (title) } span.aside { (aside) } }
            div { (body) }
        }
    }
}

fn text(title: &str, text: &str, is_open: bool) -> Markup {
    let lines = counted(text.lines().count(), "line");
    html! { @if !text.trim().is_empty() { (fold(html! { (title) }, &lines, is_open, log(text.lines()))) } }
}

fn printed(prefix: &str, printed: &Printed, is_open: bool) -> Markup {
    html! {
        (text(&format!("{prefix}stdout"), &printed.stdout, is_open))
        (text(&format!("{prefix}stderr"), &printed.stderr, is_open))
    }
}

fn step_output(record: &StepRecord) -> Markup {
    let commands = record.agent.as_ref().and_then(|agent| agent.commands.as_ref());
    html! {
        @if let Some(commands) = commands { (text("The agent's commands", &commands.join("\n"), false)) }
        @if let Some(answer) = &record.answer { (text("The agent's answer", answer, true)) }
        (printed("", &record.ending.printed, record.ending.exit != Some(0) && record.agent.is_none()))
    }
}

fn observed(window: &Window) -> Markup {
    html! {
        @for it in &window.runs { (run(it)) }
        @for (name, it) in &window.services { (printed(&format!("Service {name}, "), it, false)) }
        @for (path, change) in window.files.iter().flat_map(|files| &files.changes) {
            @let hunks = change.diff.find("\n@@ ").map_or(change.diff.as_str(), |at| &change.diff[at + 1..]);
            (fold(html! { code { (path) } }, &change.status, false, diff(hunks)))
        }
        @for (path, answer) in &window.reads {
            @let body = format!("{:#}", answer.body);
            (fold(html! { code { "GET " (path) } }, &answer.status.to_string(), false, log(body.lines())))
        }
        @if let Some(grader) = &window.grader {
            p { "The grader: " (ending(grader)) }
            (printed("The grader's ", &grader.printed, grader.exit != Some(0)))
        }
    }
}

fn run(run: &SeenRun) -> Markup {
    fn field<'a>(fields: &'a Value, name: &str) -> &'a str {
        fields[name].as_str().unwrap_or_default()
    }
    let one = |fields: &Value| {
        let state = fields["conclusion"].as_str().unwrap_or(field(fields, "status"));
        let (icon, tone) = match state {
            "success" => (Icon::Passed, Tone::Good),
            "failure" | "timed_out" | "startup_failure" => (Icon::Failed, Tone::Bad),
            _ => (Icon::Skipped, Tone::Quiet),
        };
        let title = html! {
            span.sign.(tone.class()) { (icon) } " " b { bdi { (field(fields, "name")) } }
            @if let Some(job) = fields["job_name"].as_str() { " / " bdi { (job) } }
            span.quiet.small { " " (field(fields, "event")) " in " (field(fields, "repo")) }
        };
        let (error, summary) = (field(fields, "error"), field(fields, "summary"));
        let body = html! {
            @if !error.is_empty() { pre.body.bad { (error) } }
            @if !field(fields, "log").is_empty() { (log(field(fields, "log").lines())) }
            @if !summary.trim().is_empty() { div.body { (markdown(summary, &Nowhere)) } }
        };
        fold(title, &state.replace('_', " "), tone == Tone::Bad, body)
    };
    html! { @if run.jobs.is_empty() { (one(&run.fields)) } @for job in &run.jobs { (one(job)) } }
}
