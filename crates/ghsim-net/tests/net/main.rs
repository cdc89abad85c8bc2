//! The port, as curl and Python see it.
#![cfg(test)]

mod doors;
mod outside;
mod support;
