//! The tables at the top: scenarios by harness, and requirements by case.

use ghsim_harness::{CaseResult, Summary, Verdict, rate::Rates, report::Requirement};
use indexmap::{IndexMap, IndexSet};
use maud::{Markup, html};

use super::{anchor, duration, look, sign};
use crate::kit::{Icon, Tone, clipped, message};

pub(super) fn cases(summary: &Summary, rates: Option<&Rates>) -> Markup {
    let harnesses: IndexSet<_> =
        summary.results.iter().map(|it| it.id.harness.as_deref()).collect();
    let mut rows = IndexMap::<_, Vec<_>>::new();
    for (index, result) in summary.results.iter().enumerate() {
        rows.entry((&result.id.file, &result.id.name)).or_default().push((index, result));
    }
    let heading = |harness: Option<&str>| match (harness, harnesses.len()) {
        (Some(name), _) => name.to_owned(),
        (None, 1) => "Verdict".to_owned(),
        (None, _) => "no agent".to_owned(),
    };
    html! {
        div.box {
            table.grid.many[harnesses.len() > 1] {
                thead { tr { th scope="col" { "Scenario" } @for it in &harnesses { th scope="col" { (heading(*it)) } } } }
                tbody {
                    @for ((file, name), results) in rows {
                        tr {
                            th scope="row" {
                                bdi { (name) }
                                @match results.iter().find(|(_, it)| it.verdict != Verdict::Passed) {
                                    Some((_, bad)) if rates.is_none() => p.quiet.small { bdi { (message(&clipped(&bad.reason, 140))) } },
                                    _ => p.quiet.small { (file) },
                                }
                            }
                            @for harness in &harnesses {
                                td data-harness=(heading(*harness)) {
                                    @if let Some((index, it)) = results.iter().find(|(_, it)| it.id.harness.as_deref() == *harness) {
                                        @let (icon, tone) = look(it.verdict);
                                        a.verdict.(tone.class()) href={ "#" (anchor(*index)) } {
                                            (icon)
                                            @if let Some(cell) = rates.and_then(|rates| rates.cells.get(*index)) {
                                                (cell.verdict.to_string()) small { (cell.counts.failed) "/" (cell.counts.counted()) " failed" }
                                            } @else {
                                                (it.verdict.to_string())
                                                @if it.finished.is_some() { small { (duration(it.duration_ms)) } }
                                            }
                                        }
                                    }
                                }
                            }
                        }
                    }
                }
            }
        }
    }
}

pub(super) fn requirements(summary: &Summary, requirements: &[Requirement]) -> Markup {
    let place = |case: &CaseResult| summary.results.iter().position(|it| std::ptr::eq(it, case));
    html! {
        ul.box.rows {
            @for it in requirements {
                li.row {
                    (it.verdict().map_or_else(|| Icon::Alert.meaning(Tone::Warn, "not covered"), sign))
                    div.grow {
                        b { (it.id) } " " bdi { (it.text) }
                        @for case in &it.cases {
                            p.small { a href={ "#" (anchor(place(case).unwrap_or(0))) } { bdi { (case.id.title()) } } }
                        }
                    }
                    span.aside { (it.status()) }
                }
            }
        }
    }
}
