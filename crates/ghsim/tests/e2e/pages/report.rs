//! `ghsim report --html`.

use std::collections::BTreeMap;

use super::report_in_browser;
use crate::support::Folder;

#[track_caller]
fn assert_in_order(page: &str, texts: &[&str]) {
    texts.iter().fold(page, |rest, text| {
        rest.split_once(text).unwrap_or_else(|| panic!("`{text}` is not next in {rest:.3000}")).1
    });
}

#[test]
fn a_report_has_the_grid_and_each_cases_problems_and_timeline() {
    let folder = Folder::new();
    let files = ghsim_yaml::Node::parse("suite", include_str!("suite.yaml")).unwrap();
    for (name, text) in files.to::<BTreeMap<String, String>>().unwrap() {
        folder.write(&name, text);
    }
    folder.sh("TMPDIR=$HOME ghsim test --out out").exits(1);
    folder.sh("rm *.yaml; ghsim report out --requirements spec.md --html report.html").exits(1);

    let page = folder.read("report.html");
    assert_in_order(
        &page,
        &["<h1>2 failed, 1 blocked, 1 passed", ">quick</th>", ">idle</th>", "not covered"],
    );
    assert_in_order(
        &page,
        &[
            "Look for the marker first.",
            "Step 1",
            "the world acts",
            ">api: POST /repos/acme/app/issues\nbody: {title: Crash on start}</pre>",
            "issues.opened",
            ">webhook<",
            "Step 2",
            ">fault<",
            "issue_comment.created",
            "Thanks were sent",
            "Step 3",
            "<span>2 reports</span>",
            "the output is not as expected",
            "Step 4",
            ">{run: exit 3}</pre>",
            "Step 5",
            "skipped",
            "Verdict: failed",
        ],
    );
    report_in_browser(&folder, "report");

    folder.sh("echo broken > out/a-report*/calls.jsonl; rm -r out/a-crash*; ghsim report out --html report.html").exits(1);
    let page = folder.read("report.html");
    assert_in_order(
        &page,
        &["the folder of evidence is gone", "There is no timeline: cannot read out/a-report"],
    );
    folder.sh("ghsim report out --html out").exits(2).says("cannot write out");
}

#[test]
fn a_rerun_has_its_own_part_of_the_timeline() {
    let folder = Folder::new();
    let scenario = "steps: [{run: gh issue create -t Hi -b There}]\nexpect: {rerun: {effects: []}}";
    folder.write("a.scenario.yaml", scenario).sh("ghsim test --out out").exits(1);
    folder.sh("ghsim report out --html report.html").exits(1);
    assert_in_order(
        &folder.read("report.html"),
        &["Step 1", "acme/app#1", "Rerun of step 1", "acme/app#2", "Verdict"],
    );
}

#[test]
fn rates_are_drawn_with_their_intervals() {
    let folder = Folder::new();
    folder.write(
        "a.scenario.yaml",
        "steps: [{run: 'test $GH_SIM_DRAW -gt 2'}]\nexpect: {effects: []}",
    );
    folder.sh("ghsim rate --draws 4 --out out").exits(1);
    folder.sh("ghsim report out --html report.html").exits(1);
    assert_in_order(
        &folder.read("report.html"),
        &[
            "2 of 4 failed",
            "50.0%",
            "15.0%–85.0%",
            "Draw 1, the first of 2 of the kind “exit”",
            "Step 1",
        ],
    );
    report_in_browser(&folder, "rates");
}
