//! What must hold whatever comes in: limits, odd requests, races, paths, and the files of old releases.

mod formats;
mod generated;
mod limits;
mod links;
mod panics;
mod passed_on;
mod races;
mod strings;
mod values;
