use super::{APP, invalid, issue, timeline, tracker};
use crate::support::json;

#[test]
fn comments_belong_to_their_authors_and_to_whoever_may_push() {
    let hub = tracker("issues: [{comments: [{body: Old, at: -2d}]}]");
    let (comments, carol) = (format!("{}/comments", issue(1)), hub.user("carol"));
    let made = hub.user("ci").post(&comments, json!({"body": "Hi"}));
    let url = made.header("location").to_owned();
    made.is(201, json!({"user": {"login": "github-actions[bot]"}, "performed_via_github_app": {"slug": "github-actions"}}));
    carol.patch(&url, json!({"body": "Mine"})).status(404);
    hub.user("bob").patch(&url, json!({"body": "Edited"})).ok();
    carol.get(&url).is(200, json!({"body": "Edited"}));
    assert_eq!(
        hub.get(&format!("{comments}?since=2026-10-07T00:00:00Z")).each("", "body"),
        json!(["Edited"])
    );
    let all = |query| hub.get(&format!("{APP}/issues/comments?{query}")).each("", "body");
    assert_eq!(all("direction=desc"), json!(["Old", "Edited"]));
    assert_eq!(all("sort=updated&direction=desc"), json!(["Edited", "Old"]));

    hub.put(&format!("{url}/pin"), json!({}))
        .is(200, json!({"pin": {"pinned_by": {"login": "alice"}}}));
    hub.get(&issue(1)).is(200, json!({"comments": 2, "pinned_comment": {"body": "Edited"}}));
    hub.delete(&format!("{url}/pin")).status(204);
    hub.delete(&url).status(204);
    hub.get(&url).status(404);
    assert_eq!(
        timeline(&hub, 1),
        json!(["commented", "issue_comment_pinned", "issue_comment_unpinned", "comment_deleted"])
    );
    hub.post(&comments, json!({"body": " "})).is(422, invalid("data", "unprocessable"));
    hub.post(&comments, json!({"body": "x".repeat(65_537)}))
        .is(422, json!({"errors": [{"resource": "IssueComment", "message": "Body is too long (maximum is 65536 characters)"}]}));
}

#[test]
fn the_issues_permission_does_not_reach_a_pull_request() {
    let hub = tracker("pulls: [One]");
    hub.user("ci")
        .post(&format!("{}/comments", issue(1)), json!({"body": "Hi"}))
        .refuses(403, "Resource not accessible by integration");
    assert_eq!(
        hub.user("reader").get("/repos/acme/secret/issues").each("", "title"),
        json!(["Hidden"])
    );
    hub.user("reader").get("/repos/acme/secret/issues/2/comments").status(403);
    hub.user("carol").get("/repos/acme/secret/issues/1").status(404);
}

#[test]
fn a_lock_keeps_out_outsiders_and_apps() {
    let hub = tracker("issues: [One]");
    let [lock, comments, reactions] =
        ["lock", "comments", "reactions"].map(|part| format!("{}/{part}", issue(1)));
    hub.user("tina").put(&lock, json!({})).status(404);
    hub.put(&lock, json!({"lock_reason": "boring"})).status(422);
    hub.put(&lock, json!({"lock_reason": "too heated"})).status(204);
    hub.get(&issue(1)).is(200, json!({"locked": true, "active_lock_reason": "too heated"}));
    for name in ["carol", "ci"] {
        hub.user(name)
            .post(&comments, json!({"body": "Hi"}))
            .refuses(403, "Unable to create comment because issue is locked.");
    }
    hub.user("carol").post(&reactions, json!({"content": "-1"})).status(403);
    hub.user("bob").post(&comments, json!({"body": "Hi"})).status(201);
    hub.delete(&lock).status(204);
    hub.user("carol").post(&comments, json!({"body": "Hi"})).status(201);
    assert_eq!(timeline(&hub, 1), json!(["locked", "commented", "unlocked", "commented"]));
}

#[test]
fn a_reaction_counts_once_and_leaves_its_subject_unchanged() {
    let hub = tracker(
        "releases: [v1]\n    issues: [{comments: [Hi]}]\n    pulls: [{files: {a.txt: a}, threads: [{path: a.txt, line: 1, comments: [Why]}]}]",
    );
    let first = |url: &str| hub.get(url).ok()[0]["url"].as_str().unwrap().to_owned();
    let (comment, in_review) =
        (first(&format!("{}/comments", issue(1))), first(&format!("{APP}/pulls/2/comments")));
    for subject in [issue(1), comment.clone(), in_review, first(&format!("{APP}/releases"))] {
        let (url, updated) =
            (format!("{subject}/reactions"), hub.get(&subject).ok()["updated_at"].take());
        let id = hub.post(&url, json!({"content": "+1"})).status(201).ok()["id"].take();
        hub.post(&url, json!({"content": "+1"})).is(200, json!({"id": id}));
        hub.user("carol").post(&url, json!({"content": "eyes"})).status(201);
        hub.post(&url, json!({"content": "wave"})).status(422);
        hub.get(&format!("{url}?content=eyes")).is(200, json!([{"user": {"login": "carol"}}]));
        hub.user("carol").delete(&format!("{url}/{id}")).status(403);
        hub.delete(&format!("{url}/{id}")).status(204);
        hub.get(&url).is(200, json!([{"content": "eyes"}]));
        hub.get(&subject).is(200, json!({"updated_at": updated}));
    }
    hub.get(&comment).is(200, json!({"reactions": {"total_count": 1, "eyes": 1, "+1": 0}}));
    hub.get(&format!("{}/reactions", comment.replace("/issues/", "/pulls/"))).status(404);
}
