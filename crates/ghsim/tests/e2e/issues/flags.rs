//! The flags of `gh issue`, `gh label` and `gh search` that no story of another test needs.

use super::{APP, issue, tracker};
use crate::support::{Hub, json};

#[test]
fn gh_takes_texts_from_files_and_attaches_images() {
    let hub = tracker(
        "milestones: [v1]\n    issues: [One, {title: Two, parent: 1}, {author: 'helper[bot]'}]",
    );
    let script = r#"export GH_REPO=acme/app; printf '\x89PNG\r\n\x1a\n' > shot.png; echo Filed > body.md
        gh issue create -t Crash -F body.md --blocking 1 --attach 'shot.png#The screen'
        echo Noted | gh issue comment 4 -F - --edit-last --create-if-none --attach shot.png
        gh issue edit 1 -F body.md --remove-sub-issue 2 --add-blocked-by 3 --attach shot.png
        gh issue edit 2 3 -b Both -m v1 --type Task --parent 1
        gh issue edit 4 --remove-blocking 1
        gh issue close 2 && gh issue reopen 2 -c Back
        gh issue list --app helper -L 1 --json number -t '{{range .}}#{{.number}}{{end}}'
        gh issue status --json title -q '.createdBy | length'
        gh issue view 4 --json title -t '{{.title}}!'"#;
    hub.sh(script).exits(0).says("#33\nCrash!");
    hub.get(&issue(1)).is(200, json!({"sub_issues_summary": {"total": 2}, "issue_dependencies_summary": {"blocked_by": 1}}));
    hub.get(&issue(2)).is(200, json!({"body": "Both", "milestone": {"title": "v1"}, "type": {"name": "Task"}, "comments": 1}));
    let filed = hub.get(&issue(4)).is(200, json!({"comments": 1}));
    assert!(
        filed["body"].as_str().unwrap().contains("![The screen](https://github.com/"),
        "{filed}"
    );
}

#[test]
fn gh_develops_from_a_base_in_a_clone_and_elsewhere() {
    let hub = tracker("branches: {next: {files: {a.txt: a}}}\n    issues: [One]");
    let script = "gh repo clone acme/app -- -q && cd app
        gh issue develop 1 -b next -n here --checkout && git branch --show-current && cat a.txt
        gh issue develop 1 -n apart --checkout --worktree ../apart && git -C ../apart branch --show-current
        gh issue develop 1 -n there --branch-repo acme/lib";
    hub.sh(script).exits(0).says("here\na").says("apart\n");
    hub.get("/repos/acme/lib/branches/there").status(200);
}

#[test]
fn gh_overwrites_labels_when_forced() {
    let hub = tracker("labels: [bug, other]");
    let script = "gh label edit bug -R acme/app -c 000000 && gh label clone acme/app -R acme/lib --force
        gh label list -R acme/lib -L 1 --json name,color -t '{{range .}}{{.name}} {{.color}}{{end}}'";
    assert_eq!(hub.sh(script).ok(), "bug 000000");
}

/// Each case is a command's flags, and what it finds by `key`.
#[track_caller]
fn finds(hub: &Hub, kind: &str, key: &str, cases: &[(&str, &str)]) {
    for (flags, expected) in cases {
        let all = format!("$(gh search {kind} --json 2>&1 | sed -n 's/^  //p' | paste -sd, -)");
        let fields = if *flags == cases[0].0 { &*all } else { key.split('.').next().unwrap() };
        let line = format!(
            "gh search {kind} {flags} --json {fields} -q 'map(.{key} | tostring) | join(\",\")'"
        );
        assert_eq!(hub.sh(&line).ok(), *expected, "{line}");
    }
}

#[test]
fn gh_searches_by_every_flag() {
    let hub = Hub::new(
        r#"now: 2026-10-07T12:00:00Z
rate_limits: off
users: {alice: {name: Alice Ames, email: alice@example.com}, bob: {}}
orgs: {acme: {members: {alice: admin, bob: member}, teams: {core: [bob]}}}
repos:
  acme/lib: {private: true, settings: {archived: true}, issues: [{number: 9, author: 'helper[bot]'}]}
  acme/app:
    settings: {description: A parser, topics: [cli]}
    files:
      src/lib.rs: "fn needle() {}\n"
      notes.txt: needle
      LICENSE: "MIT License\n\nPermission is hereby granted, free of charge, to any person obtaining a copy"
    commits: [{message: Sharpen, date: 2026-01-02, files: {a.txt: a}}]
    milestones: [v1]
    issues:
      - {title: Crash, body: "cc @bob @acme/core", labels: [bug, good first issue], assignees: [bob], milestone: v1, created: -9d,
         closed: -1d, locked: true, reactions: {heart: 2}, comments: [{author: bob, body: Seen}]}
      - {title: Idea, labels: [help wanted], created: -2d}
    pulls:
      - {title: Fix, head: fix, author: bob, state: merged, created: -3d, reviews: [{author: alice, state: approved}], checks: {test: success}}
      - {title: Sketch, draft: true, reviewers: [bob]}"#,
    );
    let shared = "--created '<2026-10-05' --updated '>2026-01-01' --closed '>2026-01-01' --state closed --language rust \
                  --visibility public --archived=false --owner acme --repo acme/app --no-project --match title";
    let crash = format!(
        "crash {shared} --assignee bob --author alice --commenter bob --involves bob --mentions bob --team-mentions acme/core \
         --comments 1 --reactions '>1' --interactions 3 --label bug --milestone v1 --locked --search-type lexical"
    );
    finds(
        &hub,
        "issues",
        "number",
        &[
            (&crash, "1"),
            ("--app helper --archived", "9"),
            (
                "--include-prs --no-assignee --no-label --no-milestone --repo acme/app --sort created --order asc -L 2",
                "3,4",
            ),
            ("--team-mentions acme/cor", ""),
            ("--language go", ""),
        ],
    );
    let fix = format!(
        "fix {shared} --merged --merged-at '>2026-01-01' -B main -H fix --checks success --review approved --reviewed-by alice"
    );
    finds(
        &hub,
        "prs",
        "number",
        &[
            (&fix, "3"),
            ("--draft --review-requested bob", "4"),
            ("--review-requested acme/core", ""),
        ],
    );
    let app = "parser --match description --owner acme --language rust --license mit --topic cli --number-topics 1 --size '<99' \
               --stars 0 --forks 0 --followers 0 --good-first-issues 0 --help-wanted-issues 1 --created '<2021-01-01' \
               --updated '>2019-01-01' --include-forks true --sort updated --order asc";
    finds(
        &hub,
        "repos",
        "name",
        &[(app, "app"), ("--archived --visibility private -L 1", "lib"), ("--license gpl", "")],
    );
    finds(
        &hub,
        "code",
        "path",
        &[
            (
                "needle --language rust --owner acme --extension rs --size '<99' --match file",
                "src/lib.rs",
            ),
            ("needle --filename notes --repo acme/app -L 1", "notes.txt"),
        ],
    );
    let head = hub.get(&format!("{APP}/commits?path=a.txt")).ok()[0].take();
    let (sha, parent, tree) =
        (&head["sha"], &head["parents"][0]["sha"], &head["commit"]["tree"]["sha"]);
    let by = |role| {
        format!(
            "--{role} alice --{role}-name Alice --{role}-email alice@example.com --{role}-date '>2026-01-01'"
        )
    };
    let sharpen = format!(
        "sharpen {} {} --hash {sha} --parent {parent} --tree {tree} --merge=false --owner acme --repo acme/app --visibility public \
         --sort author-date --order asc",
        by("author"),
        by("committer")
    );
    finds(&hub, "commits", "sha", &[(&sharpen, sha.as_str().unwrap()), ("sharpen --merge", "")]);
}
