//! The flags of `gh pr` that no other test needs on its way.

use super::*;

#[test]
fn gh_pr_create_fills_its_text_and_attaches_files() {
    let hub = hub(
        "branches: {next: {commits: [{message: \"First\\n\\nWhy\", files: {b: b}}, {message: Second, files: {c: c}}]}}",
    );
    hub.folder.write("shot.png", b"\x89PNG\r\n\x1a\n").write("body.md", "Filed");
    let create = |flags: &str| {
        in_clone(&hub, "alice", &format!("git checkout -q next && gh pr create {flags}")).ok()
    };
    assert!(create("--dry-run --fill-first -B main").contains("title:\tFirst"));
    assert!(create("--dry-run --fill-verbose").contains("Why"));
    assert_eq!(effects_after(&hub, 0), [""; 0]);
    create("-t Next -F ../body.md --attach '../shot.png#The page'");
    let body = select(&hub, 1, "body")["body"].take();
    let link =
        body.as_str().unwrap().strip_prefix("Filed\n\n![The page](").unwrap().trim_end_matches(')');
    let image = hub.anonymous().get(link).status(200);
    assert_eq!((image.header("content-type"), image.bytes.len()), ("image/png", 8));
    hub.sh("gh pr comment 1 --attach shot.png && gh pr edit 1 -F body.md --attach shot.png").ok();
    assert_eq!(hub.events().iter().filter(|event| *event == "attachment.uploaded").count(), 3);
}

#[test]
fn gh_pr_edits_comments_and_reviews_by_every_flag() {
    let hub = hub(
        "milestones: [v1]\npulls: [{title: Fix, author: bob, milestone: v1, reviewers: [dave], locked: true}]",
    );
    hub.folder.write("body.md", "Filed");
    let script = "gh pr unlock 1 && gh pr edit 1 -b Edited --remove-milestone --remove-reviewer dave --add-reviewer erin
        gh pr comment 1 --edit-last --create-if-none -F body.md && gh pr comment 1 -b Oops && gh pr comment 1 --delete-last --yes
        gh pr review 1 --approve -F body.md && gh pr close 1 && gh pr reopen 1 -c Again";
    hub.sh(script).ok();
    let expected = json!({"locked": false, "body": "Edited", "milestone": null, "requested_reviewers": [{"login": "erin"}]});
    hub.get(&url(1, "")).is(200, expected);
    assert_eq!(
        hub.get("/repos/acme/app/issues/1/comments").each("", "body"),
        json!(["Filed", "Again"])
    );
    hub.get(&url(1, "/reviews")).is(200, json!([{"state": "APPROVED", "body": "Filed"}]));
}

#[test]
fn gh_pr_checks_out_watches_merges_and_reverts_by_every_flag() {
    let hub = hub("pulls:
  - {title: Fix, author: 'helper[bot]', files: {b.txt: b, c.md: c}, checks: {test: success}}
  - {title: Red, checks: {test: failure, slow: in_progress}}");
    assert_eq!(hub.sh("gh pr list --app helper --json number -q '.[].number'").ok(), "1");
    assert_eq!(
        hub.sh("gh pr diff 1 --exclude '*.md' --color never | grep '^+++'").ok(),
        "+++ b/b.txt"
    );
    hub.sh("gh pr checks 1 --watch -i 1").says("test\tpass").ok();
    hub.sh("gh pr checks 2 --watch --fail-fast").says("test\tfail").exits(1);
    let script = "gh pr checkout 1 --worktree tree >&2 && cat tree/b.txt && gh pr checkout 2 --detach >&2 && git branch --show-current \
        && gh pr checkout 2 -b mine --force --recurse-submodules >&2 && git branch --show-current";
    assert_eq!(in_clone(&hub, "alice", script).ok(), "bmine");
    let email = repository(&hub, "viewerDefaultCommitEmail")["viewerDefaultCommitEmail"].take();
    hub.sh(&format!("gh pr merge 1 -m -t Title -b Why -A {email} && gh pr revert 1 -t Undo -b Broken -d && gh pr update-branch 2")).ok();
    hub.get("/repos/acme/app/commits/main").is(
        200,
        json!({"commit": {"message": "Title\n\nWhy", "verification": {"verified": true}}}),
    );
    hub.get(&url(3, "")).is(200, json!({"title": "Undo", "body": "Broken", "draft": true}));
    hub.get(&url(2, "")).is(200, json!({"commits": 2}));
}

#[test]
fn required_contexts_are_listed_and_changed_by_name() {
    let hub = hub("protection: {main: {checks: [test]}}");
    let contexts = "/repos/acme/app/branches/main/protection/required_status_checks/contexts";
    hub.user("bob").get(contexts).status(404);
    hub.post(contexts, json!({"contexts": ["lint", "test"]})).is(200, json!(["test", "lint"]));
    hub.put(contexts, json!(["lint", "docs"])).is(200, json!(["lint", "docs"]));
    hub.send("DELETE", contexts, r#"["lint"]"#).is(200, json!(["docs"]));
    hub.get(contexts).is(200, json!(["docs"]));
}
