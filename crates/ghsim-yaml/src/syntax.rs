//! Why a text is not YAML, with the likeliest cure.

use std::sync::Arc;

use saphyr_parser::ScanError;

use crate::place::Position;
use crate::{Diagnostic, Place, Source};

pub(crate) fn explain(source: &Arc<Source>, error: &ScanError) -> Diagnostic {
    as_json(source).unwrap_or_else(|| {
        let (line, column, info) = (error.marker().line(), error.marker().col(), error.info());
        let error = point(source, line, column).error(format!("invalid YAML: {info}"));
        error.with_hint(cure(source.text(), line, info))
    })
}

/// A file that was meant as JSON is better explained in JSON's terms.
fn as_json(source: &Arc<Source>) -> Option<Diagnostic> {
    source.path().extension().filter(|extension| *extension == "json")?;
    let error = serde_json::from_str::<serde_json::Value>(source.text()).err()?;
    let place = point(source, error.line(), error.column().saturating_sub(1));
    let text = error.to_string();
    let error = place.error(format!("invalid JSON: {}", text.split(" at line ").next()?));
    Some(error.with_hint("JSON has no comments, trailing commas, NaN or Markdown fences"))
}

fn point(source: &Arc<Source>, line: usize, column: usize) -> Place {
    let position = Position { line, column };
    Place { source: source.clone(), start: position, end: position }
}

/// `info` is what the parser says of the line with this number.
fn cure(text: &str, number: usize, info: &str) -> &'static str {
    let above = || text.lines().take(number);
    let line = text.lines().nth(number.saturating_sub(1)).unwrap_or("");
    if line.trim_start_matches(' ').starts_with('\t') {
        "indent with spaces, not tabs"
    } else if line.starts_with("<<<<<<<") || text.contains("\n=======\n") {
        "resolve the merge conflict in this file"
    } else if above().any(|line| line.starts_with("```")) {
        "remove the ``` lines of Markdown around the content"
    } else if line.contains(['“', '”', '‘', '’']) {
        "use straight quotes, not curly ones"
    } else if above()
        .any(|line| line.contains(":\u{a0}") || line.trim_start_matches(' ').starts_with('\u{a0}'))
    {
        "there is a no-break space here or above; use an ordinary one"
    } else if info.contains("mapping values are not allowed") {
        "put text that has `: ` in quotes, and check the indentation"
    } else if info.contains("anchor") {
        "put text that starts with `*` or `&` in quotes, or define the anchor further up"
    } else if info.contains("escape") {
        "inside double quotes write a backslash as `\\\\`, or use single quotes"
    } else if above().any(has_hash_in_brackets) {
        "`#` starts a comment; put a value that has one in quotes"
    } else if line.contains(": [")
        && line.contains("] ")
        && !line.trim_end().ends_with([']', '}', ','])
    {
        "put text that starts with `[` in quotes"
    } else if line.contains("{{") {
        "put a value that has `{{` in quotes"
    } else {
        "check the indentation, quotes and brackets here and just above"
    }
}

fn has_hash_in_brackets(line: &str) -> bool {
    line.split_once(" #").is_some_and(|(before, after)| {
        before.contains(['{', '[']) && after.contains(['}', ']']) && !before.contains(['"', '\''])
    })
}
