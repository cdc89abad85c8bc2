//! How the values in a query compare.

use std::ops::RangeInclusive;

use jiff::{Timestamp, civil, tz::Offset};

use super::query::invalid;
use crate::Result;

const DAY: i64 = 86_400;

/// A word or a phrase. It matches whole words in a row, whatever their case and punctuation.
pub struct Words(Vec<String>);

impl Words {
    pub fn new(phrase: &str) -> Self {
        Self(words(phrase).map(|(_, word)| word.to_lowercase()).collect())
    }

    pub fn are_in(&self, text: &str) -> bool {
        self.0.is_empty() || !self.places_in(text).is_empty()
    }

    /// The digits, if this is one word that could start a SHA.
    pub(super) fn sha(&self) -> Option<&str> {
        match &self.0[..] {
            [word] if word.len() >= 7 && word.chars().all(|c| c.is_ascii_hexdigit()) => Some(word),
            _ => None,
        }
    }

    /// The byte range of each match.
    pub fn places_in(&self, text: &str) -> Vec<std::ops::Range<usize>> {
        let all: Vec<_> = words(text).collect();
        let is_same = |((_, word), own): (&(usize, &str), &String)| {
            word.chars().flat_map(char::to_lowercase).eq(own.chars())
        };
        let runs = all
            .windows(self.0.len().max(1))
            .filter(|run| !self.0.is_empty() && run.iter().zip(&self.0).all(is_same));
        runs.filter_map(|run| Some(run.first()?.0..run.last().map(|(at, word)| at + word.len())?))
            .collect()
    }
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
    let (operator, value) = text.split_at(text.find(|c| !"<>=".contains(c))?);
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
    let mut quoted = false;
    let names = list.split(|c| {
        quoted ^= c == '"';
        c == ',' && !quoted
    });
    names.map(|name| name.trim_matches('"').to_lowercase()).collect()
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
        _ => match order(value) {
            std::cmp::Ordering::Less => sign.contains('<'),
            std::cmp::Ordering::Equal => sign.is_empty() || sign.contains('='),
            std::cmp::Ordering::Greater => sign.contains('>'),
        },
    }
}

pub(crate) fn split_sign(value: &str) -> (&str, &str) {
    value.split_at(value.find(|c| !"<>=".contains(c)).unwrap_or(0))
}
