mod check_runs;
mod graph;
mod records;
mod runs;
mod scripted;
mod secrets;
mod statuses;
mod storage;
mod workflows;

use crate::support::*;

const REPO: &str = "/repos/acme/app";

const WORLD: &str = r#"
now: 2026-10-07T12:00:00Z
users: {alice: {}, bob: {}, carol: {}}
orgs: {acme: {members: {alice: admin}, teams: {core: [alice]}}}
apps:
  linter: {permissions: {checks: write, statuses: write}, installed: [acme]}
  rival: {permissions: {checks: write}, installed: [acme]}
tokens:
  lint: {app: linter}
  other: {app: rival}
  ci: {app: github-actions, repos: [acme/app], permissions: {checks: write}}
repos:
  acme/app:
    collaborators: {bob: write}
    protection: {main: {checks: [test, ci/legacy]}}
    pulls:
      - number: 1
        title: Break it
        author: bob
        head: break
        files: {a.txt: a}
        checks: {lint: success, test: {conclusion: failure, log: "1 != 2\n"}}
        statuses: {ci/legacy: pending}
      - {number: 2, title: Slow, head: slow, files: {b.txt: b}, checks: {test: in_progress}}
"#;

fn sha_of(hub: &Hub, branch: &str) -> Value {
    hub.get(&format!("{REPO}/commits/{branch}/status")).ok()["sha"].take()
}

/// The newest run on a branch.
fn run_on(hub: &Hub, branch: &str) -> Value {
    hub.get(&format!("{REPO}/actions/runs?branch={branch}")).ok()["workflow_runs"][0].take()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// What a redirect to the storage host leads to.
#[track_caller]
fn follow(hub: &Hub, url: &str) -> Answer {
    hub.anonymous().get(hub.get(url).status(302).header("location")).status(200)
}

/// The events that were asked for, as opposed to those that followed.
fn asked(hub: &Hub) -> Vec<String> {
    hub.effects().into_iter().filter(|effect| !effect.derived).map(|effect| effect.event).collect()
}
