//! What must hold whatever comes in: limits, odd requests, races, paths, and the files of old releases.

mod archives;
mod formats;
mod generated;
mod hints;
mod limits;
mod links;
mod panics;
mod passed_on;
mod races;
mod strings;
mod values;

use crate::support::{Hub, Value, json};

const APP: &str = "/repos/acme/app";

/// A world whose `acme/app` has this workflow, and the keys of `more`.
fn world_with(workflow: &str, more: Value) -> String {
    let mut repo = json!({"files": {".github/workflows/main.yml": workflow}});
    repo.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    json!({"repos": {"acme/app": repo}}).to_string()
}

fn hub_with(workflow: &str, more: Value) -> Hub {
    Hub::new(&world_with(workflow, more))
}

/// Opens an issue, and gives the run that this started once it has ended.
fn run_once(hub: &Hub) -> Value {
    hub.sim.step("{api: POST /repos/acme/app/issues, body: {title: a}}").unwrap();
    hub.get(&format!("{APP}/actions/runs?event=issues")).ok()["workflow_runs"][0].take()
}
