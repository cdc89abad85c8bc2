use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;
use std::time::Duration;

use ghsim_yaml::{Diagnostic, Result, deserialize_with};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

const DAY: u64 = 86_400_000;
/// Each unit's names, the shortest first, and its milliseconds.
const UNITS: [(&[&str], u64); 8] = [
    (&["y", "yr", "year"], 365 * DAY),
    (&["mo", "month"], 30 * DAY),
    (&["w", "wk", "week"], 7 * DAY),
    (&["d", "day"], DAY),
    (&["h", "hr", "hour"], 3_600_000),
    (&["m", "min", "minute"], 60_000),
    (&["s", "sec", "second"], 1000),
    (&["ms", "millisecond"], 1),
];
/// Keeps every sum of times far from overflow.
const MAX_YEARS: u64 = 1000;
const CURE: &str = "write a number and a unit, such as `500ms`, `90s`, `1h30m` or `15d`";

/// A length of time such as `500ms`, `1h30m` or `2 weeks`. A month has 30 days, and a year 365.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Length(pub Duration);

impl Length {
    pub fn parse(text: &str) -> Result<Self> {
        let refuse = |why: &str| Diagnostic::new(format!("`{text}` {why}")).with_hint(CURE);
        let lower = text.trim().to_lowercase();
        if lower == "0" {
            return Ok(Self::default());
        }
        let (mut rest, mut milliseconds) = (lower.as_str(), 0.0);
        loop {
            let (number, after) = split(rest, |c| c.is_ascii_digit() || c == '.');
            let (unit, after) = split(after.trim_start(), char::is_alphabetic);
            let number: f64 = number.parse().map_err(|_| refuse("is not a length of time"))?;
            let named = |name: &str| UNITS.iter().find(|(names, _)| names.contains(&name));
            let Some((_, size)) = named(unit).or_else(|| named(unit.strip_suffix('s')?)) else {
                let is_bare = unit.is_empty() && after.is_empty();
                return Err(refuse(if is_bare {
                    "has no unit"
                } else {
                    "is not a length of time"
                }));
            };
            milliseconds += number * *size as f64;
            rest = after.trim_start_matches([' ', ',']);
            if rest.is_empty() {
                break;
            }
        }
        if milliseconds > (MAX_YEARS * 365 * DAY) as f64 {
            return Err(Diagnostic::new(format!("`{text}` is more than {MAX_YEARS} years")));
        }
        Ok(Self(Duration::from_millis(milliseconds.round() as u64)))
    }
}

fn split(text: &str, belongs: fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !belongs(c)).unwrap_or(text.len()))
}

impl Deref for Length {
    type Target = Duration;

    fn deref(&self) -> &Duration {
        &self.0
    }
}

/// In the largest unit, up to days, that divides it.
impl fmt::Display for Length {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let all = self.as_millis() as u64;
        let unit = UNITS.iter().find(|(_, size)| *size <= DAY && all.is_multiple_of(*size));
        match unit.filter(|_| all > 0) {
            Some((names, size)) => write!(f, "{}{}", all / size, names[0]),
            None => f.write_str("0s"),
        }
    }
}

impl Serialize for Length {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Length {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserialize_with(deserializer, |node| {
            let text =
                node.as_str().ok_or_else(|| node.expected("a length of time").with_hint(CURE))?;
            Self::parse(text.strip_prefix('+').unwrap_or(text))
        })
    }
}

impl JsonSchema for Length {
    fn schema_name() -> Cow<'static, str> {
        "Duration".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string", "examples": ["500ms", "90s", "1h30m", "15d"]})
    }
}
