//! `hints.yaml`: what a schema cannot tell about a request that will succeed.

use std::collections::BTreeMap;

use ghsim_yaml::Node;

use crate::identity::apps::jwt;
use crate::server::served::World;
use crate::support::{Client, Value, json};

pub(super) struct Hints {
    file: Value,
    /// The answers to the file's `things`.
    things: Value,
    /// The key that `ID` stands for: `id` for REST, and `node_id` for GraphQL.
    id: &'static str,
}

impl Hints {
    /// Makes the file's `things` in `world`.
    pub(super) fn apply(world: &World, id: &'static str) -> Self {
        let file = Node::read("tests/e2e/robustness/hints.yaml").unwrap().to_json();
        let mut hints = Self { file, things: json!({}), id };
        for (name, thing) in hints.file["things"].as_object().unwrap() {
            let thing = hints.fill(thing);
            let client = hints.client(world, &thing["as"]);
            let answer = match thing.as_str().or(thing["api"].as_str()) {
                Some(line) => {
                    let (method, url) = line.split_once(' ').unwrap();
                    client.send(
                        method,
                        url,
                        thing.get("body").map_or(String::new(), Value::to_string),
                    )
                }
                None => client.graphql(thing["graphql"].as_str().unwrap(), json!({})),
            };
            let is_made = answer.status < 400 && answer.json["errors"].is_null();
            assert!(is_made, "{name}: {}", answer.text());
            hints.things[name] = answer.json;
        }
        hints
    }

    /// `name` is a user or a token, `jwt` for the App itself, or null for the viewer.
    pub(super) fn client(&self, world: &World, name: &Value) -> Client {
        match name.as_str() {
            None => world.api.clone(),
            Some("jwt") => world.api.bearer(&jwt(&self.things["app"]["id"], -60, 540)),
            Some(name) => {
                let variable = format!("GH_SIM_TOKEN_{}", name.to_uppercase());
                world.api.bearer(world.ready["env"][variable].as_str().unwrap())
            }
        }
    }

    /// Values by the end of the keys that take them. Any id at all is under `id`.
    pub(super) fn known(&self) -> BTreeMap<String, Vec<Value>> {
        let mut known = BTreeMap::<_, Vec<_>>::new();
        for (keys, values) in self.file["known"].as_object().unwrap() {
            let values = values.as_array().unwrap().iter().flat_map(|value| self.all(value));
            let values: Vec<_> = values.collect();
            for key in keys.split(' ') {
                known.insert(key.to_owned(), values.clone());
            }
            if keys.ends_with("id") {
                known.entry("id".into()).or_default().extend(values);
            }
        }
        known
    }

    /// The keys that the requests of an operation or mutation are to have.
    pub(super) fn given(&self, name: &str) -> serde_json::Map<String, Value> {
        let fits = |word: &str| {
            word.strip_suffix('*').map_or(word == name, |start| name.starts_with(start))
        };
        let entries = self.file["given"].as_object().unwrap().iter();
        let fitting = entries.filter(|(names, _)| names.split(' ').any(fits));
        fitting.flat_map(|(_, keys)| self.fill(keys).as_object().unwrap().clone()).collect()
    }

    /// Puts in place of each `<POINTER>` the first value there.
    fn fill(&self, value: &Value) -> Value {
        match value {
            Value::Array(items) => items.iter().map(|item| self.fill(item)).collect(),
            Value::Object(map) => {
                map.iter().map(|(key, it)| (key.clone(), self.fill(it))).collect()
            }
            _ => self.all(value).swap_remove(0),
        }
    }

    /// Every value that a scalar stands for.
    fn all(&self, value: &Value) -> Vec<Value> {
        let Some((before, rest)) = value.as_str().and_then(|text| text.split_once('<')) else {
            return vec![value.clone()];
        };
        let (pointer, after) = rest.split_once('>').unwrap();
        let step =
            |found: Vec<_>, key| found.into_iter().flat_map(|it| self.below(it, key)).collect();
        let found = pointer.split('/').fold(vec![&self.things], step);
        assert!(!found.is_empty(), "there is nothing at <{pointer}>");
        match (before, after) {
            ("", "") => found.into_iter().cloned().collect(),
            _ => self.all(&format!("{before}{}{after}", text_of(found[0])).into()),
        }
    }

    /// `*` is any key or index, and `**` any number of them.
    fn below<'a>(&self, value: &'a Value, key: &str) -> Vec<&'a Value> {
        let members = value.as_object().into_iter().flat_map(|map| map.values());
        let children = members.chain(value.as_array().into_iter().flatten());
        match key {
            "*" => children.collect(),
            "**" => {
                [value].into_iter().chain(children.flat_map(|it| self.below(it, key))).collect()
            }
            "ID" => Vec::from_iter(value.get(self.id).or(value.get("id"))),
            _ => Vec::from_iter(value.pointer(&format!("/{key}"))),
        }
    }
}

/// As it goes in a URL.
pub(super) fn text_of(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}
