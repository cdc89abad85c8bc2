use super::{hub_with, one_step, ran, world};
use crate::support::{Folder, json};

#[test]
fn a_token_has_only_the_permissions_that_are_named_and_dies_with_its_job() {
    let hub = ran(
        r#"
env: {GH_TOKEN: "${{ github.token }}", GH_REPO: acme/app}
jobs:
  default: {runs-on: ubuntu-latest, steps: [{run: gh api repos/acme/app/readme -q .name}, {run: gh issue comment 1 -b No}]}
  named:
    runs-on: ubuntu-latest
    permissions: {issues: write}
    steps: [{run: 'gh api repos/acme/app/issues/1/comments -f body="$(echo $GH_TOKEN | rev)" --silent'}, {run: gh api repos/acme/app/readme}]
"#,
        json!({"private": true}),
        json!({}),
    );
    hub.ended("failure", &["README.md", r#"{"message":"Resource not accessible by integration""#]);
    assert_eq!(hub.conclusions(), json!({"default": "failure", "named": "failure"}));
    let comments = hub
        .get("/repos/acme/app/issues/1/comments")
        .is(200, json!([{"user": {"login": "github-actions[bot]"}}]));
    let token: String = comments[0]["body"].as_str().unwrap().chars().rev().collect();
    hub.bearer(&token).get("/repos/acme/app").refuses(401, "Bad credentials");
}

#[test]
fn a_fork_gets_no_secrets_and_cannot_write_except_by_its_target() {
    let script = "echo \"secret [${{ secrets.KEY != '' }}]\"; gh api repos/acme/app/issues/1/comments -f body=$GITHUB_EVENT_NAME";
    let (own, target) = (one_step("pull_request", script), one_step("pull_request_target", script));
    let repo = json!({"secrets": {"KEY": "k3y"}, "pulls": [{"author": "carol", "fork": true, "files": {"a": "1"}}]});
    let hub = hub_with(&[("own", &own), ("target", &target)], repo, json!({}));
    hub.sim.step("{push: {pull: 1, files: {a: '2'}}, as: carol}").unwrap();
    let runs = hub.runs();
    assert_eq!(hub.outline(), ["own pull_request failure", "target pull_request_target success"]);
    assert!(
        hub.log_of(&runs[0]).contains("secret [false]")
            && hub.log_of(&runs[1]).contains("secret [true]")
    );
    assert_eq!(runs[0]["pull_requests"], json!([]));
    hub.get("/repos/acme/app/issues/1/comments").is(200, json!([{"body": "pull_request_target"}]));
}

#[test]
fn a_jobs_token_starts_nothing_but_a_dispatch() {
    let first = one_step(
        "issues",
        "gh issue comment 1 -R acme/app -b Hi && gh workflow run second.yml -R acme/app",
    );
    let hub = hub_with(
        &[("first", &first), ("second", &one_step("[issue_comment, workflow_dispatch]", "true"))],
        json!({}),
        json!({}),
    );
    hub.open_issue();
    assert_eq!(hub.outline(), ["first issues success", "second workflow_dispatch success"]);
}

#[test]
fn a_jobs_pull_request_is_refused_then_ignored_then_held_by_the_settings() {
    let outline = |settings| {
        let opener =
            one_step("issues", "gh api repos/acme/app/pulls -f title=Fix -f head=fix -f base=main");
        let repo = json!({"settings": settings, "branches": {"fix": {"files": {"a": "1"}}}});
        let hub = hub_with(
            &[("opener", &opener), ("ci", &one_step("pull_request", "true"))],
            repo,
            json!({}),
        );
        hub.open_issue();
        hub.outline()
    };
    assert_eq!(outline(json!({})), ["opener issues failure"]);
    assert_eq!(outline(json!({"actions_can_create_pulls": true})), ["opener issues success"]);
    let held = outline(json!({"actions_can_create_pulls": true, "actions_pulls_start_runs": true}));
    assert_eq!(held, ["opener issues success", "ci pull_request action_required"]);
}

#[test]
fn a_runaway_chain_stops_and_names_its_loop() {
    let as_user = |call: &str| {
        format!(
            "curl -fsS -o /dev/null -H 'Authorization: Bearer ${{{{ secrets.PAT }}}}' https://api.github.com/repos/acme/app/{call}"
        )
    };
    let (ping, pong) = (
        one_step("issues", &as_user("issues/1/comments -d '{\"body\": \"Ping\"}'")),
        one_step("issue_comment", &as_user("issues -d '{\"title\": \"Pong\"}'")),
    );
    let world = world(
        &[("ping", &ping), ("pong", &pong)],
        json!({"secrets": {"PAT": {"token": "pat"}}}),
        json!({"tokens": {"pat": {"user": "alice", "scopes": ["repo"]}}}),
    );
    let folder = Folder::new();
    let ran = folder
        .write("world.json", world.to_string())
        .sh("ghsim exec world.json -- gh issue create -t Hi -b There");
    let ran = ran
        .says("after 20 runs in a row")
        .says("acme/app/ping.yml → acme/app/pong.yml → acme/app/ping.yml");
    assert_eq!(ran.stderr.matches(": success").count(), 20);
}
