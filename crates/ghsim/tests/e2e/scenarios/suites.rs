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
fn the_graders_of_the_tasks_pass_the_reference_and_refuse_wrong_work() {
    let folder = Folder::new();
    folder.sh(&format!("cp -R '{EXAMPLES}/tasks/.' .")).ok();
    assert_eq!(each(&results(&folder, "", 0), "verdict"), ["passed"; 3]);
    let grader = "the grader refused the work";
    let review = r#"echo '{"function": "is_valid", "defect": "So."}'"#;
    let fix = r"printf '# Greeter\n\nIt greets everyone who opens an issue.\n' > README.md";
    for (task, work, reason) in [
        ("repair", "echo 'def page_count(n, size): return n // size + 1' > pager.py", grader),
        ("repair", "echo > test_pager.py", "test_pager.py was modified"),
        ("review", &review.replace("is_valid", "expiry"), grader),
        ("review", &format!("{review}; echo >> sessions.py"), "sessions.py was modified"),
        ("skill", "echo Fixed > README.md", grader),
        (
            "skill",
            &format!("{fix}; echo >> .agents/skills/release/SKILL.md"),
            "SKILL.md was modified",
        ),
    ] {
        let result = results(
            folder.write("work", work),
            &format!("{task} --set \"subject=$(cat work)\""),
            1,
        )
        .remove(0);
        let messages = each(result["problems"].as_array().unwrap(), "message");
        assert!(messages.iter().any(|message| message.contains(reason)), "{result:#}");
    }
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
