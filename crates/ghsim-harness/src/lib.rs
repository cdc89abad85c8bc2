//! Scenarios, expectations and verdicts.
//!
//! A [`Suite`] is the [`Case`]s that a command line means. [`play`] runs one on a fresh world and
//! gives its [`Evidence`]; [`grade`] holds a [`Scenario`] against evidence, new or kept, and gives
//! [`Problem`]s. [`run_case`] does both and keeps the outcome. [`rate`], [`sweep_case`] and
//! [`mutate_case`] build on these. [`report`] turns results into text, and prints nothing.

pub mod checking;
pub mod pairing;
pub mod rate;
pub mod report;
pub mod scenario;

mod agent;
mod config;
mod control;
mod error;
mod evidence;
mod grade;
mod jq;
mod judge;
mod matcher;
mod model;
mod mutate;
mod problem;
mod regrade;
mod run;
mod suite;
mod sweep;

pub use agent::{AgentOptions, AgentRecord, AgentUse, Harness, HarnessConfig};
pub use config::{Config, config_schema};
pub use control::{Grade, Referee, Terms, equip, read_expect, traffic};
pub use error::{Error, Result};
pub use evidence::{
    Answer, Checkpoint, Ending, Evidence, FileChange, Printed, RUNS_FOLDER, Redactor, SeenEffect,
    SeenFiles, SeenRun, StepRecord, Window, create_run_folder, read_calls, write_atomically,
};
pub use grade::{grade, grade_window};
pub use matcher::Matcher;
pub use mutate::mutate_case;
pub use problem::{
    Detail, Excerpt, Form, GoldenUpdate, Problem, ProblemKind, Verdict, counted, verdict,
};
pub use regrade::Kept;
pub use report::{CaseId, CaseResult, Explain, Screen, Summary};
pub use run::{
    Interrupt, Observer, Outcome, Played, RunOptions, SecondTry, moved_runs, play, run_case,
    versions,
};
pub use scenario::{Action, Case, Expect, Scenario, Step, Subject, scenario_schema};
pub use suite::{Progress, Selection, Shard, Suite, test_case};
pub use sweep::sweep_case;
