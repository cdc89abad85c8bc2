use super::{each, ends, fails, is_blocked, passes, project, results};

#[test]
fn effects_state_calls_and_output_are_graded_together() {
    passes(
        "steps: [{run: ./label ship && echo done}]
expect:
  effects: [{event: label.created, label: ship, actor: octocat, repo: acme/app}]
  state:
    - {get: /repos/acme/app/labels/ship, match: {name: ship}}
    - {get: /repos/acme/app/labels, jq: length, match: 10}
    - {get: /repos/acme/app/labels/sail, status: 404}
  calls: [{op: issues/create-label, status: 201, request: {name: ship}}, {count: 1}]
  output: done",
    );
}

#[test]
fn a_failure_shows_the_line_the_difference_and_the_call() {
    let folder = project(
        "name: the label is made
explain: {why: Releases wait for it., fix: Mind the spelling.}
steps:
  - run: ./label shop
expect:
  effects: [{event: label.created, label: ship}]
",
    );
    let screen = folder.sh("ghsim test --out out").exits(1).stdout;
    let expected = r#"
━━ failed: the label is made

✗ label.created on acme/app differs from the expected effect in `label`
    ┌─ a.scenario.yaml:6:43
  6 │   effects: [{event: label.created, label: ship}]
    │                                           ^^^^
  expected  label: "ship"
  found     label: "shop"
  happened  label.created on acme/app by octocat, label: "shop", color: "ededed"
  call      #1 POST /repos/acme/app/labels → 201 (issues/create-label)
  during    step 1: ./label shop

why       Releases wait for it.
fix       Mind the spelling.
repeat    ghsim test a.scenario.yaml
evidence  out/the-label-is-made-"#;
    assert!(
        screen.starts_with("failed   the label is made") && screen.contains(expected),
        "{screen}"
    );
}

#[test]
fn a_request_is_traced_to_the_gh_command_that_made_it() {
    let folder = project(
        "steps: [{run: gh label create x}]\nexpect: {effects: [], calls: [{gh: label create}]}",
    );
    let screen =
        folder.sh("ghsim test").exits(1).says("(issues/create-label), by gh label create").stdout;
    assert!(!screen.contains("no call"), "{screen}");
}

#[test]
fn a_wrong_exit_status_skips_the_later_steps_and_all_else_is_still_graded() {
    let result = fails(
        "steps: [{run: exit 3, exit: {min: 1}}, {run: 'false | true; ./label never'}, {run: ./label never}]
expect: {effects: [label.created], output: hi, calls: [repos/get]}",
        "step 2 exited with 1, expected 0",
    );
    assert_eq!(
        each(result["problems"].as_array().unwrap(), "kind"),
        ["exit", "unmet", "unmet", "unmet"]
    );
}

#[test]
fn a_finding_fails_although_the_work_is_done() {
    let step = r#"steps: [{run: "./label ship ', \"colour\": \"red\"'"}]"#;
    fails(&format!("{step}\nexpect: {{effects: [label.created]}}"), "ignored-key");
    passes(&format!(
        "{step}\nexpect: {{effects: [label.created], findings: {{allow: [ignored-key]}}}}"
    ));
}

#[test]
fn what_proves_nothing_is_blocked() {
    let gap =
        "curl -s -H \"Authorization: Bearer $GH_TOKEN\" https://api.github.com/user/codespaces";
    is_blocked(
        &format!("steps:\n  - run: |\n      {gap}\nexpect: {{effects: [push]}}"),
        "unsupported",
    );
    is_blocked(
        "requires: [no-such-program]\nexpect: {effects: []}",
        "`no-such-program` is required",
    );
    is_blocked("steps: [{run: no-such-program}]\nexpect: {effects: []}", "needs `no-such-program`");
    is_blocked(
        "world: {faults: [{match: repos/get, status: 500}]}\nexpect: {effects: []}",
        "never fired",
    );
    is_blocked(
        "world: {repos: {a/b: {secrets: {K: {env: NOT_SET}}}}}\nexpect: {effects: []}",
        "NOT_SET",
    );
    fails(
        &format!("steps:\n  - run: |\n      {gap}; ./label x\nexpect: {{effects: []}}"),
        "unexpected effect",
    );
}

#[test]
fn a_golden_file_is_written_by_update_and_then_shows_a_diff() {
    let folder = project(
        "steps: [{run: 'cat text; ./label $(tail -1 text)'}]
expect:
  output: {golden: golden/out.txt}
  effects: [{event: label.created, label: {golden: golden/label.txt}}]",
    );
    folder.write("text", "one\ntwo\n");
    ends(&folder, "failed", "");
    results(&folder, "--update", 0);
    assert_eq!(
        (folder.read("golden/out.txt"), folder.read("golden/label.txt")),
        ("one\ntwo\n".into(), "two".into())
    );
    ends(&folder, "passed", "");
    folder
        .write("text", "1\ntwo\n")
        .sh("ghsim test")
        .exits(1)
        .says("│ -one\n")
        .says("│ +1\n")
        .says("--update");
}

#[test]
fn a_rerun_catches_a_subject_that_is_not_idempotent() {
    let scenario = |run| {
        format!(
            "steps: [{{run: {run}}}]\nexpect: {{effects: [label.created], rerun: {{effects: []}}}}"
        )
    };
    passes(&scenario("./label once || true"));
    fails(&scenario("./label $$"), "on the rerun: unexpected effect");
}

#[test]
fn a_missing_program_that_the_subject_swallows_does_not_go_unnoticed() {
    let only_the_wrapper = "PATH=$(dirname $(command -v gh)) gh issue close 1 || true";
    is_blocked(
        &format!("steps: [{{run: '{only_the_wrapper}'}}]\nexpect: {{effects: []}}"),
        "needs `gh`",
    );
    let folder = project("steps: [{run: no-such-program || true}]\nexpect: {effects: []}");
    folder.sh("ghsim test").exits(0).says("warning: step 1 did not find `no-such-program`");
}

#[test]
fn output_that_was_cut_proves_only_what_it_shows() {
    let scenario = |output: &str| {
        format!(
            "steps: [{{run: 'printf %4500000s oops done'}}]
expect: {{output: {output}}}"
        )
    };
    passes(&scenario("{contains: done}"));
    is_blocked(&scenario("{not: {contains: oops}}"), "too long to be kept whole");
}
