//! What belongs to a user: logins, gists, keys, stars and notifications.

mod activity;
mod gists;
mod keys;
mod logins;

use crate::support::Hub;

/// `more` goes on with the keys of `acme/app`, or without an indent with the world's own.
fn hub(more: &str) -> Hub {
    Hub::new(&format!(
        "users: {{alice: {{email: alice@example.com}}, bob: {{}}}}
tokens:
  narrow: {{user: alice, scopes: [public_repo, 'read:public_key']}}
  fine: {{user: alice, permissions: {{gists: write}}}}
  ci: {{app: github-actions, repos: [acme/app], permissions: {{contents: write}}}}
repos:
  acme/app:
    collaborators: {{bob: write}}
{more}"
    ))
}
