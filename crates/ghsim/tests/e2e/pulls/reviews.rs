use super::*;

fn unprocessable(message: &str) -> Value {
    json!({"message": "Unprocessable Entity", "errors": [message]})
}

#[test]
fn a_review_is_refused_in_githubs_words() {
    let hub = hub(&format!("pulls: [{FIX}]"));
    let post = |who: &str, body| hub.user(who).post(&url(1, "/reviews"), body);
    post("bob", json!({"event": "APPROVE"}))
        .is(422, unprocessable("Can not approve your own pull request"));
    post("bob", json!({"event": "REQUEST_CHANGES", "body": "No"}))
        .is(422, unprocessable("Can not request changes on your own pull request"));
    post("dave", json!({"event": "REQUEST_CHANGES"})).status(422);
    post("dave", json!({"event": "APPROVE", "commit_id": "0".repeat(40)})).status(422);
    let comments = json!([{"path": "a.txt", "line": 2, "body": "Fine"}, {"path": "a.txt", "line": 11, "body": "Outside"}]);
    let refused = post("dave", json!({"event": "COMMENT", "comments": comments})).status(422).json;
    assert!(
        refused["errors"][0]
            .as_str()
            .unwrap()
            .starts_with("Pull request review thread line must be part of the diff")
    );
    hub.get(&url(1, "/comments")).is(200, json!([]));
    assert!(hub.events().is_empty());
}

#[test]
fn a_pending_review_is_its_authors_secret_until_it_is_submitted() {
    let hub = hub(&format!("pulls: [{FIX}]"));
    let (dave, reviews) = (hub.user("dave"), url(1, "/reviews"));
    let draft =
        json!({"body": "Draft", "comments": [{"path": "a.txt", "position": 3, "body": "Why?"}]});
    let pending = dave.post(&reviews, draft.clone()).is(200, json!({"state": "PENDING"}));
    assert!(pending.get("submitted_at").is_none());
    let own = format!("{reviews}/{}", pending["id"]);
    dave.post(&reviews, draft.clone())
        .is(422, unprocessable("User can only have one pending review per pull request"));
    dave.get(&format!("{own}/comments")).is(200, json!([{"body": "Why?", "line": 2}]));
    hub.get(&own).status(404);
    hub.get(&reviews).is(200, json!([]));
    assert_eq!(select(&hub, 1, "reviewThreads { totalCount }")["reviewThreads"]["totalCount"], 0);

    dave.put(&own, json!({"body": "Final"})).is(200, json!({"body": "Final"}));
    dave.post(&format!("{own}/events"), json!({"event": "REQUEST_CHANGES"}))
        .is(200, json!({"state": "CHANGES_REQUESTED"}));
    hub.get(&own).is(200, json!({"body": "Final", "user": {"login": "dave"}}));
    dave.delete(&own).is(422, unprocessable("Can not delete a non-pending pull request review"));
    assert_eq!(
        effects_after(&hub, 2),
        ["pull_request_review.submitted", "pull_request_review_comment.created"]
    );

    let second = dave.post(&reviews, draft).ok();
    dave.delete(&format!("{reviews}/{}", second["id"])).is(200, json!({"state": "PENDING"}));
    assert_eq!(select(&dave, 1, "reviewThreads { totalCount }")["reviewThreads"]["totalCount"], 1);
}

#[test]
fn the_decision_counts_each_writers_last_opinion() {
    let hub = hub(&format!("protection: {{main: {{approvals: 1}}}}\npulls: [{FIX}]"));
    let decision = || select(&hub, 1, "reviewDecision")["reviewDecision"].take();
    let merge = || hub.user("bob").put(&url(1, "/merge"), json!({}));
    review(&hub.user("erin"), 1, "APPROVE");
    assert_eq!(decision(), "REVIEW_REQUIRED");
    merge().refuses(405, "At least 1 approving review is required by reviewers with write access.");

    review(&hub, 1, "APPROVE");
    let objection = review(&hub.user("dave"), 1, "REQUEST_CHANGES");
    let comment = review(&hub.user("dave"), 1, "COMMENT");
    assert_eq!(decision(), "CHANGES_REQUESTED");
    merge().refuses(405, "1 review requesting changes by reviewers with write access.");

    let dismiss = |review: &Value| {
        hub.put(
            &url(1, &format!("/reviews/{}/dismissals", review["id"])),
            json!({"message": "Done", "event": "DISMISS"}),
        )
    };
    dismiss(&comment).is(422, unprocessable("Can not dismiss a commented pull request review"));
    dismiss(&objection).is(200, json!({"state": "DISMISSED"}));
    assert_eq!(decision(), "APPROVED");
    let timeline = hub.get("/repos/acme/app/issues/1/timeline").ok();
    let dismissal = json!({"event": "review_dismissed", "dismissed_review": {"state": "changes_requested", "dismissal_message": "Done"}});
    assert_has(timeline.as_array().unwrap().last().unwrap(), &dismissal);
    merge().ok();
}

#[test]
fn a_push_that_changes_the_diff_makes_approvals_stale() {
    let hub = hub(&format!(
        "protection: {{main: {{approvals: 1, dismiss_stale_reviews: true}}, dev: {{require_last_push_approval: true}}}}
branches: [dev]\npulls: [{FIX}, {{author: bob, base: dev}}]"
    ));
    review(&hub, 1, "APPROVE");
    step(&hub, "push: {branch: main, files: {c.txt: c}}");
    hub.put(&url(1, "/update-branch"), json!({})).status(202);
    assert_eq!(merge_state(&hub, 1), "CLEAN");
    step(&hub, "push: {pull: 1, files: {b.txt: b}}");
    hub.get(&url(1, "/reviews")).is(200, json!([{"state": "DISMISSED"}]));

    review(&hub, 2, "APPROVE");
    in_clone(
        &hub,
        "dave",
        "git checkout -q patch-2 && date > d && git add d && git commit -qm More && git push -q",
    )
    .ok();
    review(&hub.user("dave"), 2, "APPROVE");
    let message = "New changes require approval from someone other than dave because they were the last pusher.";
    hub.user("bob").put(&url(2, "/merge"), json!({})).refuses(405, message);
    review(&hub, 2, "APPROVE");
    assert_eq!(merge_state(&hub, 2), "CLEAN");
}

#[test]
fn requests_are_all_or_nothing_and_a_review_answers_them() {
    let hub = hub(&format!("pulls: [{FIX}]"));
    let requested = url(1, "/requested_reviewers");
    hub.post(&requested, json!({"reviewers": ["dave", "bob"]}))
        .refuses(422, "Review cannot be requested from pull request author.");
    hub.post(&requested, json!({"reviewers": ["dave", "carol"]})).refuses(
        422,
        "Reviews may only be requested from collaborators. One or more of the users or teams you specified is not a \
         collaborator of the acme/app repository.",
    );
    hub.get(&requested).is(200, json!({"users": [], "teams": []}));

    hub.post(&requested, json!({"reviewers": ["dave", "erin"], "team_reviewers": ["core"]}))
        .is(201, json!({"requested_reviewers": [{"login": "dave"}, {"login": "erin"}], "requested_teams": [{"slug": "core"}]}));
    review(&hub.user("dave"), 1, "APPROVE");
    hub.get(&requested).is(200, json!({"users": [{"login": "erin"}], "teams": []}));
    hub.send("DELETE", &requested, r#"{"reviewers": ["erin"]}"#)
        .is(200, json!({"requested_reviewers": []}));
    hub.post(&format!("{requested}/rerequest"), json!({"reviewers": ["dave"]})).status(201);
    assert_eq!(select(&hub, 1, "latestReviews { totalCount }")["latestReviews"]["totalCount"], 0);

    let erin = hub.get("/users/erin").ok()["node_id"].take();
    let input = json!({"pullRequestId": id_of(&hub, 1), "userIds": [erin]});
    mutate(&hub, "requestReviews", input, "actor { login }");
    hub.get(&requested).is(200, json!({"users": [{"login": "erin"}]}));
}

#[test]
fn code_owners_are_asked_once_the_draft_is_ready_and_can_be_required() {
    let owners = r#"* @alice\n/docs/ @acme/core # the team\ndocs/free/*\n*.md @erin\n[x] @bob\n"#;
    let hub = hub(&format!(
        r#"commits: [{{files: {{.github/CODEOWNERS: "{owners}"}}}}]
protection: {{main: {{require_code_owner_reviews: true}}}}
pulls:
  - {{author: bob, draft: true, files: {{docs/deep/a.txt: a, docs/free/b.txt: b}}}}
  - {{author: bob, files: {{docs/free/c.txt: c, notes.md: n}}}}"#
    ));
    let requests = |number| {
        let fields = "reviewRequests(first: 9) { nodes { asCodeOwner requestedReviewer { ... on User { login } ... on Team { slug } } } }";
        select(&hub, number, fields)["reviewRequests"]["nodes"].take()
    };
    assert_eq!((requests(1), requests(2)), (json!([]), json!([])));
    hub.sh("gh pr ready 1").ok();
    assert_eq!(
        effects_after(&hub, 0),
        ["pull_request.ready_for_review", "(pull_request.review_requested)"]
    );
    assert_eq!(requests(1), json!([{"asCodeOwner": true, "requestedReviewer": {"slug": "core"}}]));

    review(&hub, 1, "APPROVE");
    hub.user("bob")
        .put(&url(1, "/merge"), json!({}))
        .refuses(405, "Waiting on code owner review from acme/core.");
    review(&hub.user("dave"), 1, "APPROVE");
    assert_eq!(merge_state(&hub, 1), "CLEAN");
    step(&hub, "push: {pull: 2, files: {src/x.rs: x}}");
    assert_eq!(
        requests(2),
        json!([{"asCodeOwner": true, "requestedReviewer": {"login": "alice"}}])
    );

    let errors = json!({"errors": [{"line": 4, "column": 6, "kind": "Unknown owner"}, {"line": 5, "kind": "Invalid pattern"}]});
    hub.get("/repos/acme/app/codeowners/errors?ref=main").is(200, errors.clone());
    let by_graph = repository(
        &hub,
        "codeowners { errors { line column kind message path source suggestion } }",
    );
    assert_has(&by_graph["codeowners"], &errors);
}

#[test]
fn graphql_drafts_submits_edits_and_dismisses_a_review() {
    let hub = hub(&format!("pulls: [{FIX}]"));
    let (pull, state) =
        (id_of(&hub, 1), "pullRequestReview { id state body comments { totalCount } }");
    let input =
        json!({"pullRequestId": pull, "threads": [{"path": "a.txt", "line": 2, "body": "Why?"}]});
    let first =
        mutate(&hub, "addPullRequestReview", input.clone(), state)["pullRequestReview"]["id"]
            .take();
    let deleted =
        mutate(&hub, "deletePullRequestReview", json!({"pullRequestReviewId": first}), state);
    assert_has(
        &deleted["pullRequestReview"],
        &json!({"state": "PENDING", "comments": {"totalCount": 1}}),
    );

    let id = mutate(&hub, "addPullRequestReview", input, "reviewEdge { node { id } }")["reviewEdge"]["node"]["id"].take();
    let after = |name, input| mutate(&hub, name, input, state)["pullRequestReview"].take();
    assert_eq!(
        after("submitPullRequestReview", json!({"pullRequestId": pull, "event": "APPROVE"}))["state"],
        "APPROVED"
    );
    assert_eq!(
        after("updatePullRequestReview", json!({"pullRequestReviewId": id, "body": "Good"}))["body"],
        "Good"
    );
    assert_eq!(
        after("dismissPullRequestReview", json!({"pullRequestReviewId": id, "message": "No"}))["state"],
        "DISMISSED"
    );
}
