//! The shapes of REST answers and webhook payloads. A view is named after its schema in the spec.

mod actions;
mod alerts;
mod checks;
mod discussions;
mod hooks;
mod identity;
mod issues;
mod personal;
mod projects;
mod pulls;
mod repos;

pub(crate) use self::{
    actions::*, alerts::*, checks::*, discussions::*, hooks::*, identity::*, issues::*,
    personal::*, projects::*, pulls::*, repos::*,
};
