//! `gh pr`.

use super::*;

const BUSY: &str = r#"milestones: [v1]
issues: [{title: Bug}]
protection: {main: {checks: [test], approvals: 1}}
pulls:
  - title: Fix
    body: "Fixes #1"
    author: bob
    head: fix
    labels: [bug]
    assignees: [dave]
    milestone: v1
    files: {b.txt: "b\n"}
    checks: {test: success, lint: failure}
    statuses: {ci/old: success}
    comments: [Hello]
    reviewers: [alice, acme/core]
    reviews: [{author: erin, state: approved, body: Nice}]
    threads: [{path: b.txt, line: 1, comments: [{author: erin, body: Why}]}]
  - {title: Outside, author: carol, fork: true, draft: true, head: idea}
  - {title: Done, state: merged}"#;

#[test]
fn view_list_and_status_have_every_json_field() {
    let hub = hub(BUSY);
    let all = |command: &str| {
        hub.sh(&format!("gh pr {command} --json \"$( (gh pr view --json 2>&1 || true) | sed -n 's/^  //p' | paste -sd, -)\"")).json()
    };
    let expected = json!({
        "number": 2, "state": "OPEN", "author": {"login": "bob"}, "headRefName": "fix", "additions": 1,
        "mergeable": "MERGEABLE", "mergeStateStatus": "BLOCKED", "reviewDecision": "REVIEW_REQUIRED",
        "files": [{"path": "b.txt"}], "commits": [{"messageHeadline": "Fix"}], "closingIssuesReferences": [{"number": 1}],
        "reviewRequests": [{"login": "alice"}, {"slug": "acme/core"}], "labels": [{"name": "bug"}], "milestone": {"title": "v1"},
    });
    assert_has(&all("view 2"), &expected);
    assert_has(
        &all("list --state all"),
        &json!([{"state": "MERGED"}, {"isCrossRepository": true}, expected]),
    );
    assert_has(&all("status -R acme/app")["needsReview"], &json!([{"number": 2}]));
}

#[test]
fn reading_commands_take_their_flags() {
    let hub = hub(BUSY);
    let numbers = |flags: &str| {
        hub.sh(&format!("gh pr list {flags} --json number --jq 'map(.number)'")).json()
    };
    assert_eq!(numbers("--state closed"), json!([4]));
    assert_eq!(numbers("--head fix --base main --limit 1"), json!([2]));
    assert_eq!(numbers("--label bug --author bob --assignee dave"), json!([2]));
    assert_eq!(numbers("--search 'review:required status:failure linked:issue'"), json!([2]));
    assert_eq!(numbers("--search review:approved"), json!([]));
    assert_eq!(numbers("--draft --search Outside"), json!([3]));
    hub.sh("gh pr view fix && gh pr view carol:idea && gh pr view 2 --comments")
        .says("Outside")
        .says("Hello")
        .says("Nice")
        .ok();
    in_clone(&hub, "alice", "git checkout -q fix && gh pr status --conflict-status")
        .says("Fix [fix]")
        .ok();
    hub.sh("gh pr view 9").fails_with("Could not resolve to a PullRequest with the number of 9.");
    hub.sh("gh pr diff 2 && gh pr diff 2 --patch").says("+b").says("Subject: [PATCH] Fix").ok();
    assert_eq!(hub.sh("gh pr diff 2 --name-only").ok(), "b.txt");
    hub.sh("gh pr checks 2").exits(1).says("lint\tfail");
    assert_eq!(
        hub.sh("gh pr checks 2 --required --json name,bucket").json(),
        json!([{"name": "test", "bucket": "pass"}])
    );
    assert_eq!(
        in_clone(
            &hub,
            "alice",
            "gh pr checkout 2 >&2 && cat b.txt && gh pr view --json number -q .number"
        )
        .ok(),
        "b\n2"
    );
}

#[test]
fn a_pull_request_is_created_edited_reviewed_closed_and_reopened() {
    let hub = hub("milestones: [v1]\nbranches: {next: {files: {b: b}}, dev: {}}");
    let create = "gh pr create -H next -t Next -b Text -d -l bug -a @me -m v1 -r bob,acme/core";
    assert_eq!(hub.sh(create).ok(), "https://github.com/acme/app/pull/1");
    hub.sh(create).fails_with("already exists");
    let created = json!({
        "draft": true, "labels": [{"name": "bug"}], "assignees": [{"login": "alice"}], "milestone": {"title": "v1"},
        "requested_reviewers": [{"login": "bob"}], "requested_teams": [{"slug": "core"}],
    });
    hub.get(&url(1, "")).is(200, created);

    hub.sh("gh pr edit 1 -t Better -B dev --add-label question --remove-label bug --add-assignee bob --remove-assignee @me \
              --add-reviewer dave --remove-reviewer bob,acme/core --remove-milestone
            gh pr ready 1 && gh pr comment 1 -b First && gh pr comment 1 --edit-last -b Second
            GH_TOKEN=$GH_SIM_TOKEN_BOB gh pr review 1 --request-changes -b No
            gh pr close 1 -c Bye && gh pr reopen 1 && gh pr lock 1 -r resolved")
        .ok();
    let edited = json!({
        "title": "Better", "draft": false, "state": "open", "base": {"ref": "dev"}, "labels": [{"name": "question"}], "comments": 2,
        "assignees": [{"login": "bob"}], "milestone": null, "requested_reviewers": [{"login": "dave"}], "requested_teams": [],
        "locked": true, "active_lock_reason": "resolved",
    });
    hub.get(&url(1, "")).is(200, edited);
    hub.sh("GH_TOKEN=$GH_SIM_TOKEN_CAROL gh pr review 1 -c -b Late").fails_with("lock");
    hub.sh("gh pr close 1 --delete-branch").ok();
    assert_eq!(select(&hub, 1, "headRef { name }")["headRef"], Value::Null);
}

#[test]
fn an_outsider_opens_a_pull_request_from_a_fork() {
    let hub = hub("pulls: [{author: carol, fork: true, state: closed}]");
    let script = "git remote add fork https://github.com/carol/app && git checkout -qb idea && git commit -q --allow-empty -m Idea
                  git push -qu fork idea && gh pr create -R acme/app -H carol:idea -t Idea -b Text --no-maintainer-edit";
    assert_eq!(in_clone(&hub, "carol", script).ok(), "https://github.com/acme/app/pull/2");
    let expected = json!({"head": {"label": "carol:idea"}, "maintainer_can_modify": false, "author_association": "NONE"});
    hub.get(&url(2, "")).is(200, expected);
    let own = hub.user("carol").data(
        "{ viewer { pullRequests(first: 5, states: OPEN) { nodes { number } } } }",
        json!({}),
    );
    assert_eq!(own["viewer"]["pullRequests"]["nodes"], json!([{"number": 2}]));

    hub.user("carol").delete("/repos/carol/app").status(204);
    hub.get(&url(2, "")).is(200, json!({"state": "closed", "head": {"repo": null}, "commits": 1}));
    hub.get(&format!("{PULLS}?state=all")).ok();
    assert_eq!(
        hub.sh("gh pr view 2 --json headRepository").json(),
        json!({"headRepository": null})
    );
}

#[test]
fn merge_works_right_after_create() {
    let hub = hub("commits: [{files: {.github/pull_request_template.md: Checklist}}]");
    let script = "git checkout -qb notes && echo hi > notes.md && git add . && git commit -qm 'Add notes' && git push -qu origin notes
                  gh pr create --fill >&2 && gh pr merge --squash --delete-branch >&2 && git log -1 --format=%s && git branch --show-current";
    assert_eq!(in_clone(&hub, "bob", script).ok(), "Add notes (#1)\nmain");
    let templates = repository(
        &hub,
        "pullRequestTemplates { filename body repository { name } } mergeQueue { id }",
    );
    assert_has(
        &templates,
        &json!({"pullRequestTemplates": [{"filename": "pull_request_template.md", "body": "Checklist"}]}),
    );
}

#[test]
fn merge_heeds_protection_unless_an_admin_says_so() {
    let hub = hub(BUSY);
    hub.sh("gh pr merge 2 --merge").fails_with("the base branch policy prohibits the merge");
    hub.sh("GH_TOKEN=$GH_SIM_TOKEN_BOB gh pr merge 2 --merge --admin")
        .fails_with("At least 1 approving review is required");
    hub.sh(&format!("gh pr merge 2 --merge --admin --match-head-commit {}", "0".repeat(40)))
        .fails_with("Head branch was modified");
    hub.sh("gh pr merge 2 --rebase --admin").ok();
    hub.get("/repos/acme/app/issues/1").is(200, json!({"state": "closed"}));
}
