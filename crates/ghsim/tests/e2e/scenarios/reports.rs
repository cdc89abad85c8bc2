use super::{each, project};
use crate::support::{Folder, Hub, Value};

/// A passed, a failed and a blocked scenario.
fn mixed() -> Folder {
    let folder = project("covers: [R1]\nexpect: {effects: []}");
    folder.write(
        "b.scenario.yaml",
        "covers: [R2]\nexplain: {why: It pings., fix: Look first.}\nsteps: [{run: cat said}]\nexpect: {output: right}",
    );
    folder
        .write("c.scenario.yaml", "requires: [no-such-program]\nexpect: {effects: []}")
        .write("said", "wrong <&>");
    folder
}

fn verdicts(folder: &Folder, runs: &str, status: i32) -> String {
    let summary: Value = serde_json::from_str(
        &folder.sh(&format!("ghsim report --json {runs}")).exits(status).stdout,
    )
    .unwrap();
    each(summary["results"].as_array().unwrap(), "verdict").join(", ")
}

#[test]
fn shards_merge_with_their_gaps_and_the_newest_result_wins() {
    let folder = mixed();
    folder.sh("ghsim test --shard 1/2 --out one").exits(3);
    folder.sh("ghsim test --shard 2/2 --out two").exits(1);
    folder.write("said", "right").sh("ghsim test b.scenario.yaml --out again").ok();
    assert_eq!(verdicts(&folder, "one", 3), "passed, not run, blocked");
    assert_eq!(verdicts(&folder, "one two", 1), "passed, failed, blocked");
    assert_eq!(verdicts(&folder, "again one two", 3), "passed, passed, blocked");
    folder
        .sh("rm *.yaml; ghsim report two")
        .exits(1)
        .says("4 │ expect: {output: right}")
        .says("evidence  two/b-");
    folder.sh("ghsim report .").exits(2).says("summary.json");
}

#[test]
fn junit_tells_a_failure_from_a_block() {
    let read = "import xml.etree.ElementTree as x
print([[part.tag for part in case] for case in x.parse('r/junit.xml').iter('testcase')])";
    let folder = mixed();
    folder.sh("ghsim test --junit r/junit.xml").exits(1);
    assert_eq!(
        folder.write("read.py", read).sh("python3 read.py").ok(),
        "[[], ['failure'], ['error']]"
    );
}

#[test]
fn in_actions_a_failure_is_an_annotation_and_a_job_summary() {
    let folder = mixed();
    let ran = folder
        .sh("GITHUB_ACTIONS=true GITHUB_WORKSPACE=$PWD/.. GITHUB_STEP_SUMMARY=page.md ghsim test")
        .exits(1);
    let annotations: Vec<_> = ran.stdout.lines().filter(|line| line.starts_with("::")).collect();
    assert_eq!(annotations.len(), 2);
    assert!(
        annotations[0].starts_with("::error file=work/b.scenario.yaml,line=4,title=failed%3A b::")
    );
    for text in [annotations[0], &folder.read("page.md")] {
        for part in [
            "the output is not as expected",
            "It pings.",
            "Look first.",
            "ghsim test b.scenario.yaml",
        ] {
            assert!(text.contains(part), "{part} is not in {text}");
        }
    }
}

#[test]
fn a_report_traces_requirements_and_publishes_no_transcript() {
    let folder = mixed();
    folder
        .write("spec.md", "- R1 Quiet\n- R2 Right\n- R3 Fast\n")
        .sh("ghsim test --out out")
        .exits(1);
    let ran = folder
        .sh("ghsim report out --markdown --requirements spec.md --publish public.json")
        .exits(1);
    ran.says("| R2 Right | ❌ failed | b |").says("| R3 Fast | ⚠️ not covered |");
    let public = folder.read("public.json");
    assert!(
        public.contains("\"failed\"") && public.contains("\"git\"") && !public.contains("wrong"),
        "{public}"
    );
}

#[test]
fn one_comment_is_kept_up_to_date_and_nobody_elses_is_touched() {
    let hub = Hub::new(
        "repos: {acme/app: {pulls: [{title: Fix, comments: [{author: carol, body: '<!-- ghsim-report --> mine'}]}]}}",
    );
    let folder = &hub.folder;
    folder
        .write("a.scenario.yaml", "expect: {effects: [push]}")
        .sh("ghsim test --out red")
        .exits(1);
    folder.write("a.scenario.yaml", "expect: {effects: []}").sh("ghsim test --out green").ok();
    hub.sh("ghsim report red --comment --pull 1").exits(1).says("#issuecomment-");
    folder.write("event.json", r#"{"pull_request": {"number": 1}}"#);
    hub.sh("GITHUB_EVENT_PATH=event.json ghsim report green --comment").ok();
    assert_eq!(hub.events(), ["issue_comment.created", "issue_comment.edited"]);
    let bodies = hub.get("/repos/acme/app/issues/1/comments").each("", "body");
    assert!(
        bodies[0].as_str().unwrap().ends_with("mine")
            && bodies[1].as_str().unwrap().contains("1 passed")
    );
}
