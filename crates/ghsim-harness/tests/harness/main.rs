//! Grading and reporting, on evidence that the tests write themselves.
#![cfg(test)]

mod effects;
mod expectations;
mod matchers;
mod pairing;
mod reports;
mod schema;
mod support;
