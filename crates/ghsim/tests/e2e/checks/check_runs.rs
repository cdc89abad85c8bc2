use super::*;

fn annotations(count: usize) -> Value {
    let note = json!({"path": "a.txt", "start_line": 1, "end_line": 1, "annotation_level": "warning", "message": "Hm"});
    json!({"title": "Lint", "summary": "Some", "annotations": vec![note; count]})
}

#[test]
fn an_app_reports_a_check_run_and_its_suite_follows() {
    let hub = Hub::new(WORLD);
    let (app, sha) = (hub.user("lint"), sha_of(&hub, "break"));
    let body =
        json!({"name": "style", "head_sha": sha, "external_id": "7", "output": annotations(50)});
    let run = app.post(&format!("{REPO}/check-runs"), body).is(
        201,
        json!({"status": "queued", "conclusion": null, "app": {"slug": "linter"}, "pull_requests": [{"number": 1}]}),
    );
    let (url, suite) =
        (text(&run["url"]), format!("{REPO}/check-suites/{}", run["check_suite"]["id"]));
    app.patch(url, json!({"status": "in_progress"})).ok();
    hub.get(&suite).is(200, json!({"status": "in_progress", "head_branch": "break"}));
    app.patch(url, json!({"conclusion": "timed_out", "output": annotations(2)})).ok();
    hub.get(url).is(
        200,
        json!({"status": "completed", "external_id": "7", "output": {"annotations_count": 52}}),
    );
    hub.get(&suite).is(200, json!({"conclusion": "timed_out", "latest_check_runs_count": 1}));
    assert_eq!(hub.get(&format!("{url}/annotations?page=2")).ok().as_array().unwrap().len(), 22);
    assert_eq!(asked(&hub), ["check_run.created", "check_run.edited", "check_run.completed"]);
    assert_eq!(hub.events().last().unwrap(), "check_suite.completed");

    let again = json!({"name": "style", "head_sha": sha, "conclusion": "neutral"});
    app.post(&format!("{REPO}/check-runs"), again).ok();
    let conclusions = |url: String| hub.get(&url).each("/check_runs", "conclusion");
    assert_eq!(conclusions(format!("{suite}/check-runs")), json!(["neutral"]));
    assert_eq!(
        conclusions(format!("{suite}/check-runs?filter=all")),
        json!(["neutral", "timed_out"])
    );
    let on_ref =
        |query: &str| conclusions(format!("{REPO}/commits/heads/break/check-runs?{query}"));
    assert_eq!(on_ref("status=completed"), json!(["neutral", "failure", "success"]));
    assert_eq!(on_ref("app_id=15368&check_name=test"), json!(["failure"]));
    assert_eq!(on_ref("status=queued"), json!([]));

    app.post(&format!("{url}/rerequest"), json!({})).status(201);
    hub.get(&suite).is(200, json!({"status": "queued", "conclusion": null}));
    app.post(&format!("{suite}/rerequest"), json!({})).status(201);
    assert!(
        hub.events().ends_with(&["check_run.rerequested".into(), "check_suite.rerequested".into()])
    );
}

#[test]
fn check_runs_are_refused_as_on_github() {
    let hub = Hub::new(WORLD);
    let (app, sha, runs) = (hub.user("lint"), sha_of(&hub, "main"), format!("{REPO}/check-runs"));
    let with = |key: &str, value| json!({"name": "style", "head_sha": sha, key: value});
    hub.post(&runs, with("status", json!("queued")))
        .refuses(403, "You must authenticate via a GitHub App.");
    let refusal = app.post(&runs, with("status", json!("completed"))).status(422);
    assert!(refusal.text().contains(r#"\"conclusion\" wasn't supplied"#));
    for (key, value) in [
        ("output", annotations(51)),
        ("output", json!({"title": "t", "summary": "é".repeat(40_000)})),
        ("conclusion", json!("stale")),
        ("completed_at", json!("2026-10-07T12:00:00Z")),
        ("started_at", json!("yesterday")),
        ("head_sha", json!("1".repeat(40))),
    ] {
        app.post(&runs, with(key, value)).status(422);
    }
    hub.get(&format!("{REPO}/commits/nope/check-runs"))
        .refuses(422, "No commit found for SHA: nope");
    assert_eq!(hub.events(), [""; 0]);

    let run = app.post(&runs, with("status", json!("queued"))).ok();
    app.patch(text(&run["url"]), json!({"status": "waiting"})).status(422);
    hub.user("other").patch(text(&run["url"]), json!({"conclusion": "success"})).status(403);
    hub.user("other").post(&format!("{}/rerequest", text(&run["url"])), json!({})).status(403);
    let job = hub.get(&format!("{REPO}/commits/slow/check-runs")).ok()["check_runs"][0].take();
    hub.user("ci").patch(text(&job["url"]), json!({"conclusion": "success"})).status(403);
}

#[test]
fn a_check_run_of_the_job_token_lands_in_a_workflow_runs_suite() {
    let hub = Hub::new(WORLD);
    let body = json!({"name": "report", "head_sha": sha_of(&hub, "slow"), "conclusion": "success"});
    let suite = run_on(&hub, "slow")["check_suite_id"].take();
    hub.user("ci")
        .post(&format!("{REPO}/check-runs"), body)
        .is(201, json!({"check_suite": {"id": suite}}));
    assert_eq!(run_on(&hub, "slow")["status"], "in_progress");
}

#[test]
fn a_push_makes_a_suite_for_each_app_that_has_not_opted_out() {
    let hub = Hub::new(WORLD);
    let (rival, suites) =
        (hub.get("/apps/rival").ok()["id"].take(), format!("{REPO}/check-suites"));
    let preferences = json!({"auto_trigger_checks": [{"app_id": rival, "setting": false}]});
    hub.user("bob").patch(&format!("{suites}/preferences"), preferences.clone()).status(403);
    hub.patch(&format!("{suites}/preferences"), preferences.clone())
        .is(200, json!({"preferences": preferences}));
    let before = sha_of(&hub, "main");
    hub.sim.step("push: {branch: main, files: {x: y}}").unwrap();
    let listed = format!("{REPO}/commits/main/check-suites");
    hub.get(&listed).is(200, json!({"check_suites": [{"app": {"slug": "linter"}, "status": "queued", "before": before}]}));

    let body = json!({"head_sha": sha_of(&hub, "main")});
    hub.user("lint").post(&suites, body.clone()).status(200);
    hub.user("other").post(&suites, body).status(201);
    hub.get(&format!("{listed}?app_id={rival}")).is(200, json!({"total_count": 1}));
    hub.get(&format!("{listed}?check_name=none")).is(200, json!({"total_count": 0}));
}
