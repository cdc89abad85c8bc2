use super::{APP, issue, mutate, mutation, node_id, select, tracker};
use crate::support::{assert_has, json};

#[test]
fn mutations_triage_an_issue() {
    let hub = tracker("milestones: [v1]\n    issues: [One, Two]");
    let [repo, one, two, bug, v1] = [
        APP.into(),
        issue(1),
        issue(2),
        format!("{APP}/labels/bug"),
        format!("{APP}/milestones/1"),
    ]
    .map(|url| node_id(&hub, &url));
    let (bob, task) = (
        node_id(&hub, "/users/bob"),
        hub.get(&format!("{APP}/issue-types")).ok()[0]["node_id"].take(),
    );
    let label = mutate(
        &hub,
        "createLabel",
        json!({"repositoryId": repo, "name": "new", "color": "000000"}),
        "label {id}",
    )["label"]["id"]
        .take();
    assert_eq!(
        mutate(&hub, "updateLabel", json!({"id": label, "name": "newer"}), "label {name}")["label"]
            ["name"],
        "newer"
    );

    let input = json!({
        "id": one, "body": "Text", "labels": [{"labelId": label, "rationale": "Why", "confidence": "LOW"}], "assigneeIds": [bob],
        "milestoneId": v1, "issueTypeId": task, "stateInput": {"value": "CLOSED", "duplicateIssueId": two},
    });
    let updated = mutate(
        &hub,
        "updateIssue",
        input,
        "actor {login} issue {stateReason duplicateOf {number} milestone {title} issueType {name}}",
    );
    assert_has(
        &updated["issue"],
        &json!({"stateReason": "DUPLICATE", "duplicateOf": {"number": 2}, "milestone": {"title": "v1"}, "issueType": {"name": "Task"}}),
    );
    let labeled = "timelineItems(first: 9, itemTypes: LABELED_EVENT) {filteredCount nodes {... on LabeledEvent {intent {rationale confidence}}}}";
    assert_has(
        &select(&hub, 1, labeled)["timelineItems"],
        &json!({"nodes": [{"intent": {"rationale": "Why", "confidence": "LOW"}}]}),
    );

    let steps = [
        ("unmarkIssueAsDuplicate", json!({"duplicateId": one, "canonicalId": two}), "duplicate"),
        ("updateIssueIssueType", json!({"issueId": one}), "issue"),
        ("addLabelsToLabelable", json!({"labelableId": one, "labelIds": [bug]}), "labelable"),
        (
            "removeLabelsFromLabelable",
            json!({"labelableId": one, "labelIds": [label]}),
            "labelable",
        ),
        ("clearLabelsFromLabelable", json!({"labelableId": one}), "labelable"),
        (
            "removeAssigneesFromAssignable",
            json!({"assignableId": one, "assigneeIds": [bob]}),
            "assignable",
        ),
        (
            "addAssigneesToAssignable",
            json!({"assignableId": one, "assigneeIds": [bob]}),
            "assignable",
        ),
        (
            "replaceActorsForAssignable",
            json!({"assignableId": one, "actorLogins": ["tina"]}),
            "assignable",
        ),
        ("addRelatesTo", json!({"issueId": one, "relatedIssueId": two}), "relatedIssue"),
        ("removeRelatesTo", json!({"issueId": one, "relatedIssueId": two}), "issue"),
    ];
    for (name, input, key) in steps {
        let before = hub.effects().len();
        assert_eq!(
            mutate(&hub, name, input, &format!("{key} {{__typename}}"))[key]["__typename"],
            "Issue"
        );
        assert!(hub.effects().len() > before, "{name}");
    }
    hub.get(&issue(1))
        .is(200, json!({"labels": [], "type": null, "assignees": [{"login": "tina"}]}));
    mutate(&hub, "deleteLabel", json!({"id": label}), "clientMutationId");
    assert_eq!(select(&hub, 1, labeled)["timelineItems"]["filteredCount"], 1);

    let foreign =
        json!({"labelableId": one, "labelIds": [node_id(&hub, "/repos/acme/lib/labels/bug")]});
    hub.graphql(&mutation("addLabelsToLabelable", "clientMutationId"), json!({"input": foreign}))
        .is(200, json!({"errors": [{"type": "NOT_FOUND"}]}));
}

#[test]
fn mutations_order_sub_issues() {
    let hub = tracker("issues: [Epic, {parent: 1}, Three]");
    let [one, two, three] = [1, 2, 3].map(|number| node_id(&hub, &issue(number)));
    mutate(
        &hub,
        "addSubIssue",
        json!({"issueId": one, "subIssueUrl": "https://github.com/acme/app/issues/3"}),
        "subIssue {id}",
    );
    let moved = mutate(
        &hub,
        "reprioritizeSubIssue",
        json!({"issueId": one, "subIssueId": two, "afterId": three}),
        "issue {subIssues(first: 5) {nodes {number}}}",
    );
    assert_eq!(moved["issue"]["subIssues"]["nodes"], json!([{"number": 3}, {"number": 2}]));
}

#[test]
fn a_comment_keeps_its_edits_and_can_be_hidden_pinned_and_reacted_to() {
    let hub = tracker("issues: [One]");
    let added = mutate(
        &hub,
        "addComment",
        json!({"subjectId": node_id(&hub, &issue(1)), "body": "First"}),
        "subject {id} commentEdge {cursor node {id}} timelineEdge {node {__typename}}",
    );
    let id = &added["commentEdge"]["node"]["id"];
    let edits = "issueComment {editor {login} userContentEdits(first: 5) {nodes {diff}}}";
    let edited = mutate(&hub, "updateIssueComment", json!({"id": id, "body": "Second"}), edits);
    assert_eq!(
        edited["issueComment"]["userContentEdits"]["nodes"],
        json!([{"diff": "Second"}, {"diff": "First"}])
    );

    let hide = json!({"subjectId": id, "classifier": "OFF_TOPIC"});
    hub.user("carol")
        .graphql(&mutation("minimizeComment", "clientMutationId"), json!({"input": hide}))
        .is(200, json!({"errors": [{"type": "FORBIDDEN"}]}));
    assert_eq!(
        mutate(&hub, "minimizeComment", hide, "minimizedComment {minimizedReason}")["minimizedComment"]
            ["minimizedReason"],
        "off-topic"
    );
    hub.get(&format!("{}/comments", issue(1)))
        .is(200, json!([{"minimized": {"reason": "off-topic"}}]));
    assert_eq!(
        mutate(
            &hub,
            "unminimizeComment",
            json!({"subjectId": id}),
            "unminimizedComment {isMinimized}"
        )["unminimizedComment"]["isMinimized"],
        false
    );
    for (name, is_pinned) in [("pinIssueComment", true), ("unpinIssueComment", false)] {
        assert_eq!(
            mutate(&hub, name, json!({"issueCommentId": id}), "issueComment {isPinned}")["issueComment"]
                ["isPinned"],
            is_pinned
        );
    }
    for (name, count) in [("addReaction", 1), ("removeReaction", 0)] {
        let fields = "reaction {content} reactionGroups {content} subject {reactions {totalCount}}";
        let payload = mutate(&hub, name, json!({"subjectId": id, "content": "THUMBS_UP"}), fields);
        assert_has(
            &payload,
            &json!({"reaction": {"content": "THUMBS_UP"}, "subject": {"reactions": {"totalCount": count}}}),
        );
    }
    mutate(&hub, "deleteIssueComment", json!({"id": id}), "clientMutationId");
    let actions: Vec<_> =
        hub.events().iter().map(|event| event.replace("issue_comment.", "")).collect();
    assert_eq!(
        actions.join(" "),
        "created edited minimized unminimized pinned unpinned reaction.created reaction.deleted deleted"
    );
}
