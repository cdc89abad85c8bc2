//! Trees to and from JSON values.

use serde::{Serialize, Serializer};
use serde_json::{Number, Value as Json};

use crate::{Entry, Node, Place, Scalar, Value};

impl Node {
    /// A tree in which every node has the one given place.
    pub fn from_json(json: &Json, place: &Place) -> Self {
        match json {
            Json::Null => Self::null(place),
            Json::Bool(_) | Json::Number(_) => Self::plain(json.to_string(), place),
            Json::String(text) => Self::text(text.as_str(), place),
            Json::Array(items) => {
                Self::list(items.iter().map(|item| Self::from_json(item, place)).collect(), place)
            }
            Json::Object(object) => {
                let entries = object.iter().map(|(key, value)| Entry {
                    key: Self::text(key.as_str(), place),
                    value: Self::from_json(value, place),
                });
                Self::map(entries.collect(), place)
            }
        }
    }

    /// Types scalars by YAML 1.2. What JSON would damage stays text: `007`, `.inf`, a huge integer.
    pub fn to_json(&self) -> Json {
        match &self.value {
            Value::Scalar(scalar) => scalar_to_json(scalar),
            Value::List(items) => items.iter().map(Self::to_json).collect(),
            Value::Map(map) => map.entries().map(|e| (e.name(), e.value.to_json())).collect(),
        }
    }
}

pub(crate) fn scalar_to_json(scalar: &Scalar) -> Json {
    if scalar.is_null() {
        return Json::Null;
    }
    let typed = scalar.as_bool().map(Json::Bool).or_else(|| number(scalar).map(Json::Number));
    typed.unwrap_or_else(|| scalar.text().into())
}

fn number(scalar: &Scalar) -> Option<Number> {
    let float = scalar.as_f64()?;
    let text = scalar.text();
    if matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..]) {
        None
    } else if let Some(integer) = crate::scalar::integer(text) {
        Number::from_i128(integer)
    } else {
        Number::from_f64(float).filter(|_| text.contains(['.', 'e', 'E']))
    }
}

impl Serialize for Node {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_json().serialize(serializer)
    }
}

/// Respells the two things that JSON allows and the YAML parser refuses: some tabs, and characters
/// escaped as surrogate pairs. Any other text is returned as it is.
pub(crate) fn as_yaml(text: String) -> String {
    let needs_it = text.contains('\t') || text.contains("\\u");
    if !needs_it || serde_json::from_str::<serde::de::IgnoredAny>(&text).is_err() {
        return text;
    }
    let (mut yaml, mut rest) = (String::with_capacity(text.len()), text.as_str());
    while let Some(backslash) = rest.find('\\') {
        yaml.push_str(&rest[..backslash]);
        let escape = &rest[backslash..];
        let pair =
            escape.get(..12).and_then(|pair| serde_json::from_str(&format!("\"{pair}\"")).ok());
        match pair.filter(|wide: &char| wide.len_utf16() == 2) {
            Some(wide) if escape.starts_with("\\u") => {
                yaml.push(wide);
                rest = &escape[12..];
            }
            _ => {
                yaml.push_str(&escape[..2]);
                rest = &escape[2..];
            }
        }
    }
    (yaml + rest).replace('\t', "  ")
}
