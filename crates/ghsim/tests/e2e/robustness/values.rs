//! Values for a request, made from its schema: mostly ones that the world knows, and some odd ones.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use crate::support::{Value, json};

/// The schemas by name, in the short form that `ghsim_spec` describes.
static RECORDS: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
    let file = include_str!("../../../../ghsim-spec/contracts/rest.tsv");
    file.lines().filter_map(|line| line.split_once('\t')).collect()
});

const ODD_TEXTS: [&str; 20] = [
    "",
    " ",
    "0",
    "-1",
    "99999999999999999999",
    "..",
    "a/../..",
    "/",
    "refs/",
    "refs/heads/",
    "a:b...",
    "\0",
    "\r\n",
    "İé\u{202e}😀",
    "%",
    "*[{(\\",
    "@ #1 fixes #99999999999",
    "0000000000000000000000000000000000000000",
    "9999-12-31T23:59:59-23:59",
    "0000-01-01T00:00:00Z",
];
const ODD_NUMBERS: [i64; 7] = [0, -1, 101, i32::MAX as i64, u32::MAX as i64, i64::MAX, i64::MIN];

pub(super) fn record(name: &str) -> Option<Value> {
    RECORDS.get(name).map(|json| serde_json::from_str(json).unwrap())
}

pub(super) struct Values {
    pub random: fastrand::Rng,
    /// What the world has, by the last word of the key that would hold it.
    pub known: BTreeMap<String, Vec<Value>>,
    /// The chance that a value is odd.
    pub oddness: f32,
    /// The chance that an optional key is there.
    pub fullness: f32,
}

impl Values {
    pub(super) fn is_odd(&mut self) -> bool {
        self.random.f32() < self.oddness
    }

    fn takes_option(&mut self) -> bool {
        self.random.f32() < self.fullness
    }

    fn length(&mut self) -> usize {
        if self.is_odd() { *self.pick(&[0, 2, 3]) } else { 1 }
    }

    pub(super) fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.random.usize(..items.len())]
    }

    pub(super) fn odd_text(&mut self) -> String {
        match self.random.u8(..12) {
            0 => "aé".repeat(*self.pick(&[25, 45, 64, 128, 2000])),
            _ => (*self.pick(&ODD_TEXTS)).into(),
        }
    }

    /// A known value for `key`, or for the longest end of it that has any.
    pub(super) fn known(&mut self, key: &str) -> Option<Value> {
        let key = key.replace(['_', '-'], "").to_lowercase();
        let singular = key.strip_suffix('s').unwrap_or(&key);
        let mut ends =
            [&key, singular].into_iter().flat_map(|key| (0..key.len()).map(|at| &key[at..]));
        let values = ends.find_map(|end| self.known.get(end))?.clone();
        Some(self.pick(&values).clone())
    }

    pub(super) fn text(&mut self, key: &str) -> String {
        match self.known(key) {
            _ if self.is_odd() => self.odd_text(),
            Some(Value::String(text)) => text,
            Some(other) => other.to_string(),
            None => format!("word{}", self.random.u8(..3)),
        }
    }

    pub(super) fn number(&mut self, key: &str) -> Value {
        match self.known(key).filter(Value::is_number) {
            _ if self.is_odd() => json!(self.pick(&ODD_NUMBERS)),
            known => known.unwrap_or(json!(self.random.u8(1..3))),
        }
    }

    /// A value for `key` that has the schema's shape, unless it is odd enough to break that too.
    pub(super) fn of(&mut self, key: &str, schema: &Value) -> Value {
        if self.is_odd() && self.random.u8(..8) == 0 {
            return self
                .pick(&[json!(null), json!([[]]), json!({}), json!(1.5), json!(true)])
                .clone();
        }
        let types = schema.as_str().or(schema["type"].as_str()).unwrap_or_default();
        if let Some(name) = types.strip_prefix('#') {
            return self.of(key, &record(name).unwrap());
        } else if let Some(members) = schema["enum"].as_array() {
            return self.pick(members).clone();
        } else if schema["format"] == "date-time" {
            return self.text("time").into();
        } else if let Some(branches) = schema["oneOf"].as_array().or(schema["anyOf"].as_array())
            && schema["properties"].is_null()
        {
            let branch = self.pick(branches);
            return self.of(key, branch);
        }
        let types: Vec<_> = types.trim_end_matches('?').split('|').collect();
        match *self.pick(&types) {
            "string" => self.text(key).into(),
            "integer" | "number" => self.number(key),
            "boolean" => self.random.bool().into(),
            "array" => (0..self.length()).map(|_| self.of(key, &schema["items"])).collect(),
            _ => self.object(schema),
        }
    }

    fn object(&mut self, schema: &Value) -> Value {
        let mut object = serde_json::Map::new();
        for part in schema["allOf"].as_array().into_iter().flatten() {
            object.extend(self.of("", part).as_object().cloned().unwrap_or_default());
        }
        let required = schema["required"].as_array().cloned().unwrap_or_default();
        for (key, schema) in schema["properties"].as_object().into_iter().flatten() {
            if required.contains(&json!(key)) || self.takes_option() {
                object.insert(key.clone(), self.of(key, schema));
            }
        }
        object.into()
    }

    /// A value of a GraphQL type as introspection describes it. A key `id` names what `key` does.
    pub(super) fn input(&mut self, key: &str, ty: &Value, types: &HashMap<&str, &Value>) -> Value {
        match (ty["kind"].as_str().unwrap(), ty["name"].as_str().unwrap_or_default()) {
            ("NON_NULL", _) => self.input(key, &ty["ofType"], types),
            ("LIST", _) => {
                (0..self.length()).map(|_| self.input(key, &ty["ofType"], types)).collect()
            }
            ("ENUM", name) => {
                self.pick(types[name]["enumValues"].as_array().unwrap())["name"].clone()
            }
            ("INPUT_OBJECT", name) => {
                let mut object = serde_json::Map::new();
                for field in types[name]["inputFields"].as_array().unwrap() {
                    let (name, ty) = (field["name"].as_str().unwrap(), &field["type"]);
                    if ty["kind"] == "NON_NULL" || self.takes_option() {
                        let key = if name == "id" { format!("{key}Id") } else { name.into() };
                        object.insert(name.into(), self.input(&key, ty, types));
                    }
                }
                object.into()
            }
            (_, "Boolean") => self.random.bool().into(),
            (_, "Int" | "Float") => self.number(key),
            (_, "DateTime" | "GitTimestamp") => self.text("time").into(),
            (_, "ID") if self.is_odd() => self.text("id").into(),
            _ => self.text(key).into(),
        }
    }

    /// `sound` with the keys that only `other` has, and with a few values that are `other`'s or odd.
    pub(super) fn blend(&mut self, sound: &Value, other: &Value) -> Value {
        match sound {
            Value::Object(sound) => {
                let mut blend = other.as_object().cloned().unwrap_or_default();
                for (key, value) in sound {
                    blend.insert(key.clone(), self.blend(value, &other[key]));
                }
                blend.into()
            }
            _ if !other.is_null() && self.is_odd() => other.clone(),
            Value::Array(items) => items.iter().map(|item| self.blend(item, &other[0])).collect(),
            Value::String(_) if self.is_odd() => self.odd_text().into(),
            Value::Number(_) if self.is_odd() => json!(self.pick(&ODD_NUMBERS)),
            _ => sound.clone(),
        }
    }
}
