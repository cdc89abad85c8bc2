//! Settings files against the CLI's JSON Schema.

use std::path::Path;

use ghsim_yaml::{Diagnostic, Entry, FilePath, Map, Node, Place, Result, nearest_or};
use jsonschema::error::ValidationErrorKind;
use regex::Regex;
use serde_json::Value;
use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use super::Cli;
use crate::{Finding, Kind};

impl Cli<'_> {
    pub(super) fn check_settings(&self, packages: &Path, findings: &mut Vec<Finding>) {
        let name = self.name;
        let schema = match (self.schema(packages), self.config.settings.first()) {
            (Some(Ok(schema)), _) => schema,
            (Some(Err(error)), _) => {
                let place = self.config.schema.as_ref().map_or(&name.place, |it| &it.place);
                let message = format!("the schema of `{name}` is missing: {}", error.message());
                let fix = "correct the path, or save the schema that its makers publish";
                return findings.push(self.finding(Kind::CliNoSchema, place, message, fix));
            }
            (None, Some(file)) => {
                let message = format!("`{name}` has settings, but no `schema`");
                let fix =
                    "save the JSON Schema that its makers publish, and name it under `schema`";
                return findings.push(self.finding(Kind::CliNoSchema, &file.place, message, fix));
            }
            (None, None) => return,
        };
        let own = self.harness.iter().filter_map(|harness| harness.settings());
        let own = own.map(|settings| Ok(Node::from_json(&settings, &name.place)));
        for settings in own.chain(self.config.settings.iter().map(read)) {
            match settings {
                Ok(settings) => Schema { cli: name, root: &schema }.check(&settings, findings),
                Err(error) => findings.push(self.finding(
                    Kind::CannotCheck,
                    error.place().unwrap_or(&name.place),
                    error.message().to_owned(),
                    error.hint().unwrap_or("mend the file"),
                )),
            }
        }
    }

    /// Whether the schema comes with a package of the lock file.
    pub(super) fn has_packaged_schema(&self) -> bool {
        let is_inside =
            self.config.schema.as_ref().is_some_and(|it| it.starts_with("node_modules/"));
        is_inside && self.config.lock.is_some()
    }

    fn schema(&self, packages: &Path) -> Option<Result<Value>> {
        let written = self.config.schema.as_ref()?;
        let path = match self.has_packaged_schema() {
            true => packages.join(written.as_str()),
            false => written.place.resolve(written.as_str()),
        };
        Some(Node::read(path).map(|node| node.to_json()).and_then(|schema| {
            match jsonschema::validator_for(&schema) {
                Ok(_) if schema.as_object().is_some_and(|keys| !keys.is_empty()) => Ok(schema),
                Ok(_) => Err(Diagnostic::new("the file is empty")),
                Err(error) => Err(Diagnostic::new(format!("the file is no JSON Schema: {error}"))),
            }
        }))
    }
}

fn read(file: &FilePath) -> Result<Node> {
    if file.extension().is_none_or(|ending| ending != "toml") {
        return file.read_node();
    }
    let whole = Place::text(&file.path, file.read_text()?);
    let table = DeTable::parse(whole.source().text()).map_err(|error| {
        whole
            .span(error.span().unwrap_or_default())
            .error(format!("invalid TOML: {}", error.message()))
    })?;
    Ok(from_toml(&Spanned::new(table.span(), DeValue::Table(table.into_inner())), &whole))
}

fn from_toml(value: &Spanned<DeValue>, file: &Place) -> Node {
    let place = file.span(value.span());
    match value.get_ref() {
        DeValue::String(text) => Node::text(&**text, &place),
        DeValue::Datetime(time) => Node::text(time.to_string(), &place),
        DeValue::Integer(number) => Node::plain(number.to_string(), &place),
        DeValue::Float(number) => Node::plain(number.to_string(), &place),
        DeValue::Boolean(truth) => Node::plain(truth.to_string(), &place),
        DeValue::Array(items) => {
            Node::list(items.iter().map(|it| from_toml(it, file)).collect(), &place)
        }
        DeValue::Table(table) => {
            let entries = table.iter().map(|(key, value)| Entry {
                key: Node::text(&**key.get_ref(), &file.span(key.span())),
                value: from_toml(value, file),
            });
            Node::map(entries.collect::<Map>(), &place)
        }
    }
}

struct Schema<'a> {
    cli: &'a str,
    root: &'a Value,
}

impl<'a> Schema<'a> {
    fn check(&self, settings: &Node, findings: &mut Vec<Finding>) {
        let first = findings.len();
        self.keys(settings, vec![self.root], "", findings);
        let unknown: Vec<_> = findings[first..].iter().map(|it| it.name.clone()).collect();
        let (Ok(validator), json) = (jsonschema::validator_for(self.root), settings.to_json())
        else {
            return;
        };
        for error in validator.iter_errors(&json) {
            let steps = error.instance_path().as_str().split('/').skip(1);
            let steps: Vec<_> = steps.map(|it| it.replace("~1", "/").replace("~0", "~")).collect();
            let name = steps.join(".");
            let is_told = match error.kind() {
                ValidationErrorKind::AdditionalProperties { .. }
                | ValidationErrorKind::UnevaluatedProperties { .. } => true,
                ValidationErrorKind::AnyOf { .. } | ValidationErrorKind::OneOfNotValid { .. } => {
                    unknown.iter().any(|key| key.starts_with(&name))
                }
                _ => false,
            };
            let node = steps.iter().fold(settings, |node, step| {
                let item = || node.as_list()?.get(step.parse::<usize>().ok()?);
                node.get(step).or_else(item).unwrap_or(node)
            });
            if !is_told {
                let what =
                    if name.is_empty() { "the settings".into() } else { format!("`{name}`") };
                let message = format!("the schema of `{}` refuses {what}: {error}", self.cli);
                let fix = "give a value that the schema allows";
                findings.push(Finding::new(
                    Kind::CliBadSetting,
                    node.place.clone(),
                    &name,
                    message,
                    fix,
                ));
            }
        }
    }

    /// Most schemas allow keys that they do not list, so a validator would pass a renamed one.
    fn keys(&self, node: &Node, schemas: Vec<&'a Value>, path: &str, findings: &mut Vec<Finding>) {
        let parts = self.flatten(schemas);
        for (index, item) in node.as_list().into_iter().flatten().enumerate() {
            let schemas = parts.iter().filter_map(|part| part.get("items")).collect();
            self.keys(item, schemas, &format!("{path}{index}."), findings);
        }
        let listed = parts.iter().filter_map(|part| part.get("properties")?.as_object());
        let listed = listed.flat_map(|properties| properties.keys().map(String::as_str));
        let is_closed = listed.clone().next().is_some()
            || parts.iter().any(|part| part["additionalProperties"] == false);
        for entry in node.entries().filter(|entry| entry.name() != "$schema") {
            let (key, name) = (entry.name(), format!("{path}{}", entry.name()));
            let schemas: Vec<_> = parts.iter().flat_map(|part| schemas_of(part, key)).collect();
            if schemas.is_empty() && is_closed {
                let message = format!("the schema of `{}` has no setting `{name}`", self.cli);
                let fix = nearest_or(key, listed.clone(), "remove it, or look up its new name");
                findings.push(Finding::new(
                    Kind::CliUnknownSetting,
                    entry.key.place.clone(),
                    &name,
                    message,
                    fix,
                ));
            } else {
                self.keys(&entry.value, schemas, &format!("{name}."), findings);
            }
        }
    }

    /// The schemas with all that they refer to or choose among.
    fn flatten(&self, mut pending: Vec<&'a Value>) -> Vec<&'a Value> {
        let mut parts = Vec::<&Value>::new();
        while let Some(part) = pending.pop() {
            if parts.iter().any(|known| std::ptr::eq(*known, part)) {
                continue;
            }
            parts.push(part);
            let pointer = part["$ref"].as_str().and_then(|it| it.strip_prefix('#'));
            pending.extend(pointer.and_then(|pointer| self.root.pointer(pointer)));
            pending.extend(
                ["allOf", "anyOf", "oneOf"].iter().filter_map(|it| part[it].as_array()).flatten(),
            );
            pending.extend(["then", "else"].iter().filter_map(|it| part.get(it)));
        }
        parts
    }
}

/// What one schema says of a key, if it knows the key.
fn schemas_of<'a>(schema: &'a Value, key: &str) -> Vec<&'a Value> {
    let patterns = schema["patternProperties"].as_object().into_iter().flatten();
    let matching = patterns.filter(|(it, _)| Regex::new(it).map_or(true, |it| it.is_match(key)));
    let mut found: Vec<_> = matching.map(|(_, schema)| schema).collect();
    found.extend(schema["properties"].get(key));
    let others = schema.get("additionalProperties").filter(|others| match others.as_object() {
        Some(keys) if !keys.is_empty() => true,
        _ => **others != false && schema.get("properties").is_none(),
    });
    if found.is_empty() { Vec::from_iter(others) } else { found }
}
