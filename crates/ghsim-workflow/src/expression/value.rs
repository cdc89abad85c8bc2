use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::Value as Json;

/// What expressions compute with: JSON whose keys match in any case. A clone is cheap.
///
/// Build one from JSON with `into()`, or collect it from pairs. It prints as `${{ }}` would print it.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Number(f64),
    String(Arc<str>),
    Array(Arc<[Value]>),
    Object(Arc<IndexMap<String, Value>>),
}

impl Value {
    /// A property of an object, named in any case.
    pub fn get(&self, key: &str) -> Option<&Value> {
        let Self::Object(map) = self else { return None };
        map.get(key).or_else(|| {
            map.iter().find(|(name, _)| folded(name).eq(folded(key))).map(|(_, value)| value)
        })
    }

    pub(crate) fn is_truthy(&self) -> bool {
        match self {
            Self::Null => false,
            Self::Bool(value) => *value,
            Self::Number(number) => *number != 0.0 && !number.is_nan(),
            Self::String(text) => !text.is_empty(),
            Self::Array(_) | Self::Object(_) => true,
        }
    }

    pub fn to_json(&self) -> Json {
        match self {
            Self::Null => Json::Null,
            Self::Bool(value) => (*value).into(),
            Self::Number(number) if number.fract() == 0.0 && number.abs() < 1e15 => {
                (*number as i64).into()
            }
            Self::Number(number) => (*number).into(),
            Self::String(text) => (**text).into(),
            Self::Array(items) => items.iter().map(Self::to_json).collect(),
            Self::Object(map) => {
                map.iter().map(|(key, value)| (key.clone(), value.to_json())).collect()
            }
        }
    }

    pub(crate) fn is_primitive(&self) -> bool {
        !matches!(self, Self::Array(_) | Self::Object(_))
    }

    /// The items of an array or the values of an object.
    pub(crate) fn children(&self) -> Vec<Value> {
        match self {
            Self::Array(items) => items.to_vec(),
            Self::Object(map) => map.values().cloned().collect(),
            _ => Vec::new(),
        }
    }

    pub(crate) fn to_number(&self) -> f64 {
        match self {
            Self::Null => 0.0,
            Self::Bool(value) => f64::from(*value),
            Self::Number(number) => *number,
            Self::String(text) if text.trim().is_empty() => 0.0,
            Self::String(text) => parse_number(text.trim()).unwrap_or(f64::NAN),
            Self::Array(_) | Self::Object(_) => f64::NAN,
        }
    }

    /// The `==` operator. Arrays and objects equal only themselves.
    pub(crate) fn loosely_equals(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Array(left), Self::Array(right)) => Arc::ptr_eq(left, right),
            (Self::Object(left), Self::Object(right)) => Arc::ptr_eq(left, right),
            _ => self.compare(other) == Some(Ordering::Equal),
        }
    }

    pub(crate) fn compare(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::String(left), Self::String(right)) => Some(folded(left).cmp(folded(right))),
            _ => self.to_number().partial_cmp(&other.to_number()),
        }
    }
}

/// Upper case as .NET compares it: one letter for one, and the dotless i apart from `I`.
pub(crate) fn folded(text: &str) -> impl Iterator<Item = char> {
    text.chars().map(|letter| {
        let mut upper = letter.to_uppercase();
        match (upper.next(), upper.next()) {
            (Some(upper), None) if letter != 'ı' => upper,
            _ => letter,
        }
    })
}

pub(crate) fn parse_number(text: &str) -> Option<f64> {
    for (prefix, radix) in [("0x", 16), ("0o", 8)] {
        if let Some(digits) = text.strip_prefix(prefix).filter(|digits| !digits.starts_with('+')) {
            return u32::from_str_radix(digits, radix).ok().map(f64::from);
        }
    }
    // Rust would also take `inf` and `nan`.
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let numeric = unsigned == "Infinity"
        || unsigned.starts_with(|first: char| first.is_ascii_digit() || first == '.');
    text.parse().ok().filter(|_| numeric)
}

/// .NET's `G15` format.
fn write_number(f: &mut fmt::Formatter<'_>, number: f64) -> fmt::Result {
    if number.is_infinite() {
        return f.write_str(if number < 0.0 { "-Infinity" } else { "Infinity" });
    }
    let scientific = format!("{number:.14e}");
    let Some((digits, exponent)) = scientific.split_once('e') else { return f.write_str("NaN") };
    match exponent.parse::<i32>().unwrap_or_default() {
        // Adding zero turns -0 into 0.
        -4..15 => write!(f, "{}", scientific.parse().unwrap_or(number) + 0.0),
        exponent => {
            write!(f, "{}E{exponent:+03}", digits.trim_end_matches('0').trim_end_matches('.'))
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => Ok(()),
            Self::Bool(value) => write!(f, "{value}"),
            Self::Number(number) => write_number(f, *number),
            Self::String(text) => f.write_str(text),
            Self::Array(_) => f.write_str("Array"),
            Self::Object(_) => f.write_str("Object"),
        }
    }
}

impl From<Json> for Value {
    fn from(json: Json) -> Self {
        match json {
            Json::Null => Self::Null,
            Json::Bool(value) => Self::Bool(value),
            Json::Number(number) => Self::Number(number.as_f64().unwrap_or(f64::NAN)),
            Json::String(text) => text.into(),
            Json::Array(items) => Self::Array(items.into_iter().map(Self::from).collect()),
            Json::Object(map) => map.into_iter().collect(),
        }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::String(text.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::String(text.into())
    }
}

impl<K: Into<String>, V: Into<Value>> FromIterator<(K, V)> for Value {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(pairs: I) -> Self {
        Self::Object(Arc::new(
            pairs.into_iter().map(|(key, value)| (key.into(), value.into())).collect(),
        ))
    }
}
