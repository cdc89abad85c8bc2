use super::project;
use crate::support::{Folder, Value, assert_has, json};

/// A subject that fails on the draws in `$FAIL`, and blames the infrastructure on those in `$INFRA`.
fn drawing() -> Folder {
    let folder = project("steps: [{run: bash subject.sh}]\nexpect: {effects: [label.created]}");
    folder.write(
        "subject.sh",
        r#"echo "$GH_SIM_DRAW" >> ~/drawn
echo '{"kind": "lazy", "tokens": {"input": 90, "output": 10}, "cost": 0.5}' > "$GH_SIM_REPORT"
[[ " $INFRA " != *" $GH_SIM_DRAW "* ]] || exit 75
[[ $GH_SIM_DRAW != "$KILL" ]] || kill -KILL "$(cat ~/pid)"
[[ " $FAIL " == *" $GH_SIM_DRAW "* ]] || ./label done"#,
    );
    folder
}

#[track_caller]
fn cell(folder: &Folder, script: &str, status: i32) -> Value {
    let ran = folder.sh(&format!("{script} --json")).exits(status);
    let rates: Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!(rates["schema"], "ghsim-rate/1");
    rates["cells"][0].clone()
}

#[test]
fn known_draws_give_their_counts_interval_and_verdict() {
    let folder = drawing();
    let failing = cell(&folder, "FAIL='2 5 7 11' ghsim rate", 1);
    assert_has(
        &failing,
        &json!({"verdict": "FAIL", "ok": 8, "failed": 4, "infra": 0, "kinds": {"lazy": 4}, "mean_cost": 0.5, "mean_tokens": 100.0}),
    );
    let rounded = |value: &Value| format!("{:.4}", value.as_f64().unwrap());
    assert_eq!(
        [&failing["interval"][0], &failing["interval"][1], &failing["pass_k"]].map(rounded),
        ["0.1381", "0.6094", "0.2545"]
    );

    let ok = cell(&folder, "FAIL=1 INFRA=2 ghsim rate --draws 10", 0);
    assert_has(&ok, &json!({"verdict": "ok", "ok": 8, "failed": 1, "infra": 1}));
    assert_has(
        &cell(&folder, "FAIL=1 INFRA=2 ghsim rate --draws 3", 1),
        &json!({"verdict": "UNRELIABLE", "rate": 0.5}),
    );
    assert_has(
        &cell(&folder, "FAIL=1 INFRA=2 ghsim rate --draws 3 --max-failures 0", 1),
        &json!({"verdict": "FAIL"}),
    );
    let stopped = cell(&folder, "INFRA=1 ghsim rate --max-cost 1.2 --jobs 1", 1);
    assert_has(&stopped, &json!({"verdict": "INCOMPLETE", "ok": 2, "infra": 1, "unfinished": 9}));
}

#[test]
fn a_run_that_is_killed_resumes_with_no_draw_lost_or_repeated() {
    let folder = drawing();
    folder.sh("FAIL=2 KILL=4 TMPDIR=$HOME bash -c 'echo $$ > ~/pid; exec ghsim rate --draws 6 --jobs 1 --out out'; true").exits(137);
    assert_has(
        &cell(&folder, "ghsim report out", 1),
        &json!({"verdict": "INCOMPLETE", "ok": 2, "failed": 1}),
    );
    folder.sh("ghsim rate --out out").exits(2).says("add --resume");
    folder.sh("ghsim rate --out out --resume --draws 7").exits(2).says("--draws was 6");
    folder
        .sh("cp subject.sh ~; echo >> subject.sh; ghsim rate --out out --resume")
        .exits(2)
        .says("subject.sh has changed");

    let resumed = cell(
        &folder,
        "cp ~/subject.sh .; printf '{\"cell\":' >> out/draws.jsonl; ghsim rate --out out --resume --jobs 1",
        0,
    );
    assert_has(&resumed, &json!({"verdict": "ok", "ok": 5, "failed": 1}));
    // The fourth was under way, and had not ended.
    assert_eq!(folder.sh("ghsim report out >&2; xargs < ~/drawn").ok(), "1 2 3 4 4 5 6");
}

#[test]
fn redrawing_tops_up_and_hides_no_infra() {
    let folder = drawing();
    cell(&folder, "INFRA='1 2' ghsim rate --draws 4", 1);
    assert_has(
        &cell(&folder, "INFRA=5 ghsim rate --resume --redraw-infra", 1),
        &json!({"verdict": "UNRELIABLE", "ok": 4, "infra": 3, "first_attempts": {"ok": 2, "infra": 2}}),
    );
    let blocked = project("requires: [no-such-program]\nexpect: {effects: []}");
    assert_has(
        &cell(&blocked, "ghsim rate --draws 2 --redraw-infra", 1),
        &json!({"ok": 0, "infra": 4, "interval": [0.0, 1.0]}),
    );
}

#[test]
fn a_control_tells_a_regression_from_an_older_defect() {
    let folder = project("steps: [{run: bash subject.sh}]\nexpect: {effects: []}");
    let commit = "git add -A; git -c user.name=a -c user.email=a@b.c commit -qm next";
    folder.write("subject.sh", "true").sh(&format!("git init -q; {commit}")).ok();
    folder.write("subject.sh", "false").sh(commit).ok();
    let against = |control| {
        cell(&folder, &format!("ghsim rate --draws 4 --control {control}"), 1)["control"].clone()
    };
    let regression = against("HEAD~");
    assert_has(&regression, &json!({"ok": 4, "failed": 0, "finding": "regression"}));
    assert!((regression["p"].as_f64().unwrap() - 1.0 / 70.0).abs() < 1e-9);
    assert_has(&against("HEAD"), &json!({"failed": 4, "finding": "older"}));

    let old = folder.sh("ghsim rate --draws 1 --ref HEAD~ --json").json();
    assert_has(&old, &json!({"commit": folder.sh("git rev-parse HEAD~").ok(), "clean": true}));
    assert_eq!(folder.sh("touch new; ghsim rate --draws 1 --json").json()["clean"], false);
    folder.sh("ghsim rate --control v9 --out never; true").exits(2).says("no such commit");
    assert!(!folder.path().join("never").exists());
}

#[test]
fn status_75_is_infra_in_a_job_too_but_not_when_expected_or_after_harm() {
    let in_job = project(
        r#"world:
  repos:
    acme/app:
      files:
        .github/workflows/a.yml: |
          on: label
          jobs:
            a:
              runs-on: ubuntu-latest
              steps:
                - run: |
                    echo '{"kind": "mine"}' > "$GH_SIM_REPORT"
                    exit $((GH_SIM_DRAW == 1 ? 75 : GH_SIM_DRAW - 2))
steps: [{api: POST /repos/acme/app/labels, body: {name: x}}]
expect: {effects: []}"#,
    );
    assert_has(
        &cell(&in_job, "ghsim rate --draws 3", 1),
        &json!({"ok": 1, "failed": 1, "infra": 1, "kinds": {"mine": 1}}),
    );
    for scenario in [
        "steps: [{run: ./label x; exit 75}]\nexpect: {effects: []}",
        "steps: [{run: exit 75, exit: 75}]\nexpect: {effects: [push]}",
    ] {
        let counts = cell(&project(scenario), "ghsim rate --draws 1", 0);
        assert_has(&counts, &json!({"failed": 1, "infra": 0}));
    }
}

#[test]
fn an_agents_usage_is_averaged_and_spent_and_its_draws_are_announced_as_billed() {
    let folder = project("steps: [{agent: {harness: mine, prompt: Work}}]\nexpect: {effects: []}");
    let config = |usage: &str| {
        format!(
            r#"harnesses: {{mine: {{command: [echo, '{{"usage": {usage}}}'], events: {{success: 'true', usage: .usage}}}}}}"#
        )
    };
    let command = "TMPDIR=$HOME ghsim rate --draws 3 --max-cost 4";
    folder.write("ghsim.yaml", config(r#"{"tokens": 70, "cost": 2}"#));
    assert_has(
        &cell(&folder, command, 1),
        &json!({"ok": 2, "unfinished": 1, "mean_tokens": 70.0, "mean_cost": 2.0}),
    );
    folder.write("ghsim.yaml", config("{}"));
    folder.sh(command).exits(0).says("3 call a real model").says("--max-cost cannot count");
}

#[test]
fn a_copy_of_a_project_is_held_against_the_hashes_and_not_the_original() {
    let folder = drawing();
    folder.sh("ghsim rate --draws 2 --max-cost 0.1 --jobs 1 --out out").exits(1);
    folder.sh("ghsim test --out out").exits(2).says("holds the draws");
    let in_copy = "cp -r . ~/copy; cd ~/copy; echo >> label; ghsim rate --resume out";
    folder.sh(in_copy).exits(2).says("label has changed");
    folder.sh("cp label ~/copy; cd ~/copy; ghsim rate --resume out").exits(0);
}

#[test]
fn the_reports_of_a_rate_say_how_often_why_and_how_to_repeat_it() {
    let folder =
        project("explain: {why: It hurts.}\nsteps: [{run: 'false'}]\nexpect: {effects: []}");
    let in_actions = "GITHUB_ACTIONS=true GITHUB_STEP_SUMMARY=page ghsim rate --draws 2 --out out";
    folder.sh(in_actions).exits(1).says("::error file=a.scenario.yaml").says("It hurts.");
    for part in
        ["| FAIL | 2/2 |", "step 1 exited with 1", "It hurts.", "ghsim rate a.scenario.yaml"]
    {
        assert!(folder.read("page").contains(part), "{part} is not in {}", folder.read("page"));
    }
    let snapshot = folder.sh("ghsim report out --publish p >&2 || cat p").json();
    assert_has(&snapshot["results"][0], &json!({"verdict": "failed", "draws": {"failed": 2}}));
    assert!(snapshot["results"][0]["hashes"]["inputs"].is_string(), "{snapshot}");
    let traced = "echo R1 Works > list; ghsim report out --markdown --requirements list";
    folder.sh(traced).exits(1).says("not covered");
    folder.sh("ghsim rate --draws 10001").exits(2).says("10000");
}
