//! The fields that no command of gh selects.

use super::{APP, issue, mutate, node_id, select, tracker};
use crate::support::{assert_has, json};

const RICH: &str = "milestones: [{title: v1, description: '*Soon*', due: 2026-12-01}]
    issues:
      - title: A <b>
        body: First
        edits: [{body: Ask @bob, by: tina}]
        labels: [{name: bug, rationale: It crashes}]
        assignees: [bob]
        milestone: v1
        type: Bug
        pinned: true
        lock_reason: spam
        reactions: {heart: [bob]}
        comments: [{body: Old, author: carol, edits: [New], minimized: outdated, pinned: true}]
      - {duplicate_of: 1, milestone: v1, parent: 1, blocked_by: [1]}
    pulls: [{body: 'Fixes #1', milestone: v1, labels: [bug]}]";

#[test]
fn an_issue_and_its_comments_resolve_every_field() {
    let hub = tracker(RICH);
    let post = "databaseId fullDatabaseId author {login} authorAssociation body bodyHTML bodyText createdAt publishedAt updatedAt
        createdViaEmail editor {login} lastEditedAt includesCreatedEdit repository {name} resourcePath url viewerDidAuthor
        viewerCanReact viewerCanUpdate viewerCanDelete viewerCannotUpdateReasons
        userContentEdits(last: 1) {nodes {id diff editor {login} createdAt editedAt updatedAt deletedAt deletedBy {login}}}
        reactions(first: 5, content: HEART) {viewerHasReacted nodes {id databaseId content createdAt user {login} reactable {id}}}
        reactionGroups {createdAt subject {id} viewerHasReacted reactors(first: 1) {edges {reactedAt}}}";
    let found = select(&hub, 1, &format!(
        "{post} titleHTML bodyUrl bodyResourcePath locked activeLockReason viewerCanAssign viewerCanLabel viewerCanClose viewerCanReopen
         viewerCanSubscribe viewerSubscription viewerCanSetMilestone viewerCanType viewerCanUpdateMetadata
         participants(first: 9) {{nodes {{login}}}} suggestedActors(first: 9, query: \"car\") {{totalCount}}
         assignedActors {{totalCount}} relatesTo {{totalCount}} projectsV2 {{totalCount}} trackedIssues {{totalCount}}
         trackedInIssues {{totalCount}} issueFieldValues {{totalCount}} linkedBranches {{totalCount}}
         issueDependenciesSummary {{blockedBy blocking totalBlockedBy totalBlocking}}
         pinnedIssueComment {{id databaseId fullDatabaseId pinnedAt pinnedBy {{login}} issue {{number}} issueComment {{body}}}}
         comments(first: 1, orderBy: {{field: UPDATED_AT, direction: DESC}}) {{nodes {{
           {post} issue {{number}} pullRequest {{number}} minimizedReason pinnedAt pinnedBy {{login}}
           viewerCanPin viewerCanUnpin viewerCanMinimize viewerCanUnminimize}}}}"
    ));
    assert_has(
        &found,
        &json!({
            "titleHTML": "A &lt;b&gt;", "activeLockReason": "SPAM", "editor": {"login": "tina"}, "viewerSubscription": "SUBSCRIBED",
            "userContentEdits": {"nodes": [{"diff": "First", "editor": {"login": "alice"}}]},
            "reactions": {"viewerHasReacted": false, "nodes": [{"user": {"login": "bob"}}]},
            "participants": {"nodes": [{"login": "alice"}, {"login": "carol"}, {"login": "bob"}]}, "suggestedActors": {"totalCount": 1},
            "issueDependenciesSummary": {"blocking": 0, "totalBlocking": 1}, "pinnedIssueComment": {"issueComment": {"body": "New"}},
            "comments": {"nodes": [{"minimizedReason": "outdated", "pullRequest": null, "viewerDidAuthor": false, "editor": {"login": "carol"}}]},
        }),
    );

    let first = |list: &str| hub.get(&format!("{}/{list}", issue(1))).ok()[0]["node_id"].take();
    let ids = json!([
        node_id(&hub, &issue(1)),
        node_id(&hub, &format!("{APP}/milestones/1")),
        first("comments"),
        first("reactions"),
        first("events"),
        first("labels"),
        hub.get(&issue(1)).ok()["type"]["node_id"],
    ]);
    let nodes = hub.graphql("query($ids: [ID!]!) {nodes(ids: $ids) {id}}", json!({"ids": ids}));
    assert_eq!(nodes.each("/data/nodes", "id"), ids);
    let hidden = json!({"id": node_id(&hub, "/repos/acme/secret/issues/1")});
    hub.user("carol")
        .graphql("query($id: ID!) {node(id: $id) {id}}", hidden)
        .is(200, json!({"errors": [{"type": "NOT_FOUND"}]}));
}

#[test]
fn a_repository_resolves_its_tracker() {
    let hub = tracker(RICH);
    let query = r#"query($id: ID!) {
      user(login: "alice") {issues(states: CLOSED) {totalCount}}
      organization(login: "acme") {issueTypes {totalCount}}
      repository(owner: "acme", name: "app") {
        pinnedIssues(first: 3) {nodes {id issue {number} pinnedBy {login} repository {name}}}
        label(name: "bug") {resourcePath repository {name} issues {totalCount} pullRequests {totalCount}}
        milestones(first: 5, states: OPEN, query: "V", orderBy: {field: DUE_DATE, direction: ASC}) {totalCount}
        milestone(number: 1) {
          id number title description descriptionHTML state closed closedAt createdAt updatedAt dueOn creator {login} url resourcePath
          openIssueCount closedIssueCount progressPercentage repository {name} viewerCanClose viewerCanReopen
          issues {totalCount} pullRequests {totalCount}
        }
        issueType(name: "bug") {id description color isEnabled isPrivate issues(repositoryId: $id) {totalCount}}
        issueTypes(first: 1, orderBy: {field: NAME, direction: ASC}) {nodes {name}}
        assignableUsers(query: "bo") {totalCount} mentionableUsers {totalCount}
        suggestedActors(first: 5, capabilities: CAN_BE_ASSIGNED, loginNames: "tina") {nodes {login}}
        projects {totalCount} projectsV2 {totalCount} issueFields {totalCount}
      }}"#;
    let count = |count| json!({"totalCount": count});
    assert_has(
        &hub.data(query, json!({"id": node_id(&hub, APP)})),
        &json!({
            "user": {"issues": count(1)}, "organization": {"issueTypes": count(3)},
            "repository": {
                "pinnedIssues": {"nodes": [{"issue": {"number": 1}}]}, "label": {"issues": count(1), "pullRequests": count(1)},
                "milestones": count(1), "milestone": {"openIssueCount": 2, "closedIssueCount": 1, "issues": count(2), "pullRequests": count(1)},
                "issueType": {"color": "RED", "issues": count(1)}, "issueTypes": {"nodes": [{"name": "Bug"}]},
                "assignableUsers": count(1), "suggestedActors": {"nodes": [{"login": "tina"}]},
            },
        }),
    );
    let pull = r#"{repository(owner: "acme", name: "app") {issue(number: 3) {id}}}"#;
    hub.graphql(pull, json!({})).is(
        200,
        json!({"errors": [{"message": "Could not resolve to an Issue with the number of 3."}]}),
    );
}

#[test]
fn every_kind_of_event_resolves_its_fields() {
    let hub = tracker(RICH);
    let comment =
        hub.get(&format!("{}/comments", issue(1))).ok()[0]["url"].as_str().unwrap().to_owned();
    hub.patch(&issue(1), json!({"title": "B", "labels": [], "assignees": [], "milestone": null, "type": "Task", "state": "closed"})).ok();
    hub.patch(&issue(1), json!({"type": null, "state": "open"})).ok();
    for url in [format!("{}/lock", issue(1)), format!("{comment}/pin"), comment] {
        hub.delete(&url).ok();
    }
    let [one, two] = [1, 2].map(|number| node_id(&hub, &issue(number)));
    let undoings = [
        ("unpinIssue", json!({"issueId": one})),
        ("removeSubIssue", json!({"issueId": one, "subIssueId": two})),
        ("removeBlockedBy", json!({"issueId": two, "blockingIssueId": one})),
        ("unmarkIssueAsDuplicate", json!({"duplicateId": two, "canonicalId": one})),
    ];
    for (name, input) in undoings {
        mutate(&hub, name, input, "clientMutationId");
    }
    let kinds = [
        (
            "Closed",
            "closable {closed} closer {__typename} duplicateOf {__typename} stateReason url resourcePath",
        ),
        ("Reopened", "closable {closed} stateReason"),
        ("RenamedTitle", "previousTitle currentTitle subject {__typename}"),
        ("Labeled Unlabeled", "label {name} labelable {__typename} intent {rationale}"),
        ("Assigned Unassigned", "assignee {__typename} assignable {__typename} user {login}"),
        ("Milestoned Demilestoned", "milestoneTitle subject {__typename}"),
        ("IssueTypeAdded IssueTypeRemoved", "issueType {name}"),
        ("IssueTypeChanged", "issueType {name} prevIssueType {name}"),
        ("Locked", "lockReason lockable {locked}"),
        ("Unlocked", "lockable {locked}"),
        ("Pinned Unpinned", "issue {number}"),
        ("IssueCommentPinned IssueCommentUnpinned", "issueComment {id}"),
        ("CommentDeleted", "databaseId deletedCommentAuthor {login}"),
        ("SubIssueAdded SubIssueRemoved", "subIssue {number}"),
        ("ParentIssueAdded ParentIssueRemoved", "parent {number}"),
        ("BlockedByAdded BlockedByRemoved", "blockingIssue {number}"),
        ("BlockingAdded BlockingRemoved", "blockedIssue {number}"),
        (
            "MarkedAsDuplicate UnmarkedAsDuplicate",
            "canonical {__typename} duplicate {__typename} isCrossRepository",
        ),
        (
            "CrossReferenced",
            "source {__typename} target {__typename} referencedAt isCrossRepository url",
        ),
        ("Mentioned", "databaseId"),
        ("Subscribed", "subscribable {id}"),
    ];
    let kinds: Vec<_> = kinds
        .iter()
        .flat_map(|(names, fields)| {
            names.split(' ').map(move |name| (format!("{name}Event"), fields))
        })
        .collect();
    let fragments: Vec<_> = kinds
        .iter()
        .map(|(name, fields)| format!("... on {name} {{id createdAt actor {{login}} {fields}}}"))
        .collect();
    let selection = format!(
        "timelineItems(first: 100) {{pageCount updatedAt nodes {{__typename {}}}}}",
        fragments.join(" ")
    );
    let events = [1, 2]
        .map(|number| {
            select(&hub, number, &selection)["timelineItems"]["nodes"].as_array().unwrap().clone()
        })
        .concat();
    let of_kind = |name: &str| events.iter().find(|event| event["__typename"] == name);
    for (name, _) in &kinds {
        assert!(of_kind(name).is_some(), "{name}");
    }
    assert_has(
        of_kind("RenamedTitleEvent").unwrap(),
        &json!({"previousTitle": "A <b>", "currentTitle": "B"}),
    );
    assert_has(of_kind("IssueTypeRemovedEvent").unwrap(), &json!({"issueType": {"name": "Task"}}));
    assert_has(of_kind("MentionedEvent").unwrap(), &json!({"actor": {"login": "bob"}}));
    for url in [1, 2]
        .map(issue)
        .iter()
        .flat_map(|url| [format!("{url}/timeline"), format!("{url}/events")])
    {
        assert!(!hub.get(&url).ok().as_array().unwrap().is_empty());
    }
}

#[test]
fn templates_come_from_the_default_branch() {
    let hub = tracker(
        r#"files:
      .github/ISSUE_TEMPLATE/bug.md: "---\nname: Bug report\nabout: It broke\nlabels: bug, unknown\nassignees: [bob]\ntype: Bug\n---\n\nSteps\n"
      .github/ISSUE_TEMPLATE/notes.md: No front matter
      .github/ISSUE_TEMPLATE/config.yml: "{blank_issues_enabled: false, contact_links: [{name: Chat, url: 'https://example.com', about: Ask}]}""#,
    );
    let query = r#"{repository(owner: "acme", name: "app") {isBlankIssuesEnabled contactLinks {name url about}
      issueTemplates {name about title filename body type {name} labels {totalCount} assignees {totalCount}}}}"#;
    assert_has(
        &hub.data(query, json!({}))["repository"],
        &json!({
            "isBlankIssuesEnabled": false, "contactLinks": [{"name": "Chat"}],
            "issueTemplates": [{"filename": "bug.md", "body": "Steps\n", "title": null, "type": {"name": "Bug"}, "labels": {"totalCount": 1}}],
        }),
    );
    // The template's labels are the repository's choice, so they hold for an outsider too.
    hub.user("carol").mutate(
        "createIssue",
        json!({"repositoryId": node_id(&hub, APP), "title": "x", "issueTemplate": "Bug report"}),
        "issue {id}",
    );
    hub.get(&issue(1))
        .is(200, json!({"labels": [{"name": "bug"}], "assignees": [{"login": "bob"}]}));
}

#[test]
fn the_old_timeline_leaves_out_newer_kinds_of_event() {
    let hub = tracker("issues: [{type: Bug, labels: [bug], comments: [Hi]}]");
    let fields = "timeline(first: 9) {nodes {__typename}} viewerThreadSubscriptionStatus viewerThreadSubscriptionFormAction";
    assert_eq!(
        select(&hub, 1, fields),
        json!({
            "timeline": {"nodes": [{"__typename": "LabeledEvent"}, {"__typename": "IssueComment"}]},
            "viewerThreadSubscriptionStatus": "SUBSCRIBED_TO_THREAD", "viewerThreadSubscriptionFormAction": "UNSUBSCRIBE",
        })
    );
}
