//! Holds this crate's answers against those of git itself.
#![cfg(test)]

mod agreement;
mod client;
mod disk;
mod fetch;
mod push;
mod server;
mod support;
mod trees;
