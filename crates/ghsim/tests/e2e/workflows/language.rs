use super::{hub_with, ran};
use crate::support::json;

#[test]
fn jobs_follow_their_needs_and_conditions() {
    let hub = ran(
        r#"
env: {WHO: world}
jobs:
  build:
    runs-on: &host ubuntu-latest
    outputs: {version: "${{ steps.v.outputs.version }}"}
    steps: [{id: v, run: echo version=1.2 >> $GITHUB_OUTPUT}]
  test:
    needs: build
    runs-on: *host
    steps: [{run: "echo testing ${{ needs.build.outputs.version }} for $WHO; exit 1"}]
  ship: {needs: test, runs-on: *host, steps: [{run: "true"}]}
  after: {needs: ship, runs-on: *host, steps: [{run: "true"}]}
  alarm: {needs: ship, if: failure(), runs-on: *host, steps: [{run: "echo ship was ${{ needs.ship.result }}"}]}
"#,
        json!({}),
        json!({}),
    );
    hub.ended(
        "failure",
        &[
            "testing 1.2 for world",
            "ship was skipped",
            "##[error]Process completed with exit code 1.",
        ],
    );
    assert_eq!(
        hub.conclusions(),
        json!({"build": "success", "test": "failure", "ship": "skipped", "after": "skipped", "alarm": "success"})
    );
    hub.get("/repos/acme/app/commits/main/check-runs?check_name=ship")
        .is(200, json!({"check_runs": [{"conclusion": "skipped"}]}));
}

#[test]
fn a_matrix_fails_fast_unless_a_job_may_fail() {
    let hub = ran(
        r#"
jobs:
  fast:
    runs-on: ubuntu-latest
    strategy: {matrix: {n: [1, 2]}}
    steps: [{run: "if [ ${{ matrix.n }} = 1 ]; then exit 1; else sleep 60; fi"}]
  lenient:
    runs-on: ubuntu-latest
    continue-on-error: ${{ matrix.n == 1 }}
    strategy: {max-parallel: 1, matrix: {n: [1, 2]}}
    steps: [{run: "[ ${{ matrix.n }} = 2 ]"}]
  last: {needs: lenient, runs-on: ubuntu-latest, steps: [{run: "true"}]}
"#,
        json!({}),
        json!({}),
    );
    let expected = json!({"fast (1)": "failure", "fast (2)": "cancelled", "lenient (1)": "failure", "lenient (2)": "success", "last": "success"});
    assert_eq!(hub.conclusions(), expected);
}

#[test]
fn an_environment_brings_its_own_secrets_and_variables() {
    let hub = ran(
        r#"
run-name: Deploy for ${{ github.actor }}
jobs:
  a:
    runs-on: ubuntu-latest
    environment: prod
    steps: [{run: "echo ${{ vars.REGION }} ${{ vars.TEAM }} ${{ secrets.KEY == 'prod-key' }} ${{ secrets.KEY }}"}]
  b: {runs-on: ubuntu-latest, environment: fresh, steps: [{run: "echo ${{ vars.REGION }} again"}]}
"#,
        json!({
            "variables": {"REGION": "any", "TEAM": "core"}, "secrets": {"KEY": "repo-key"},
            "environments": {"prod": {"variables": {"REGION": "eu"}, "secrets": {"KEY": "prod-key"}}},
        }),
        json!({}),
    );
    hub.ended("success", &["eu core true ***", "any again"]);
    assert_eq!(hub.runs()[0]["display_title"], "Deploy for alice");
}

#[test]
fn a_secret_that_was_set_through_the_api_reaches_a_job() {
    let workflow = super::one_step("issues", "echo sealed ${{ secrets.NEW == 'hunter2' }}");
    let hub = hub_with(&[("main", &workflow)], json!({}), json!({}));
    hub.sh("gh secret set NEW -b hunter2").ok();
    hub.open_issue();
    hub.ended("success", &["sealed true"]);
}

const CALLED: &str = r#"
on:
  workflow_call:
    inputs: {n: {type: number, required: true}}
    secrets: {key: {}}
    outputs: {twice: {value: "${{ jobs.double.outputs.result }}"}}
jobs:
  double:
    runs-on: ubuntu-latest
    outputs: {result: "${{ steps.s.outputs.result }}"}
    steps:
      - id: s
        run: echo result=$((${{ inputs.n }} * 2)) >> $GITHUB_OUTPUT; echo "secrets ${{ secrets.key == 'k3y' }} [${{ secrets.OTHER }}]"
"#;

#[test]
fn a_reusable_workflow_gets_what_is_passed_and_gives_outputs() {
    let hub = ran(
        r#"
jobs:
  math:
    uses: acme/shared/.github/workflows/double.yml@v1
    with: {n: 21}
    secrets: {key: "${{ secrets.KEY }}"}
  show: {needs: math, runs-on: ubuntu-latest, steps: [{run: "echo answer ${{ needs.math.outputs.twice }}"}]}
"#,
        json!({"secrets": {"KEY": "k3y", "OTHER": "unpassed"}}),
        json!({"repos": {"acme/shared": {"files": {".github/workflows/double.yml": CALLED}, "tags": {"v1": "main"}}}}),
    );
    hub.ended("success", &["answer 42", "secrets true []"]);
    assert_eq!(hub.conclusions(), json!({"math / double": "success", "show": "success"}));
    assert_eq!(
        hub.runs()[0]["referenced_workflows"][0]["path"],
        "acme/shared/.github/workflows/double.yml@v1"
    );
}

#[test]
fn a_call_that_github_refuses_fails_at_startup() {
    let greedy = CALLED.replace("jobs:", "permissions: {issues: write}\njobs:");
    let call = |file: &str, with: &str| {
        format!(
            "on: issues\njobs: {{a: {{uses: ./.github/workflows/{file}.yml, with: {{{with}}}}}}}"
        )
    };
    let callers = [call("double", ""), call("greedy", "n: 1"), call("missing", "")];
    let hub = hub_with(
        &[
            ("double", CALLED),
            ("greedy", &greedy),
            ("a", &callers[0]),
            ("b", &callers[1]),
            ("c", &callers[2]),
        ],
        json!({}),
        json!({}),
    );
    hub.open_issue();
    assert_eq!(hub.outline(), ["a", "b", "c"].map(|name| format!("{name} issues startup_failure")));
}
