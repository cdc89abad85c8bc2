//! The daily commands in gh 2.23, which Debian 12 has.

use super::*;

#[test]
fn the_daily_issue_and_pull_request_commands_work_in_an_old_gh() {
    let Some(bin) = optional_tool("old-gh/bin") else { return };
    let hub = hub("milestones: [v1]
issues: [{title: Crash, labels: [bug], comments: [Seen]}]
pulls: [{title: Fix, author: bob, head: fix, checks: {test: success}, statuses: {ci: success}}]");
    hub.sh("git clone -q https://github.com/acme/app .").ok();
    // The wrapper stays first, and finds the old gh next.
    let gh =
        |script: &str| hub.sh(&format!("PATH=${{PATH%%:*}}:{}:$PATH; {script}", bin.display()));
    gh("gh --version").says("gh version 2.23").ok();

    gh("gh issue create -t Slow -b Text -l bug -a @me -m v1").says("/issues/3").ok();
    assert_eq!(gh("gh issue list -l bug -S slow | cut -f1-3").ok(), "3\tOPEN\tSlow");
    gh("gh issue view 1 && gh issue view 1 -c && gh issue status")
        .says("Crash")
        .says("Seen")
        .says("Slow")
        .ok();
    gh("gh issue edit 1 -t Crashes --add-label question --add-assignee bob && gh issue comment 1 -b Hi
        gh issue close 1 -r 'not planned' && gh issue reopen 1").ok();
    let expected = json!({"title": "Crashes", "state_reason": "reopened", "comments": 2, "assignees": [{"login": "bob"}], "labels": [{}, {}]});
    hub.get("/repos/acme/app/issues/1").is(200, expected);

    gh("git checkout -qb next && git commit -q --allow-empty -m Next && git push -qu origin next
        gh pr create --fill -d -r bob -l bug && gh pr ready && gh pr edit -t Later && gh pr close 4 && gh pr reopen 4").ok();
    hub.get(&url(4, "")).is(200, json!({"title": "Later", "draft": false, "state": "open", "requested_reviewers": [{"login": "bob"}]}));
    assert_eq!(gh("gh pr list | cut -f1,2").ok(), "4\tLater\n2\tFix");
    gh("gh pr status && gh pr view 2 && gh pr checks 2 && gh pr diff 2")
        .says("Later")
        .says("test\tpass")
        .says("+++ b/pull-2.txt")
        .ok();
    gh("gh pr checkout 2 && gh pr comment -b Thanks && gh pr review -a && gh pr merge -s -d").ok();
    hub.get(&url(2, "")).is(200, json!({"merged": true, "comments": 1}));
    hub.get("/repos/acme/app/branches/fix").status(404);
    for (noun, number) in [("issue", 1), ("pr", 2)] {
        let all =
            format!("$( (gh {noun} view --json 2>&1 || true) | sed -n 's/^  //p' | paste -sd, -)");
        assert_eq!(gh(&format!("gh {noun} view {number} --json {all}")).json()["number"], number);
    }
}
