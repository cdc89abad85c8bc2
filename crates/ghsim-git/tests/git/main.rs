//! Holds this crate's answers against those of git itself.
#![cfg(test)]

mod agreement;
mod support;
mod trees;
