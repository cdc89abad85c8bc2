//! Pages to look at: a running world, and the report of a run.
//!
//! Each page is one document that needs nothing from outside. Templates escape all that they are
//! given, and only `kit` ever passes markup through.

mod kit;
mod report;
mod world;

pub use report::report;
pub use world::{equip, link};
