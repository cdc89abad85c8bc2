//! Global ids lead back to what they name, for whoever may read that.

use super::{APP, issue, node_id, select, tracker};
use crate::support::{Client, Value, json};

fn type_of(client: &Client, id: &Value) -> Value {
    let query = "query($id: ID!) {node(id: $id) {__typename}}";
    client.graphql(query, json!({"id": id})).ok()["data"]["node"]["__typename"].clone()
}

#[test]
fn the_parts_of_a_private_issue_are_found_only_by_who_may_read_it() {
    let hub = tracker(
        "private: true
    issue_fields: [Notes]
    issues:
      - pinned: true
        fields: {Notes: Soon}
        labels: [{name: bug, suggest: true}]
        comments: [{body: Hi, pinned: true}]",
    );
    hub.patch(&issue(1), json!({"body": "Edited"})).ok();
    let own = select(
        &hub,
        1,
        "pinnedIssueComment {id} pendingSuggestions {... on Node {id}} userContentEdits(first: 2) {nodes {id}}
         issueFieldValues(first: 1) {nodes {... on Node {id}}} repository {pinnedIssues(first: 1) {nodes {id}}}",
    );
    for (place, name) in [
        ("/pinnedIssueComment/id", "PinnedIssueComment"),
        ("/pendingSuggestions/0/id", "PendingLabelSuggestion"),
        ("/userContentEdits/nodes/0/id", "UserContentEdit"),
        ("/userContentEdits/nodes/1/id", "UserContentEdit"),
        ("/issueFieldValues/nodes/0/id", "IssueFieldTextValue"),
        ("/repository/pinnedIssues/nodes/0/id", "PinnedIssue"),
    ] {
        let id = own.pointer(place).unwrap();
        assert_eq!(type_of(&hub, id), name);
        assert_eq!(type_of(&hub.user("carol"), id), Value::Null, "{name}");
    }
}

#[test]
fn a_reaction_to_a_release_or_a_commit_comment_is_a_node() {
    let hub = tracker("releases: [{tag: v1}]");
    let sha = hub.get(&format!("{APP}/commits/main")).ok()["sha"].take();
    let comments = format!("{APP}/commits/{}/comments", sha.as_str().unwrap());
    let comment = hub.post(&comments, json!({"body": "Hi"})).ok()["node_id"].take();
    for subject in [&comment, &node_id(&hub, &format!("{APP}/releases/tags/v1"))] {
        let input = json!({"subjectId": subject, "content": "EYES"});
        let given = hub.mutate("addReaction", input.clone(), "reaction {id}");
        assert_eq!(type_of(&hub, &given["reaction"]["id"]), "Reaction");
        assert_eq!(hub.mutate("removeReaction", input, "reaction {id}"), given);
        assert_eq!(type_of(&hub, &given["reaction"]["id"]), Value::Null);
    }
    let input = json!({"subjectId": comment, "classifier": "SPAM"});
    assert!(hub.refusal("minimizeComment", input).starts_with("UNSUPPORTED"));
    assert_eq!(hub.take_unsupported().len(), 1);
}

#[test]
fn reactions_branches_and_duplicates_follow_a_transferred_issue() {
    let hub = tracker("issues: [One, {comments: ['Duplicate of #1']}]");
    hub.post(&format!("{}/reactions", issue(1)), json!({"content": "eyes"})).ok();
    hub.sh("gh issue develop 1 -R acme/app --name fix").ok();
    let input = json!({"issueId": node_id(&hub, &issue(1)), "repositoryId": node_id(&hub, "/repos/acme/lib")});
    let fields =
        "issue {id reactions(first: 1) {nodes {id}} linkedBranches(first: 1) {nodes {id}}}";
    let moved = hub.mutate("transferIssue", input, fields)["issue"].take();
    assert_eq!(type_of(&hub, &moved["reactions"]["nodes"][0]["id"]), "Reaction");

    let branch = &moved["linkedBranches"]["nodes"][0]["id"];
    assert_eq!(type_of(&hub, branch), "LinkedBranch");
    let unlinked =
        hub.mutate("deleteLinkedBranch", json!({"linkedBranchId": branch}), "issue {id}");
    assert_eq!(unlinked["issue"]["id"], moved["id"]);

    assert_eq!(select(&hub, 2, "duplicateOf {id}")["duplicateOf"]["id"], moved["id"]);
    let input = json!({"duplicateId": node_id(&hub, &issue(2)), "canonicalId": moved["id"]});
    hub.mutate("unmarkIssueAsDuplicate", input, "clientMutationId");
    assert_eq!(select(&hub, 2, "duplicateOf {id}"), json!({"duplicateOf": null}));
}
