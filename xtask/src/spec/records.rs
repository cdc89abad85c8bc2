//! The format of `rest.tsv` and `webhooks.tsv`, which `ghsim-spec` describes in `catalog.rs`.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use serde_json::{Map, Value, json};

/// Keywords that say nothing about which values are valid.
const NOTES: &[&str] =
    &["default", "description", "discriminator", "example", "examples", "readOnly", "title"];

const LIMITS: &[&str] = &[
    "deprecated",
    "enum",
    "maxItems",
    "maxLength",
    "maxProperties",
    "maximum",
    "minItems",
    "minLength",
    "minProperties",
    "minimum",
    "pattern",
    "required",
    "uniqueItems",
];

/// Schemas by name, each with the components that it refers to.
pub(super) struct Records<'a> {
    document: &'a Value,
    pub(super) schemas: BTreeMap<String, Value>,
}

impl<'a> Records<'a> {
    pub(super) fn new(document: &'a Value) -> Self {
        Self { document, schemas: BTreeMap::new() }
    }

    pub(super) fn add(&mut self, name: String, schema: &Value) -> Result<()> {
        // The placeholder ends the recursion of a schema that refers to itself.
        self.schemas.insert(name.clone(), Value::Null);
        let schema = self.compact(schema).with_context(|| format!("in {name}"))?;
        self.schemas.insert(name, schema);
        Ok(())
    }

    fn compact(&mut self, schema: &Value) -> Result<Value> {
        let Some(keywords) = schema.as_object() else { return Ok(schema.clone()) };
        if let Some(reference) = schema["$ref"].as_str() {
            let name = reference.trim_start_matches("#/components/schemas/");
            if !self.schemas.contains_key(name) {
                self.add(name.into(), resolve(self.document, schema)?)?;
            }
            return Ok(json!(format!("#{name}")));
        }

        let mut kept = Map::new();
        let mut types: Vec<&str> = items(&schema["type"]).filter_map(Value::as_str).collect();
        types.extend(schema["type"].as_str());
        let nullable = schema["nullable"] == true
            || types.contains(&"null")
            || items(&schema["enum"]).any(Value::is_null);
        if types != ["null"] {
            types.retain(|name| *name != "null");
        }
        let types = types.join("|") + if nullable { "?" } else { "" };
        if !types.is_empty() {
            kept.insert("type".into(), json!(types));
        }

        for (keyword, value) in keywords {
            let value = match keyword.as_str() {
                "properties" => entries(value)
                    .map(|(name, property)| Ok((name.clone(), self.compact(property)?)))
                    .collect::<Result<_>>()?,
                "allOf" | "anyOf" | "oneOf" => {
                    items(value).map(|branch| self.compact(branch)).collect::<Result<_>>()?
                }
                "items" | "additionalProperties" => self.compact(value)?,
                "format" if value == "date-time" => value.clone(),
                "format" | "nullable" | "type" => continue,
                other if LIMITS.contains(&other) => value.clone(),
                other if NOTES.contains(&other) || other.starts_with("x-") => continue,
                other => bail!("ghsim-spec does not know the keyword `{other}`"),
            };
            kept.insert(keyword.clone(), value);
        }
        Ok(if kept.len() == 1 && !types.is_empty() { json!(types) } else { kept.into() })
    }
}

pub(super) fn to_lines(schemas: &BTreeMap<String, Value>) -> String {
    schemas.iter().map(|(name, schema)| format!("{name}\t{schema}\n")).collect()
}

pub(super) fn resolve<'a>(document: &'a Value, value: &'a Value) -> Result<&'a Value> {
    let Some(reference) = value["$ref"].as_str() else { return Ok(value) };
    let target = document.pointer(reference.trim_start_matches('#'));
    resolve(document, target.with_context(|| format!("{reference} leads nowhere"))?)
}

pub(super) fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

pub(super) fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

pub(super) fn text<'a>(value: &'a Value, pointer: &str) -> Result<&'a str> {
    value.pointer(pointer).and_then(Value::as_str).with_context(|| format!("{pointer} is missing"))
}
