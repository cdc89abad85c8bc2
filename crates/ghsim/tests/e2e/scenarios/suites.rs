//! Scenarios that were not written for these tests.

use std::path::Path;

use super::{each, results};
use crate::support::{Folder, shared};

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples");

#[test]
fn the_first_example_passes_and_catches_a_script_that_does_not_look_first() {
    let folder = Folder::new();
    folder.sh(&format!("cp -R '{EXAMPLES}/version-bump/.' .")).ok();
    assert_eq!(each(&results(&folder, "", 0), "verdict"), ["passed"; 2]);
    folder.write("bump.sh", folder.read("bump.sh").replace("\"number\"", "never"));
    assert!(results(&folder, "", 1)[0]["reason"].as_str().unwrap().starts_with("on the rerun"));
}

#[test]
fn the_acceptance_scenarios_end_for_the_reasons_in_their_names() {
    let Some(shared) = shared() else { return };
    let run = |paths: &[&str], status| {
        let paths = paths.iter().map(|path| {
            format!("'{}'", Path::new(&shared).join("acceptance").join(path).display())
        });
        results(&Folder::new(), &paths.collect::<Vec<_>>().join(" "), status)
    };
    assert_eq!(run(&["pass/comment.scenario.yaml", "pass/lost-answer.scenario.yaml"], 0).len(), 3);

    let reasons = [
        "unread-page",
        "invalid-request",
        "ignored-key",
        "refused-write",
        "unexpected effect: issues.closed on acme/app#1",
        "unsupported",
    ];
    let results = [run(&["fail"], 1), run(&["blocked"], 3)].concat();
    assert_eq!(each(&results, "verdict"), [&["failed"; 5][..], &["blocked"]].concat());
    for (result, reason) in results.iter().zip(reasons) {
        assert!(result["reason"].as_str().unwrap().starts_with(reason), "{result:#}");
        assert_eq!(result["problems"].as_array().unwrap().len(), 1, "{result:#}");
    }
}
