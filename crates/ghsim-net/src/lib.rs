//! One port that is a proxy, a TLS endpoint and a plain HTTP server.
//!
//! A [`Port`] tells by the first bytes of a connection how it is spoken to, and gives each whole
//! request to a [`Handler`]. Traffic for other hosts is refused or tunnelled, as the handler says.
//! This crate knows nothing of worlds.

mod authority;
mod connection;
mod error;
mod exchange;
mod handler;
mod hosts;
mod outbound;
mod port;
mod stream;

pub use authority::Authority;
pub use error::{Error, Result};
pub use handler::{BoxFuture, Crossing, Handler, MAX_BODY, Outcome, Reply, Request, Route};
pub use hosts::{HostPattern, Origin, is_github_host};
pub use outbound::Outbound;
pub use port::Port;
