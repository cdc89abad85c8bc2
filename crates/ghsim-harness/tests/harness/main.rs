//! Grading and reporting, mostly on evidence that the tests write themselves.
#![cfg(test)]

mod effects;
mod expectations;
mod matchers;
mod pairing;
mod replay;
mod reports;
mod schema;
mod support;
