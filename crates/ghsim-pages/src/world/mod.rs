//! A world as a person knows it from GitHub, at the paths that `html_url` names.
//!
//! A page is drawn from a copy of the world that is then dropped, so looking changes nothing.

mod actions;
mod calls;
mod checks;
mod code;
mod commits;
mod conversation;
mod discussions;
mod events;
mod frame;
mod gate;
mod home;
mod issues;
mod parts;
mod prose;
mod pull;
mod releases;
mod route;
mod view;

pub use gate::{equip, link};
