mod commands;
mod fields;
mod rules;

use crate::support::{Client, Hub, Value, json};

/// Alice is an admin, Bob may push, Tina may triage, and Carol is an outsider.
fn forum(keys: &str) -> Hub {
    Hub::new(&format!(
        "now: 2026-10-07T12:00:00Z
users: {{alice: {{}}, bob: {{}}, tina: {{}}, carol: {{}}}}
tokens:
  ci: {{app: github-actions, repos: [acme/app], permissions: {{discussions: write}}}}
  tracker: {{app: github-actions, repos: [acme/app], permissions: {{issues: write, contents: write}}}}
repos:
  acme/lib: {{}}
  acme/app:
    collaborators: {{bob: write, tina: triage}}
    {}",
        keys.trim()
    ))
}

#[track_caller]
fn repository(client: &Client, fields: &str) -> Value {
    let query = format!(r#"{{repository(owner: "acme", name: "app") {{{fields}}}}}"#);
    client.data(&query, json!({}))["repository"].take()
}

#[track_caller]
fn select(client: &Client, number: u32, fields: &str) -> Value {
    repository(client, &format!("discussion(number: {number}) {{{fields}}}"))["discussion"].take()
}

fn id(client: &Client, number: u32) -> Value {
    select(client, number, "id")["id"].take()
}

fn comment_id(client: &Client, number: u32, place: usize) -> Value {
    select(client, number, "comments(first: 9) {nodes {id}}")["comments"]["nodes"][place]["id"]
        .take()
}

fn category_id(client: &Client, slug: &str) -> Value {
    repository(client, &format!(r#"own: discussionCategory(slug: "{slug}") {{id}}"#))["own"]["id"]
        .take()
}
