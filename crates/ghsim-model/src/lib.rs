//! The wire protocols of language models, for a scripted stand-in.
//!
//! A [`Question`] is a request in any [`Protocol`]. It writes an [`Answer`] or a [`Refusal`] in
//! that protocol, streamed if that was asked for. This crate knows nothing of scripts or sockets.

mod anthropic;
mod chat;
mod gemini;
mod question;
mod responses;
mod tools;
mod wire;

pub use question::{Protocol, Question};
pub use tools::ToolCall;
pub use wire::{Answer, Refusal};
