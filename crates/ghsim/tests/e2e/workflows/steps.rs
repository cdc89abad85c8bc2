use ghsim::FindingKind;

use super::ran;
use crate::support::{Hub, assert_has, json};

fn with_steps(steps: &str) -> Hub {
    ran(&format!("jobs:\n a:\n  runs-on: ubuntu-latest\n  steps:{steps}"), json!({}), json!({}))
}

#[test]
fn steps_talk_to_each_other_through_files() {
    let hub = with_steps(
        r#"
  - id: first
    run: |
      printf 'NOTE<<END\ntwo\nlines\nEND\n' >> $GITHUB_ENV
      mkdir tools && printf '#!/bin/sh\necho tool ran' > tools/tool && chmod +x tools/tool && echo $PWD/tools >> $GITHUB_PATH
      echo n=3 >> $GITHUB_OUTPUT && echo a > lock
  - run: tool; echo "note $(echo "$NOTE" | wc -l | tr -d ' ') ${{ steps.first.outputs.n }} ${{ hashFiles('**/lock') != '' }}"
  - {shell: python, run: "import os; print('python in', os.path.basename(os.getcwd()))", working-directory: tools}
  - {shell: sh, run: 'echo "$CI $GITHUB_REPOSITORY $GITHUB_EVENT_NAME $GITHUB_JOB [$GH_TOKEN$GITHUB_TOKEN$GH_SIM_TOKEN_ALICE]"', env: {GITHUB_JOB: other}}
  - run: grep -c '"title":"Hi"' "$GITHUB_EVENT_PATH"; ls -A ~ | wc -l
"#,
    );
    hub.ended(
        "success",
        &["tool ran", "note 2 3 true", "python in tools", "true acme/app issues a []"],
    );
}

#[test]
fn only_a_named_bash_fails_on_a_pipe() {
    let hub = with_steps(
        r#"
  - run: false | true
  - {id: soft, run: "false | true", shell: bash, continue-on-error: true}
  - run: echo ${{ steps.soft.outcome }} ${{ steps.soft.conclusion }}; exit 3
  - run: echo never
  - {if: failure(), run: "echo job is ${{ job.status }}"}
"#,
    );
    hub.ended(
        "failure",
        &["failure success", "##[error]Process completed with exit code 3.", "job is failure"],
    );
    let steps = hub.jobs_of(&hub.runs()[0])[0]["steps"].as_array().unwrap().clone();
    let conclusions: Vec<_> =
        steps.iter().map(|step| step["conclusion"].as_str().unwrap()).collect();
    assert_eq!(
        conclusions,
        ["success", "success", "success", "failure", "skipped", "success", "success"]
    );
    hub.sh("gh run view $(gh run list --json databaseId -q '.[0].databaseId') --log-failed")
        .exits(0)
        .says("exit code 3");
}

#[test]
fn commands_mask_and_annotate() {
    let hub = with_steps(
        r#"
  - run: |
      word=$(echo terces | rev); echo "::add-mask::$word"; echo "the $word is out"
      echo "::warning file=a.rs,line=4,title=Hm::Look at the $word"
      echo "::stop-commands::pause"; echo "::error::not one"; echo "::pause::"
  - run: echo "::set-env name=A::b"
"#,
    );
    hub.ended(
        "failure",
        &["the *** is out", "::error::not one", "##[error]The `set-env` command is disabled"],
    );
    let job = hub.jobs_of(&hub.runs()[0]).remove(0);
    let notes = hub.get(&format!("{}/annotations", job["check_run_url"].as_str().unwrap())).ok();
    assert_has(
        &notes[0],
        &json!({"path": "a.rs", "start_line": 4, "annotation_level": "warning", "title": "Hm", "message": "Look at the ***"}),
    );
}

#[test]
fn time_limits_end_a_step_and_a_job() {
    let hub = ran(
        r#"
jobs:
  step: {runs-on: ubuntu-latest, steps: [{run: sleep 60, timeout-minutes: 0.002}]}
  job: {runs-on: ubuntu-latest, timeout-minutes: 0.005, steps: [{run: sleep 60}, {if: cancelled(), run: echo tidied}]}
"#,
        json!({}),
        json!({}),
    );
    hub.ended("failure", &["##[error]The action has timed out.", "tidied"]);
    assert_eq!(hub.conclusions(), json!({"step": "failure", "job": "cancelled"}));
}

#[test]
fn a_background_process_lives_as_long_as_its_job() {
    let hub = with_steps(
        "\n  - run: sleep 600 & echo $! > pid; echo \"started $! in $PWD\"\n  - run: kill -0 $(cat pid)\n",
    );
    hub.ended("success", &[]);
    let log = hub.last_log();
    let (pid, folder) =
        log.lines().find_map(|line| line.strip_prefix("started ")?.split_once(" in ")).unwrap();
    hub.sh(&format!("for try in $(seq 100); do ps -o stat= -p {pid} | grep -qv Z || exit 0; sleep 0.1; done; exit 1")).ok();
    assert!(!std::path::Path::new(folder).exists());
}

#[test]
fn sudo_is_refused_and_a_step_can_be_stubbed() {
    let jobs = "jobs: {a: {runs-on: ubuntu-latest, steps: [{id: d, name: Deploy, run: sudo true}, {run: 'echo at ${{ steps.d.outputs.url }}'}]}}";
    ran(jobs, json!({}), json!({})).ended("failure", &["sudo is refused"]);
    let stub = json!({"actions": {"steps": {"Deploy": {"stub": {"outputs": {"url": "here"}}}}}});
    ran(jobs, json!({}), stub).ended("success", &["at here"]);
}

#[test]
fn what_needs_another_machine_is_unsupported_unless_stubbed() {
    let jobs = r#"
jobs:
  windows: {runs-on: windows-latest, steps: [{name: Build, run: dir}]}
  boxed: {runs-on: ubuntu-latest, container: "node:20", steps: [{name: Build, run: "true"}]}
  served: {runs-on: ubuntu-latest, services: {db: {image: postgres}}, steps: [{name: Build, run: "true"}]}
  docker: {runs-on: ubuntu-latest, steps: [{name: Build, uses: "docker://alpine"}]}
"#;
    let hub = ran(jobs, json!({}), json!({}));
    hub.ended("failure", &[]);
    assert_eq!(hub.take_unsupported().len(), 4);

    let stubbed = ran(jobs, json!({}), json!({"actions": {"steps": {"Build": {"stub": {}}}}}));
    stubbed.ended("success", &[]);
    assert!(stubbed.findings(FindingKind::Unsupported).is_empty());
}

#[test]
fn a_secret_from_an_unset_variable_blocks() {
    let jobs = "jobs: {a: {runs-on: ubuntu-latest, steps: [{run: 'echo ${{ secrets.REAL }}'}]}}";
    let hub = ran(jobs, json!({"secrets": {"REAL": {"env": "GH_SIM_TEST_NEVER_SET"}}}), json!({}));
    hub.ended("failure", &[]);
    assert!(hub.take_unsupported()[0].contains("`GH_SIM_TEST_NEVER_SET`, which is not set"));
}

#[test]
fn a_problem_matcher_turns_output_into_annotations() {
    let matcher = json!({"problemMatcher": [{"owner": "lint", "pattern": [
        {"regexp": r"^(\S+\.js)$", "file": 1},
        {"regexp": r"^\s+(\d+):(\d+) (\w+) (.*)$", "line": 1, "column": 2, "severity": 3, "message": 4, "loop": true},
    ]}]});
    let steps = json!([
        {"run": format!("touch a.js; echo '{matcher}' > m.json; echo ::add-matcher::m.json")},
        {"run": r"printf 'a.js\n  1:2 error First\n  3:4 \e[33mwarning\e[0m Second\n\n  5:6 error Alone\ngone.js\n  7:8 error Unplaced\n'"},
        {"run": r"printf '::remove-matcher owner=lint::\na.js\n  9:9 error Late\n'"},
        {"run": "echo ::add-matcher::missing.json"},
    ]);
    let hub = ran(&format!("jobs: {{a: {{runs-on: x, steps: {steps}}}}}"), json!({}), json!({}));
    hub.ended(
        "failure",
        &[
            "##[error]  1:2 error First",
            "  5:6 error Alone",
            "  9:9 error Late",
            "##[error]Unable to process command '::add-matcher::missing.json'",
        ],
    );
    let job = &hub.jobs_of(&hub.runs()[0])[0];
    let notes =
        hub.get(&format!("/repos/acme/app/check-runs/{}/annotations?per_page=3", job["id"]));
    notes.is(200, json!([
        {"path": "a.js", "start_line": 1, "start_column": 2, "annotation_level": "failure", "message": "First"},
        {"path": "a.js", "start_line": 3, "annotation_level": "warning", "message": "Second"},
        {"path": ".github", "message": "Unplaced"},
    ]));
}

#[test]
fn each_step_has_an_id_of_its_own() {
    let step = "{run: echo is $GITHUB_ACTION.}";
    let hub =
        ran(&format!("jobs: {{a: {{runs-on: x, steps: [{step}, {step}]}}}}"), json!({}), json!({}));
    hub.ended("success", &["is __run.", "is __run_2."]);
}
