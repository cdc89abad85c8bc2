//! Failure rates, drawn with their intervals on one scale.

use std::path::Path;

use ghsim_harness::{
    CaseResult, Summary,
    rate::{Cell, Counts, Draw, Drawn, Provenance, Rates, percent},
};
use maud::{Markup, html};

use super::{
    anchor,
    case::{case, folded},
    duration, look,
    problem::problem,
};
use crate::kit::{Tone, counted};

/// Where the axis may end. Each has round quarters.
const SCALES: [f64; 5] = [0.04, 0.2, 0.4, 0.6, 1.0];

pub(super) fn terms(rates: &Rates) -> Markup {
    let commit = |of: &Provenance| Some(of.commit.as_ref()?.chars().take(10).collect::<String>());
    html! {
        (counted(rates.draws, "draw")) " each, of which " (rates.max_failures) " may fail"
        @if let Some(commit) = commit(&rates.subject) { " · at " code { (commit) } }
        @if rates.subject.clean == Some(false) { " with uncommitted changes" }
        @if let Some(commit) = rates.control.as_ref().and_then(commit) { " · against " code { (commit) } }
    }
}

pub(super) fn chart(rates: &Rates, summary: &Summary) -> Markup {
    let highs = rates.cells.iter().flat_map(|cell| {
        [cell.interval[1]].into_iter().chain(cell.control.as_ref().map(|it| it.interval[1]))
    });
    let highest = highs.fold(0.0, f64::max);
    let scale = SCALES.into_iter().find(|scale| highest <= *scale).unwrap_or(1.0);
    html! {
        div.box {
            div.head.rate {
                span.quiet.small { "A dot is the share of draws that failed, and its bar the 95% interval." }
                div.plot {
                    div.axis aria-hidden="true" {
                        @for quarter in 0..=4 { span { (format!("{:.0}%", scale * 25.0 * f64::from(quarter))) } }
                    }
                }
            }
            ul.rows {
                @for (index, (cell, result)) in rates.cells.iter().zip(&summary.results).enumerate() {
                    li.row.rate {
                        div {
                            a.plain.bold href={ "#" (anchor(index)) } { bdi { (cell.id.title()) } }
                            p.quiet.small { (figures(cell, rates.k)) }
                        }
                        div {
                            (interval("", cell.counts, cell.interval, look(result.verdict).1, scale))
                            @if let Some(it) = &cell.control { (interval("control ", it.counts, it.interval, Tone::Quiet, scale)) }
                        }
                    }
                }
            }
        }
    }
}

fn interval(arm: &str, counts: Counts, [low, high]: [f64; 2], tone: Tone, scale: f64) -> Markup {
    let rate = counts.rate();
    let at = |share: f64| percent(share / scale);
    html! {
        div.plot {
            div.track.(tone.class()) aria-hidden="true" {
                span.interval style={ "left:" (at(low)) ";width:" (at(high - low)) } {}
                @if let Some(rate) = rate { span.dot style={ "left:" (at(rate)) } {} }
            }
            span.small {
                span.quiet { (arm) } b { (rate.map_or("no draws".to_owned(), percent)) }
                span.quiet { " (" (percent(low)) "–" (percent(high)) ")" }
            }
        }
    }
}

fn figures(cell: &Cell, k: usize) -> String {
    let counts = cell.counts;
    let figures = [
        Some(format!("{} of {} failed", counts.failed, counts.counted())),
        (counts.infra > 0).then(|| format!("{} infra", counts.infra)),
        cell.control.as_ref().and_then(|control| control.finding).map(str::to_owned),
        cell.pass_k.map(|share| format!("pass^{k} {}", percent(share))),
        cell.mean_cost.map(|cost| format!("cost {cost:.4}")),
        cell.mean_tokens.map(|tokens| format!("{tokens:.0} tokens")),
        cell.mean_latency_ms.map(|ms| duration(ms as u64)),
    ];
    figures.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

/// A cell, with the first draw of each kind of failure in full.
pub(super) fn cell(id: &str, result: &CaseResult, cell: &Cell) -> Markup {
    let body = html! {
        @for it in &result.problems { (problem(&format!("{id}-problem"), it)) }
        @if result.problems.is_empty() { p.quiet { "Every draw passed." } }
        @for draw in &cell.samples {
            @if let Some(result) = result_of(draw) {
                @let kind = draw.kind.as_deref().unwrap_or("failed");
                @let kinds = if draw.outcome == Drawn::Infra { &cell.infra_kinds } else { &cell.kinds };
                @let count = kinds.get(kind).copied().unwrap_or(1);
                @let title = format!("Draw {}, the first of {count} of the kind “{kind}”", draw.number);
                (case(&format!("{id}-draw-{}", draw.number), &title, &result))
            }
        }
    };
    folded(id, &result.id.title(), result.verdict, &cell.verdict.to_string(), body)
}

fn result_of(draw: &Draw) -> Option<CaseResult> {
    let result = CaseResult::read(Path::new(&draw.evidence)).ok()?;
    Some(CaseResult { evidence: Some(draw.evidence.clone()), ..result })
}
