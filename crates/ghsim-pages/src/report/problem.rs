//! A problem: the line of the scenario on one side, and what happened on the other.

use ghsim_harness::{Excerpt, Form, Problem, ProblemKind, Verdict};
use maud::{Markup, html};

use super::look;
use crate::kit::{Icon, Tone, diff::diff, log::log, message};

pub(super) fn look_of(problem: &Problem) -> (Icon, Tone) {
    match problem.kind.verdict() {
        _ if problem.kind == ProblemKind::Note => (Icon::Comment, Tone::Info),
        Verdict::Passed => (Icon::Alert, Tone::Warn),
        other => look(other),
    }
}

pub(super) fn problem(id: &str, problem: &Problem) -> Markup {
    let (icon, tone) = look_of(problem);
    html! {
        section.problem id=(id) style={ "--tone:var(--" (tone.class()) ")" } {
            h4 { span.sign.(tone.class()) { (icon) } bdi { (message(&problem.message)) } }
            @if problem.place.is_some() || !problem.details.is_empty() {
                div.beside {
                    @if let Some(place) = &problem.place { (excerpt(place)) }
                    @if !problem.details.is_empty() {
                        dl.details {
                            @for detail in &problem.details {
                                dt { (detail.label) }
                                dd {
                                    @match detail.form {
                                        Form::Plain => pre { (detail.text) },
                                        Form::Output => div.box { (log(detail.text.lines())) },
                                        Form::Diff => div.box { (diff(&detail.text)) },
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

fn excerpt(place: &Excerpt) -> Markup {
    let mut characters = place.text.chars();
    let mut next = |count| characters.by_ref().take(count).collect::<String>();
    let (before, marked) = (next(place.column.saturating_sub(1)), next(place.width));
    html! {
        div.excerpt {
            p.quiet.small { (place.file) ":" (place.line) }
            pre { (before.trim_start()) mark { (marked) } (next(usize::MAX)) }
        }
    }
}
