//! Checks a project's sources against the names that others own, without running them.
//!
//! [`check`] walks the files, and `extract` finds the GraphQL documents, `gh` calls and workflows in
//! them. Each [`Part`] holds its share against a contract, and gives [`Finding`]s. A [`Report`] turns
//! them into text, and prints nothing. This crate knows nothing of a running world.

/// A regular expression that is compiled once.
macro_rules! pattern {
    ($source:expr) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
            regex::Regex::new($source).expect("the pattern is a constant")
        });
        &*PATTERN
    }};
}

mod clis;
mod extract;
mod finding;
mod gh;
mod graphql;
mod project;
mod report;
mod run;
mod text;
mod waivers;
mod workflows;

pub use finding::{Finding, Kind, Level};
pub use report::Report;
pub use run::{Options, Part, check};
pub use workflows::Downloads;
