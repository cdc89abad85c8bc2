use ghsim::FindingKind;

use super::*;

#[test]
fn gh_lists_and_shows_runs_with_their_logs() {
    let hub = Hub::new(WORLD);
    let all = |command| {
        format!(r#"--json "$(gh run {command} --json 2>&1 | sed -n 's/^  //p' | paste -sd, -)""#)
    };
    let listed = hub.sh(&format!("gh run list {}", all("list"))).json();
    assert_has(
        &listed,
        &json!([
            {"displayTitle": "Slow", "status": "in_progress", "number": 2},
            {"displayTitle": "Break it", "conclusion": "failure", "workflowName": "CI", "headBranch": "break"},
        ]),
    );
    let id = &listed[1]["databaseId"];
    let shown = hub.sh(&format!("gh run view {id} {}", all("view"))).json();
    assert_has(
        &shown,
        &json!({"attempt": 1, "jobs": [{"name": "lint"}, {"steps": [{}, {"conclusion": "failure"}, {}]}]}),
    );
    hub.sh(&format!("gh run view {id} --exit-status"))
        .exits(1)
        .says("Process completed with exit code 1.");
    hub.sh(&format!("gh run view {id} --log"))
        .says("lint\tSet up job\t")
        .says("test\tComplete job\t");
    let failed = hub.sh(&format!("gh run view {id} --log-failed")).ok();
    assert!(failed.lines().all(|line| line.starts_with("test\tRun test\t")), "{failed}");
    assert!(failed.contains("Z 1 != 2\n"));
    hub.sh(&format!("gh run view --job {} --log", shown["jobs"][0]["databaseId"])).says("lint\t");
    hub.sh(&format!("gh run watch {id} --exit-status")).exits(1);
    hub.sh(&format!("gh run watch {id}")).exits(0).says("completed with 'failure'");
    assert_eq!(hub.findings(FindingKind::TokenLeak), [""; 0]);
}

#[test]
fn runs_are_filtered() {
    let hub = Hub::new(
        "now: 2026-10-07T12:00:00Z
repos:
  acme/app:
    tags: {v1: main}
    runs:
      - {workflow: nightly.yml, name: Nightly, event: schedule, conclusion: failure, created: -1d}
      - {workflow: nightly.yml, name: Nightly, event: schedule, created: -9d}
      - {branch: v1, actor: bob, status: queued, title: Release}
      - {conclusion: startup_failure, created: -2d}",
    );
    let numbers = |path: &str| {
        hub.get(&format!("{REPO}/actions/{path}")).each("/workflow_runs", "run_number")
    };
    let tagged = run_on(&hub, "v1");
    assert_has(
        &tagged,
        &json!({"name": "CI", "display_title": "Release", "actor": {"login": "bob"}}),
    );
    assert_eq!(numbers("workflows/nightly.yml/runs"), json!([2, 1]));
    assert_eq!(numbers("runs?event=schedule&status=success"), json!([1]));
    assert_eq!(numbers("runs?status=completed&created=>=2026-10-05"), json!([2, 1]));
    assert_eq!(numbers("runs?status=queued&actor=bob&exclude_pull_requests=true"), json!([2]));
    assert_eq!(numbers(&format!("runs?check_suite_id={}", tagged["check_suite_id"])), json!([2]));
    assert_eq!(numbers("runs?head_sha=abc"), json!([]));
    assert_eq!(hub.sh("gh run list -w Nightly -s failure --json number -q '.[].number'").ok(), "2");
}

#[test]
fn a_log_is_behind_a_signed_url_that_expires_and_refuses_a_token() {
    let hub = Hub::new(WORLD);
    let job = hub.get(text(&run_on(&hub, "break")["jobs_url"])).ok()["jobs"][1].take();
    let url = text(&job["url"]);
    hub.get(url).is(200, json!({"name": "test", "labels": ["ubuntu-latest"]}));
    let location = hub.get(&format!("{url}/logs")).status(302).header("location").to_owned();
    assert!(location.starts_with("https://objects.githubusercontent.com/"), "{location}");
    let log = hub.anonymous().get(&location).status(200).text();
    assert!(log.starts_with("\u{feff}2026-10-07T"), "{log}");
    assert!(
        log.contains("Z \x1b[36;1mtest\x1b[0m\n") && log.contains("Z ##[error]Process completed")
    );
    let step = follow(&hub, &format!("{url}/steps/1/logs")).text();
    assert!(step.contains("1 != 2") && !step.contains("Cleaning up"));

    assert!(hub.get(&location).status(403).text().contains("<Code>AuthenticationFailed</Code>"));
    assert_eq!(hub.findings(FindingKind::TokenLeak).len(), 1);
    hub.anonymous().get(&location.replace("?", "/1?")).status(403);
    hub.anonymous().send("PUT", &location, "x").status(403);
    hub.advance(61);
    assert!(hub.anonymous().get(&location).status(403).text().contains("time frame"));

    let by_base_url = format!(
        r#"curl -fsSL -H "Authorization: Bearer $GH_TOKEN" "$GH_SIM_URL{REPO}/actions/jobs/{}/logs""#,
        job["id"]
    );
    hub.sh(&by_base_url).says("1 != 2");
    hub.sim.step("faults: [{match: actions/download-job-logs-for-workflow-run, kind: insecure_redirect, times: 1}]").unwrap();
    assert!(hub.get(&format!("{url}/logs")).header("location").starts_with("http://"));
    hub.get(text(&run_on(&hub, "slow")["logs_url"])).status(404);
    hub.advance(91 * 86_400);
    hub.get(&format!("{url}/logs")).status(410);
}

#[test]
fn a_rerun_is_a_new_attempt_that_keeps_the_jobs_it_does_not_repeat() {
    let hub = Hub::new(WORLD);
    let run = run_on(&hub, "break");
    let (id, url) = (&run["id"], text(&run["url"]));
    hub.sh(&format!("gh run rerun {id} --failed")).ok();
    let second = hub.get(url).is(
        200,
        json!({"run_attempt": 2, "conclusion": "failure", "triggering_actor": {"login": "alice"}}),
    );
    hub.get(text(&second["previous_attempt_url"]))
        .is(200, json!({"run_attempt": 1, "actor": {"login": "bob"}}));
    let jobs = |path: &str, key| hub.get(&format!("{url}/{path}")).each("/jobs", key);
    assert_eq!(jobs("jobs?filter=all", "run_attempt"), json!([1, 1, 2, 2]));
    let (before, after) = (jobs("attempts/1/jobs", "started_at"), jobs("jobs", "started_at"));
    assert!(before[0] == after[0] && before[1] != after[1]);
    hub.get(&format!("{REPO}/commits/break/check-runs")).is(200, json!({"total_count": 2}));
    assert!(follow(&hub, &format!("{url}/attempts/1/logs")).bytes.starts_with(b"PK"));
    hub.sh(&format!("gh run view {id} --log-failed")).says("1 != 2");

    let job = |attempt: u32| {
        format!("{REPO}/actions/jobs/{}/rerun", jobs(&format!("attempts/{attempt}/jobs"), "id")[0])
    };
    hub.post(&job(1), json!({})).refuses(403, "Only jobs from the current attempt can be re-run");
    hub.post(&job(2), json!({"enable_debug_logging": true})).status(201);
    hub.sh(&format!("gh run rerun {id}")).ok();
    hub.get(&format!("{url}/timing"))
        .is(200, json!({"billable": {"UBUNTU": {"jobs": 8, "total_ms": 0}}}));
    assert_eq!(asked(&hub), ["workflow_run.rerun"; 3]);

    hub.user("carol")
        .post(&format!("{url}/rerun"), json!({}))
        .refuses(403, "Must have admin rights to Repository.");
    hub.post(text(&run_on(&hub, "slow")["rerun_url"]), json!({}))
        .refuses(403, "This workflow is already running");
    hub.advance(31 * 86_400);
    hub.post(&format!("{url}/rerun"), json!({})).status(403);
}

#[test]
fn a_run_is_cancelled_and_deleted() {
    let hub = Hub::new(WORLD);
    let run = run_on(&hub, "slow");
    let (id, url) = (&run["id"], text(&run["url"]));
    hub.user("carol")
        .post(&format!("{url}/cancel"), json!({}))
        .refuses(403, "Must have admin rights to Repository.");
    hub.delete(url).status(403);
    hub.sh(&format!("gh run cancel {id}")).ok();
    hub.get(&format!("{url}/jobs")).is(200, json!({"jobs": [{"conclusion": "cancelled"}]}));
    hub.get(text(&run["check_suite_url"])).is(200, json!({"conclusion": "cancelled"}));
    hub.post(&format!("{url}/cancel"), json!({}))
        .refuses(409, "Cannot cancel a workflow run that is completed.");

    hub.delete(&format!("{url}/logs")).status(204);
    hub.get(&format!("{url}/logs")).status(404);
    hub.user("carol").delete(url).refuses(403, "Must have admin rights to Repository.");
    hub.sh(&format!("gh run delete {id}")).ok();
    hub.get(url).status(404);
    hub.get(&format!("{REPO}/commits/slow/check-runs")).is(200, json!({"total_count": 0}));
    assert_eq!(
        asked(&hub),
        ["workflow_run.cancelled", "workflow_run.logs_deleted", "workflow_run.deleted"]
    );

    hub.sim.step("check: {name: test, status: queued}").unwrap();
    hub.post(&format!("{}/force-cancel", text(&run_on(&hub, "main")["url"])), json!({}))
        .status(202);
    assert_eq!(run_on(&hub, "main")["conclusion"], "cancelled");
}

#[test]
fn rerequesting_the_suite_of_a_run_runs_it_again() {
    let hub = Hub::new(WORLD);
    hub.post(&format!("{}/rerequest", text(&run_on(&hub, "break")["check_suite_url"])), json!({}))
        .status(201);
    assert_eq!(run_on(&hub, "break")["run_attempt"], 2);
}

#[test]
fn a_run_that_cannot_be_is_a_bad_file() {
    for (run, complaint) in [
        ("{workflow: Deploy}", "not the name of a workflow's file"),
        ("{branch: nope}", "no branch or tag `nope`"),
        ("{pull: 9}", "no pull request 9"),
        ("{sha: abc}", "no branch, tag or commit `abc`"),
        ("{conclusion: failure, jobs: {a: success}}", "takes its conclusion from them"),
        ("{jobs: {a: {state: success}}}", "not a `state`"),
    ] {
        let error =
            ghsim::Sim::start(&format!("repos: {{acme/app: {{runs: [{run}]}}}}")).err().unwrap();
        assert!(error.to_string().contains(complaint), "{error}");
    }
}
