//! What a repository allows its workflows, and whose runs need an approval.

use super::{RUNS, hub_with, one_step, ran};
use crate::support::json;

const PERMISSIONS: &str = "/repos/acme/app/actions/permissions";

#[test]
fn the_default_permissions_are_a_setting() {
    let job = "jobs: {a: {runs-on: x, env: {GH_TOKEN: '${{ github.token }}'}, steps: [{run: gh api repos/acme/app/issues/1/comments -f body=Hi}]}}";
    let hub = ran(job, json!({"collaborators": ["bob"]}), json!({}));
    hub.ended("failure", &["Contents: read"]);
    let url = format!("{PERMISSIONS}/workflow");
    hub.get(&url).is(
        200,
        json!({"default_workflow_permissions": "read", "can_approve_pull_request_reviews": false}),
    );
    let wide =
        json!({"default_workflow_permissions": "write", "can_approve_pull_request_reviews": true});
    hub.user("bob").get(&url).status(403);
    hub.user("bob").put(&url, wide.clone()).status(404);
    hub.put(&url, wide.clone()).status(204);
    hub.get(&url).is(200, wide);
    hub.open_issue();
    hub.ended("success", &["Issues: write"]);
}

#[test]
fn a_repository_can_turn_actions_off_or_require_pins() {
    let workflow = "on: [issues, workflow_dispatch]\njobs: {a: {runs-on: x, steps: [{uses: actions/checkout@v5}]}}";
    let hub =
        hub_with(&[("main", workflow)], json!({"settings": {"actions_enabled": false}}), json!({}));
    hub.get(PERMISSIONS).is(200, json!({"enabled": false}));
    hub.open_issue();
    hub.post("/repos/acme/app/actions/workflows/main.yml/dispatches", json!({"ref": "main"}))
        .status(422);
    assert_eq!(hub.outline(), [""; 0]);
    hub.put(PERMISSIONS, json!({"enabled": true, "sha_pinning_required": true})).status(204);
    hub.get(PERMISSIONS).is(200, json!({"enabled": true, "allowed_actions": "all"}));
    hub.open_issue();
    hub.ended("failure", &["##[error]The action actions/checkout@v5 is not allowed in acme/app"]);
    hub.put(PERMISSIONS, json!({"enabled": true, "allowed_actions": "local_only"})).status(501);
    assert_eq!(hub.take_unsupported().len(), 1);
}

#[test]
fn a_newcomers_run_waits_for_approval_and_their_fork_runs_nothing() {
    let repo = json!({
        "settings": {"actions_fork_approval": "first_time_contributors"},
        "pulls": [{"author": "carol", "fork": true}, {"author": "dave", "state": "merged"}, {"author": "dave", "fork": true}],
    });
    let hub = hub_with(&[("ci", &one_step("[push, pull_request]", "echo ran"))], repo, json!({}));
    hub.sim.step("{push: {pull: 3, files: {a: '2'}}, as: dave}").unwrap();
    hub.sim.step("{push: {pull: 1, files: {a: '2'}}, as: carol}").unwrap();
    assert_eq!(hub.outline(), ["ci pull_request success", "ci pull_request action_required"]);
    hub.get("/repos/carol/app/actions/runs").is(200, json!({"total_count": 0}));

    let url = format!("{RUNS}/{}/approve", hub.runs()[1]["id"]);
    hub.user("bob").post(&url, json!({})).status(403);
    hub.post(&url, json!({})).status(201);
    hub.ended("success", &["ran"]);
    hub.post(&url, json!({})).status(403);
}

#[test]
fn a_rerun_does_not_run_what_the_world_holds_back() {
    let workflow = one_step("workflow_dispatch", "true");
    let hub = hub_with(&[("main", &workflow)], json!({}), json!({"actions": {"run": false}}));
    hub.post("/repos/acme/app/actions/workflows/main.yml/dispatches", json!({"ref": "main"}))
        .status(204);
    let id = hub.runs()[0]["id"].clone();
    hub.post(&format!("{RUNS}/{id}/cancel"), json!({})).status(202);
    hub.post(&format!("{RUNS}/{id}/rerun"), json!({})).status(201);
    assert_eq!(hub.outline(), ["main workflow_dispatch none"]);
}

#[test]
fn asking_for_an_oidc_token_is_unsupported() {
    let ask = r#"curl -fsS -H "Authorization: Bearer $ACTIONS_ID_TOKEN_REQUEST_TOKEN" "$ACTIONS_ID_TOKEN_REQUEST_URL&audience=x""#;
    let hub = hub_with(&[("main", &one_step("issues", ask))], json!({}), json!({}));
    hub.open_issue();
    hub.ended("failure", &[]);
    assert!(hub.take_unsupported()[0].contains("OIDC"));
}
