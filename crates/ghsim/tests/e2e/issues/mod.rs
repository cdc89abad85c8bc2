mod commands;
mod comments;
mod field_values;
mod fields;
mod flags;
mod ids;
mod lifecycle;
mod links;
mod lists;
mod mutations;
mod references;
mod suggestions;
mod triage;
mod visibility;

use crate::support::{Hub, Value, json};

const APP: &str = "/repos/acme/app";

/// Alice is an admin, Bob may push, Tina may triage, and Carol is an outsider.
fn tracker(keys: &str) -> Hub {
    Hub::new(&format!(
        "now: 2026-10-07T12:00:00Z
users: {{alice: {{}}, bob: {{}}, tina: {{}}, carol: {{}}}}
tokens:
  ci: {{app: github-actions, repos: [acme/app], permissions: {{issues: write}}}}
  reader: {{user: alice, permissions: {{issues: read}}}}
repos:
  acme/lib: {{issues: [Elsewhere]}}
  acme/secret: {{private: true, issues: [Hidden], pulls: [Hidden too]}}
  acme/app:
    collaborators: {{bob: write, tina: triage}}
    {}",
        keys.trim()
    ))
}

fn issue(number: u32) -> String {
    format!("{APP}/issues/{number}")
}

fn id(hub: &Hub, number: u32) -> Value {
    hub.get(&issue(number)).ok()["id"].take()
}

fn node_id(hub: &Hub, url: &str) -> Value {
    hub.get(url).ok()["node_id"].take()
}

/// The fields of one issue, by GraphQL.
#[track_caller]
fn select(hub: &Hub, number: u32, fields: &str) -> Value {
    let query = format!(
        r#"{{repository(owner: "acme", name: "app") {{issue(number: {number}) {{{fields}}}}}}}"#
    );
    hub.data(&query, json!({}))["repository"]["issue"].take()
}

/// The payload of a mutation.
#[track_caller]
fn mutate(hub: &Hub, name: &str, input: Value, fields: &str) -> Value {
    hub.data(&mutation(name, fields), json!({"input": input}))[name].take()
}

fn mutation(name: &str, fields: &str) -> String {
    let input = name[..1].to_uppercase() + &name[1..];
    format!("mutation($input: {input}Input!) {{{name}(input: $input) {{{fields}}}}}")
}

fn timeline(hub: &Hub, number: u32) -> Value {
    hub.get(&format!("{}/timeline", issue(number))).each("", "event")
}

fn invalid(field: &str, code: &str) -> Value {
    json!({"message": "Validation Failed", "errors": [{"field": field, "code": code}]})
}
