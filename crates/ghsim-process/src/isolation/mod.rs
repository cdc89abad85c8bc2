//! A network that holds nothing but loopback, for clients that ignore proxy variables.
//!
//! Every name resolves to 127.0.0.1 in there. The simulator stays outside and is handed listeners
//! that were bound inside, so nothing is relayed.

#[cfg(target_os = "linux")]
mod dns;
#[cfg(target_os = "linux")]
mod forked;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod unavailable;

#[cfg(target_os = "linux")]
pub use linux::Isolation;
#[cfg(not(target_os = "linux"))]
pub use unavailable::Isolation;
