//! World files and state files.
//!
//! [`Seed::open`] turns either into a core `World` and the [`Setup`] around it. The loader in `load`
//! has a module a section of the world file, and builds the world by core's own rules. [`Fault`] and
//! [`WorldStep`] are read and validated here, and carried out by the server.

mod blame;
mod fault;
mod files;
mod load;
mod lookup;
mod outline;
mod seed;
mod setup;
mod state;
mod step;
mod text;
mod time;

pub use fault::{Fault, FaultAction, FaultMatch, GitService};
pub use files::Files;
pub use load::{random_token, schema};
pub use outline::{Difference, IssueOutline, Outline, PullOutline, RepoOutline};
pub use seed::Seed;
pub use setup::{ActionSource, ActionsSetup, Network, RunPolicy, Setup, Stub};
pub use state::is_state;
pub use step::{ApiStep, CheckStep, PushStep, StatusStep, StepAction, WorldStep};
pub use text::Text;
pub use time::{Length, When};
