//! `ghsim check`, on projects that are written as one text.
//!
//! `=== PATH` starts a file. A line that starts with `[ID…] ` is only in the faulty copy, and must
//! get just those findings. One that starts with `[+] ` is only in the mended copy.

mod actions;
mod clis;
mod options;
mod sources;

use std::collections::BTreeSet;

use crate::support::*;

const SAMPLE: &str = include_str!("sample.txt");

struct Project {
    folder: Folder,
    /// As `path:line id`.
    expected: Vec<String>,
}

impl Project {
    fn faulty(text: &str) -> Self {
        Self::write(text, false)
    }

    fn mended(text: &str) -> Self {
        Self::write(text, true)
    }

    fn write(text: &str, is_mended: bool) -> Self {
        let (folder, mut expected) = (Folder::new(), Vec::new());
        for file in format!("\n{text}").split("\n=== ").skip(1) {
            let (path, body) = file.split_once('\n').unwrap();
            let mut lines = Vec::new();
            for line in body.lines() {
                let marked = line.strip_prefix('[').and_then(|rest| rest.split_once("] "));
                let (ids, line) = match marked {
                    Some((mark, _)) if (mark == "+") != is_mended => continue,
                    Some((mark, line)) => (mark.trim_matches('+'), line),
                    None => ("", line),
                };
                lines.push(format!("{line}\n"));
                expected.extend(
                    ids.split_whitespace().map(|id| format!("{path}:{} {id}", lines.len())),
                );
            }
            folder.write(path, lines.concat());
        }
        folder.sh("[ ! -d bin ] || chmod +x bin/*").ok();
        expected.sort();
        Self { folder, expected }
    }

    /// Runs a command that prints the report as JSON, and holds it against the marks.
    #[track_caller]
    fn gets_its_marks_from(&self, command: &str, status: i32) -> Value {
        let ran = self.folder.sh(command);
        let report: Value = serde_json::from_str(&ran.stdout).expect(&ran.stderr);
        let mut found: Vec<_> = standing(&report).map(place_and_id).collect();
        found.sort();
        assert_eq!(found, self.expected, "{report:#}");
        ran.exits(status);
        report
    }

    #[track_caller]
    fn gets_its_marks(&self, status: i32) -> Value {
        self.gets_its_marks_from("ghsim check --json", status)
    }
}

fn standing(report: &Value) -> impl Iterator<Item = &Value> {
    report["findings"].as_array().unwrap().iter().filter(|finding| finding["waived"].is_null())
}

fn place_and_id(finding: &Value) -> String {
    let text = |key: &str| finding[key].as_str().unwrap();
    format!("{}:{} {}", text("file"), finding["line"], text("id"))
}

/// The first finding with this id.
#[track_caller]
fn finding<'a>(report: &'a Value, id: &str) -> &'a Value {
    standing(report).find(|finding| finding["id"] == id).expect(id)
}

#[test]
fn each_planted_fault_is_found_at_its_line_with_its_cure() {
    let report = Project::faulty(SAMPLE).gets_its_marks(1);
    for (id, fix) in [
        ("graphql-unknown-field", "did you mean `title`?"),
        ("graphql-unknown-argument", "did you mean `states`?"),
        ("graphql-bad-variable", "declare it as `$number: Int!`"),
        ("graphql-deprecated", "Use `changedFilesIfAvailable` instead"),
        ("gh-unknown-command", "did you mean `comment`?"),
        ("gh-unknown-flag", "did you mean `--squash`?"),
        ("gh-unknown-json-field", "did you mean `mergeable`?"),
        ("gh-unknown-path", "/repos/{owner}/{repo}/pulls/{pull_number}/reviews"),
        ("gh-deprecated", "use `--yes` instead"),
        ("uses-unknown-input", "did you mean `greeting`?"),
        ("uses-deprecated-input", "Use `who`"),
        ("uses-unresolved", "ghsim check --fetch"),
        ("cli-unknown-flag", "did you mean `--verbose`?"),
        ("cli-unknown-setting", "did you mean `enabled`?"),
    ] {
        let found = finding(&report, id);
        assert!(found["fix"].as_str().unwrap().contains(fix), "{found:#}");
    }
    for finding in standing(&report) {
        for key in ["name", "message", "why", "fix"] {
            assert!(!finding[key].as_str().unwrap().is_empty(), "{finding:#}");
        }
    }
}

#[test]
fn the_mended_sample_has_no_finding() {
    let report = Project::mended(SAMPLE).gets_its_marks(0);
    let checked = json!({"graphql_documents": 7, "gh_calls": 10, "workflows": 4, "clis": 3});
    assert_has(&report, &json!({"verdict": "passed", "checked": checked, "findings": []}));
}

#[test]
fn the_manual_lists_the_ids_and_a_test_plants_each() {
    let manual = include_str!("../../../../../docs/check.md");
    let (_, table) = manual.split_once("## Findings").unwrap();
    let rows = table
        .lines()
        .take_while(|line| !line.starts_with("## "))
        .filter(|it| it.starts_with("| `"));
    let listed = rows.flat_map(|row| row.split('|').nth(1).unwrap().split('`').skip(1).step_by(2));
    let known: BTreeSet<_> = ghsim_check::Kind::ids().collect();
    assert_eq!(listed.collect::<BTreeSet<_>>(), known);
    let tests = [SAMPLE, include_str!("clis.rs"), include_str!("options.rs")].concat();
    assert_eq!(known.into_iter().find(|id| !tests.contains(id)), None);
}
