//! A running world: its port, call log, faults and deliveries.
//!
//! [`Server::start`] puts a seed on a port. Everything else works on the [`Sim`] handle: children's
//! environments, the log, the world's steps, transactions, events, mounted routes and settling.
//! This crate knows nothing of scenarios.

mod call;
mod children;
mod control;
mod deliveries;
mod door;
mod error;
mod faults;
mod github;
mod live;
mod log;
mod options;
mod panics;
mod reply;
mod requests;
mod secrets;
mod shared_file;
mod sim;
mod steps;
mod watch;
mod work;
mod wrapper;

pub use call::{Call, Via};
pub use children::Child;
pub use control::{Fleet, Query, Ready};
pub use door::Mount;
pub use error::{Error, Result};
pub use ghsim_api::{Finding, FindingKind};
pub use live::Live;
pub use options::Options;
pub use reply::{json_reply, problem_reply};
pub use shared_file::SharedFile;
pub use sim::{Server, Sim};
pub use work::{News, Notice, Work};
