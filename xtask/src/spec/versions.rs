//! The description is of the oldest API version, and carries later ones as patches.

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};

use super::records::{items, text};

/// Oldest first. `ghsim_spec::ApiVersion` has the same list.
pub(super) const LATER_VERSIONS: &[&str] = &["2026-03-10"];

const CHANGES: &str = "x-github-breaking-changes";

/// Applies the patches of one version, wherever in `value` they stand.
pub(super) fn upgrade(value: &mut Value, version: &str) -> Result<()> {
    match value {
        Value::Array(values) => values.iter_mut().try_for_each(|v| upgrade(v, version))?,
        Value::Object(map) => map.values_mut().try_for_each(|v| upgrade(v, version))?,
        _ => {}
    }
    let changes = value[CHANGES].clone();
    for change in items(&changes) {
        match (text(change, "/version")?, &change["patch"]) {
            (other, _) if !LATER_VERSIONS.contains(&other) => {
                bail!("API version {other} is new: add it to LATER_VERSIONS and to ApiVersion")
            }
            (other, _) if other != version => {}
            (_, Value::Array(steps)) => {
                for step in steps {
                    apply(value, step).with_context(|| format!("cannot apply {step}"))?;
                }
            }
            (_, patch) => merge(value, patch),
        }
    }
    Ok(())
}

/// RFC 7386.
fn merge(target: &mut Value, patch: &Value) {
    match (target, patch) {
        (Value::Object(target), Value::Object(patch)) => {
            for (key, value) in patch {
                if value.is_null() {
                    target.shift_remove(key);
                } else {
                    merge(target.entry(key).or_insert(json!({})), value);
                }
            }
        }
        (target, patch) => *target = patch.clone(),
    }
}

/// The steps of RFC 6902 that GitHub uses.
fn apply(target: &mut Value, step: &Value) -> Result<()> {
    let path = text(step, "/path")?;
    let (parent, key) = path.rsplit_once('/').context("the path is empty")?;
    let key = key.replace("~1", "/").replace("~0", "~");
    match (text(step, "/op")?, target.pointer_mut(parent).context("the path leads nowhere")?) {
        ("remove", Value::Object(map)) => drop(map.shift_remove(&key)),
        ("remove", Value::Array(values)) => drop(values.remove(key.parse()?)),
        ("add" | "replace", Value::Object(map)) => drop(map.insert(key, step["value"].clone())),
        _ => bail!("this kind of step is not built"),
    }
    Ok(())
}
