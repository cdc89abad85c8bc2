//! Validates and executes GraphQL as GitHub does.
//!
//! [`prepare`] turns a [`Request`] into a [`Prepared`] operation, or refuses it in GitHub's words.
//! [`Prepared::execute`] walks the [`Roots`] and [`Object`]s that the caller supplies, and writes the answer.
//! An argument that a resolver leaves unread makes its field `UNSUPPORTED`, so nothing is ignored in silence.
//!
//! This crate knows nothing of the world.

mod answered;
mod connection;
mod cost;
mod cursor;
mod definitions;
mod deprecation;
mod document;
mod error;
mod execute;
mod field;
mod input;
mod introspection;
mod plan;
mod prepare;
mod problem;
mod request;
mod schema;
mod validate;
mod value;
mod weight;

pub use connection::{Connection, Edge, Page};
pub use cursor::encode as cursor_of;
pub use deprecation::Deprecation;
pub use error::{ExecutionError, FieldError, PathSegment};
pub use execute::{InjectedError, Options, Outcome, Roots};
pub use field::Field;
pub use prepare::{Prepared, Report, check, prepare};
pub use problem::{Location, Problem, Rejected};
pub use request::Request;
pub use schema::{Schema, SchemaError};
pub use value::{Object, Record, Resolved, Value};
