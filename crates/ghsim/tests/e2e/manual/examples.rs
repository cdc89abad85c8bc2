//! Each example passes, and its scenarios catch the mistake that they are there for.

use super::root;
use crate::support::Folder;

fn copy_of(example: &str) -> Folder {
    let folder = Folder::new();
    folder.sh(&format!("cp -R '{}/examples/{example}/.' .", root().display())).ok();
    folder
}

#[track_caller]
fn catches(
    folder: &Folder,
    file: &str,
    (right, wrong): (&str, &str),
    arguments: &str,
    reason: &str,
) {
    let original = folder.read(file);
    assert!(original.contains(right));
    folder.write(file, original.replace(right, wrong));
    folder.sh(&format!("ghsim test {arguments}")).exits(1).says(reason);
    folder.write(file, original);
}

#[test]
fn the_healer_meets_each_of_its_requirements() {
    let folder = copy_of("ci-healer");
    folder.sh("ghsim test --out run").ok();
    let trace = folder.sh("ghsim report run --requirements REQUIREMENTS.md").ok();
    for number in 1..=9 {
        let is_met = |line: &str| line.contains(&format!("R{number} ")) && line.contains("passed");
        assert!(trace.lines().any(is_met), "{trace}");
    }
    let budget = "scenarios/budget.scenario.yaml";
    catches(&folder, "github.py", ("add_unredirected_header", "add_header"), budget, "token-leak");
}

#[test]
fn the_shepherds_script_works_through_the_shim() {
    copy_of("shepherd").sh("./with-shim.sh").exits(0).says("One shepherd merged it");
}

#[test]
fn the_sync_action_passes_and_its_census_shows_a_forgotten_pin() {
    let folder = copy_of("docs-sync");
    let census = folder.sh("ghsim test --census").ok();
    for (uses, source) in [("docs-sync/check@main", "folder"), ("docs-sync/check@v1", "commit")] {
        assert!(
            census.lines().any(|line| line.contains(uses) && line.contains(source)),
            "{census}"
        );
    }
}

#[test]
fn the_sync_actions_rate_shows_a_model_that_sometimes_chats() {
    let folder = copy_of("docs-sync");
    let rate = "ghsim rate scenarios/chatty.scenario.yaml --draws 3 --max-failures 0 --json";
    let cell = folder.sh(rate).exits(1).stdout;
    let cell = &serde_json::from_str::<crate::support::Value>(&cell).unwrap()["cells"][0];
    assert_eq!((&cell["ok"], &cell["failed"]), (&2.into(), &1.into()), "{cell:#}");
}
