use super::*;

const SCRIPTED: &str = "
repos:
  acme/app:
    settings: {allow_auto_merge: true}
    protection: {main: {checks: [test]}}
    ci:
      test: [{conclusion: failure, log: boom}, failure, success]
      ci/legacy: [{state: pending}, {state: success}]
    branches: {next: {files: {b.txt: b}}}
    pulls: [{number: 1, title: Fix, head: fix, files: {a.txt: a}}]
";

fn conclusions(hub: &Hub, branch: &str) -> Value {
    hub.get(&format!("{REPO}/commits/{branch}/check-runs")).each("/check_runs", "conclusion")
}

#[test]
fn each_new_head_of_a_branch_takes_the_next_result() {
    let hub = Hub::new(SCRIPTED);
    assert_eq!(conclusions(&hub, "fix"), json!([]));
    for (round, expected) in ["failure", "failure", "success", "success"].into_iter().enumerate() {
        hub.sim.step(&format!("push: {{pull: 1, files: {{a.txt: v{round}}}}}")).unwrap();
        assert_eq!(conclusions(&hub, "fix"), json!([expected]));
        assert_has(&run_on(&hub, "fix"), &json!({"event": "pull_request", "conclusion": expected}));
    }
    hub.get(&format!("{REPO}/commits/fix/status")).is(200, json!({"state": "success"}));
    hub.sim.step("push: {branch: next, files: {c.txt: c}}").unwrap();
    assert_has(&run_on(&hub, "next"), &json!({"event": "push", "conclusion": "failure"}));
}

#[test]
fn scripted_results_come_with_derived_events_in_githubs_order() {
    let hub = Hub::new(SCRIPTED);
    hub.post(&format!("{REPO}/pulls"), json!({"title": "Next", "head": "next", "base": "main"}))
        .ok();
    assert_eq!(asked(&hub), ["pull_request.opened"]);
    assert_eq!(
        hub.events()[1..].join(" "),
        "workflow_run.requested check_run.created workflow_job.queued workflow_run.in_progress \
         workflow_job.in_progress check_run.completed workflow_job.completed check_suite.completed \
         workflow_run.completed status"
    );
    hub.sh(&format!("gh run view {} --log-failed", run_on(&hub, "next")["id"])).says("boom");
}

#[test]
fn a_rerun_takes_the_next_result_and_auto_merge_follows() {
    let hub = Hub::new(SCRIPTED);
    hub.sim.step("push: {pull: 1, files: {a.txt: new}}").unwrap();
    hub.sh("gh pr merge 1 --auto --squash").ok();
    let rerun = run_on(&hub, "fix")["rerun_url"].take();
    for merged in [false, true] {
        hub.post(text(&rerun), json!({})).status(201);
        hub.get(&format!("{REPO}/pulls/1")).is(200, json!({"merged": merged}));
    }
    assert_has(&run_on(&hub, "fix"), &json!({"run_attempt": 3, "conclusion": "success"}));
}

#[test]
fn a_check_step_finishes_an_open_job_or_adds_one() {
    let hub = Hub::new(WORLD);
    let jobs = || hub.get(text(&run_on(&hub, "slow")["jobs_url"])).ok()["jobs"].take();
    let id = jobs()[0]["id"].take();
    hub.sim.step("check: {pull: 2, name: test, conclusion: failure, log: boom}").unwrap();
    assert_has(&jobs(), &json!([{"id": id, "conclusion": "failure"}]));
    assert!(follow(&hub, &format!("{REPO}/actions/jobs/{id}/logs")).text().contains("Z boom\n"));
    hub.sim.step("check: {pull: 2, name: docs, status: in_progress}").unwrap();
    assert_has(&run_on(&hub, "slow"), &json!({"status": "in_progress", "run_attempt": 1}));

    hub.sim.step("check: {pull: 2, name: style, app: linter, status: in_progress}").unwrap();
    hub.sim.step("check: {pull: 2, name: style, conclusion: neutral}").unwrap();
    assert_eq!(conclusions(&hub, "slow"), json!(["neutral", null, "failure"]));
}
