//! A job runs on this machine as it is. What needs another can only be stubbed, step by step.

use ghsim_workflow::{StepsJob, Template};
use serde_json::Value;

use super::{Assignment, steps::stub_for};
use crate::error::{Result, Trouble};

/// `labels` are what the job's `runs-on` came to.
pub(super) fn check(assignment: &Assignment, job: &StepsJob, labels: &[String]) -> Result<()> {
    let (stubs, contexts) =
        (&assignment.run().runner.sim.setup().actions.steps, &assignment.contexts);
    if job.steps.iter().all(|step| stub_for(stubs, step, contexts).is_some()) {
        return Ok(());
    }
    let asks_for = |key: &Option<Template<Value>>| {
        contexts.evaluate(key).map_or(true, |found| found.as_ref().is_some_and(names_container))
    };
    let missing = match labels.iter().find(|label| is_foreign(label)) {
        Some(label) => format!("a `{label}` runner"),
        None if asks_for(&job.container) => "a job's `container`".into(),
        None if asks_for(&job.services) => "a job's `services`".into(),
        None => return Ok(()),
    };
    Err(Trouble::Unsupported(format!(
        "{missing}; stub each of the job's steps under `actions.steps`"
    )))
}

fn is_foreign(label: &str) -> bool {
    let label = label.to_lowercase();
    label.starts_with("windows") || (label.starts_with("macos") && !cfg!(target_os = "macos"))
}

/// An empty image is how an expression asks for none.
fn names_container(value: &Value) -> bool {
    value.as_object().is_some_and(|map| !map.is_empty() && value["image"] != "")
}
