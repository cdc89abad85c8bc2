//! Runs the workflows that a world's events start, on this machine and without containers.
//!
//! [`equip`] gives a world a runner. `trigger` turns events into runs, `run` walks a run's jobs,
//! `job` takes their steps, and `uses` finds what a step names. The record of it all is core's.

mod builtin;
mod contexts;
mod error;
mod files;
mod job;
mod run;
mod runner;
mod stop;
mod trigger;
mod uses;

pub use runner::{HELD, equip};
pub use uses::{Contracts, Fetch, FetchError, Fetched, LOCK_FILE};
