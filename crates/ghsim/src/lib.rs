//! A private GitHub from a YAML file, for testing automation.
//!
//! ```no_run
//! let sim = ghsim::Sim::start("repos: {acme/app: {issues: [{title: Crash}]}}")?;
//! let status = sim.command("gh").args(["issue", "close", "1"]).status()?;
//! assert!(status.success());
//! sim.expect("effects: [{event: issues.closed, number: 1}]")?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A client in the test's own process takes [`Sim::url`] as its base URL, and [`Sim::token`].

mod error;
mod sim;

pub use error::{Error, Result};
pub use ghsim_core::Effect;
pub use ghsim_server::{Call, Finding, FindingKind, Via};
pub use sim::{Builder, Sim};
