//! One case: what went wrong and what to do about it, then what happened.

use std::path::Path;

use ghsim_harness::{CaseResult, Verdict};
use maud::{Markup, html};

use super::{duration, problem::problem, sign, stages::Record, timeline::timeline};

pub(super) fn case(id: &str, title: &str, result: &CaseResult) -> Markup {
    let took = result.finished.map(|_| duration(result.duration_ms)).unwrap_or_default();
    let record = result.evidence.as_deref().map(|folder| Record::read(Path::new(folder)));
    let body = html! {
        @for (index, it) in result.problems.iter().enumerate() { (problem(&problem_anchor(id, index), it)) }
        @if result.verdict != Verdict::Passed { (advice(result)) }
        @match record {
            Some(Ok(record)) => (timeline(id, result, &record)),
            Some(Err(why)) if result.verdict != Verdict::NotRun => p.quiet { "There is no timeline: " (why.to_string()) },
            _ if result.verdict == Verdict::NotRun => p.quiet { "This case was planned, and no run has a result for it." },
            _ => p.quiet { "There is no timeline, since the folder of evidence is gone." },
        }
        (provenance(result))
    };
    folded(id, title, result.verdict, &took, body)
}

pub(super) fn problem_anchor(case: &str, index: usize) -> String {
    format!("{case}-problem-{}", index + 1)
}

pub(super) fn folded(id: &str, title: &str, verdict: Verdict, aside: &str, body: Markup) -> Markup {
    html! {
        details.box.case id=(id) open[matches!(verdict, Verdict::Failed | Verdict::Blocked)] {
            summary.head { (sign(verdict)) h3.grow { bdi { (title) } } span.aside { (aside) } }
            div.body.stack { (body) }
        }
    }
}

fn advice(result: &CaseResult) -> Markup {
    let explain = result.explain.as_ref().filter(|_| result.verdict == Verdict::Failed);
    html! {
        dl.facts {
            @if let Some(why) = explain.and_then(|it| it.why.as_ref()) { dt { "Why it matters" } dd { (why.trim()) } }
            @if let Some(fix) = explain.and_then(|it| it.fix.as_ref()) { dt { "How to fix it" } dd { (fix.trim()) } }
            @if let Some(command) = &result.repeat { dt { "To repeat it" } dd { code.whole { (command) } } }
        }
    }
}

fn provenance(result: &CaseResult) -> Markup {
    let versions = result.versions.iter().map(|(name, version)| format!("{name}: {version}\n"));
    let uses = result.uses.iter().flat_map(|(uses, sources)| {
        sources.iter().map(move |source| format!("{uses}: {source}\n"))
    });
    let rows = [
        ("Scenario", Some(result.id.file.clone())),
        ("Evidence", result.evidence.clone()),
        ("Workspace", result.workspace.clone()),
        ("Commit", result.commit.clone()),
        ("Actions", Some(uses.collect())),
        ("Programs", Some(versions.collect())),
    ];
    html! {
        details {
            summary.quiet.small { "Files and versions" }
            dl.fields {
                @for (name, text) in rows {
                    @if let Some(text) = text.filter(|text| !text.is_empty()) { dt { (name) } dd { (text.trim()) } }
                }
            }
        }
    }
}
