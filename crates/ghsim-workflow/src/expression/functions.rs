use std::ops::RangeInclusive;

use super::value::folded;
use super::{Scope, StatusCheck, Value};
use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Function {
    Always,
    Case,
    Contains,
    EndsWith,
    Format,
    FromJson,
    HashFiles,
    Join,
    StartsWith,
    Status(StatusCheck),
    ToJson,
}

impl Function {
    /// The function of that name, with how many arguments it takes.
    pub(super) fn find(name: &str, scope: Scope) -> Option<(Self, RangeInclusive<usize>)> {
        let jobs = 0..=if scope.job_arguments { 255 } else { 0 };
        Some(match name.to_ascii_lowercase().as_str() {
            "case" => (Self::Case, 3..=255),
            "contains" => (Self::Contains, 2..=2),
            "endswith" => (Self::EndsWith, 2..=2),
            "format" => (Self::Format, 1..=255),
            "fromjson" => (Self::FromJson, 1..=1),
            "join" => (Self::Join, 1..=2),
            "startswith" => (Self::StartsWith, 2..=2),
            "tojson" => (Self::ToJson, 1..=1),
            "hashfiles" if scope.hash_files => (Self::HashFiles, 1..=255),
            "always" if scope.status => (Self::Always, 0..=0),
            "cancelled" if scope.status => (Self::Status(StatusCheck::Cancelled), 0..=0),
            "failure" if scope.status => (Self::Status(StatusCheck::Failure), jobs),
            "success" if scope.status => (Self::Status(StatusCheck::Success), jobs),
            _ => return None,
        })
    }
}

/// The bytes that an evaluation may still produce.
pub(super) struct Budget(pub usize);

impl Budget {
    pub(super) fn append(&mut self, output: &mut String, text: &str) -> Result<()> {
        // GitHub counts UTF-16.
        let bytes = 2 * text.encode_utf16().count();
        self.0 = self
            .0
            .checked_sub(bytes)
            .ok_or_else(|| Error::new("The maximum allowed memory size was exceeded"))?;
        output.push_str(text);
        Ok(())
    }
}

/// Applies a test to two primitives as text of one case.
pub(super) fn test_text(left: &Value, right: &Value, test: fn(&str, &str) -> bool) -> Value {
    let fold = |value: &Value| folded(&value.to_string()).collect::<String>();
    Value::Bool(left.is_primitive() && right.is_primitive() && test(&fold(left), &fold(right)))
}

pub(super) fn contains(search: &Value, item: &Value) -> Value {
    match search {
        Value::Array(items) => {
            Value::Bool(items.iter().any(|candidate| candidate.loosely_equals(item)))
        }
        _ => test_text(search, item, |text, part| text.contains(part)),
    }
}

pub(super) fn join(items: &Value, separator: Option<&Value>, budget: &mut Budget) -> Result<Value> {
    let Value::Array(items) = items else {
        return Ok(if items.is_primitive() { items.to_string().into() } else { "".into() });
    };
    let separator = separator
        .filter(|value| value.is_primitive())
        .map_or_else(|| ",".to_owned(), Value::to_string);
    let mut output = String::new();
    for (index, item) in items.iter().enumerate() {
        if index > 0 {
            budget.append(&mut output, &separator)?;
        }
        budget.append(&mut output, &item.to_string())?;
    }
    Ok(output.into())
}

/// `argument` is asked only for what the pattern uses, since GitHub evaluates no other.
pub(super) fn format(
    pattern: &str,
    budget: &mut Budget,
    mut argument: impl FnMut(usize, &mut Budget) -> Option<Result<Value>>,
) -> Result<Value> {
    let fault = |what: &str| Error::new(format!("The following format string {what}: {pattern}"));
    let mut output = String::new();
    let mut rest = pattern;
    while let Some(brace) = rest.find(['{', '}']) {
        budget.append(&mut output, &rest[..brace])?;
        rest = &rest[brace..];
        if rest.starts_with("{{") || rest.starts_with("}}") {
            budget.append(&mut output, &rest[..1])?;
            rest = &rest[2..];
            continue;
        }
        let (index, after) = rest
            .strip_prefix('{')
            .and_then(|inner| inner.split_once('}'))
            .filter(|(digits, _)| !digits.starts_with('+'))
            .and_then(|(digits, after)| Some((digits.parse::<u8>().ok()?, after)))
            .ok_or_else(|| fault("is invalid"))?;
        let value = argument(index.into(), budget)
            .ok_or_else(|| fault("references more arguments than were supplied"))??;
        budget.append(&mut output, &value.to_string())?;
        rest = after;
    }
    budget.append(&mut output, rest)?;
    Ok(output.into())
}

pub(super) fn from_json(text: &str) -> Result<Value> {
    if text.trim().is_empty() {
        return Err(Error::new(
            "Error reading JToken from JsonReader. Path '', line 0, position 0.",
        ));
    }
    serde_json::from_str::<serde_json::Value>(text)
        .map(Value::from)
        .map_err(|error| Error::new(format!("Error parsing fromJson: {error}")))
}

pub(super) fn to_json(value: &Value, budget: &mut Budget) -> Result<Value> {
    let mut output = String::new();
    budget.append(&mut output, &format!("{:#}", value.to_json()))?;
    Ok(output.into())
}
