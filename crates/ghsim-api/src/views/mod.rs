//! The shapes of REST answers and webhook payloads. A view is named after its schema in the spec.

mod actions;
mod checks;
mod hooks;
mod identity;
mod issues;
mod pulls;
mod repos;

pub(crate) use self::{
    actions::*, checks::*, hooks::*, identity::*, issues::*, pulls::*, repos::*,
};
