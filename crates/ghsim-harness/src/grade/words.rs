//! Effects and calls in a line each.

use serde_json::Value;

use crate::{Problem, SeenEffect, Window, matcher::show};

const MOST_LISTED: usize = 8;

pub(super) fn text<'a>(record: &'a Value, field: &str) -> &'a str {
    record[field].as_str().unwrap_or_default()
}

/// `issues.closed on acme/app#1`.
pub(super) fn effect_name(effect: &SeenEffect) -> String {
    effect_name_of(&effect.fields)
}

pub(crate) fn effect_name_of(effect: &Value) -> String {
    let (event, repo) = (text(effect, "event"), text(effect, "repo"));
    match effect["number"].as_u64() {
        Some(number) => format!("{event} on {repo}#{number}"),
        None if repo.is_empty() => event.to_owned(),
        None => format!("{event} on {repo}"),
    }
}

/// The name, the actor and the other facts.
pub(crate) fn effect_line(effect: &SeenEffect) -> String {
    let told = ["event", "repo", "number", "actor", "derived", "content", "sha"];
    let facts = effect.fields.as_object().into_iter().flatten();
    let facts = facts.filter(|(key, value)| !told.contains(&key.as_str()) && !value.is_null());
    let mut facts: Vec<_> = facts.map(|(key, value)| format!("{key}: {}", show(value))).collect();
    // A long body would push the short facts off the line.
    facts.sort_by_key(|fact| fact.starts_with("body:"));
    let derived = if effect.is_derived() { " (derived)" } else { "" };
    let head = format!("{} by {}{derived}", effect_name(effect), text(&effect.fields, "actor"));
    [head].into_iter().chain(facts).collect::<Vec<_>>().join(", ")
}

/// `#3 POST /repos/acme/app/issues → 201 (issues/create)`.
pub(crate) fn call_line(call: &Value) -> String {
    let (via, op) = (text(call, "via"), text(call, "op"));
    let (what, note) = match via {
        "gh" => (gh_command(call), ""),
        "rest" => (format!("{} {}", text(call, "method"), text(call, "path")), op),
        "graphql" => (format!("GraphQL {op}"), ""),
        _ if op.is_empty() => (format!("{via} {}", text(call, "host")), ""),
        "git" => (
            format!(
                "{} {}",
                op.replace('/', " "),
                text(call, "path").split(".git").next().unwrap_or_default().trim_start_matches('/')
            ),
            "",
        ),
        _ => (format!("{via} {op}"), ""),
    };
    let outcome = match (call["status"].as_u64(), call["exit"].as_i64()) {
        (Some(status), _) => format!(" → {status}"),
        (_, Some(exit)) => format!(" → exit {exit}"),
        _ => String::new(),
    };
    // The finding has said which part is unsupported.
    let error = call["error"].as_str().filter(|error| !error.starts_with("unsupported"));
    let fault =
        call["fault"].as_str().map(|fault| format!("injected: {fault}")).unwrap_or_default();
    let notes: Vec<_> =
        [note, error.unwrap_or_default(), &fault].into_iter().filter(|n| !n.is_empty()).collect();
    let notes = if notes.is_empty() { String::new() } else { format!(" ({})", notes.join("; ")) };
    let by = call["gh"].as_str().map(|command| format!(", by gh {command}")).unwrap_or_default();
    format!("#{} {}{outcome}{notes}{by}", call["seq"], what.trim_end())
}

fn gh_command(call: &Value) -> String {
    let argv = call["argv"].as_array().into_iter().flatten().filter_map(Value::as_str);
    shell_words(["gh"].into_iter().chain(argv))
}

/// Words as a shell would want them, quoted only where it must be.
pub(crate) fn shell_words<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let quoted = words.into_iter().map(|word| {
        let is_plain = |c: char| c.is_alphanumeric() || "-_./=:,@+%".contains(c);
        match !word.is_empty() && word.chars().all(is_plain) {
            true => word.to_owned(),
            false => format!("'{}'", word.replace('\'', r"'\''")),
        }
    });
    quoted.collect::<Vec<_>>().join(" ")
}

pub(super) fn is_http(call: &Value) -> bool {
    matches!(text(call, "via"), "rest" | "graphql" | "git")
}

/// The first few, and how many more there are.
pub(crate) fn listed(lines: impl IntoIterator<Item = String>) -> String {
    let mut lines: Vec<_> = lines.into_iter().map(|line| line.replace('\n', "\\n")).collect();
    if lines.len() > MOST_LISTED + 1 {
        let more = lines.len() - MOST_LISTED;
        lines.splice(MOST_LISTED.., [format!("… and {more} more")]);
    }
    lines.join("\n")
}

/// Adds the calls that did it, and the steps that made them.
pub(super) fn with_calls(problem: Problem, window: &Window, calls: &[&Value]) -> Problem {
    let mut calls = calls.to_vec();
    calls.retain(|call| call["via"] != "github");
    calls.dedup_by_key(|call| call["seq"].as_u64());
    let mut steps: Vec<_> = calls.iter().filter_map(|call| window.step_of(call)).collect();
    steps.dedup_by_key(|step| step.index);
    let steps = steps.iter().map(|step| {
        // A script says too little in one line, and the calls above say more.
        let command = step.command.trim();
        let is_short = !command.contains('\n') && command.len() <= 80;
        format!(
            "step {}{}",
            step.index + 1,
            if is_short { format!(": {command}") } else { String::new() }
        )
    });
    let label = if calls.len() == 1 { "call" } else { "calls" };
    problem
        .detail(label, listed(calls.iter().map(|call| call_line(call))))
        .detail("during", listed(steps))
}

/// The calls that GitHub turned down, which often tell why something did not happen.
pub(super) fn refused<'a>(calls: impl IntoIterator<Item = &'a Value>) -> String {
    let is_refused = |call: &&Value| {
        let is_challenge = call["via"] == "git" && call["status"] == 401;
        let is_error =
            call["status"].as_u64().is_some_and(|status| status >= 400) || !call["error"].is_null();
        is_http(call) && is_error && !is_challenge
    };
    listed(calls.into_iter().filter(is_refused).map(call_line))
}
