//! What must hold whatever comes in: limits, odd requests, races and paths.

mod generated;
mod limits;
mod panics;
mod races;
mod strings;
mod values;
