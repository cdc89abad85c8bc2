use std::sync::OnceLock;

use regex::Regex;
use serde_json::Value;

/// The part of JSON Schema that GitHub's descriptions use.
///
/// The files have a short form for it: `"string|integer?"` names types, with `?` for nullable, and
/// `"#issue"` refers to another record.
#[derive(Clone, Debug, Default)]
pub(crate) struct Schema {
    pub(crate) reference: Option<String>,
    /// Empty for any type.
    pub(crate) types: Vec<String>,
    pub(crate) nullable: bool,
    pub(crate) deprecated: bool,
    pub(crate) members: Vec<Value>,
    pub(crate) all_of: Vec<Schema>,
    pub(crate) any_of: Vec<Schema>,
    pub(crate) one_of: Vec<Schema>,
    pub(crate) properties: Vec<(String, Schema)>,
    pub(crate) required: Vec<String>,
    pub(crate) other_keys: OtherKeys,
    pub(crate) items: Option<Box<Schema>>,
    pub(crate) unique_items: bool,
    pub(crate) date_time: bool,
    pub(crate) pattern: Option<Pattern>,
    pub(crate) limits: Vec<(Limit, f64)>,
}

#[derive(Clone, Debug, Default)]
pub(crate) enum OtherKeys {
    #[default]
    Ignored,
    Refused,
    Typed(Box<Schema>),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Limit {
    Most(Measure),
    Least(Measure),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Measure {
    Number,
    Characters,
    Items,
    Properties,
}

#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    pub(crate) text: String,
    compiled: OnceLock<Option<Regex>>,
}

impl Pattern {
    pub(crate) fn refuses(&self, text: &str) -> bool {
        let regex = self.compiled.get_or_init(|| Regex::new(&self.text).ok());
        regex.as_ref().is_some_and(|regex| !regex.is_match(text))
    }
}

impl Schema {
    pub(crate) fn read(value: &Value) -> Self {
        let mut schema = Self::default();
        match value {
            Value::String(text) => match text.strip_prefix('#') {
                Some(name) => schema.reference = Some(name.into()),
                None => schema.read_keyword("type", value),
            },
            Value::Object(keywords) => {
                keywords.iter().for_each(|(keyword, value)| schema.read_keyword(keyword, value));
            }
            _ => {}
        }
        schema
    }

    fn read_keyword(&mut self, keyword: &str, value: &Value) {
        let text = value.as_str().unwrap_or_default();
        let list = value.as_array().into_iter().flatten();
        let mut limit = |limit| self.limits.extend(value.as_f64().map(|bound| (limit, bound)));
        match keyword {
            "maximum" => limit(Limit::Most(Measure::Number)),
            "minimum" => limit(Limit::Least(Measure::Number)),
            "maxLength" => limit(Limit::Most(Measure::Characters)),
            "minLength" => limit(Limit::Least(Measure::Characters)),
            "maxItems" => limit(Limit::Most(Measure::Items)),
            "minItems" => limit(Limit::Least(Measure::Items)),
            "maxProperties" => limit(Limit::Most(Measure::Properties)),
            "minProperties" => limit(Limit::Least(Measure::Properties)),
            "type" => {
                self.nullable = text.ends_with('?');
                let names = text.trim_end_matches('?').split_terminator('|');
                self.types = names.map(Into::into).collect();
            }
            "deprecated" => self.deprecated = *value == true,
            "enum" => self.members = list.cloned().collect(),
            "allOf" => self.all_of = list.map(Self::read).collect(),
            "anyOf" => self.any_of = list.map(Self::read).collect(),
            "oneOf" => self.one_of = list.map(Self::read).collect(),
            "properties" => {
                let properties = value.as_object().into_iter().flatten();
                self.properties = properties.map(|(k, v)| (k.clone(), Self::read(v))).collect();
            }
            "required" => self.required = list.filter_map(Value::as_str).map(Into::into).collect(),
            "additionalProperties" => {
                self.other_keys = match value {
                    Value::Bool(true) => OtherKeys::Ignored,
                    Value::Bool(false) => OtherKeys::Refused,
                    schema => OtherKeys::Typed(Box::new(Self::read(schema))),
                }
            }
            "items" => self.items = Some(Box::new(Self::read(value))),
            "uniqueItems" => self.unique_items = *value == true,
            "format" => self.date_time = text == "date-time",
            "pattern" => {
                self.pattern = Some(Pattern { text: text.into(), compiled: OnceLock::new() });
            }
            _ => {}
        }
    }

    pub(crate) fn property(&self, key: &str) -> Option<&Self> {
        self.properties.iter().find(|(name, _)| name == key).map(|(_, schema)| schema)
    }

    pub(crate) fn branches(&self) -> impl Iterator<Item = &Self> {
        self.all_of.iter().chain(&self.any_of).chain(&self.one_of)
    }

    pub(crate) fn has_type(&self, name: &str) -> bool {
        self.types.iter().any(|own| own == name)
    }
}
