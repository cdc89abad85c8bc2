//! Dates in their common spellings. One without a zone is in UTC, never in the machine's zone.

use std::sync::LazyLock;

use ghsim_yaml::{Diagnostic, Node, Result};
use jiff::civil::{Date, Time};
use jiff::tz::Offset;
use regex::Regex;

pub(super) const CURE: &str = "write it as `2026-10-07`, `2026-10-07T12:00:00Z` or `-20d`";

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

static CLOCK: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let time =
        r"(?:t|at )?([0-9]{1,2}):([0-9]{2})(?::([0-9]{2})(?:[.,][0-9]+)?)? ?(?:([ap])\.?m\.?)?";
    Regex::new(&format!(r"{time} ?(?:z|utc|gmt)? ?(?:([+-])([0-9]{{1,2}}):?([0-9]{{2}})?)?")).ok()
});

/// Seconds since the Unix epoch.
pub(super) fn parse(node: &Node) -> Result<i64> {
    let text = node.as_str().unwrap_or_default().trim();
    let seconds = if let Ok(instant) = text.parse::<jiff::Timestamp>() {
        instant.as_second()
    } else if let Ok(date) = text.parse::<jiff::civil::DateTime>() {
        in_seconds(date.date(), date.time(), 0)?
    } else if let (10 | 13, Ok(epoch)) = (text.len(), text.parse::<i64>()) {
        if text.len() == 13 { epoch / 1000 } else { epoch }
    } else {
        spelt_out(text)?
    };
    // Git and GitHub both count from 1970.
    if !(0..200_000_000_000).contains(&seconds) {
        return Err(node.error(format!("`{text}` is before 1970, or thousands of years away")));
    }
    Ok(seconds)
}

fn spelt_out(text: &str) -> Result<i64> {
    let refuse = |why: &str| Diagnostic::new(format!("`{text}` {why}")).with_hint(CURE);
    let mut words: Vec<_> = text.split_whitespace().collect();
    // Git prints the year between the time and its offset.
    if let [.., time, year, offset] = &mut words[..]
        && time.contains(':')
        && year.len() == 4
        && offset.starts_with(['+', '-'])
    {
        std::mem::swap(time, year);
    }
    let lower = words.join(" ").to_lowercase();
    let (day, time, offset) =
        split_clock(&lower).ok_or_else(|| refuse("has no valid time of day"))?;

    let (mut numbers, mut named_month) = (Vec::new(), None);
    for word in day.split([' ', ',', '.', '/', '-']).filter(|word| !word.is_empty()) {
        let starts = |name: &&str| word.len() >= 3 && name.starts_with(word);
        let digits = ["st", "nd", "rd", "th"].iter().find_map(|end| word.strip_suffix(end));
        if let Ok(number) = digits.unwrap_or(word).parse::<i16>() {
            numbers.push(number);
        } else if let Some(index) = MONTHS.iter().position(starts) {
            named_month = Some(index as i16 + 1);
        } else if WEEKDAYS.iter().any(starts) || matches!(word, "of" | "utc" | "gmt") {
            continue;
        } else if day.len() < lower.len() && (3..=4).contains(&word.len()) && word.ends_with('t') {
            let error = refuse("names its zone by letters, which differ between countries");
            return Err(error.with_hint("give the offset from UTC, such as `-05:00`"));
        } else {
            return Err(refuse("is not a time"));
        }
    }
    let (year, month, day) = match (named_month, &numbers[..]) {
        (Some(month), &[year @ 1000..=9999, day] | &[day, year @ 1000..=9999]) => {
            (year, month, day)
        }
        (None, &[year @ 1000..=9999, month, day]) => (year, month, day),
        (None, &[day @ 13..=31, month, year @ 1000..=9999]) => (year, month, day),
        (None, &[month, day, year @ 1000..=9999]) if day > 12 || day == month => (year, month, day),
        (None, &[first, second, year @ 1000..=9999]) => {
            let cure =
                format!("write `{year}-{first:02}-{second:02}` or `{year}-{second:02}-{first:02}`");
            return Err(
                refuse("is ambiguous: the day or the month could come first").with_hint(cure)
            );
        }
        (Some(_), [_, _]) | (None, [_, _, _]) => {
            return Err(refuse("is ambiguous: the year needs four digits"));
        }
        _ => return Err(refuse("is not a time")),
    };
    let date = || Date::new(year, month.try_into().ok()?, day.try_into().ok()?).ok();
    in_seconds(date().ok_or_else(|| refuse("is not a day of the calendar"))?, time, offset)
}

/// The text without its time of day, that time, and its offset in seconds east of UTC.
fn split_clock(text: &str) -> Option<(String, Time, i32)> {
    let Some(found) = CLOCK.as_ref()?.captures(text) else {
        return Some((text.into(), Time::midnight(), 0));
    };
    let part = |index| found.get(index).map(|part| part.as_str());
    let number = |index| part(index).and_then(|digits| digits.parse::<i8>().ok()).unwrap_or(0);
    let hour = match (part(4), number(1)) {
        (None, hour) => hour,
        (Some(_), 13..) => return None,
        (Some(half), hour) => hour % 12 + if half == "p" { 12 } else { 0 },
    };
    let east = i32::from(number(6)) * 3600 + i32::from(number(7)) * 60;
    let time = Time::new(hour, number(2), number(3), 0).ok()?;
    Some((text.replacen(part(0)?, " ", 1), time, if part(5) == Some("-") { -east } else { east }))
}

fn in_seconds(date: Date, time: Time, offset: i32) -> Result<i64> {
    let instant = Offset::UTC.to_timestamp(date.to_datetime(time));
    let instant = instant.map_err(|_| Diagnostic::new(format!("{date} is too far away")))?;
    Ok(instant.as_second() - i64::from(offset))
}
