use super::{each, project};
use crate::support::Value;

const WORLD: &str = "world: {repos: {acme/app: {issues: [{title: Crash}, {title: Other}]}}}";

/// What the scenario still passes with, and then the tally.
#[track_caller]
fn survivors(steps: &str, expect: &str) -> Vec<String> {
    let folder = project(&format!("{WORLD}\nsteps: [{steps}]\nexpect: {expect}"));
    let ran = folder.sh("TMPDIR=$HOME ghsim mutate --json");
    let summary: Value = serde_json::from_str(&ran.stdout).expect(&ran.stderr);
    let messages = each(summary["results"][0]["problems"].as_array().unwrap(), "message");
    ran.exits(i32::from(messages.len() > 1));
    messages.iter().map(|message| message.replace("the scenario still passes when ", "")).collect()
}

#[test]
fn a_scenario_that_never_checks_the_text_is_found_by_either_door() {
    for command in
        ["gh issue comment 1 -b Thanks", "gh api repos/acme/app/issues/1/comments -f body=Thanks"]
    {
        let step = format!("{{run: {command}}}");
        assert_eq!(
            survivors(&step, "{effects: [{event: issue_comment.created, number: 1}]}"),
            [
                "issue_comment.created on acme/app#1 has another body",
                "the expectations catch 3 of 4 spoiled outcomes"
            ]
        );
        assert_eq!(
            survivors(
                &step,
                "{effects: [{event: issue_comment.created, number: 1, body: Thanks}]}"
            ),
            ["the expectations catch 4 of 4 spoiled outcomes"]
        );
    }
}

#[test]
fn each_kind_of_spoiling_is_tried_and_one_that_changes_nothing_does_not_count() {
    let steps = "{run: gh issue edit 1 --add-label bug; gh issue comment 1 -b Hi; echo done}";
    let found = survivors(steps, "{output: {contains: done}}");
    assert_eq!(
        found.iter().map(|what| what.replace(" on acme/app#1", "")).collect::<Vec<_>>(),
        [
            "the subject does nothing",
            "issues.labeled is dropped",
            "issues.labeled goes to #2",
            "issues.labeled has another label",
            "issue_comment.created is dropped",
            "issue_comment.created is sent twice",
            "issue_comment.created goes to #2",
            "issue_comment.created has another body",
            "the expectations catch 0 of 8 spoiled outcomes; 1 more would be refused by GitHub or change nothing",
        ]
    );
}

#[test]
fn the_subject_runs_once_while_the_worlds_steps_pushes_and_graders_are_replayed() {
    let folder = project(
        r#"workspace: {clone: acme/app}
steps:
  - {api: POST /repos/acme/app/issues, body: {title: First}}
  - run: |
      echo ran >> {{dir}}/count
      git switch -qc next; echo b > b; git add b; git commit -qm Add; git push -q origin next
      gh api repos/acme/app/pulls -f title=Add -f head=next -f base=main
  - expect: {effects: [{event: push, content: {b: "b\n"}}, {event: pull_request.opened, number: 2}]}
expect:
  grader: gh api repos/acme/app/pulls/2 -q .title | grep -qx Add || exit 1"#,
    );
    folder.sh("TMPDIR=$HOME ghsim mutate").exits(0).says("catch 4 of 4");
    assert_eq!(folder.read("count"), "ran\n");
}

#[test]
fn a_survivor_points_at_its_entry_and_names_the_cure() {
    let folder = project(&format!(
        "{WORLD}\nsteps: [{{run: ./label ship}}]\nexpect:\n  effects: [label.created]"
    ));
    folder
        .sh("ghsim mutate")
        .exits(1)
        .says("a.scenario.yaml:4:13")
        .says("effects: [{event: label.created, label: ship}]");
}

#[test]
fn the_text_of_a_pushed_file_is_spoiled_too() {
    let step = "{run: gh api -X PUT repos/acme/app/contents/a -f message=Add -f content=SGk=}";
    assert_eq!(
        survivors(step, "{effects: [{event: push, files: {a: added}}]}")[0],
        "push on acme/app has another text in a"
    );
    assert_eq!(survivors(step, "{effects: [{content: {a: Hi}}]}").len(), 1);
}

#[test]
fn a_commit_that_is_made_anew_at_another_time_stands_for_the_recorded_one() {
    let folder = project(
        r#"world: {repos: {acme/app: {pulls: [{title: Fix, head: fix, files: {a: a}}]}}}
steps:
  - run: |
      sha=$(gh api -X PUT repos/acme/app/contents/b -f message=Add -f content=SGk= -f branch=fix -q .commit.sha)
      gh api -X PUT repos/acme/app/pulls/1/merge -f sha=$sha; sleep 1
expect: {effects: [{content: {b: Hi}, derived: false}, {event: pull_request.closed, merged: true}]}"#,
    );
    folder.sh("ghsim mutate").exits(0).says("catch 3 of 3");
}
