use super::*;

/// Nothing runs here, so a dispatched run is only recorded.
const WORKFLOWS: &str = "
actions: {run: false}
repos:
  acme/app:
    files:
      .github/workflows/notes.md: No workflow
      .github/workflows/plain.yaml: '{on: push, jobs: {a: {runs-on: ubuntu-latest, steps: [{run: ls}]}}}'
      .github/workflows/deploy.yml: |
        name: Deploy
        on:
          workflow_dispatch:
            inputs:
              target: {required: true, type: choice, options: [test, live]}
              dry: {type: boolean, default: true}
        jobs: {a: {runs-on: ubuntu-latest, steps: [{run: ls}]}}
";

#[test]
fn workflows_follow_the_files_of_the_default_branch() {
    let hub = Hub::new(WORKFLOWS);
    let names = || hub.get(&format!("{REPO}/actions/workflows")).each("/workflows", "name");
    assert_eq!(names(), json!(["Deploy", ".github/workflows/plain.yaml"]));
    hub.sh("gh workflow view deploy.yml --yaml").says("name: Deploy");
    hub.sh("gh workflow view Deploy").says("Total runs 0");
    hub.get(&format!("{REPO}/actions/workflows/deploy.yml/timing"))
        .is(200, json!({"billable": {}}));
    hub.sim.step("push: {branch: other, files: {.github/workflows/other.yml: broken}}").unwrap();
    hub.sim.step("push: {files: {.github/workflows/plain.yaml: null, .github/workflows/new.yml: broken}}").unwrap();
    assert_eq!(names(), json!(["Deploy", ".github/workflows/new.yml"]));
    hub.get(&format!("{REPO}/actions/workflows/plain.yaml")).is(200, json!({"state": "deleted"}));
}

#[test]
fn a_disabled_workflow_cannot_be_dispatched() {
    let hub = Hub::new(WORKFLOWS);
    hub.sh("gh workflow disable Deploy; gh workflow list --all").says("Deploy\tdisabled_manually");
    hub.put(&format!("{REPO}/actions/workflows/deploy.yml/disable"), json!({}))
        .refuses(403, "Unable to disable a workflow that is not active.");
    hub.sh("gh workflow run deploy.yml -f target=test").fails_with("disabled workflow");
    hub.sh("gh workflow enable Deploy; gh workflow list").says("Deploy\tactive");
    assert_eq!(asked(&hub), ["workflow.disabled", "workflow.enabled"]);
}

#[test]
fn a_dispatch_is_checked_against_the_workflows_inputs() {
    let hub = Hub::new(WORKFLOWS);
    let url = |file| format!("{REPO}/actions/workflows/{file}/dispatches");
    let dispatch = |inputs| hub.post(&url("deploy.yml"), json!({"ref": "main", "inputs": inputs}));
    dispatch(json!({})).refuses(422, "Required input 'target' not provided");
    dispatch(json!({"target": "test", "x": "y"}))
        .refuses(422, r#"Unexpected inputs provided: ["x"]"#);
    dispatch(json!({"target": "moon"})).status(422);
    hub.post(&url("deploy.yml"), json!({"ref": "nope"})).refuses(422, "No ref found for: nope");
    hub.post(&url("plain.yaml"), json!({"ref": "main"}))
        .refuses(422, "Workflow does not have 'workflow_dispatch' trigger");
    hub.post(&url("none.yml"), json!({"ref": "main"})).status(404);
    assert_eq!(hub.events(), [""; 0]);

    dispatch(json!({"target": "test"})).status(204);
    assert_eq!(hub.effects()[0].facts["inputs"], json!({"dry": "true", "target": "test"}));
    hub.sh("gh workflow run deploy.yml -f target=live").ok();
    let body = json!({"ref": "refs/heads/main", "inputs": {"target": "live"}});
    let details =
        hub.header("x-github-api-version", "2026-03-10").post(&url("deploy.yml"), body).ok();
    hub.get(text(&details["run_url"]))
        .is(200, json!({"event": "workflow_dispatch", "run_number": 3, "display_title": "Deploy"}));
    assert_eq!(asked(&hub), ["workflow_dispatch"; 3]);
}

#[test]
fn a_repository_dispatch_carries_its_payload() {
    let hub = Hub::new(WORLD);
    let url = format!("{REPO}/dispatches");
    hub.post(&url, json!({"event_type": "go", "client_payload": {"a": "x".repeat(70_000)}}))
        .status(422);
    hub.user("carol").post(&url, json!({"event_type": "go"})).status(404);
    hub.post(&url, json!({"event_type": "go", "client_payload": {"a": 1}})).status(204);
    assert_eq!(hub.events(), ["repository_dispatch"]);
    assert_eq!(
        json!(hub.effects()[0].facts),
        json!({"event_type": "go", "client_payload": {"a": 1}})
    );
}

#[test]
fn a_fork_lists_the_workflows_that_it_copied() {
    let hub = Hub::new(WORKFLOWS);
    let fork = hub.post(&format!("{REPO}/forks"), json!({})).ok();
    hub.get(&format!("{}/actions/workflows", text(&fork["url"])))
        .is(200, json!({"total_count": 2}));
}
