//! The world of ghsim: its entities, rules, permissions and events.
//!
//! A [`World`] is plain data that costs nothing to clone. Only a [`Tx`] changes it, and each module
//! here adds the rules of one resource to `Tx` as methods. A rule checks the actor, changes the
//! world and emits an [`Event`]. Nothing here knows HTTP, GitHub's JSON or the wall clock.

pub mod actions;
pub mod alerts;
pub mod checks;
pub mod discussions;
pub mod hooks;
pub mod identity;
pub mod issues;
pub mod lag;
pub mod markers;
pub mod personal;
pub mod posts;
pub mod projects;
pub mod pulls;
pub mod releases;
pub mod repos;
pub mod search;

mod effect;
mod error;
mod event;
mod table;
mod time;
mod tx;
mod world;

pub use effect::Effect;
pub use error::{Detail, Error, ErrorKind, Result};
pub use event::{Change, Event};
pub use table::Table;
pub use time::{Clock, Time};
pub use tx::Tx;
pub use world::{Id, Number, World};
