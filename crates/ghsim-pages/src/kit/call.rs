//! A line of the call log: one row that says what happened, and opens to all that was recorded.

use ghsim_core::Effect;
use ghsim_server::{Call, Via};
use maud::{Markup, html};
use serde_json::{Map, Value};

use super::{Tone, clipped, message, tag};

/// Of one value. The log's file has the rest.
const MOST_CHARACTERS: usize = 6000;

/// Whether it went wrong, or was made to.
pub(crate) fn is_troubled(call: &Call) -> bool {
    has_failed(call) || call.fault.is_some() || !call.findings.is_empty()
}

fn has_failed(call: &Call) -> bool {
    call.error.is_some()
        || call.status.is_some_and(|status| status >= 400)
        || call.exit.is_some_and(|exit| exit != 0)
}

/// `id` is unique in the page. `page_of` tells where an effect can be seen.
pub(crate) fn row(call: &Call, id: &str, page_of: &dyn Fn(&Effect) -> Option<String>) -> Markup {
    let has_remarks = call.fault.is_some() || call.error.is_some() || !call.findings.is_empty();
    html! {
        li.call id=(id) {
            details {
                summary {
                    span.seq { (call.seq) }
                    span.via { (via(call.via)) }
                    span.what { (what(call)) }
                    span.who {
                        @if call.world { (tag(Tone::Quiet, "world")) " " }
                        @if let Some(actor) = &call.actor { (actor) }
                    }
                    span.outcome.bad[has_failed(call)] { (outcome(call)) }
                }
                (record(call))
            }
            @if has_remarks || !(call.effects.is_empty() || is_background(call)) {
                ul.consequences {
                    @if let Some(fault) = &call.fault { li { (tag(Tone::Done, "fault")) " " (fault) } }
                    @if let Some(error) = &call.error { li.bad { (clipped(error, 300)) } }
                    @for finding in &call.findings {
                        li { (tag(Tone::Warn, finding.kind)) " " (message(&finding.message)) }
                    }
                    @for effect in &call.effects { li { (effect_line(effect, page_of(effect))) } }
                }
            }
        }
    }
}

/// A run's progress and the like, which would drown what clients do if it took more than a line.
fn is_background(call: &Call) -> bool {
    call.via == Via::Github
        && !call.effects.is_empty()
        && call.effects.iter().all(|effect| effect.derived)
}

fn via(via: Via) -> &'static str {
    match via {
        Via::Rest => "REST",
        Via::Graphql => "GraphQL",
        Via::Git => "git",
        Via::Gh => "gh",
        Via::Webhook => "webhook",
        Via::Model => "model",
        Via::Network => "network",
        Via::Github => "GitHub",
    }
}

fn what(call: &Call) -> Markup {
    let host = call.host.as_deref().filter(|_| !call.via.is_http()).unwrap_or_default();
    let path = call.path.as_deref().filter(|_| call.via != Via::Graphql).unwrap_or_default();
    let method = call.method.as_deref().filter(|_| !path.is_empty()).unwrap_or_default();
    let place = clipped(&format!("{method} {host}{path}"), 160);
    html! {
        @if let Some(argv) = &call.argv {
            code { (clipped(&command(argv), 200)) }
        } @else if let Some(op) = &call.op {
            code { (op) } " " span.quiet { (place) }
        } @else if is_background(call) {
            @let events: Vec<_> = call.effects.iter().map(|effect| effect.event.as_str()).collect();
            span.quiet { (events.join(", ")) }
        } @else if call.via == Via::Github {
            span.quiet { @if call.world { "a step of the world" } @else { "GitHub acts" } }
        } @else {
            code { (place) }
        }
    }
}

fn command(argv: &[String]) -> String {
    let quoted = |word: &String| match word.contains(char::is_whitespace) || word.is_empty() {
        true => format!(" '{word}'"),
        false => format!(" {word}"),
    };
    "gh".to_owned() + &argv.iter().map(quoted).collect::<String>()
}

fn outcome(call: &Call) -> String {
    match (call.status, call.exit, call.via) {
        (Some(status), ..) => status.to_string(),
        (_, Some(exit), _) => format!("exit {exit}"),
        (.., Via::Github | Via::Network) => String::new(),
        _ => "no answer".to_owned(),
    }
}

fn effect_line(effect: &Effect, page: Option<String>) -> Markup {
    let number = effect.facts.get("number").map(|number| format!("#{number}"));
    let place = format!("{}{}", effect.repo, number.unwrap_or_default());
    let gist = ["label", "ref", "title", "body", "name", "context", "conclusion", "state"];
    let gist = gist.iter().filter_map(|key| effect.facts.get(*key)?.as_str());
    let gist: Vec<_> = gist.map(|text| clipped(text, 80)).filter(|text| !text.is_empty()).collect();
    html! {
        (tag(if effect.derived { Tone::Quiet } else { Tone::Info }, &effect.event)) " "
        @match page {
            Some(page) => a href=(page) { (place) },
            None => (place),
        }
        @for text in gist { span.quiet { " · " bdi { (text) } } }
    }
}

fn record(call: &Call) -> Markup {
    let mut all = match serde_json::json!(call) {
        Value::Object(all) => all,
        _ => Map::new(),
    };
    let is_shown = ["seq", "via", "findings", "fault", "world"];
    all.retain(|key, value| !is_shown.contains(&key.as_str()) && *value != Value::Array(vec![]));
    // A GraphQL document reads better with its line breaks than as a JSON string.
    if call.via == Via::Graphql
        && let Some(Value::Object(request)) = all.shift_remove("request")
    {
        all.extend(request);
    }
    fields(&all)
}

/// Names with their values: text as it is, and all else as JSON.
pub(crate) fn fields(all: &Map<String, Value>) -> Markup {
    html! {
        dl.fields {
            @for (name, value) in all {
                @let text = value.as_str().map_or_else(|| format!("{value:#}"), str::to_owned);
                dt { (name) }
                dd {
                    @match text.char_indices().nth(MOST_CHARACTERS) {
                        Some((end, _)) => { (&text[..end]) "…" }
                        None => (text),
                    }
                }
            }
        }
    }
}
