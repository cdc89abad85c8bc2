//! The GraphQL fields that no `gh` command asks for.

use super::*;

const RICH: &str = "settings: {allow_auto_merge: true, allow_update_branch: true}
protection: {main: {approvals: 2}}
branches: [dev]
pulls:
  - title: Fix
    author: bob
    head: fix
    files: {b.txt: b}
    reviewers: [alice]
    reviews: [{author: dave, state: approved}, {author: erin, state: changes_requested, body: No}]
    threads: [{path: b.txt, line: 1, comments: [{author: dave, body: Why}, {author: bob, body: So}]}]";

#[test]
fn a_pull_request_tells_what_the_viewer_can_do() {
    let hub = hub(RICH);
    step(&hub, "push: {branch: main, files: {c: c}}");
    assert_eq!(merge_state(&hub, 1), "BLOCKED");
    let fields = "databaseId permalink resourcePath checksUrl checksResourcePath revertUrl revertResourcePath baseRepository { name }
        canBeRebased totalCommentsCount mergeQueue { id } mergeQueueEntry { id } stack { id } stackEntry { id } statusCheckRollup { state }
        viewerCanApplySuggestion viewerCanEditFiles viewerCanDeleteHeadRef viewerCanUpdateBranch viewerCanEnableAutoMerge
        viewerCanDisableAutoMerge viewerCanMergeAsAdmin viewerLatestReview { state } viewerLatestReviewRequest { databaseId pullRequest { number } }
        viewerMergeHeadlineText(mergeType: SQUASH) viewerMergeBodyText files(first: 1) { nodes { changeType viewerViewedState } }
        latestOpinionatedReviews(first: 5, writersOnly: true) { nodes { state } }
        reviews(first: 5, author: \"erin\", states: CHANGES_REQUESTED) { totalCount }";
    let expected = json!({
        "resourcePath": "/acme/app/pull/1", "checksUrl": "https://github.com/acme/app/pull/1/checks", "canBeRebased": true,
        "totalCommentsCount": 3, "viewerCanUpdateBranch": true, "viewerCanEnableAutoMerge": true, "viewerCanMergeAsAdmin": true,
        "viewerLatestReview": null, "viewerMergeHeadlineText": "Fix (#1)", "viewerMergeBodyText": "Fix",
        "latestOpinionatedReviews": {"nodes": [{"state": "APPROVED"}]}, "reviews": {"totalCount": 1},
    });
    assert_has(&select(&hub, 1, fields), &expected);
    let of_reader = json!({
        "viewerCanEditFiles": false, "viewerCanUpdateBranch": false, "viewerCanEnableAutoMerge": false, "viewerCanMergeAsAdmin": false,
        "viewerLatestReview": {"state": "CHANGES_REQUESTED"}, "viewerLatestReviewRequest": null,
    });
    assert_has(&select(&hub.user("erin"), 1, fields), &of_reader);
}

#[test]
fn reviews_threads_and_commits_are_nodes_that_agree_with_rest() {
    let hub = hub(RICH);
    let place = "path line startLine originalLine originalStartLine subjectType pullRequest { number } repository { name }";
    let pull = select(&hub, 1, &format!(
        "reviews(first: 1) {{ nodes {{ id databaseId fullDatabaseId url resourcePath publishedAt authorCanPushToRepository isCopilotCodeReview
           viewerCanDelete onBehalfOf {{ totalCount }} pullRequest {{ number }} repository {{ name }} }} }}
         reviewRequests(first: 1) {{ nodes {{ id }} }}
         commits(first: 1) {{ nodes {{ id url resourcePath pullRequest {{ number }} }} }}
         reviewThreads(first: 1) {{ nodes {{ id {place} diffSide startDiffSide isCollapsed viewerCanReply viewerCanResolve viewerCanUnresolve
           comments(first: 1, skip: 1) {{ nodes {{ id {place} databaseId fullDatabaseId url resourcePath draftedAt publishedAt diffHunk outdated
             position originalPosition commit {{ oid }} originalCommit {{ oid }} replyTo {{ body }} pullRequestReview {{ databaseId }}
             isCopilotCodeReview author {{ login }} }} }} }} }}"
    ));
    let first = |value: &Value, connection: &str| value[connection]["nodes"][0].clone();
    let (review, thread) = (first(&pull, "reviews"), first(&pull, "reviewThreads"));
    let comment = first(&thread, "comments");
    assert_has(
        &comment,
        &json!({"replyTo": {"body": "Why"}, "author": {"login": "bob"}, "outdated": false}),
    );
    let by_rest = json!({
        "node_id": comment["id"], "html_url": comment["url"], "diff_hunk": comment["diffHunk"], "position": comment["position"],
        "pull_request_review_id": comment["pullRequestReview"]["databaseId"],
    });
    hub.get(&format!("{PULLS}/comments/{}", comment["databaseId"])).is(200, by_rest);
    hub.get(&url(1, &format!("/reviews/{}", review["databaseId"])))
        .is(200, json!({"node_id": review["id"], "html_url": review["url"]}));

    let ids = [review, thread, comment, first(&pull, "commits"), first(&pull, "reviewRequests")]
        .map(|node| json!({"id": node["id"]}));
    let found = hub.data(
        "query($ids: [ID!]!) { nodes(ids: $ids) { id } }",
        json!({"ids": ids.clone().map(|node| node["id"].clone())}),
    );
    assert_eq!(found["nodes"], json!(ids));
}

#[test]
fn the_timeline_tells_the_whole_story_by_both_doors() {
    let hub = hub(RICH);
    let pull = json!({"pullRequestId": id_of(&hub, 1)});
    for name in [
        "enablePullRequestAutoMerge",
        "convertPullRequestToDraft",
        "markPullRequestReadyForReview",
        "requestReviews",
    ] {
        mutate(&hub, name, pull.clone(), "pullRequest { number }");
    }
    hub.patch(&url(1, ""), json!({"base": "dev"})).ok();
    in_clone(&hub, "bob", "git checkout -q fix && git commit -q --amend -m Again && git push -qf")
        .ok();
    hub.sh("gh pr merge 1 --merge --delete-branch").ok();

    let events = hub.get("/repos/acme/app/issues/1/events").each("", "event");
    let expected = "review_requested auto_merge_enabled auto_merge_disabled convert_to_draft ready_for_review review_request_removed \
                    base_ref_changed head_ref_force_pushed merged closed head_ref_deleted";
    assert_eq!(events, json!(expected.split(' ').collect::<Vec<_>>()));
    let items = hub.get("/repos/acme/app/issues/1/timeline").ok();
    let of_kind =
        |kind: &str| items.as_array().unwrap().iter().find(|item| item["event"] == kind).unwrap();
    assert_eq!(
        (&of_kind("committed")["message"], &of_kind("reviewed")["state"]),
        (&json!("Again"), &json!("approved"))
    );

    let items = select(&hub, 1, "timelineItems(last: 6, itemTypes: [REVIEW_REQUEST_REMOVED_EVENT, BASE_REF_CHANGED_EVENT,
        HEAD_REF_FORCE_PUSHED_EVENT, MERGED_EVENT, HEAD_REF_DELETED_EVENT, AUTO_MERGE_ENABLED_EVENT]) { nodes {
        ... on AutoMergeEnabledEvent { enabler { login } }
        ... on ReviewRequestRemovedEvent { requestedReviewer { ... on User { login } } }
        ... on BaseRefChangedEvent { previousRefName currentRefName }
        ... on HeadRefForcePushedEvent { beforeCommit { messageHeadline } afterCommit { messageHeadline } ref { name } }
        ... on MergedEvent { id actor { login } createdAt url mergeRefName mergeRef { name } commit { oid } }
        ... on HeadRefDeletedEvent { headRefName headRef { name } } } }");
    let expected = json!([
        {"enabler": {"login": "alice"}},
        {"requestedReviewer": {"login": "alice"}},
        {"previousRefName": "main", "currentRefName": "dev"},
        {"beforeCommit": {"messageHeadline": "Fix"}, "afterCommit": {"messageHeadline": "Again"}},
        {"mergeRefName": "dev"},
        {"headRefName": "fix", "headRef": null},
    ]);
    assert_has(&items["timelineItems"]["nodes"], &expected);
}
