//! What stands around the API: `exec`, `serve`, the call log, findings, faults and the world's steps.

mod completions;
mod exec;
mod faults;
mod findings;
mod import;
mod library;
mod live;
mod log;
mod serve;
pub(crate) mod served;
mod steps;

use crate::support::{Hub, Value};

const LABELS: &str = "/repos/acme/app/labels";

/// The call log as JSON.
fn calls(hub: &Hub) -> Value {
    serde_json::to_value(hub.sim.calls().unwrap()).unwrap()
}

/// The kinds of all findings so far.
fn kinds(hub: &Hub) -> Vec<String> {
    hub.sim.findings().unwrap().iter().map(|finding| finding.kind.to_string()).collect()
}

fn json_lines(text: &str) -> Value {
    text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()).collect()
}
