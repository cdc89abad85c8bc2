//! Finished runs as one file: the grid first, then each case with its problems and its timeline.

mod case;
mod grid;
mod problem;
mod rates;
mod stages;
mod timeline;

use ghsim_harness::{
    Summary, Verdict,
    rate::Rates,
    report::{Requirement, duration},
};
use maud::{Markup, html};

use crate::kit::{Icon, Shell, Tone, blank};

const SHELL: Shell = Shell { style: include_str!("report.css"), script: include_str!("open.js") };
/// What matters most comes first.
const VERDICTS: [Verdict; 4] =
    [Verdict::Failed, Verdict::Blocked, Verdict::NotRun, Verdict::Passed];

/// Reads each result's evidence, where that is still there. With `rates`, `summary` is theirs.
pub fn report(summary: &Summary, requirements: &[Requirement], rates: Option<&Rates>) -> String {
    let counts = VERDICTS.map(|verdict| (verdict, summary.count(verdict)));
    let counts: Vec<_> = counts.into_iter().filter(|(_, count)| *count > 0).collect();
    let tally = counts.iter().map(|(verdict, count)| format!("{count} {verdict}"));
    let title = tally.reduce(|all, next| format!("{all}, {next}")).unwrap_or("No cases".into());
    let header = html! {
        div.bar {
            span.brand { (Icon::Cube) "ghsim" } span.quiet { @if rates.is_some() { "Rates" } @else { "Report" } }
            span.quiet.small.end { (summary.started.strftime("%-d %b %Y, %H:%M UTC").to_string()) }
        }
    };
    let main = html! {
        div.stack.tight {
            h1 { (title) }
            div.tally aria-hidden="true" {
                @for (verdict, count) in &counts { span.(look(*verdict).1.class()) style={ "flex:" (count) } {} }
            }
            p.quiet {
                @match rates {
                    Some(rates) => (rates::terms(rates)),
                    None => { @if summary.interrupted { "Interrupted after " } @else { "In " } (duration(summary.duration_ms)) }
                }
                " · ghsim " (summary.version)
            }
        }
        @if summary.results.is_empty() { div.box { (blank(Icon::Skipped, "Nothing was run")) } } @else {
            (grid::cases(summary, rates))
            @if let Some(rates) = rates { h2 { "Failure rates" } (rates::chart(rates, summary)) }
            @if !requirements.is_empty() { h2 { "Requirements" } (grid::requirements(summary, requirements)) }
            h2 { "Cases" }
            @for verdict in VERDICTS {
                @for (index, result) in summary.results.iter().enumerate().filter(|(_, it)| it.verdict == verdict) {
                    @match rates.and_then(|rates| rates.cells.get(index)) {
                        Some(cell) => (rates::cell(&anchor(index), result, cell)),
                        None => (case::case(&anchor(index), &result.id.title(), result)),
                    }
                }
            }
        }
    };
    SHELL.document(&title, header, main)
}

fn anchor(index: usize) -> String {
    format!("case-{}", index + 1)
}

fn look(verdict: Verdict) -> (Icon, Tone) {
    match verdict {
        Verdict::Passed => (Icon::Passed, Tone::Good),
        Verdict::Failed => (Icon::Failed, Tone::Bad),
        Verdict::Blocked => (Icon::Alert, Tone::Warn),
        Verdict::NotRun => (Icon::Skipped, Tone::Quiet),
    }
}

fn sign(verdict: Verdict) -> Markup {
    let (icon, tone) = look(verdict);
    icon.meaning(tone, &verdict.to_string())
}
