use super::{LABELS, calls};
use crate::support::{Hub, assert_has, json};

const WORLD: &str = "
now: 2026-10-07T12:00:00Z
users: {alice: {}, bob: {}}
rate_limits: {core: 10}
repos:
  acme/app:
    collaborators: {bob: write}
    issues: [{title: Crash, author: carol}]
    pulls: [{title: Fix, head: fix, files: {a.txt: a}}]";

#[test]
fn steps_are_outside_faults_findings_quotas_and_effects() {
    let hub = Hub::new(&format!(
        "{WORLD}\nfaults: [{{match: POST /**, status: 500}}, {{match: gh label, exit: 1}}]"
    ));
    let steps = "[{gh: label create a, as: bob}, {api: POST /repos/acme/app/labels, body: {name: b, colorr: x}}]";
    hub.sim.step(steps).unwrap();
    let expected = json!([
        {"world": true, "actor": "bob", "effects": [{"label": "a"}]},
        {"world": true, "via": "gh"},
        {"world": true, "actor": "alice", "findings": []},
    ]);
    assert_has(&calls(&hub), &expected);
    assert_eq!(hub.effects(), []);
    assert_eq!(hub.get(&format!("{LABELS}/b")).status(200).header("x-ratelimit-used"), "1");
}

#[test]
fn pushes_checks_and_statuses_need_no_client() {
    let hub = Hub::new(WORLD);
    hub.sim
        .step(
            "- push: {pull: 2, files: {a.txt: newer}}
- check: {pull: 2, name: test, conclusion: failure, log: boom}
- status: {pull: 2, context: ci/legacy, state: success}",
        )
        .unwrap();
    assert_eq!(
        hub.sh("git clone -q -b fix https://github.com/acme/app; cat app/a.txt").ok(),
        "newer"
    );
    let calls = hub.sim.calls().unwrap();
    let events: Vec<_> =
        calls.iter().flat_map(|call| &call.effects).map(|effect| effect.event.as_str()).collect();
    for event in ["push", "pull_request.synchronize", "check_run.completed", "status"] {
        assert!(events.contains(&event), "{event} is not among {events:?}");
    }
    assert_eq!(hub.effects(), []);
}

#[test]
fn advance_moves_the_clock() {
    let hub = Hub::new(WORLD);
    hub.sim.step("advance: 15d").unwrap();
    let mut child = hub.sim.command_as("bob", "printenv").unwrap();
    assert_eq!(child.arg("GH_SIM_NOW").output().unwrap().stdout, b"2026-10-22T12:00:00Z\n");
}

#[test]
fn a_step_that_fails_names_its_line_and_its_cause() {
    let hub = Hub::new(WORLD);
    for (step, cause) in [
        ("{api: DELETE /repos/acme/app/labels/none}", "answered 404: Not Found"),
        ("{api: POST /repos/acme/app/labels, body: {name: a}, as: carol}", "answered 404"),
        ("{api: POST /graphql, body: {query: '{nope}'}}", "Field 'nope' doesn't exist"),
        ("{gh: label create bug}", "already exists"),
        ("{push: {pull: 9}}", "no pull request 9"),
        ("{push: {}, as: bobb}", "did you mean `bob`?"),
        ("{api: GET /user/codespaces}", "unsupported: codespaces/"),
    ] {
        let error = hub.sim.step(&format!("- advance: 1s\n- {step}")).unwrap_err().to_string();
        assert!(error.starts_with("step:2") && error.contains(cause), "{error}");
    }
    assert_eq!(hub.take_unsupported().len(), 1);
}

#[test]
fn a_steps_token_is_not_saved() {
    let hub = Hub::new(WORLD);
    let path = hub.folder.path().join("s.state");
    hub.sim.step("{gh: auth token, as: bob}").unwrap();
    hub.sim.save(&path).unwrap();
    let tokens = hub.sh("ghsim exec s.state -- env | grep -o '^GH_SIM_TOKEN_[^=]*' | sort").ok();
    assert!(!tokens.contains("STEP") && tokens.contains("GH_SIM_TOKEN_BOB"), "{tokens}");
}
