#![cfg(test)]

mod environment;
mod groups;
#[cfg(target_os = "linux")]
mod isolation;
mod output;
mod support;
