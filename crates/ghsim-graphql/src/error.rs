//! Errors that arise while fields resolve.

use std::fmt::Display;

use serde::Serialize;

use crate::Location;

/// Why a field has no value.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct FieldError {
    /// The error's `type` in the answer, such as `NOT_FOUND`. Empty for an error without one.
    pub kind: &'static str,
    pub message: String,
}

impl FieldError {
    /// The kind of an error that marks a gap in the simulator.
    pub const UNSUPPORTED: &'static str = "UNSUPPORTED";
    /// The kind of an error that marks a bug in a resolver.
    pub const INTERNAL: &'static str = "INTERNAL";

    pub fn new(kind: &'static str, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    /// GitHub has `what`, and the simulator does not.
    pub fn unsupported(what: impl Display) -> Self {
        Self::new(Self::UNSUPPORTED, format!("unsupported: {what}"))
    }

    pub fn internal(what: impl Display) -> Self {
        Self::new(Self::INTERNAL, format!("internal error in ghsim: {what}"))
    }
}

/// An entry of an answer's `errors`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ExecutionError {
    #[serde(rename = "type", skip_serializing_if = "str::is_empty")]
    pub kind: &'static str,
    pub path: Vec<PathSegment>,
    pub locations: Vec<Location>,
    pub message: String,
}

/// A step from an answer's `data` towards a value.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(untagged)]
pub enum PathSegment {
    Key(String),
    Index(usize),
}

impl Display for PathSegment {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Key(key) => key.fmt(formatter),
            Self::Index(index) => index.fmt(formatter),
        }
    }
}
