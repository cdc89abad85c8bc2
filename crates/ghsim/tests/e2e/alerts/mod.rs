mod code;
mod dependabot;
mod secrets;

use crate::support::{Hub, Value};

const APP: &str = "/repos/acme/app";

/// Alice is an admin, Bob may push, and Carol may read.
fn scanned(keys: &str) -> Hub {
    Hub::new(&format!(
        "now: 2026-10-07T12:00:00Z
users: {{alice: {{}}, bob: {{}}, carol: {{}}}}
tokens:
  ci: {{app: github-actions, repos: [acme/app], permissions: {{security_events: write}}}}
  scoped: {{user: alice, scopes: [security_events]}}
repos:
  acme/lib: {{}}
  acme/secret: {{private: true}}
  acme/app:
    collaborators: {{bob: write, carol: read}}
    {}",
        keys.trim()
    ))
}

#[track_caller]
fn numbers(hub: &Hub, scanner: &str, query: &str) -> Value {
    hub.get(&format!("{APP}/{scanner}/alerts?{query}")).each("", "number")
}
