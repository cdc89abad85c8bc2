//! `ghsim test` and `ghsim report`.

mod bad_files;
mod judges;
mod life;
mod many;
mod mutations;
mod rates;
mod reports;
mod steps;
mod suites;
mod sweeps;
mod verdicts;
mod workspaces;

use crate::support::{Folder, Value};

/// `./label NAME` adds a label to acme/app, which is the cheapest effect there is.
const LABEL: &str = r#"#!/usr/bin/env bash
curl -fsS -H "Authorization: Bearer $GH_TOKEN" https://api.github.com/repos/acme/app/labels -o /dev/null -d "{\"name\": \"$1\"${2:-}}"
"#;

/// A folder with `./label`, and this scenario as `a.scenario.yaml`.
fn project(scenario: &str) -> Folder {
    let folder = Folder::new();
    folder.write("a.scenario.yaml", scenario).write("label", LABEL).sh("chmod +x label").ok();
    folder
}

/// The results of `ghsim test`, which must end with this status. The run is kept in `out`.
#[track_caller]
fn results(folder: &Folder, arguments: &str, status: i32) -> Vec<Value> {
    let ran =
        folder.sh(&format!("TMPDIR=$HOME ghsim test --json --out out {arguments}")).exits(status);
    let summary: Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!(summary["schema"], "ghsim-summary/1");
    summary["results"].as_array().unwrap().clone()
}

/// Runs a folder's one case, and asserts its verdict and a part of its reason.
#[track_caller]
fn ends(folder: &Folder, verdict: &str, reason: &str) -> Value {
    let status = ["passed", "failed", "", "blocked"].iter().position(|known| *known == verdict);
    let result = results(folder, "", status.unwrap() as i32).remove(0);
    assert_eq!(result["verdict"], verdict);
    assert!(result["reason"].as_str().unwrap().contains(reason), "{result:#}");
    result
}

#[track_caller]
fn passes(scenario: &str) {
    ends(&project(scenario), "passed", "");
}

#[track_caller]
fn fails(scenario: &str, reason: &str) -> Value {
    ends(&project(scenario), "failed", reason)
}

#[track_caller]
fn is_blocked(scenario: &str, reason: &str) -> Value {
    ends(&project(scenario), "blocked", reason)
}

/// One field of each result or problem.
fn each<'a>(records: impl IntoIterator<Item = &'a Value>, field: &str) -> Vec<&'a str> {
    records.into_iter().map(|record| record[field].as_str().unwrap()).collect()
}

fn evidence(folder: &Folder, result: &Value, file: &str) -> String {
    folder.read(&format!("out/{}/{file}", result["evidence"].as_str().unwrap()))
}
