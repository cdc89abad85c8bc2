//! The text that a running step exchanges with its runner.

mod command;
mod env_file;
mod mask;
mod matcher;

pub use command::{Annotation, AnnotationLevel, Command, CommandReader};
pub use env_file::parse_env_file;
pub use mask::Masker;
pub use matcher::Matchers;
