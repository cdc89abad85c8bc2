//! Protection rules, and the deployments that jobs make.

use super::{RUNS, hub_with, ran, world};
use crate::support::{Folder, Hub, Value, json};

const DEPLOY: &str = r#"
jobs:
  build: {runs-on: x, outputs: {version: v7}, steps: [{run: "true"}]}
  deploy:
    needs: build
    runs-on: x
    environment: {name: prod, url: "https://example.com/${{ needs.build.outputs.version }}"}
    steps: [{run: "echo ${{ needs.build.outputs.version }} to ${{ vars.REGION }}"}]
"#;

fn prod(rules: Value) -> Value {
    json!({"collaborators": ["bob"], "environments": {"prod": rules}})
}

impl Hub {
    fn statuses(&self) -> Value {
        self.runs().iter().map(|run| run["status"].clone()).collect()
    }

    fn pending_url(&self, index: usize) -> String {
        format!("{RUNS}/{}/pending_deployments", self.runs()[index]["id"])
    }

    fn verdict(&self, state: &str) -> Value {
        let id = &self.get("/repos/acme/app/environments/prod").ok()["id"];
        json!({"environment_ids": [id], "state": state, "comment": "Seen"})
    }

    fn errors(&self) -> Value {
        let job = self.jobs_of(self.runs().last().unwrap()).pop().unwrap();
        self.get(&format!("/repos/acme/app/check-runs/{}/annotations", job["id"]))
            .each("", "message")
    }
}

#[test]
fn a_job_waits_for_a_reviewer_and_then_reads_its_environment() {
    let rules = json!({"reviewers": ["alice", "acme/ops"], "prevent_self_review": true});
    let hub = ran(DEPLOY, prod(rules), json!({"orgs": {"acme": {"teams": {"ops": ["bob"]}}}}));
    assert_eq!(hub.statuses(), json!(["waiting"]));
    let url = hub.pending_url(0);
    let pending = |can| json!([{"environment": {"name": "prod"}, "current_user_can_approve": can, "reviewers": [{"type": "User"}, {"type": "Team"}]}]);
    hub.get(&url).is(200, pending(false));
    hub.user("bob").get(&url).is(200, pending(true));
    hub.post(&url, hub.verdict("approved"))
        .refuses(422, "No pending deployment requests to approve or reject");

    hub.sh("gh variable set REGION --env prod --body eu").ok();
    let deployments = hub
        .user("bob")
        .post(&url, hub.verdict("approved"))
        .is(200, json!([{"environment": "prod", "ref": "main"}]));
    hub.ended("success", &["v7 to eu"]);
    hub.get(&url).is(200, json!([]));
    hub.get(&url.replace("pending_deployments", "approvals"))
        .is(200, json!([{"state": "approved", "comment": "Seen", "user": {"login": "bob"}}]));
    hub.get(deployments[0]["statuses_url"].as_str().unwrap()).is(
        200,
        json!([{"state": "success", "environment_url": "https://example.com/v7"}, {"state": "in_progress"}, {"state": "queued"}]),
    );
    for event in
        ["workflow_job.waiting", "deployment_review.requested", "deployment_review.approved"]
    {
        assert!(hub.events().contains(&event.into()), "{event}");
    }
}

#[test]
fn a_rejection_or_a_month_without_a_review_fails_the_job() {
    let hub = ran(DEPLOY, prod(json!({"reviewers": ["alice"]})), json!({}));
    hub.post(&hub.pending_url(0), hub.verdict("rejected")).ok();
    assert_eq!(
        hub.errors(),
        json!(["The deployment was rejected or didn't satisfy other protection rules."])
    );
    hub.open_issue();
    assert_eq!(hub.statuses(), json!(["completed", "waiting"]));
    hub.advance(31 * 24 * 60 * 60);
    assert_eq!(hub.outline(), ["main issues failure", "main issues failure"]);
}

#[test]
fn a_timer_follows_either_clock() {
    for clock in [json!({}), json!({"now": "2026-10-07T12:00:00Z"})] {
        let hub = ran(DEPLOY, prod(json!({"wait_timer": 30})), clock);
        hub.get(&hub.pending_url(0)).is(200, json!([{"wait_timer": 30, "reviewers": []}]));
        hub.advance(20 * 60);
        assert_eq!(hub.statuses(), json!(["waiting"]));
        hub.advance(11 * 60);
        hub.ended("success", &["v7 to"]);
    }
}

#[test]
fn the_world_settles_while_runs_and_a_matrix_queue_behind_a_waiting_job() {
    let jobs = "concurrency: ship\njobs: {a: {runs-on: x, environment: prod, strategy: {max-parallel: 1, matrix: {n: [1, 2]}}, steps: [{run: 'true'}]}}";
    let hub = ran(jobs, prod(json!({"reviewers": ["alice"]})), json!({}));
    hub.open_issue();
    for _each_job in 0..2 {
        assert_eq!(hub.statuses(), json!(["waiting", "pending"]));
        hub.post(&hub.pending_url(0), hub.verdict("approved")).ok();
    }
    assert_eq!(hub.statuses(), json!(["completed", "waiting"]));
    hub.post(hub.runs()[1]["cancel_url"].as_str().unwrap(), json!({})).status(202);
    assert_eq!(hub.outline(), ["main issues success", "main issues cancelled"]);
}

#[test]
fn a_waiting_run_goes_on_from_a_state_file() {
    let workflow = format!("on: issues\n{DEPLOY}");
    let world = world(&[("main", &workflow)], prod(json!({"reviewers": ["alice"]})), json!({}));
    let folder = Folder::new();
    folder.write("world.json", world.to_string()).write(
        "approve.sh",
        "url=repos/acme/app/actions/runs/$(gh run list --json databaseId -q '.[0].databaseId')/pending_deployments
         gh api $url -F \"environment_ids[]=$(gh api $url -q '.[0].environment.id')\" -f state=approved -f comment=Go",
    );
    folder
        .sh("ghsim exec world.json --save 1.json -- gh issue create -t Hi -b There")
        .says(": waiting");
    folder.sh("ghsim exec 1.json --save 2.json -- sh approve.sh").says(": success");
    let jobs = "gh run view $(gh run list --json databaseId -q '.[0].databaseId') --json jobs -q '[.jobs[].conclusion]'";
    folder.write("jobs.sh", jobs);
    assert_eq!(folder.sh("ghsim exec 2.json -- sh jobs.sh").json(), json!(["success", "success"]));
}

#[test]
fn a_branch_policy_decides_which_refs_deploy() {
    let workflow =
        "on: workflow_dispatch\njobs: {a: {runs-on: x, environment: prod, steps: [{run: 'true'}]}}";
    let mut repo = prod(json!({"branches": ["release/*"], "tags": ["v*"]}));
    super::merge(&mut repo, json!({"branches": ["release/1", "v2"], "tags": {"v1": "main"}}));
    let hub = hub_with(&[("main", workflow)], repo, json!({}));
    let deploys = |name: &str| {
        hub.post("/repos/acme/app/actions/workflows/main.yml/dispatches", json!({"ref": name}))
            .status(204);
        hub.runs().pop().unwrap()["conclusion"] == "success"
    };
    assert_eq!(["release/1", "v1", "v2", "main"].map(deploys), [true, true, false, false]);
    assert_eq!(
        hub.errors(),
        json!([
            "Branch \"main\" is not allowed to deploy to prod due to environment protection rules."
        ])
    );

    let policies = "/repos/acme/app/environments/prod/deployment-branch-policies";
    hub.user("bob").post(policies, json!({"name": "ma*"})).status(404);
    let made = hub.post(policies, json!({"name": "ma*"})).is(200, json!({"type": "branch"}));
    let own = format!("{policies}/{}", made["id"]);
    assert!(
        hub.post(policies, json!({"name": "ma*"})).status(303).header("location").ends_with(&own)
    );
    assert!(deploys("main"));
    hub.put(&own, json!({"name": "v2"})).ok();
    hub.get(&own).is(200, json!({"name": "v2"}));
    assert!(deploys("v2"));
    hub.delete(&own).status(204);
    assert_eq!(hub.get(policies).each("/branch_policies", "name"), json!(["release/*", "v*"]));

    let protected = json!({"protected_branches": true, "custom_branch_policies": false});
    hub.put("/repos/acme/app/environments/prod", json!({"deployment_branch_policy": protected}))
        .ok();
    hub.get(policies).status(404);
    assert!(deploys("v2"), "all may deploy while nothing is protected");
    let rule = json!({"required_status_checks": null, "enforce_admins": null, "required_pull_request_reviews": null, "restrictions": null});
    hub.put("/repos/acme/app/branches/main/protection", rule).ok();
    assert_eq!(["main", "v2"].map(deploys), [true, false]);
}

#[test]
fn a_deployment_runs_its_own_ref_and_one_that_a_job_makes_starts_nothing() {
    let workflow = "on: deployment\njobs: {a: {runs-on: x, environment: prod, steps: [{run: 'echo on $GITHUB_REF'}]}, b: {runs-on: x, environment: {name: prod, deployment: false}, steps: [{run: 'true'}]}}";
    let hub = hub_with(&[("main", workflow)], json!({"branches": ["next"]}), json!({}));
    hub.post("/repos/acme/app/deployments", json!({"ref": "next", "environment": "qa"}))
        .status(201);
    hub.ended("success", &["on refs/heads/next"]);
    assert_eq!(hub.outline(), ["main deployment success"]);
    assert_eq!(
        hub.get("/repos/acme/app/deployments").each("", "environment"),
        json!(["prod", "qa"])
    );
}
