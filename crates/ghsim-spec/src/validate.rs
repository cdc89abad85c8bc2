//! A validator of our own, because a refusal must read as GitHub's does, and a shared schema must
//! stay unparsed until a value reaches it.

use std::fmt;

use serde_json::{Map, Value};

use crate::{
    MAX_REPORTED,
    catalog::Schemas,
    schema::{Limit, Measure, OtherKeys, Schema},
};

/// One way in which a value breaks its schema.
pub(crate) struct Violation<'a> {
    pub(crate) pointer: String,
    /// The innermost shared schema or record, which is where an exception would go.
    pub(crate) record: &'a str,
    pub(crate) value: &'a Value,
    pub(crate) schema: &'a Schema,
    pub(crate) rule: Rule<'a>,
}

pub(crate) enum Rule<'a> {
    Type(Fragment<'a>),
    Member,
    Required(Vec<&'a str>),
    Permitted(Vec<&'a str>),
    Unique,
    DateTime,
    Pattern(&'a str),
    Limit { limit: Limit, bound: f64, actual: f64 },
    Branches { keyword: &'static str, branches: Vec<Vec<Violation<'a>>> },
}

/// What a schema is to its parent, as GitHub names it in a message.
#[derive(Clone, Copy)]
pub(crate) enum Fragment<'a> {
    Root,
    Property(&'a str),
    Keyword(&'static str),
    Branch(&'static str, usize),
}

impl fmt::Display for Fragment<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Root => f.write_str("links/0/schema"),
            Self::Property(name) => write!(f, "properties/{name}"),
            Self::Keyword(keyword) => f.write_str(keyword),
            Self::Branch(keyword, index) => write!(f, "{keyword}/{index}"),
        }
    }
}

pub(crate) fn violations<'a>(
    schemas: Schemas,
    record: &'a str,
    schema: &'a Schema,
    value: &'a Value,
) -> Vec<Violation<'a>> {
    Place { schemas, record, fragment: Fragment::Root }.check(schema, value)
}

#[derive(Clone, Copy)]
struct Place<'a> {
    schemas: Schemas,
    record: &'a str,
    fragment: Fragment<'a>,
}

impl<'a> Place<'a> {
    fn check(self, schema: &'a Schema, value: &'a Value) -> Vec<Violation<'a>> {
        if value.is_null() && schema.nullable {
            return Vec::new();
        }
        let mut found = Vec::new();
        if let Some(record) = &schema.reference
            && let Some(target) = self.schemas.get(record)
        {
            found = Self { record, ..self }.check(target, value);
        }
        found.extend(schema.all_of.iter().flat_map(|part| self.check(part, value)));
        match value {
            Value::Array(items) => found.extend(self.check_items(schema, items)),
            Value::Object(map) => found.extend(self.check_properties(schema, map)),
            _ => {}
        }
        let rules = [("anyOf", &schema.any_of), ("oneOf", &schema.one_of)]
            .into_iter()
            .filter_map(|(keyword, branches)| self.check_branches(keyword, branches, value))
            .chain(broken_rules(schema, value, self.fragment));
        let record = self.record;
        found.extend(rules.map(|rule| Violation {
            pointer: String::new(),
            record,
            value,
            schema,
            rule,
        }));
        found
    }

    /// `oneOf` is read as `anyOf`: the description's branches overlap in most of its uses.
    fn check_branches(
        self,
        keyword: &'static str,
        branches: &'a [Schema],
        value: &'a Value,
    ) -> Option<Rule<'a>> {
        let failures = branches.iter().enumerate().map(|(index, branch)| {
            let place = Self { fragment: Fragment::Branch(keyword, index), ..self };
            Some(place.check(branch, value)).filter(|found| !found.is_empty())
        });
        let branches: Vec<_> = failures.collect::<Option<_>>()?;
        (!branches.is_empty()).then_some(Rule::Branches { keyword, branches })
    }

    fn check_items(self, schema: &'a Schema, items: &'a [Value]) -> Vec<Violation<'a>> {
        let Some(schema) = &schema.items else { return Vec::new() };
        let place = Self { fragment: Fragment::Keyword("items"), ..self };
        let items = items.iter().enumerate();
        let found = items.flat_map(|(index, item)| under(index, place.check(schema, item)));
        found.take(MAX_REPORTED).collect()
    }

    fn check_properties(
        self,
        schema: &'a Schema,
        map: &'a Map<String, Value>,
    ) -> Vec<Violation<'a>> {
        let mut found = Vec::new();
        for (key, property) in &schema.properties {
            if let Some(value) = map.get(key) {
                let place = Self { fragment: Fragment::Property(key), ..self };
                found.extend(under(key, place.check(property, value)));
            }
        }
        if let OtherKeys::Typed(other) = &schema.other_keys {
            let place = Self { fragment: Fragment::Keyword("additionalProperties"), ..self };
            let others = map.iter().filter(|(key, _)| schema.property(key).is_none());
            let faults = others.flat_map(|(key, value)| under(key, place.check(other, value)));
            found.extend(faults.take(MAX_REPORTED));
        }
        found
    }
}

fn under(key: impl ToString, mut found: Vec<Violation<'_>>) -> Vec<Violation<'_>> {
    for violation in &mut found {
        let key = key.to_string().replace('~', "~0").replace('/', "~1");
        violation.pointer.insert_str(0, &format!("/{key}"));
    }
    found
}

/// The rules that look no deeper than the value itself.
fn broken_rules<'a>(schema: &'a Schema, value: &'a Value, at: Fragment<'a>) -> Vec<Rule<'a>> {
    let mut broken = Vec::new();
    if !schema.members.is_empty() && !schema.members.contains(value) {
        broken.push(Rule::Member);
    }
    if !schema.types.is_empty() && !schema.types.iter().any(|name| is_of_type(value, name)) {
        broken.push(Rule::Type(at));
    }
    for &(limit, bound) in &schema.limits {
        let actual = match limit {
            Limit::Most(what) => measure(value, what).filter(|actual| *actual > bound),
            Limit::Least(what) => measure(value, what).filter(|actual| *actual < bound),
        };
        broken.extend(actual.map(|actual| Rule::Limit { limit, bound, actual }));
    }
    match value {
        Value::String(text) => {
            if schema.date_time && !is_date_time(text) {
                broken.push(Rule::DateTime);
            }
            let pattern = schema.pattern.as_ref().filter(|pattern| pattern.refuses(text));
            broken.extend(pattern.map(|pattern| Rule::Pattern(&pattern.text)));
        }
        Value::Array(items) if schema.unique_items => {
            let distinct: std::collections::HashSet<_> = items.iter().collect();
            broken.extend((distinct.len() < items.len()).then_some(Rule::Unique));
        }
        Value::Object(map) => {
            if matches!(schema.other_keys, OtherKeys::Refused) {
                let extra = map.keys().filter(|key| schema.property(key).is_none());
                broken.extend(sorted(extra).map(Rule::Permitted));
            }
            let missing = schema.required.iter().filter(|key| !map.contains_key(*key));
            broken.extend(sorted(missing).map(Rule::Required));
        }
        _ => {}
    }
    broken
}

fn sorted<'a>(keys: impl Iterator<Item = &'a String>) -> Option<Vec<&'a str>> {
    let mut keys: Vec<_> = keys.map(String::as_str).collect();
    keys.sort_unstable();
    (!keys.is_empty()).then_some(keys)
}

fn is_of_type(value: &Value, name: &str) -> bool {
    match value {
        Value::Null => name == "null",
        Value::Bool(_) => name == "boolean",
        Value::Number(number) => name == "number" || (name == "integer" && !number.is_f64()),
        Value::String(_) => name == "string",
        Value::Array(_) => name == "array",
        Value::Object(_) => name == "object",
    }
}

fn measure(value: &Value, what: Measure) -> Option<f64> {
    let count = match what {
        Measure::Number => return value.as_f64(),
        Measure::Characters => value.as_str()?.chars().count(),
        Measure::Items => value.as_array()?.len(),
        Measure::Properties => value.as_object()?.len(),
    };
    Some(count as f64)
}

/// The shape of RFC 3339. Whether the day exists is for the handler to say.
fn is_date_time(text: &str) -> bool {
    let fits = |text: &str, shape: &str| {
        let fit = |(byte, wanted): (u8, u8)| match wanted {
            b'0' => byte.is_ascii_digit(),
            _ => byte == wanted,
        };
        text.len() == shape.len() && text.bytes().zip(shape.bytes()).all(fit)
    };
    let Some((time, rest)) = text.split_at_checked(19) else { return false };
    let zone = rest.strip_prefix('.').map_or(rest, |r| r.trim_start_matches(char::is_numeric));
    fits(time, "0000-00-00T00:00:00") && ["Z", "+00:00", "-00:00"].iter().any(|z| fits(zone, z))
}
