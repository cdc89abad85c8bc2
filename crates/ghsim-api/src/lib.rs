//! GitHub's REST and GraphQL APIs and webhook payloads, without sockets.
//!
//! [`Api::answer`] takes a world and a request, and leaves the world as the request changed it.
//! Behind it are three doors: `rest`, `graph`, and `web` for git and downloads. A door parses, calls
//! a rule of the core and renders; it holds no rule itself.

pub mod audit;
pub mod coverage;
pub mod webhooks;

mod api;
mod auth;
mod bounds;
mod caching;
mod exchange;
mod finding;
mod graph;
mod json;
mod markdown;
mod metering;
mod node_id;
mod rest;
mod site;
mod survey;
mod views;
mod web;

pub use api::Api;
pub use bounds::excess_in;
pub use exchange::{Answer, Deferred, Distortion, Request, Response, Via};
pub use finding::{Finding, FindingKind};
pub use ghsim_graphql::{FieldError, InjectedError, Page, Schema};
pub use site::{Host, Site};
pub use survey::{Intent, Read, Survey};
pub use web::files::service_env;
