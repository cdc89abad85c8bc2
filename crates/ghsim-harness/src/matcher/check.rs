use std::{cmp::Ordering, fs};

use ghsim_yaml::Node;
use jiff::Timestamp;
use serde_json::Value;

use super::{Matcher, Rule};

/// How forgiving a comparison is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reading {
    /// An unquoted `1.10` or `true` also matches that text, since YAML users leave quotes off.
    Usual,
    /// As usual, and the newline that ends a program's output is optional.
    Output,
    /// Types must agree, for the JSON of a subject, where they are under test.
    Typed,
}

/// One part of a pattern that does not hold.
pub(crate) struct Mismatch<'a> {
    /// Such as `labels[0].name`; empty for the value itself.
    pub path: String,
    pub matcher: &'a Matcher,
    pub found: Option<&'a Value>,
}

impl Matcher {
    pub fn matches(&self, value: &Value) -> bool {
        self.holds(Some(value), Reading::Usual)
    }

    pub(crate) fn mismatches<'a>(
        &'a self,
        value: &'a Value,
        reading: Reading,
    ) -> Vec<Mismatch<'a>> {
        let mut mismatches = Vec::new();
        self.collect(Some(value), reading, "", &mut mismatches);
        mismatches
    }

    fn collect<'a>(
        &'a self,
        found: Option<&'a Value>,
        reading: Reading,
        path: &str,
        mismatches: &mut Vec<Mismatch<'a>>,
    ) {
        if self.holds(found, reading) {
            return;
        }
        match (&self.rule, found) {
            (Rule::Fields(fields), Some(Value::Object(object))) => {
                for (key, inner) in fields {
                    let path =
                        format!("{path}{}{}", if path.is_empty() { "" } else { "." }, name(key));
                    inner.collect(object.get(name(key)), reading, &path, mismatches);
                }
            }
            (Rule::Items(items), Some(Value::Array(values))) if items.len() == values.len() => {
                for (index, (inner, value)) in items.iter().zip(values).enumerate() {
                    inner.collect(Some(value), reading, &format!("{path}[{index}]"), mismatches);
                }
            }
            (Rule::All(parts), _) => {
                parts.iter().for_each(|part| part.collect(found, reading, path, mismatches));
            }
            _ => mismatches.push(Mismatch { path: path.to_owned(), matcher: self, found }),
        }
    }

    fn holds(&self, found: Option<&Value>, reading: Reading) -> bool {
        let value = found.unwrap_or(&Value::Null);
        let text_is = |test: &dyn Fn(&str) -> bool| {
            value.as_str().is_some_and(|text| {
                let trimmed = text
                    .strip_suffix('\n')
                    .filter(|rest| reading == Reading::Output && !rest.ends_with('\n'));
                test(text) || trimmed.is_some_and(test)
            })
        };
        match &self.rule {
            Rule::Equals if reading == Reading::Output => {
                text_is(&|text| self.node.as_str().unwrap_or_default() == text)
            }
            Rule::Equals => equals(&self.node, value, reading),
            Rule::Fields(fields) => value.as_object().is_some_and(|object| {
                fields.iter().all(|(key, inner)| inner.holds(object.get(name(key)), reading))
            }),
            Rule::Items(items) => value.as_array().is_some_and(|values| {
                items.len() == values.len()
                    && items
                        .iter()
                        .zip(values)
                        .all(|(inner, value)| inner.holds(Some(value), reading))
            }),
            Rule::Contains(inner) => match value {
                Value::String(text) => inner.node.as_str().is_some_and(|part| text.contains(part)),
                Value::Array(values) => {
                    values.iter().any(|value| inner.holds(Some(value), reading))
                }
                Value::Object(object) => {
                    object.keys().any(|key| inner.matches(&key.as_str().into()))
                }
                _ => false,
            },
            Rule::Matches(regex) => match value {
                Value::Number(number) if reading != Reading::Typed => {
                    regex.is_match(&number.to_string())
                }
                _ => text_is(&|text| regex.is_match(text)),
            },
            Rule::Glob(glob) => text_is(&|text| glob.is_match(text)),
            Rule::Golden(path) => found.is_some_and(|value| {
                fs::read(path).is_ok_and(|golden| golden == golden_text(value).as_bytes())
            }),
            Rule::Min => compare(value, &self.node, reading).is_some_and(Ordering::is_ge),
            Rule::Max => compare(value, &self.node, reading).is_some_and(Ordering::is_le),
            Rule::Absent(absent) => value.is_null() == *absent,
            Rule::Not(inner) => !inner.holds(found, reading),
            Rule::All(parts) => parts.iter().all(|part| part.holds(found, reading)),
            Rule::Any(parts) => parts.iter().any(|part| part.holds(found, reading)),
        }
    }
}

fn name(key: &Node) -> &str {
    key.as_scalar().map_or("", |key| key.text())
}

fn equals(node: &Node, value: &Value, reading: Reading) -> bool {
    match value {
        Value::Array(values) => node.as_list().is_some_and(|items| {
            items.len() == values.len()
                && items.iter().zip(values).all(|(item, value)| equals(item, value, reading))
        }),
        Value::Object(object) => node.as_map().is_some_and(|map| {
            map.len() == object.len()
                && object.iter().all(|(key, value)| {
                    map.get(key).is_some_and(|item| equals(item, value, reading))
                })
        }),
        Value::String(text) if reading != Reading::Typed => node.as_str() == Some(text),
        Value::Number(_) => compare(value, node, reading) == Some(Ordering::Equal),
        _ => node.to_json() == *value,
    }
}

fn compare(value: &Value, bound: &Node, reading: Reading) -> Option<Ordering> {
    match (value, bound.to_json()) {
        (Value::Number(a), Value::Number(b)) => match (a.as_i128(), b.as_i128()) {
            (Some(a), Some(b)) => Some(a.cmp(&b)),
            _ => a.as_f64()?.partial_cmp(&b.as_f64()?),
        },
        (Value::String(text), Value::Number(bound)) if reading != Reading::Typed => {
            text.trim().parse::<f64>().ok()?.partial_cmp(&bound.as_f64()?)
        }
        (Value::String(a), Value::String(b)) => Some(time(a)?.cmp(&time(&b)?)),
        _ => None,
    }
}

/// Nothing compares with any other, so under `not` it would hold for ever.
pub(super) fn is_bound(node: &Node) -> bool {
    let is_readable = |text: &str| text.parse::<f64>().is_ok() || time(text).is_some();
    node.to_json().is_number() || node.as_str().is_some_and(is_readable)
}

fn time(text: &str) -> Option<Timestamp> {
    text.parse().or_else(|_| format!("{text}T00:00:00Z").parse()).ok()
}

/// What a golden file holds for this value.
pub(super) fn golden_text(value: &Value) -> String {
    value.as_str().map_or_else(|| format!("{value:#}\n"), str::to_owned)
}
