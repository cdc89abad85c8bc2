//! Repositories, git and releases.

mod collaborators;
mod commands;
mod commits;
mod contents;
mod doors;
mod fields;
mod fittings;
mod git;
mod git_data;
mod graph;
mod lifecycle;
mod records;
mod releases;
mod tools;

use crate::support::{Client, Hub};

const APP: &str = "/repos/acme/app";

/// `repo` adds to the public `acme/app`, as lines indented by four spaces.
fn hub(repo: &str) -> Hub {
    Hub::new(&format!(
        r#"
now: 2026-10-07T12:00:00Z
users: {{alice: {{name: Alice}}, bob: {{}}, carol: {{}}}}
orgs: {{acme: {{members: {{alice: admin}}, teams: {{core: [alice]}}}}}}
tokens:
  reader: {{user: alice, permissions: {{contents: read}}}}
  narrow: {{user: alice, scopes: [repo]}}
  ci: {{app: github-actions, repos: [acme/app], permissions: {{contents: write, issues: write, pull_requests: write}}}}
repos:
  acme/secret: {{private: true, files: {{key.txt: hush}}, releases: [{{tag: v1, assets: {{a.txt: sealed}}}}]}}
  acme/empty: {{files: {{}}}}
  acme/app:
    collaborators: {{bob: write}}
{repo}
"#
    ))
}

fn app(path: &str) -> String {
    format!("{APP}/{path}")
}

#[track_caller]
fn sha(client: &Client, revision: &str) -> String {
    client
        .header("accept", "application/vnd.github.sha")
        .get(&app(&format!("commits/{revision}")))
        .status(200)
        .text()
}

/// The effects that were asked for, by name.
fn asked(hub: &Hub) -> Vec<String> {
    hub.effects().into_iter().filter(|effect| !effect.derived).map(|effect| effect.event).collect()
}
