//! GitHub's published contracts, compacted: the route table, the schemas of requests, responses
//! and webhook payloads, and the GraphQL schema.
//!
//! `cargo xtask spec` writes `contracts/`. Where those differ from the real GitHub, a line in
//! `exceptions.txt` corrects them. Nothing is parsed before it is needed. This crate holds no state.

mod catalog;
mod exceptions;
mod keys;
mod operation;
mod router;
mod schema;
mod validate;
mod version;
mod webhook;
mod wording;

pub use catalog::faulty_exceptions;
pub use keys::UnknownKey;
pub use operation::{Deprecation, Operation, QueryParameter, operation, operations};
pub use router::{Route, route};
pub use version::ApiVersion;
pub use webhook::{check_webhook, webhook_actions, webhook_events};

/// GitHub's GraphQL schema, without descriptions and with the reasons for deprecations.
pub const GRAPHQL_SDL: &str = include_str!("../contracts/schema.graphql");

/// How many faults of one kind are worth naming. A body may have a million.
pub const MAX_REPORTED: usize = 100;
