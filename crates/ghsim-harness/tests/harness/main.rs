//! Grading and reporting, mostly on evidence that the tests write themselves.
#![cfg(test)]

mod effects;
mod expectations;
mod explanations;
mod grading;
mod matchers;
mod outcomes;
mod pairing;
mod rates;
mod replay;
mod reports;
mod schema;
mod statistics;
mod support;
mod verdicts;
