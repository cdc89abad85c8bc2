//! Violations in words: GitHub's own for a request, and ours for what ghsim sends.

use serde_json::Value;

use crate::{
    schema::{Limit, Measure},
    validate::{Rule, Violation},
};

/// The `message` of GitHub's 422.
pub(crate) fn refusal(violations: &[Violation]) -> Result<(), String> {
    fn collect(violation: &Violation, lines: &mut Vec<String>) {
        lines.push(sentence(violation));
        if let Rule::Branches { branches, .. } = &violation.rule {
            branches.iter().flatten().for_each(|violation| collect(violation, lines));
        }
    }
    let mut lines = Vec::new();
    violations.iter().for_each(|violation| collect(violation, &mut lines));
    if lines.is_empty() { Ok(()) } else { Err(format!("Invalid request.\n\n{}", lines.join("\n"))) }
}

/// A line for each violation, with a JSON pointer and the record that holds the rule.
pub(crate) fn report(violations: &[Violation]) -> Result<(), Vec<String>> {
    let lines: Vec<_> = closest("", violations).into_iter().map(|(_, line)| line).collect();
    if lines.is_empty() { Ok(()) } else { Err(lines) }
}

/// Of branches that all fail, only the one that came closest is worth reading. Each line comes
/// with how strongly it suggests that the branch was never meant.
fn closest(base: &str, violations: &[Violation]) -> Vec<(usize, String)> {
    let mut lines = Vec::new();
    for violation in violations {
        let pointer = format!("{base}{}", violation.pointer);
        let depth = pointer.matches('/').count();
        let weight = match &violation.rule {
            Rule::Branches { branches, .. } => {
                let reports = branches.iter().map(|branch| closest(&pointer, branch));
                let best = reports.min_by_key(|lines| lines.iter().map(|l| l.0).sum::<usize>());
                lines.extend(best.into_iter().flatten());
                continue;
            }
            Rule::Type(_) if violation.pointer.is_empty() => 10_000 / (depth + 1),
            Rule::Member if violation.schema.members.len() == 1 => 100,
            Rule::Required(keys) => keys.len(),
            _ => 1,
        };
        let problem = match &violation.rule {
            Rule::Type(_) => {
                format!("{:.80} is not {}.", violation.value.to_string(), types(violation))
            }
            Rule::Required(keys) => format!("lacks {}.", quoted(keys)),
            _ => sentence(violation),
        };
        let place = if pointer.is_empty() { "/" } else { &pointer };
        lines.push((weight, format!("{place}: {problem} (schema {})", violation.record)));
    }
    lines
}

fn sentence(violation: &Violation) -> String {
    let value = violation.value;
    match &violation.rule {
        Rule::Type(at) => format!("For '{at}', {} is not {}.", inspect(value), types(violation)),
        Rule::Member => {
            let members = inspect(&violation.schema.members.clone().into());
            format!("{} is not a member of {members}.", interpolate(value))
        }
        Rule::Required(keys) if keys.len() == 1 => format!("{} wasn't supplied.", quoted(keys)),
        Rule::Required(keys) => format!("{} weren't supplied.", quoted(keys)),
        Rule::Permitted(keys) if keys.len() == 1 => {
            format!("{} is not a permitted key.", quoted(keys))
        }
        Rule::Permitted(keys) => format!("{} are not permitted keys.", quoted(keys)),
        Rule::Unique => "Duplicate items are not allowed.".into(),
        Rule::DateTime => format!("{} is not a valid date-time.", interpolate(value)),
        Rule::Pattern(pattern) => {
            format!("{} does not match /{}/.", interpolate(value), pattern.replace('/', "\\/"))
        }
        Rule::Limit { limit, bound, actual } => beyond(*limit, *bound, *actual),
        Rule::Branches { keyword, .. } => format!("No subschema in \"{keyword}\" matched."),
    }
}

fn beyond(limit: Limit, bound: f64, actual: f64) -> String {
    let count = |one, many| format!("{bound} {}", if bound == 1.0 { one } else { many });
    let characters = count("character is", "characters are");
    let properties = count("property is", "properties are");
    let rule = match limit {
        Limit::Most(Measure::Number) => {
            return format!("{actual} must be less than or equal to {bound}.");
        }
        Limit::Least(Measure::Number) => {
            return format!("{actual} must be greater than or equal to {bound}.");
        }
        Limit::Most(Measure::Characters) => format!("Only {characters} allowed;"),
        Limit::Least(Measure::Characters) => format!("At least {characters} required; only"),
        Limit::Most(Measure::Items) => {
            format!("No more than {} allowed;", count("item is", "items are"))
        }
        Limit::Least(Measure::Items) => format!("{} required; only", count("item", "items")),
        Limit::Most(Measure::Properties) => format!("No more than {properties} allowed;"),
        Limit::Least(Measure::Properties) => format!("At least {properties} required;"),
    };
    format!("{rule} {actual} {} supplied.", if actual == 1.0 { "was" } else { "were" })
}

fn types(violation: &Violation) -> String {
    let mut names: Vec<_> = violation.schema.types.iter().map(String::as_str).collect();
    if violation.schema.nullable && names != ["null"] {
        names.push("null");
    }
    let list = match &names[..] {
        [first @ .., last] if first.len() > 1 => format!("{}, or {last}", first.join(", ")),
        _ => names.join(" or "),
    };
    format!("{} {list}", if list.starts_with(['a', 'i', 'o']) { "an" } else { "a" })
}

fn quoted(keys: &[&str]) -> String {
    format!("\"{}\"", keys.join("\", \""))
}

/// Ruby's `to_s`.
fn interpolate(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        _ => inspect(value),
    }
}

/// Ruby's `inspect`.
fn inspect(value: &Value) -> String {
    match value {
        Value::Null => "nil".into(),
        Value::Array(items) => {
            format!("[{}]", items.iter().map(inspect).collect::<Vec<_>>().join(", "))
        }
        Value::Object(map) => {
            let pair = |(key, value): (&String, _)| {
                format!("{}=>{}", inspect(&key.as_str().into()), inspect(value))
            };
            format!("{{{}}}", map.iter().map(pair).collect::<Vec<_>>().join(", "))
        }
        _ => value.to_string(),
    }
}
