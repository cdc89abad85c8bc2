//! What one door hides, the other hides too.

use super::{APP, issue, node_id, tracker};
use crate::support::json;

#[test]
fn turning_issues_off_hides_them_at_every_door() {
    let hub = tracker("issues: [{pinned: true, comments: [Hi]}]\n    pulls: [Two]");
    let own = node_id(&hub, &issue(1));
    let comment = hub.get(&format!("{}/comments", issue(1))).ok()[0]["url"].take();
    let comment = comment.as_str().unwrap();
    hub.patch(APP, json!({"has_issues": false})).ok();

    hub.patch(comment, json!({"body": "Ho"})).status(410);
    hub.post(&format!("{comment}/reactions"), json!({"content": "eyes"})).status(410);
    assert_eq!(hub.get(&format!("{APP}/issues")).each("", "number"), json!([2]));
    assert_eq!(hub.get("/search/issues?q=repo:acme/app").each("/items", "number"), json!([2]));
    hub.sh("gh issue view 1 -R acme/app").fails_with("repository has disabled issues");
    assert!(hub.refusal("closeIssue", json!({"issueId": own})).starts_with("NOT_FOUND"));
    let query = r#"{repository(owner: "acme", name: "app") {issues {totalCount} pinnedIssues {totalCount}}}"#;
    assert_eq!(
        hub.data(query, json!({}))["repository"],
        json!({"issues": {"totalCount": 0}, "pinnedIssues": {"totalCount": 0}})
    );

    hub.patch(APP, json!({"has_issues": true})).ok();
    hub.get(comment).is(200, json!({"body": "Hi"}));
}

#[test]
fn nobody_reacts_to_a_comment_in_anothers_pending_review() {
    let hub = tracker("pulls: [{files: {a.txt: a}}]");
    let (bob, reviews) = (hub.user("bob"), format!("{APP}/pulls/1/reviews"));
    let draft = json!({"comments": [{"path": "a.txt", "line": 1, "body": "Hm"}]});
    let review = bob.post(&reviews, draft).is(200, json!({"state": "PENDING"}));
    let comment = bob.get(&format!("{reviews}/{}/comments", review["id"])).ok()[0].take();
    let reactions = format!("{APP}/pulls/comments/{}/reactions", comment["id"]);
    hub.get(&reactions).status(404);
    hub.post(&reactions, json!({"content": "eyes"})).status(404);
    let input = json!({"subjectId": comment["node_id"], "content": "EYES"});
    assert!(hub.refusal("addReaction", input).starts_with("NOT_FOUND"));
    bob.get(&reactions).is(200, json!([]));
}
