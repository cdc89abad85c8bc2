//! How two cuts of the contracts differ, and whether that touches what ghsim serves.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::ops::Bound::{Included, Unbounded};

use anyhow::{Result, anyhow};
use apollo_compiler::ast::{Definition, Document, FieldDefinition};

use super::Contracts;

/// Operations, events or types by name, each with the text of its parts.
type Items = BTreeMap<String, Parts>;
type Parts = BTreeMap<String, String>;

pub(super) struct Change {
    verb: &'static str,
    kind: &'static str,
    name: String,
    /// Those that differ, if both cuts have the item.
    parts: Vec<String>,
    pub(super) is_served: bool,
}

/// `manifest` is the text of `served.tsv`.
pub(super) fn between(old: &Contracts, new: &Contracts, manifest: &str) -> Result<Vec<Change>> {
    let served: BTreeSet<_> = manifest.lines().filter_map(|line| line.split_once('\t')).collect();
    let mut changes = compare("operation", &operations(old), &operations(new), |id, _| {
        served.contains(&("rest", id))
    });
    changes.extend(compare("event", &events(old), &events(new), |name, _| {
        served.contains(&("event", name))
    }));
    let serves = |ty: &str, field: &str| served.contains(&("graphql", &format!("{ty}.{field}")));
    let (old, new) = (schema(old)?, schema(new)?);
    let taken_whole = value_types(&old, serves);
    changes.extend(compare("type", &types(&old), &types(&new), |ty, field| {
        serves(ty, field) || taken_whole.contains(ty)
    }));
    Ok(changes)
}

/// `serves` takes the names of an item and of its part.
fn compare(
    kind: &'static str,
    old: &Items,
    new: &Items,
    serves: impl Fn(&str, &str) -> bool,
) -> Vec<Change> {
    let none = Parts::new();
    let change = |name: String| {
        let (old, new) = (old.get(&name), new.get(&name));
        let parts = differing(old.unwrap_or(&none), new.unwrap_or(&none));
        let is_served = parts.iter().any(|part| serves(&name, part));
        let (verb, parts) = match (old, new) {
            (None, _) => ("added", Vec::new()),
            (_, None) => ("removed", Vec::new()),
            _ => ("changed", parts),
        };
        Change { verb, kind, name, parts, is_served }
    };
    differing(old, new).into_iter().map(change).collect()
}

fn differing<T: PartialEq>(old: &BTreeMap<String, T>, new: &BTreeMap<String, T>) -> Vec<String> {
    let keys: BTreeSet<_> = old.keys().chain(new.keys()).collect();
    keys.into_iter().filter(|key| old.get(*key) != new.get(*key)).cloned().collect()
}

fn operations(contracts: &Contracts) -> Items {
    let records = records(&contracts.rest);
    let operation = |line: &str| {
        let mut columns: Vec<_> = line.split('\t').collect();
        let id = columns.remove(0);
        // The link to the docs is no part of the contract.
        columns.retain(|column| !column.starts_with("https://"));
        let mut parts = with_references(&records, starting_with(&records, &format!("{id}:")));
        parts.insert("route".into(), columns.join("\t"));
        (id.to_owned(), parts)
    };
    contracts.routes.lines().map(operation).collect()
}

fn events(contracts: &Contracts) -> Items {
    let records = records(&contracts.webhooks);
    let events = records.keys().filter(|record| record.contains(':')).map(|record| {
        (record.trim_end_matches(':').replace(':', "."), with_references(&records, vec![record]))
    });
    events.collect()
}

fn records(file: &str) -> BTreeMap<&str, &str> {
    file.lines().filter_map(|line| line.split_once('\t')).collect()
}

fn starting_with<'a>(records: &BTreeMap<&'a str, &str>, prefix: &str) -> Vec<&'a str> {
    let later = records.range::<str, _>((Included(prefix), Unbounded)).map(|(name, _)| *name);
    later.take_while(|name| name.starts_with(prefix)).collect()
}

/// These records, and all that they lead to in any API version.
fn with_references<'a>(records: &BTreeMap<&'a str, &'a str>, mut waiting: Vec<&'a str>) -> Parts {
    let mut parts = Parts::new();
    while let Some(name) = waiting.pop() {
        let text = records.get(name).copied().unwrap_or_default();
        if parts.insert(name.into(), text.into()).is_none() {
            waiting.extend(text.split("\"#").skip(1).filter_map(|rest| rest.split('"').next()));
            waiting.extend(starting_with(records, &format!("{name}@")));
        }
    }
    parts
}

fn schema(contracts: &Contracts) -> Result<Document> {
    Document::parse(&contracts.graphql, "schema.graphql").map_err(|error| anyhow!("{error}"))
}

fn types(schema: &Document) -> Items {
    fn part(name: &str, text: impl fmt::Display) -> (String, String) {
        (name.into(), text.to_string())
    }
    let item = |definition: &Definition| {
        let mut parts: Parts = fields(definition).map(|field| part(&field.name, field)).collect();
        match definition {
            Definition::InputObjectTypeDefinition(input) => {
                parts.extend(input.fields.iter().map(|field| part(&field.name, &**field)));
            }
            Definition::EnumTypeDefinition(choice) => {
                parts.extend(choice.values.iter().map(|value| part(&value.value, &**value)));
            }
            Definition::UnionTypeDefinition(union) => {
                parts.extend(union.members.iter().map(|member| part(member, "")));
            }
            Definition::ObjectTypeDefinition(object) => {
                parts.extend(object.implements_interfaces.iter().map(|name| part(name, "")));
            }
            _ => {}
        }
        Some((definition.name()?.to_string(), parts))
    };
    schema.definitions.iter().filter_map(item).collect()
}

fn fields(definition: &Definition) -> impl Iterator<Item = &FieldDefinition> {
    let fields = match definition {
        Definition::ObjectTypeDefinition(object) => &object.fields[..],
        Definition::InterfaceTypeDefinition(interface) => &interface.fields[..],
        _ => &[],
    };
    fields.iter().map(|field| &**field)
}

/// The inputs, enums and unions that served fields take or give. Any change to one matters.
fn value_types(schema: &Document, serves: impl Fn(&str, &str) -> bool) -> BTreeSet<&str> {
    let named = schema.definitions.iter().filter_map(|it| Some((it.name()?.as_str(), it)));
    let definitions: BTreeMap<_, _> = named.collect();
    let mut waiting = Vec::new();
    for (ty, definition) in &definitions {
        for field in fields(definition).filter(|field| serves(ty, &field.name)) {
            waiting.push(&field.ty);
            waiting.extend(field.arguments.iter().map(|argument| &*argument.ty));
        }
    }
    let mut found = BTreeSet::new();
    while let Some(ty) = waiting.pop() {
        let name = ty.inner_named_type().as_str();
        match definitions.get(name) {
            Some(Definition::InputObjectTypeDefinition(input)) if found.insert(name) => {
                waiting.extend(input.fields.iter().map(|field| &*field.ty));
            }
            Some(Definition::EnumTypeDefinition(_) | Definition::UnionTypeDefinition(_)) => {
                found.insert(name);
            }
            _ => {}
        }
    }
    found
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let served = if self.is_served { " (served)" } else { "" };
        write!(f, "{} {} {}{served}", self.verb, self.kind, self.name)?;
        if self.parts.is_empty() { Ok(()) } else { write!(f, ": {}", self.parts.join(", ")) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SERVED: &str = "rest\ta/get\nevent\tpush\ngraphql\tQuery.a\n";

    fn sample(from: &str, to: &str) -> Contracts {
        let [routes, rest, webhooks, graphql] = [
            "a/get\tGET\t/a\thttps://docs/a\nb/get\tGET\t/b\thttps://docs/b\n",
            "a/get:200\t\"#list\"\nb/get:200\t\"number\"\nitem@2\t\"string\"\nlist\t{\"items\":\"#item\"}\n",
            "push:\t\"#sender\"\nsender\t\"object\"\nstar:created\t{}\n",
            "type Query {a(by: By): ID b: Int} input By {way: Way} enum Way {UP} enum Unused {ONE}",
        ]
        .map(|text| text.replace(from, to));
        Contracts { routes, rest, webhooks, graphql }
    }

    #[test]
    fn a_change_is_served_if_something_served_leads_to_it() {
        for (from, to, expected) in [
            ("docs/a", "docs/moved", ""),
            ("GET\t/a", "PUT\t/a", "changed operation a/get (served): route"),
            ("string", "string?", "changed operation a/get (served): item@2"),
            ("number", "integer", "changed operation b/get: b/get:200"),
            ("a/get", "c/get", "removed operation a/get (served); added operation c/get"),
            ("object", "object?", "changed event push (served): sender"),
            ("created", "made", "removed event star.created; added event star.made"),
            ("b: Int", "b: Int! c: Int", "changed type Query: b, c"),
            ("ID", "ID @deprecated", "changed type Query (served): a"),
            ("UP", "UP DOWN", "changed type Way (served): DOWN"),
            ("ONE", "TWO", "changed type Unused: ONE, TWO"),
        ] {
            let changes = between(&sample("", ""), &sample(from, to), SERVED).unwrap();
            assert_eq!(Vec::from_iter(changes.iter().map(Change::to_string)).join("; "), expected);
        }
    }
}
