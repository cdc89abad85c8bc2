//! What must hold whatever comes in: limits, odd requests, races, paths, and the files of old releases.

mod formats;
mod generated;
mod limits;
mod panics;
mod races;
mod strings;
mod values;
