//! What each fuzz target does with its input. A refusal is fine, and a panic is a finding.
//!
//! A target also uses what it parsed, since a parser that lets too much through fails only there.

mod actions;
mod files;
mod requests;

pub use actions::{commands, expression, workflow};
pub use files::{state, template, world};
pub use requests::{route, search};

use std::fmt::Display;
use std::hint::black_box;

/// Wording a refusal can panic too, as it quotes the input.
fn accepted<T>(result: Result<T, impl Display>) -> Option<T> {
    result.map_err(|error| black_box(error.to_string())).ok()
}
