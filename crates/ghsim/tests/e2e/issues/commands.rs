use super::{APP, issue, mutate, select, timeline, tracker};
use crate::support::{assert_has, json};

#[test]
fn gh_manages_labels() {
    let hub = tracker("labels: [bug]");
    hub.sh("export GH_REPO=acme/app
            gh label create docs -c 0075ca -d Words
            gh label create docs -c ff0000 --force
            gh label edit bug -n defect -d Broken
            gh label create stale && gh label delete stale --yes
            gh label clone acme/app -R acme/lib")
        .ok();
    let all = "color,createdAt,description,id,isDefault,name,updatedAt,url";
    let listed =
        hub.sh(&format!("gh label list -R acme/app --sort name --order desc --json {all}")).json();
    assert_has(
        &listed,
        &json!([{"name": "docs", "color": "ff0000"}, {"name": "defect", "description": "Broken"}]),
    );
    assert!(hub.sh("gh label list -R acme/lib -S broken").ok().starts_with("defect\t"));
    hub.sh("gh label create docs -R acme/app").fails_with("already exists");
}

#[test]
fn gh_takes_an_issue_through_its_life() {
    let hub = tracker("milestones: [v1]\n    issues: [Epic, Blocker]");
    let gh = |line: &str| hub.sh(&format!("export GH_REPO=acme/app; {line}"));
    let url = gh(
        "gh issue create -t Crash -b Text -l bug -a @me -m v1 --type Bug --parent 1 --blocked-by 2",
    )
    .ok();
    assert_eq!(url, "https://github.com/acme/app/issues/3");
    gh("gh issue comment 3 -b First && gh issue comment 3 -b Second --edit-last && gh issue pin 3")
        .ok();
    let viewed = gh(
        "gh issue view 3 --json $(gh issue view --json 2>&1 | sed -n 's/^  //p' | paste -sd, -)",
    )
    .json();
    assert_has(
        &viewed,
        &json!({
            "assignees": [{"login": "alice"}], "labels": [{"name": "bug"}], "milestone": {"title": "v1"}, "isPinned": true,
            "issueType": {"name": "Bug"}, "parent": {"number": 1}, "blockedBy": {"totalCount": 1}, "projectItems": [],
            "comments": [{"body": "Second", "includesCreatedEdit": true, "viewerDidAuthor": true}],
        }),
    );
    gh("gh issue view 3 && gh issue view 3 --comments").exits(0).says("Crash").says("Second");
    gh("gh issue status").exits(0).says("Crash");

    gh("gh issue edit 3 -t Hang --add-label question --remove-label bug --add-assignee bob --remove-assignee @me \
        --remove-milestone --remove-type --remove-parent --remove-blocked-by 2 --add-sub-issue 2 --add-blocking 1
        gh issue comment 3 --delete-last --yes && gh issue unpin 3 && gh issue lock 3 -r off_topic
        gh issue close 3 -r 'not planned' -c Bye").ok();
    hub.get(&issue(3)).is(200, json!({
        "title": "Hang", "labels": [{"name": "question"}], "assignees": [{"login": "bob"}], "milestone": null, "type": null,
        "sub_issues_summary": {"total": 1}, "issue_dependencies_summary": {"blocked_by": 0, "blocking": 1},
        "comments": 1, "active_lock_reason": "off-topic", "state_reason": "not_planned",
    }));
    gh("gh issue unlock 3 && gh issue reopen 3 && gh issue close 3 --duplicate-of 1").ok();
    hub.get(&issue(3)).is(200, json!({"locked": false, "state_reason": "duplicate"}));
    gh("gh issue view 9")
        .fails_with("Could not resolve to an issue or pull request with the number of 9.");
    gh("GH_TOKEN=$GH_SIM_TOKEN_CAROL gh issue close 1")
        .fails_with("carol does not have the correct permissions to execute `CloseIssue`");
}

#[test]
fn gh_lists_by_every_filter() {
    let hub = tracker(
        "milestones: [v1]
    issues:
      - {labels: [bug], assignees: [bob], body: Ask @tina, locked: true}
      - {author: carol, milestone: v1, type: Task, blocked_by: [1]}
      - {state: closed, parent: 2}
    pulls: ['Four']",
    );
    let cases = [
        ("", "2,1"),
        ("-s closed", "3"),
        ("-l bug", "1"),
        ("-a bob", "1"),
        ("-A carol", "2"),
        ("--mention tina", "1"),
        ("-m v1", "2"),
        ("--type Task", "2"),
        ("-S is:locked", "1"),
        ("-S is:blocked", "2"),
        ("-s all -S parent-issue:acme/app#2", "3"),
    ];
    for (flags, numbers) in cases {
        let line =
            format!("gh issue list -R acme/app {flags} --json number -q 'map(.number) | @csv'");
        assert_eq!(hub.sh(&line).ok(), numbers, "{flags}");
    }
    let all = hub.sh("gh issue list -R acme/app --json $(gh issue list --json 2>&1 | sed -n 's/^  //p' | paste -sd, -)").json();
    assert_has(
        &all,
        &json!([{"subIssuesSummary": {"completed": 1}}, {"blocking": {"totalCount": 1}}]),
    );
}

#[test]
fn a_transferred_issue_redirects_and_a_deleted_one_is_gone() {
    let hub =
        tracker("issues: [{labels: [bug, rare], comments: [Hi], parent: 2}, Epic, {parent: 2}]");
    assert_eq!(
        hub.sh("gh issue transfer 1 acme/lib -R acme/app").ok(),
        "https://github.com/acme/lib/issues/2"
    );
    let moved = hub.get(&issue(1)).status(301);
    hub.get(moved.header("location"))
        .is(200, json!({"number": 2, "comments": 1, "labels": [{"name": "bug"}]}));
    hub.sh("GH_TOKEN=$GH_SIM_TOKEN_BOB gh issue delete 3 --yes -R acme/app")
        .fails_with("permissions");
    hub.sh("gh issue delete 3 --yes -R acme/app").ok();
    hub.get(&issue(3)).refuses(410, "This issue was deleted");
    hub.get(&format!("{}/sub_issues", issue(2))).is(200, json!([{"repository": {"name": "lib"}}]));
    assert_eq!(hub.events(), ["issues.transferred", "issues.deleted"]);
    hub.sh("gh issue transfer 1 acme/lib -R acme/secret")
        .fails_with("private repository to public");
}

#[test]
fn a_pull_request_from_an_issues_branch_closes_it() {
    let hub = tracker("issues: ['Crash: on start', Two]");
    let gh = |line: &str| hub.sh(&format!("export GH_REPO=acme/app; {line}"));
    gh("gh issue develop 2 -n kept && gh issue develop 1 && gh issue develop 1 --list")
        .exits(0)
        .says("1-crash-on-start\t");
    let id = &select(&hub, 2, "linkedBranches(first: 1) {nodes {id}}")["linkedBranches"]["nodes"]
        [0]["id"];
    let unlinked = mutate(
        &hub,
        "deleteLinkedBranch",
        json!({"linkedBranchId": id}),
        "issue {linkedBranches {totalCount}}",
    );
    assert_eq!(unlinked["issue"]["linkedBranches"]["totalCount"], 0);

    hub.put(
        &format!("{APP}/contents/fix.txt"),
        json!({"message": "Mend", "content": "", "branch": "1-crash-on-start"}),
    )
    .ok();
    hub.post(
        &format!("{APP}/pulls"),
        json!({"title": "Mend", "head": "1-crash-on-start", "base": "main"}),
    )
    .ok();
    let fields = "linkedBranches {totalCount} closedByPullRequestsReferences(userLinkedOnly: true) {totalCount}
                  timelineItems(first: 1) {nodes {... on ConnectedEvent {isCrossRepository source {__typename} subject {__typename}}}}";
    assert_has(
        &select(&hub, 1, fields),
        &json!({
            "linkedBranches": {"totalCount": 0}, "closedByPullRequestsReferences": {"totalCount": 1},
            "timelineItems": {"nodes": [{"subject": {"__typename": "PullRequest"}}]},
        }),
    );
    hub.put(&format!("{APP}/pulls/3/merge"), json!({})).ok();
    assert_eq!(timeline(&hub, 1), json!(["connected", "closed"]));
}
