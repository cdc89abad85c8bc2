mod commands;
mod graph;

use crate::support::{Client, Hub, Value, json};

/// Alice owns acme, Bob is a member, and Carol is an outsider.
fn board(projects: &str) -> Hub {
    Hub::new(&format!(
        "now: 2026-10-07T12:00:00Z
users: {{alice: {{}}, bob: {{}}, carol: {{}}}}
orgs: {{acme: {{members: {{alice: admin, bob: member}}, teams: {{core: [bob]}}}}}}
apps: {{planner: {{permissions: {{organization_projects: write}}, installed: [acme]}}}}
tokens:
  ci: {{app: github-actions, repos: [acme/app], permissions: {{issues: write, repository_projects: write}}}}
  bot: {{app: planner}}
  narrow: {{user: alice, scopes: [repo, 'read:org']}}
  reader: {{user: alice, scopes: [repo, 'read:project']}}
repos:
  acme/app:
    milestones: [v1]
    branches: {{next: {{files: {{a.txt: a}}}}}}
    issues: [{{title: Crash, labels: [bug], assignees: [bob], milestone: v1}}, Idea]
    pulls: [{{title: Fix, body: 'Fixes #1', reviewers: [bob]}}]
  acme/secret: {{private: true, issues: [Hidden]}}
projects: {projects}"
    ))
}

const ROADMAP: &str = "
  - title: Roadmap
    repos: [acme/app]
    fields:
      - Notes
      - {name: Points, type: number}
      - {name: Due, type: date}
      - {name: Areas, type: multi_select, options: [API, CLI]}
      - {name: Sprint, iterations: [One, Two, Three], start: -10d, days: 7}
    items:
      - {issue: acme/app#1, fields: {Status: Todo, Notes: Soon, Points: 3, Due: 2026-11-01, Areas: [API, CLI], Sprint: Two}}
      - acme/app#3
      - {draft: Write docs, body: '*All*', fields: {Status: Done, Points: 10}}
      - {issue: acme/secret#1, archived: true}";

/// The fields of acme's first project.
#[track_caller]
fn select(client: &Client, fields: &str) -> Value {
    let query = format!(r#"{{organization(login: "acme") {{projectV2(number: 1) {{{fields}}}}}}}"#);
    client.data(&query, json!({}))["organization"]["projectV2"].take()
}

/// Without their common start.
fn events(hub: &Hub) -> String {
    hub.events().join(" ").replace("projects_v2_", "").replace("projects_v2.", "")
}
