//! `ghsim world diff`.

use std::path::Path;

use anyhow::Result;
use ghsim_world::{Difference, Seed};
use serde_json::Value;

use crate::exit::Exit;
use crate::terminal::{self, BAD, DIM, GOOD, WARN, printable};

/// Of one value.
const MOST_CHARACTERS: usize = 72;

pub(super) fn run(paths: [&Path; 2], json: bool) -> Result<Exit> {
    let [before, after] = Seed::open_pair(paths)?;
    let differences = before.diff(&after);
    if json {
        terminal::data(terminal::inert_json(&serde_json::to_string_pretty(&differences)?))?;
    } else if differences.is_empty() {
        terminal::say("no differences");
    } else {
        let lines: Vec<_> = differences.iter().map(describe).collect();
        terminal::data(terminal::inert(&lines.join("\n")))?;
    }
    Ok(if differences.is_empty() { Exit::GOOD } else { Exit::FAILED })
}

fn describe(difference: &Difference) -> String {
    let subject = match &difference.path[..] {
        [repos, repo, part, number, rest @ ..] if repos == "repos" && part == "issues" => {
            [&[format!("{repo}#{number}")], rest].concat().join(" ")
        }
        [repos, rest @ ..] if repos == "repos" => rest.join(" "),
        path => path.join(" "),
    };
    let subject = printable(&subject);
    match (difference.before.as_ref().map(brief), difference.after.as_ref().map(brief)) {
        (None, Some(after)) => format!("{GOOD}+{GOOD:#} {subject}{after}"),
        (Some(before), None) => format!("{BAD}-{BAD:#} {subject}{before}"),
        (Some(before), Some(after)) => {
            format!("{WARN}~{WARN:#} {subject}{before} →{}", after.trim_start_matches(':'))
        }
        (None, None) => format!("{WARN}~{WARN:#} {subject} {DIM}in details{DIM:#}"),
    }
}

/// `: value` on one short line, or nothing for a whole repository.
fn brief(value: &Value) -> String {
    let text = match value.get("title").unwrap_or(value) {
        Value::Object(_) => return String::new(),
        Value::Null => "none".into(),
        Value::String(text) if text.is_empty() => "empty".into(),
        Value::String(sha)
            if sha.len() == 40 && sha.bytes().all(|byte| byte.is_ascii_hexdigit()) =>
        {
            sha[..7].into()
        }
        Value::String(text) => text.replace('\n', "\\n"),
        other => other.to_string(),
    };
    let text = printable(&text);
    match text.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => format!(": {}…", &text[..end]),
        None => format!(": {text}"),
    }
}
