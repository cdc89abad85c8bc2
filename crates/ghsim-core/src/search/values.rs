//! How the values in a query compare.

use std::{
    cmp::Ordering,
    ops::{Range, RangeInclusive},
};

use jiff::{Timestamp, civil, tz::Offset};

use super::query::invalid;
use crate::Result;

const DAY: i64 = 86_400;

/// A word or a phrase. It matches whole words in a row, whatever their case and punctuation.
pub struct Words(Vec<String>);

impl Words {
    pub fn new(phrase: &str) -> Self {
        Self(words(phrase).map(|(_, word)| folded(word).collect()).collect())
    }

    pub(super) fn are_in(&self, text: &str) -> bool {
        self.0.is_empty() || self.places_in(text).next().is_some()
    }

    /// The digits, if this is one word that could start a SHA.
    pub(super) fn sha(&self) -> Option<&str> {
        match &self.0[..] {
            [word] if word.len() >= 7 && word.chars().all(|c| c.is_ascii_hexdigit()) => Some(word),
            _ => None,
        }
    }

    /// The byte range of each match.
    pub fn places_in(&self, text: &str) -> impl Iterator<Item = Range<usize>> {
        words(text).filter_map(move |(start, first)| {
            let (_, tail) =
                self.0.split_first().filter(|(head, _)| folded(first).eq(head.chars()))?;
            let after = start + first.len();
            let (mut rest, mut end) = (words(&text[after..]), after);
            for own in tail {
                let (at, word) = rest.next().filter(|(_, word)| folded(word).eq(own.chars()))?;
                end = after + at + word.len();
            }
            Some(start..end)
        })
    }
}

fn folded(word: &str) -> impl Iterator<Item = char> {
    word.chars().flat_map(char::to_lowercase)
}

fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let words =
        text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    words.map(move |word| (word.as_ptr().addr() - text.as_ptr().addr(), word))
}

/// `5`, `>5`, `<=5`, `1..5` or `5..*`.
pub(super) fn count_range(text: &str) -> Result<RangeInclusive<i64>> {
    range(text, |number| number.parse().ok().map(|number| number..=number)).ok_or_else(|| {
        invalid(format!("\"{text}\" is not a numeric value. Please provide an integer or a range."))
    })
}

/// As `count_range`, of days or moments, in seconds since the epoch.
pub fn time_range(text: &str) -> Result<RangeInclusive<i64>> {
    let span = |text: &str| {
        let in_utc = || Offset::UTC.to_timestamp(text.parse::<civil::DateTime>().ok()?).ok();
        let start = text.parse::<Timestamp>().ok().or_else(in_utc)?.as_second();
        Some(start..=if text.contains('T') { start } else { start + DAY - 1 })
    };
    range(text, span).ok_or_else(|| {
        invalid(format!("\"{text}\" is not a recognized date/time format. Please provide an ISO 8601 date/time value, such as YYYY-MM-DD."))
    })
}

fn range(
    text: &str,
    span: impl Fn(&str) -> Option<RangeInclusive<i64>>,
) -> Option<RangeInclusive<i64>> {
    let span = |text| if text == "*" { Some(i64::MIN..=i64::MAX) } else { span(text) };
    if let Some((from, to)) = text.split_once("..") {
        return Some(*span(from)?.start()..=*span(to)?.end());
    }
    let (operator, value) = split_sign(text);
    let (start, end) = span(value)?.into_inner();
    match operator {
        "" => Some(start..=end),
        ">" => Some(end.saturating_add(1)..=i64::MAX),
        ">=" => Some(start..=i64::MAX),
        "<" => Some(i64::MIN..=start.saturating_sub(1)),
        "<=" => Some(i64::MIN..=end),
        _ => None,
    }
}

/// The names in `a,"b, c"`.
pub(super) fn names(list: &str) -> Vec<String> {
    split_outside_quotes(list, ',').map(|name| name.trim_matches('"').to_lowercase()).collect()
}

/// Without empty parts.
pub(crate) fn split_outside_quotes(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    let parts = text.split(move |c| {
        is_quoted ^= c == '"';
        c == separator && !is_quoted
    });
    parts.filter(|part| !part.is_empty())
}

/// Whether a field's value is what is wanted: a value, a comparison, a range, or a text with `*` at
/// either end.
pub(crate) fn satisfies(own: &str, wanted: &str) -> bool {
    let order = |other: &str| match (own.parse::<f64>(), other.parse::<f64>()) {
        (Ok(own), Ok(other)) => own.total_cmp(&other),
        _ => own.cmp(other),
    };
    if let Some((low, high)) = wanted.split_once("..") {
        return (low == "*" || order(low).is_ge()) && (high == "*" || order(high).is_le());
    }
    let (sign, value) = split_sign(wanted);
    match (value.starts_with('*'), value.ends_with('*'), value.trim_matches('*')) {
        (true, true, part) => own.contains(part),
        (true, false, end) => own.ends_with(end),
        (false, true, start) => own.starts_with(start),
        _ => sign_admits(sign, order(value)),
    }
}

/// `>=5` as `>=` and `5`.
pub fn split_sign(value: &str) -> (&str, &str) {
    value.split_at(value.find(|c| !"<>=".contains(c)).unwrap_or(0))
}

/// No sign asks for what is equal.
pub(crate) fn sign_admits(sign: &str, order: Ordering) -> bool {
    match order {
        Ordering::Less => sign.contains('<'),
        Ordering::Equal => sign.is_empty() || sign.contains('='),
        Ordering::Greater => sign.contains('>'),
    }
}
