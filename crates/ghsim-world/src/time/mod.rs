//! Times and lengths of time, as people write them.

mod date;
mod length;

use std::borrow::Cow;

use ghsim_yaml::{Node, Result, deserialize_with};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer};

pub use length::Length;

/// A date, or a time relative to the world's `now`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum When {
    /// Seconds since the Unix epoch.
    At(i64),
    /// Seconds after `now`, so negative for the past.
    FromNow(i64),
}

impl When {
    /// Seconds since the Unix epoch, given `now` in the same unit.
    pub fn seconds(self, now: i64) -> i64 {
        match self {
            Self::At(seconds) => seconds,
            Self::FromNow(offset) => now + offset,
        }
    }

    fn read(node: &Node) -> Result<Self> {
        const DAY: i64 = 24 * 60 * 60;
        let text = node.as_str().ok_or_else(|| node.expected("a time").with_hint(date::CURE))?;
        let text = text.trim().to_lowercase().replace('−', "-");
        let seconds = |text: &str| Length::parse(text).map(|length| length.as_secs() as i64);
        let past = text.strip_prefix('-').or_else(|| text.strip_suffix(" ago"));
        let future = text.strip_prefix('+').or_else(|| text.strip_prefix("in "));
        let offset = match (text.as_str(), past, future) {
            ("now" | "today", ..) => Ok(0),
            ("yesterday", ..) => Ok(-DAY),
            ("tomorrow", ..) => Ok(DAY),
            (_, Some(length), _) => seconds(length).map(|seconds| -seconds),
            (_, _, Some(length)) => seconds(length),
            _ if seconds(&text).is_ok() => {
                let error = node.error(format!("`{text}` could be in the past or in the future"));
                return Err(error.with_hint(format!("write `-{text}` or `+{text}`")));
            }
            _ => return date::parse(node).map(Self::At),
        };
        offset.map(Self::FromNow)
    }
}

impl<'de> Deserialize<'de> for When {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserialize_with(deserializer, Self::read)
    }
}

impl JsonSchema for When {
    fn schema_name() -> Cow<'static, str> {
        "Time".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "A date, or a time relative to `now`.",
            "type": "string",
            "examples": ["2026-10-07T12:00:00Z", "-20d", "+1w"],
        })
    }
}
