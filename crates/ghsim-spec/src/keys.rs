//! The keys of a JSON value, held against those that its schema names.

use serde_json::Value;

use crate::{
    MAX_REPORTED,
    catalog::Schemas,
    schema::{OtherKeys, Schema},
};

/// A key that the schema does not name. In a request, GitHub ignores it without a word.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownKey {
    /// Such as `output.annotations[0].mesage`.
    pub path: String,
    /// The key in that place that was probably meant. Only the first [`MAX_REPORTED`] are given one.
    pub likely: Option<&'static str>,
}

#[derive(Default)]
pub(crate) struct Keys {
    pub(crate) unknown: Vec<UnknownKey>,
    pub(crate) deprecated: Vec<String>,
}

impl Keys {
    pub(crate) fn of(schemas: Schemas, record: &str, value: &Value) -> Self {
        let mut keys = Self::default();
        keys.visit(schemas, schemas.get(record).as_slice(), value, "");
        keys
    }

    /// A key counts as known if any branch names it, so that a loose schema raises no false alarm.
    fn visit(&mut self, schemas: Schemas, candidates: &[&'static Schema], value: &Value, at: &str) {
        let parts: Vec<_> = candidates.iter().flat_map(|schema| schemas.flatten(schema)).collect();
        if let Value::Array(values) = value {
            let items: Vec<_> = parts.iter().filter_map(|part| part.items.as_deref()).collect();
            for (index, value) in values.iter().enumerate() {
                self.visit(schemas, &items, value, &format!("{at}[{index}]"));
            }
        }
        let Value::Object(map) = value else { return };
        let free_form = parts.iter().all(|part| part.properties.is_empty())
            || parts.iter().any(|part| is_free_form(part));
        for (key, value) in map {
            let path = if at.is_empty() { key.clone() } else { format!("{at}.{key}") };
            let known: Vec<_> = parts.iter().filter_map(|part| value_schema(part, key)).collect();
            if known.is_empty() && !free_form {
                let names = parts.iter().flat_map(|part| &part.properties);
                let names = names.filter(|_| self.unknown.len() < MAX_REPORTED);
                let likely = likely(key, names.map(|(name, _)| name.as_str()));
                self.unknown.push(UnknownKey { path, likely });
            } else if !known.is_empty() {
                if known.iter().any(|schema| schema.deprecated) {
                    self.deprecated.push(path.clone());
                }
                self.visit(schemas, &known, value, &path);
            }
        }
    }
}

fn is_free_form(schema: &Schema) -> bool {
    schema.has_type("object") && schema.properties.is_empty() && schema.branches().count() == 0
}

fn value_schema(schema: &'static Schema, key: &str) -> Option<&'static Schema> {
    schema.property(key).or(match &schema.other_keys {
        OtherKeys::Typed(other) => Some(&**other),
        _ => None,
    })
}

pub(crate) fn likely(key: &str, names: impl Iterator<Item = &'static str>) -> Option<&'static str> {
    let plain = |name: &str| name.to_lowercase().replace(['_', '-'], "");
    let key = plain(key);
    let names = names.filter(|name| key.len() <= 2 * name.len());
    let close = names.map(|name| (strsim::osa_distance(&key, &plain(name)), name));
    let (distance, name) = close.min_by_key(|(distance, _)| *distance)?;
    (distance <= (name.len() / 3).max(1)).then_some(name)
}
