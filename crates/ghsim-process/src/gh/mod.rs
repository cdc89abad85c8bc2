//! The `gh` wrapper: this program, started under the name `gh`.
//!
//! gh refuses a bad flag without any request, and its own requests look like those of a user's
//! `gh api`. So the wrapper tells the server of each command line, and marks the connections of the
//! real gh with the number that the server gave the call.

mod link;
mod refusal;
mod wire;
mod wrapper;

pub use link::{Link, Wrapper, find_real, is_invoked};
pub use wire::{Answer, Injected, PATH, Report, call_of_proxy_user};
