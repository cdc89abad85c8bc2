use super::*;

/// Comments on the head of the first pull request.
fn comment(hub: &Hub, mut body: Value) -> Answer {
    body["commit_id"] = hub.get(&url(1, "")).ok()["head"]["sha"].take();
    body["body"] = json!("Why?");
    hub.post(&url(1, "/comments"), body)
}

#[test]
fn a_comment_stands_on_lines_of_the_diff_or_on_a_file() {
    let hub = hub(&format!("pulls: [{FIX}]"));
    let hunk = "@@ -1,5 +1,5 @@\n 1\n-2\n+two";
    comment(&hub, json!({"path": "a.txt", "line": 2}))
        .is(201, json!({"position": 3, "side": "RIGHT", "diff_hunk": hunk}));
    assert_eq!(
        effects_after(&hub, 0),
        ["(pull_request_review.submitted)", "pull_request_review_comment.created"]
    );
    comment(&hub, json!({"path": "a.txt", "position": 2}))
        .is(201, json!({"line": 2, "side": "LEFT"}));
    comment(&hub, json!({"path": "a.txt", "start_line": 1, "line": 4}))
        .is(201, json!({"start_line": 1, "start_side": "RIGHT"}));
    comment(&hub, json!({"path": "a.txt", "subject_type": "file"}))
        .is(201, json!({"subject_type": "file"}));

    hub.post(&url(1, "/comments"), json!({"body": "On what?", "path": "a.txt", "line": 2}))
        .status(422);
    for (place, field) in [
        (json!({"path": "a.txt", "line": 6}), "line"),
        (json!({"path": "a.txt", "line": -1}), "line"),
        (json!({"path": "a.txt", "position": 99}), "position"),
        (json!({"path": "a.txt", "start_line": 4, "line": 2}), "start_line"),
        (json!({"path": "b.txt", "line": 1}), "path"),
    ] {
        comment(&hub, place)
            .is(422, json!({"errors": [{"field": format!("pull_request_review_thread.{field}")}]}));
    }
}

#[test]
fn a_thread_follows_its_line_and_is_outdated_when_that_changes() {
    let hub = hub(&format!("pulls: [{FIX}]"));
    let own = comment(&hub, json!({"path": "a.txt", "line": 2})).ok()["url"].take();
    let rewrite = |start: &str| {
        step(
            &hub,
            &format!(
                r#"push: {{pull: 1, files: {{a.txt: "{start}\n3\n4\n5\n6\n7\n8\n9\n10\n11\n12\n"}}}}"#
            ),
        )
    };
    rewrite(r"0\n1\ntwo");
    let head = hub.get(&url(1, "")).ok()["head"]["sha"].take();
    hub.get(own.as_str().unwrap())
        .is(200, json!({"line": 3, "original_line": 2, "commit_id": head}));
    rewrite(r"0\n1\nzwei");
    hub.get(own.as_str().unwrap())
        .is(200, json!({"line": null, "position": null, "original_line": 2}));
    let threads =
        select(&hub, 1, "reviewThreads(first: 1) { nodes { isOutdated line originalLine } }");
    assert_eq!(
        threads["reviewThreads"]["nodes"],
        json!([{"isOutdated": true, "line": null, "originalLine": 2}])
    );
}

#[test]
fn the_world_file_makes_an_outdated_thread_from_an_earlier_commit() {
    let hub = hub(
        "pulls:
  - commits: [{id: first, files: {b: old}}, {files: {b: new}}]
    threads: [{path: b, line: 1, commit: first, comments: [Old]}, {path: b, line: 1, comments: [New]}]",
    );
    assert_eq!(hub.get(&url(1, "/comments")).each("", "line"), json!([null, 1]));
}

#[test]
fn comments_are_answered_edited_listed_and_deleted() {
    let hub = hub(&format!("pulls: [{FIX}]"));
    let first = comment(&hub, json!({"path": "a.txt", "line": 2})).ok();
    let (own, bob) = (first["url"].as_str().unwrap(), hub.user("bob"));
    let reply = bob
        .post(&url(1, &format!("/comments/{}/replies", first["id"])), json!({"body": "Because"}));
    let reply = reply.is(201, json!({"in_reply_to_id": first["id"], "line": 2}));
    bob.post(&url(1, "/comments"), json!({"body": "And", "in_reply_to": reply["id"]}))
        .is(201, json!({"in_reply_to_id": first["id"]}));
    hub.user("erin").patch(own, json!({"body": "Mine"})).status(404);
    let edited = hub.patch(own, json!({"body": "How?"})).is(200, json!({"body": "How?"}));

    let bodies = |path: String| hub.get(&path).each("", "body");
    assert_eq!(bodies(url(1, "/comments?direction=desc")), json!(["How?", "Because", "And"]));
    assert_eq!(
        bodies(url(1, "/comments?sort=updated&direction=desc")),
        json!(["How?", "And", "Because"])
    );
    assert_eq!(
        bodies(format!("{PULLS}/comments?since={}", edited["updated_at"].as_str().unwrap())),
        json!(["How?"])
    );
    hub.header("accept", "application/vnd.github-commitcomment.html+json")
        .get(own)
        .is(200, json!({"body_html": "<p>How?</p>"}));

    hub.delete(own).status(204);
    hub.get(own).status(404);
    assert_eq!(hub.get(&url(1, "/reviews")).ok().as_array().unwrap().len(), 2);
}

#[test]
fn unresolved_threads_block_a_merge_where_that_is_required() {
    let hub = hub("protection: {main: {required_conversation_resolution: true}}
pulls: [{author: bob, files: {b: b}, threads: [{path: b, line: 1, comments: [Why]}]}]");
    let thread = select(&hub, 1, "reviewThreads(first: 1) { nodes { id } }")["reviewThreads"]["nodes"][0]["id"].take();
    let (bob, fields) =
        (hub.user("bob"), "thread { isResolved resolvedBy { login } resolutionReason }");
    bob.put(&url(1, "/merge"), json!({})).refuses(405, "All comments must be resolved.");
    assert_eq!(
        refusal(&hub.user("erin"), "resolveReviewThread", json!({"threadId": thread})),
        "erin does not have the correct permissions to execute `ResolveReviewThread`"
    );
    let resolved = mutate(
        &bob,
        "resolveReviewThread",
        json!({"threadId": thread, "resolutionReason": "WONT_FIX"}),
        fields,
    );
    assert_eq!(
        resolved["thread"],
        json!({"isResolved": true, "resolvedBy": {"login": "bob"}, "resolutionReason": "WONT_FIX"})
    );
    assert_eq!(merge_state(&hub, 1), "CLEAN");
    mutate(&bob, "unresolveReviewThread", json!({"threadId": thread}), fields);
    assert_eq!(merge_state(&hub, 1), "BLOCKED");
    assert_eq!(
        hub.events(),
        ["pull_request_review_thread.resolved", "pull_request_review_thread.unresolved"]
    );
}

#[test]
fn a_thread_made_by_graphql_waits_in_a_pending_review() {
    let hub = hub(&format!("pulls: [{FIX}]"));
    let pull = id_of(&hub, 1);
    let add = |line: u32| {
        let input = json!({"pullRequestId": pull, "path": "a.txt", "line": line, "body": "Why?"});
        mutate(&hub, "addPullRequestReviewThread", input, "thread { id }")["thread"].take()
    };
    assert_eq!(add(11), Value::Null);
    assert!(hub.events().is_empty());

    let thread = add(2)["id"].take();
    let reply = |client: &Client| {
        let input = json!({"pullRequestReviewThreadId": thread, "body": "Because"});
        mutate(client, "addPullRequestReviewThreadReply", input, "comment { id state }")["comment"]
            .take()
    };
    let pending = reply(&hub);
    assert_eq!(pending["state"], "PENDING");
    let input = json!({"pullRequestId": pull, "path": "a.txt", "position": 1, "body": "Old style"});
    mutate(&hub, "addPullRequestReviewComment", input, "commentEdge { node { id } }");
    hub.get(&url(1, "/comments")).is(200, json!([]));
    let reaction = json!({"subjectId": pending["id"], "content": "EYES"});
    assert!(
        refusal(&hub.user("bob"), "addReaction", reaction)
            .as_str()
            .unwrap()
            .starts_with("Could not resolve")
    );
    mutate(
        &hub,
        "submitPullRequestReview",
        json!({"pullRequestId": pull, "event": "COMMENT"}),
        "clientMutationId",
    );

    let comment = reply(&hub.user("bob"));
    assert_eq!(comment["state"], "SUBMITTED");
    let (input, body) = (
        json!({"pullRequestReviewCommentId": comment["id"], "body": "So"}),
        "pullRequestReviewComment { body }",
    );
    mutate(&hub, "updatePullRequestReviewComment", input, body);
    let deleted =
        mutate(&hub, "deletePullRequestReviewComment", json!({"id": comment["id"]}), body);
    assert_eq!(deleted["pullRequestReviewComment"]["body"], "So");
    assert_eq!(
        hub.get(&url(1, "/comments")).each("", "body"),
        json!(["Why?", "Because", "Old style"])
    );
}
