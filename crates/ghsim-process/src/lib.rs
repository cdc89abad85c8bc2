//! A child's environment, deadlines, process groups and isolation.
//!
//! An [`Environment`] leads unmodified clients to the simulator and holds no real credential. Its
//! commands run as a [`Process`], or with [`run_foreground`] as a shell would run them. The [`gh`]
//! wrapper reports what only a command line shows. This crate knows nothing of GitHub's API.

mod environment;
mod error;
mod exit;
mod family;
mod foreground;
pub mod gh;
mod git_config;
mod inherited;
mod isolation;
mod output;
mod process;

pub use environment::{Base, Environment, Identity, Routing, token_variable};
pub use error::{Error, Result};
pub use exit::Exit;
pub use foreground::run_foreground;
pub use isolation::Isolation;
pub use nix::sys::signal::Signal;
pub use output::{Output, Stream};
pub use process::{Io, Process, run};
