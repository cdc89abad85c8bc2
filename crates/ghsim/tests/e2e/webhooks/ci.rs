use super::{Post, Watched};
use crate::support::{Value, assert_has, json};

#[test]
fn scripted_ci_sends_what_polling_sees() {
    let hub = Watched::repo(
        "    pulls: [{title: Fix, head: fix, files: {a.txt: a}}]
    ci: {test: [failure], ci/legacy: [{state: success}]}",
    );
    hub.sim.step("push: {repo: acme/app, pull: 1, files: {a.txt: b}}").unwrap();
    let posts = hub.posts();
    let names: Vec<_> = posts.iter().map(Post::name).collect();
    let payload = |name: &str| {
        &posts
            [names.iter().position(|own| own == name).unwrap_or_else(|| panic!("{name} {names:?}"))]
        .payload
    };
    let of =
        |event: &str| names.iter().filter_map(|name| name.strip_prefix(event)).collect::<Vec<_>>();
    assert_eq!(of("workflow_run."), ["requested", "in_progress", "completed"]);
    assert_eq!(of("workflow_job."), ["queued", "in_progress", "completed"]);
    assert_eq!(of("check_run."), ["created", "completed"]);
    assert_eq!(of("check_suite."), ["completed"]);
    assert_eq!(payload("check_run.created")["check_run"]["conclusion"], Value::Null);

    let sha = &payload("push")["after"];
    let polled = |event: &str| {
        let sent = &payload(&format!("{event}.completed"))[event];
        assert_has(sent, &json!({"head_sha": sha, "status": "completed", "conclusion": "failure"}));
        (sent, hub.get(sent["url"].as_str().unwrap()).ok())
    };
    for event in ["workflow_run", "workflow_job", "check_run"] {
        let (sent, polled) = polled(event);
        assert_has(sent, &polled);
    }
    let (suite, polled_suite) = polled("check_suite");
    assert_has(&polled_suite, suite);
    let pulls = json!([{"number": 1, "head": {"ref": "fix", "sha": sha}, "base": {"ref": "main"}}]);
    for carrier in [
        suite,
        polled("workflow_run").0,
        polled("check_run").0,
        &polled("check_run").0["check_suite"],
    ] {
        assert_has(&carrier["pull_requests"], &pulls);
    }
    let status = hub.get("/repos/acme/app/commits/fix/statuses").ok()[0].take();
    let expected = json!({"id": status["id"], "state": "success", "context": "ci/legacy", "sha": sha, "branches": [{"name": "fix"}]});
    assert_has(payload("status"), &expected);
}

#[test]
fn a_job_that_waits_says_so() {
    let hub = Watched::repo("");
    hub.sim.step("check: {repo: acme/app, branch: main, name: deploy, status: waiting}").unwrap();
    let waiting =
        hub.posts().into_iter().find(|post| post.name() == "workflow_job.waiting").unwrap();
    assert_has(
        &waiting.payload["workflow_job"],
        &json!({"name": "deploy", "status": "waiting", "head_branch": "main"}),
    );
}

#[test]
fn requests_for_checks_and_dispatches_go_only_to_apps() {
    let hub = Watched::new(
        r#"
users: {alice: {}}
apps:
  linter:
    permissions: {checks: write, contents: read}
    installed: [acme]
    webhook: {url: URL/app, events: [repository_dispatch, workflow_dispatch]}
tokens: {linter: {app: linter}}
actions: {run: false}
repos:
  acme/app:
    files:
      .github/workflows/ship.yml: |
        on: {workflow_dispatch: {inputs: {dry: {type: boolean, default: true}}}}
        jobs: {ship: {runs-on: ubuntu-latest, steps: [run: "true"]}}
    webhooks: [{url: URL/repo, events: [check_suite, repository_dispatch, workflow_dispatch]}]
"#,
    );
    hub.sim.step("push: {branch: main, files: {a.txt: a}}").unwrap();
    let suite = hub.got_one(
        "check_suite.requested",
        json!({"check_suite": {"head_branch": "main", "app": {"slug": "linter"}}}),
    )["check_suite"]
        .take();
    let linter = hub.user("linter");
    let run = linter
        .post(
            "/repos/acme/app/check-runs",
            json!({"name": "lint", "head_sha": suite["head_sha"], "conclusion": "failure"}),
        )
        .ok();
    let to_whom = || {
        hub.posts().iter().map(|post| format!("{} {}", post.path, post.name())).collect::<Vec<_>>()
    };
    assert_eq!(to_whom(), ["/repo check_suite.completed"]);
    for url in [&run["url"], &suite["url"]] {
        linter.post(&format!("{}/rerequest", url.as_str().unwrap()), json!({})).ok();
    }
    assert_eq!(to_whom(), ["/app check_run.rerequested", "/app check_suite.rerequested"]);

    hub.post(
        "/repos/acme/app/dispatches",
        json!({"event_type": "deploy", "client_payload": {"to": "moon"}}),
    )
    .ok();
    hub.got_one(
        "repository_dispatch.deploy",
        json!({"branch": "main", "client_payload": {"to": "moon"}}),
    );
    hub.post("/repos/acme/app/actions/workflows/ship.yml/dispatches", json!({"ref": "main"})).ok();
    hub.got_one("workflow_dispatch", json!({"ref": "refs/heads/main", "workflow": ".github/workflows/ship.yml", "inputs": {"dry": "true"}}));
}
