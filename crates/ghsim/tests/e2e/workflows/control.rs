//! Waiting, cancelling and running again.

use super::{RUNS, hub_with, ran};
use crate::support::{Hub, json};

/// A step that lasts until the test makes the file `go`, or the job is cancelled.
fn gated(hub_folder: &std::path::Path) -> String {
    format!("until [ -e {}/go ]; do sleep 0.02; done", hub_folder.display())
}

impl Hub {
    fn await_statuses(&self, expected: &[&str]) {
        let statuses = || self.get(RUNS).each("/workflow_runs", "status");
        let deadline = std::time::Instant::now() + std::time::Duration::from_secs(60);
        while statuses() != json!(expected) {
            assert!(std::time::Instant::now() < deadline, "{}", statuses());
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
    }
}

#[test]
fn a_group_runs_one_and_keeps_only_the_newest_waiting() {
    let gate = tempfile::tempdir().unwrap();
    let hub = ran(
        &format!(
            "concurrency: deploy\njobs: {{a: {{runs-on: x, steps: [{{run: '{}'}}]}}}}",
            gated(gate.path())
        ),
        json!({}),
        json!({"rate_limits": "off"}),
    );
    hub.open_issue();
    hub.open_issue();
    hub.await_statuses(&["pending", "completed", "in_progress"]);
    std::fs::write(gate.path().join("go"), "").unwrap();
    assert_eq!(
        hub.outline(),
        ["success", "cancelled", "success"].map(|end| format!("main issues {end}"))
    );
}

#[test]
fn cancel_in_progress_ends_the_job_before() {
    let jobs = "jobs: {a: {runs-on: x, concurrency: {group: g, cancel-in-progress: true}, steps: [{run: '[ ${{ github.run_number }} = 2 ] || sleep 600'}]}}";
    let hub = ran(jobs, json!({}), json!({"rate_limits": "off"}));
    hub.await_statuses(&["in_progress"]);
    hub.open_issue();
    assert_eq!(hub.outline(), ["main issues cancelled", "main issues success"]);
}

#[test]
fn a_job_that_waits_for_its_own_workflow_is_a_deadlock() {
    let hub = ran(
        "concurrency: g\njobs: {a: {runs-on: x, concurrency: g, steps: [{run: 'true'}]}}",
        json!({}),
        json!({}),
    );
    assert_eq!(hub.outline(), ["main issues failure"]);
}

#[test]
fn a_cancelled_run_still_takes_the_steps_that_say_always() {
    let jobs = r#"
jobs:
  work: {runs-on: x, steps: [{run: sleep 600}, {run: echo never}, {if: always(), run: echo tidied}]}
  next: {needs: work, runs-on: x, steps: [{run: "true"}]}
  report: {needs: work, if: always(), runs-on: x, steps: [{run: "echo work was ${{ needs.work.result }}"}]}
"#;
    let hub = ran(jobs, json!({}), json!({"rate_limits": "off"}));
    hub.await_statuses(&["in_progress"]);
    let watch = "id=$(gh run list --json databaseId -q '.[0].databaseId'); gh run cancel $id; gh run watch $id --interval 1 --exit-status";
    hub.sh(watch).exits(1);
    // `watch` shows annotations only if it came in time to see the run end.
    let view = "gh run view $(gh run list --json databaseId -q '.[0].databaseId')";
    hub.sh(view).says("The run was canceled by @alice.");
    hub.ended(
        "cancelled",
        &["tidied", "work was cancelled", "##[error]The operation was canceled."],
    );
    assert_eq!(
        hub.conclusions(),
        json!({"work": "cancelled", "next": "cancelled", "report": "success"})
    );
}

#[test]
fn a_rerun_of_failed_jobs_keeps_the_others_and_their_outputs() {
    let jobs = r#"
jobs:
  build: {runs-on: x, outputs: {made: "${{ github.run_attempt }}"}, steps: [{run: "true"}]}
  flaky: {needs: build, runs-on: x, steps: [{run: "echo built in ${{ needs.build.outputs.made }}; [ $GITHUB_RUN_ATTEMPT -gt 1 ]"}]}
  ship: {needs: flaky, runs-on: x, steps: [{run: "true"}]}
"#;
    let hub = ran(jobs, json!({}), json!({}));
    let id = hub.runs()[0]["id"].clone();
    hub.sh(&format!("gh run rerun {id} --failed")).ok();
    hub.ended("success", &["built in 1"]);
    assert_eq!(
        hub.conclusions(),
        json!({"build": "success", "flaky": "success", "ship": "success"})
    );
    hub.sh(&format!("gh run rerun {id}")).ok();
    hub.ended("success", &["built in 3"]);
}

#[test]
fn a_skipped_job_satisfies_a_required_check_and_a_filtered_workflow_does_not() {
    let skipped = "on: pull_request\njobs: {lint: {if: false, runs-on: x, steps: [{run: 'true'}]}}";
    let filtered = "on: {pull_request: {paths: ['src/**']}}\njobs: {test: {runs-on: x, steps: [{run: 'true'}]}}";
    let repo = json!({"protection": {"main": {"checks": ["lint", "test"]}}, "pulls": [{"files": {"a": "1"}}]});
    let hub =
        hub_with(&[("lint", skipped), ("test", filtered)], repo, json!({"lag": {"mergeable": 0}}));
    for (path, state) in [("a", "blocked"), ("src/a", "clean")] {
        hub.sim.step(&format!("push: {{pull: 1, files: {{{path}: new}}}}")).unwrap();
        hub.get("/repos/acme/app/pulls/1").is(200, json!({"mergeable_state": state}));
    }
}
