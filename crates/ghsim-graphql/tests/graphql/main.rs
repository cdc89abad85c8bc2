//! The engine, driven with a small schema and toy resolvers.

mod compacted;
mod connections;
mod execution;
mod limits;
mod support;
mod validation;
