//! The language of GitHub Actions. This crate knows nothing of processes or of the world.
//!
//! A runner uses it in this order:
//!
//! 1. [`Workflow::parse`] reads a file as strictly as GitHub does. Its [`Error`] is a `startup_failure`.
//! 2. [`Workflow::fires_on`], [`Workflow::due_between`], [`Workflow::dispatch_inputs`] and
//!    [`Workflow::call_inputs`] say whether it runs, and with what.
//! 3. Whatever may hold `${{ }}` is a [`Template`] or a [`Condition`]. The runner evaluates each when its
//!    time comes, against a [`Host`] that supplies the contexts.
//! 4. [`Job::expand`] gives the jobs of a matrix, and [`Action::parse`] reads what a step `uses`.
//! 5. [`CommandReader`], [`Matchers`], [`parse_env_file`] and [`Masker`] read what a step printed and wrote.

mod action;
mod error;
mod expression;
mod job;
mod matrix;
mod permissions;
mod protocol;
mod schema;
mod shape;
mod step;
mod template;
mod tree;
mod trigger;
mod workflow;
mod yaml;

pub use action::{Action, ActionInput, ActionOutput, Hook, Runs};
pub use error::{Error, Position, Problem, Result};
pub use expression::{Expression, Host, StatusCheck, Value};
pub use job::{
    Call, CallSecrets, Concurrency, Environment, Job, JobKind, Queue, RunDefaults, RunsOn, StepsJob,
};
pub use matrix::JobInstance;
pub use permissions::{Access, Permissions, default_permissions};
pub use protocol::{
    Annotation, AnnotationLevel, Command, CommandReader, Masker, Matchers, parse_env_file,
};
pub use step::{Step, StepKind, Uses};
pub use template::{Condition, Reference, Strings, Template};
pub use trigger::{Callable, DispatchInputs, Due, Event, Input, InputKind, Mismatch, skips_ci};
pub use workflow::Workflow;
