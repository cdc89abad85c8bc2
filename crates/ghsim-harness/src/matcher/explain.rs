//! Mismatches in words.

use std::{fs, path::Path, time::Duration};

use ghsim_yaml::{Node, closest};
use serde_json::Value;
use similar::TextDiff;

use super::{Mismatch, OPERATORS, Rule, check::golden_text};
use crate::{GoldenUpdate, Problem};

/// Points `problem` at the first mismatch, and adds what each expected and found.
pub(crate) fn explain(mut problem: Problem, mismatches: &[Mismatch]) -> Problem {
    if let Some(first) = mismatches.first() {
        problem = problem.at(first.matcher.place());
    }
    let updates: Option<Vec<_>> = mismatches.iter().map(Mismatch::update).collect();
    problem.updates = updates.unwrap_or_default();
    mismatches.iter().fold(problem, |problem, mismatch| mismatch.add_to(problem))
}

impl Mismatch<'_> {
    pub(crate) fn update(&self) -> Option<GoldenUpdate> {
        let Rule::Golden(path) = &self.matcher.rule else { return None };
        Some(GoldenUpdate { path: path.clone(), content: golden_text(self.found?) })
    }

    fn add_to(&self, problem: Problem) -> Problem {
        let lead = if self.path.is_empty() { String::new() } else { format!("{}: ", self.path) };
        let (rule, node) = (&self.matcher.rule, &self.matcher.node);
        let text = self.found.and_then(Value::as_str);
        if let (Rule::Golden(path), Some(found)) = (rule, self.found) {
            return golden(problem, &lead, path, &golden_text(found));
        }
        if let (Rule::Equals, Some(expected), Some(text)) = (rule, node.as_str(), text)
            && (has_lines(expected) || has_lines(text))
        {
            let problem = problem.detail("expected", format!("{lead}the lines marked -"));
            let problem = problem.detail("found", "the lines marked +");
            return problem.diff("diff", diff(expected, text));
        }
        let problem = problem.detail("expected", format!("{lead}{}", self.expected()));
        let problem = match (text, self.found) {
            (Some(text), _) if has_lines(text) => problem.output("found", text),
            (_, Some(Value::Array(items))) if matches!(rule, Rule::Items(_)) => {
                let found = show(&Value::Array(items.clone()));
                problem.detail("found", format!("{lead}a list of {}: {found}", items.len()))
            }
            (_, found) => problem.detail("found", lead + &found.map_or("nothing".into(), show)),
        };
        problem.help(self.hint().unwrap_or_default())
    }

    fn expected(&self) -> String {
        let node = &self.matcher.node;
        let text = node.as_str().unwrap_or_default();
        let is_text = self.found.is_some_and(Value::is_string);
        let value = match node.as_scalar() {
            Some(_) => show(&node.to_json()),
            None => flow(node),
        };
        match &self.matcher.rule {
            Rule::Items(items) => format!("a list of {}: {value}", items.len()),
            Rule::Contains(_) if is_text => format!("text that contains {value}"),
            Rule::Contains(_) => format!("something that contains {value}"),
            Rule::Matches(_) => format!("text that matches /{text}/"),
            Rule::Glob(_) => format!("text like {value}"),
            Rule::Golden(path) => format!("the text of {}", path.display()),
            Rule::Min => format!("at least {text}"),
            Rule::Max => format!("at most {text}"),
            Rule::Absent(true) => "nothing".to_owned(),
            Rule::Absent(false) => "a value".to_owned(),
            Rule::Not(_) => format!("not {value}"),
            Rule::Any(_) => format!("one of {value}"),
            Rule::Equals | Rule::Fields(_) | Rule::All(_) => value,
        }
    }

    /// The slip that is easy to overlook, if it is one.
    fn hint(&self) -> Option<String> {
        let (node, found) = (&self.matcher.node, self.found?);
        match (&self.matcher.rule, found) {
            (Rule::Fields(_), _) if !found.is_object() => node.entries().find_map(|entry| {
                let likely =
                    closest(entry.name(), OPERATORS).filter(|&word| word != entry.name())?;
                Some(format!("`{}` is not a matcher; did you mean `{likely}`?", entry.name()))
            }),
            (Rule::Equals, Value::String(text)) => {
                let expected = node.as_str()?;
                if expected.trim() == text.trim() && expected != text {
                    Some("they differ only in the space around them".to_owned())
                } else if expected.to_lowercase() == text.to_lowercase() && expected != text {
                    Some("they differ only in case".to_owned())
                } else {
                    let is_part =
                        expected != text && !expected.is_empty() && text.contains(expected);
                    is_part.then(|| format!("to match a part, write {{contains: {}}}", flow(node)))
                }
            }
            (Rule::Equals, Value::Number(_) | Value::Bool(_)) => (node.as_str()? == show(found))
                .then(|| "the quotes make the expected value text; leave them off".to_owned()),
            _ => None,
        }
    }
}

fn golden(problem: Problem, lead: &str, path: &Path, found: &str) -> Problem {
    let name = path.display();
    match fs::read(path) {
        Ok(golden) => problem
            .detail("expected", format!("{lead}the text of {name}, marked -"))
            .diff("diff", diff(&String::from_utf8_lossy(&golden), found))
            .help("if the new text is right, run again with --update"),
        Err(error) => problem
            .detail(
                "expected",
                format!("{lead}the text of {name}, which cannot be read: {}", error.kind()),
            )
            .output("found", found)
            .help("run again with --update to write it"),
    }
}

fn has_lines(text: &str) -> bool {
    text.trim_end().contains('\n')
}

fn diff(expected: &str, found: &str) -> String {
    let mut config = TextDiff::configure();
    let diff = config.timeout(Duration::from_secs(1)).diff_lines(expected, found);
    // A carriage return is otherwise a difference that nobody sees.
    diff.unified_diff().context_radius(2).to_string().replace('\r', "␍")
}

/// A value on one line.
pub(crate) fn show(value: &Value) -> String {
    match value {
        Value::Array(items) => {
            format!("[{}]", items.iter().map(show).collect::<Vec<_>>().join(", "))
        }
        Value::Object(object) => {
            let fields = object.iter().map(|(key, value)| format!("{key}: {}", show(value)));
            format!("{{{}}}", fields.collect::<Vec<_>>().join(", "))
        }
        _ => value.to_string(),
    }
}

/// A part of a scenario on one line, as one would type it.
pub(crate) fn flow(node: &Node) -> String {
    if let Some(items) = node.as_list() {
        return format!("[{}]", items.iter().map(flow).collect::<Vec<_>>().join(", "));
    }
    let Some(scalar) = node.as_scalar() else {
        let fields =
            node.entries().map(|entry| format!("{}: {}", flow(&entry.key), flow(&entry.value)));
        return format!("{{{}}}", fields.collect::<Vec<_>>().join(", "));
    };
    let text = scalar.text();
    let is_word = text.starts_with(|c: char| c.is_alphanumeric() || c == '/')
        && text.chars().all(|c| c.is_alphanumeric() || "_-./".contains(c))
        && Node::plain(text, &node.place).to_json().is_string();
    match node.to_json() {
        Value::Null => "null".to_owned(),
        quoted @ Value::String(_) if !is_word => quoted.to_string(),
        _ => text.to_owned(),
    }
}
