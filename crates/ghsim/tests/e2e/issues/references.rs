use super::{APP, issue, select, timeline, tracker};
use crate::support::{assert_has, json};

#[test]
fn naming_an_issue_or_a_person_leaves_one_trace() {
    let hub = tracker("issues: [{repeat: 8}]");
    let body = "See #1, GH-2 and acme/app#3 (https://github.com/acme/app/issues/4), @bob. \
                Not `#5`, <!-- #6 --> a#7, #7th or &#7;\n```\n#7 @tina\n```\nnor tina@tina.org, @acme/tina, #8 or #99.";
    for _ in 0..2 {
        hub.post(&format!("{}/comments", issue(8)), json!({"body": body})).ok();
    }
    for number in 1..=7 {
        assert_eq!(
            timeline(&hub, number),
            if number < 5 { json!(["cross-referenced"]) } else { json!([]) },
            "#{number}"
        );
    }
    assert_eq!(timeline(&hub, 8), json!(["commented", "mentioned", "subscribed", "commented"]));
    hub.get(&format!("{}/events", issue(1))).is(200, json!([]));
    hub.get(&format!("{}/timeline?exclude=commented,subscribed", issue(8)))
        .is(200, json!([{"actor": {"login": "bob"}}]));
    assert!(
        hub.effects()
            .iter()
            .all(|effect| effect.derived == (effect.event == "issues.cross_referenced"))
    );
}

#[test]
fn a_reference_from_a_private_repository_stays_private() {
    let hub = tracker("issues: [One]");
    hub.patch("/repos/acme/secret/issues/1", json!({"body": "Like acme/app#1"})).ok();
    let url = format!("{}/timeline", issue(1));
    hub.get(&url).is(
        200,
        json!([{"source": {"issue": {"title": "Hidden", "repository": {"name": "secret"}}}}]),
    );
    hub.user("carol").get(&url).is(200, json!([]));
    hub.user("carol")
        .post(&format!("{APP}/issues"), json!({"title": "x", "body": "acme/secret#1"}))
        .ok();
    hub.get("/repos/acme/secret/issues/1/timeline").is(200, json!([]));
}

#[test]
fn each_issue_needs_its_own_keyword_and_the_default_branch() {
    let hub = tracker(
        "branches: {next: {}}
    issues: [{repeat: 5}]
    pulls:
      - {number: 6, body: 'Fixes #1, #2. CLOSES: acme/lib#1 <!-- fixes #3 --> prefix #4'}
      - {number: 7, body: 'Fixes #5', base: next}",
    );
    let linked = "closedByPullRequestsReferences(first: 5) {nodes {number}}
                  timelineItems(first: 5) {nodes {... on CrossReferencedEvent {willCloseTarget} ... on ClosedEvent {closer {__typename}}}}";
    assert_has(
        &select(&hub, 1, linked),
        &json!({
            "closedByPullRequestsReferences": {"nodes": [{"number": 6}]}, "timelineItems": {"nodes": [{"willCloseTarget": true}]},
        }),
    );
    for number in [6, 7] {
        hub.put(&format!("{APP}/pulls/{number}/merge"), json!({})).ok();
    }
    assert_eq!(hub.get(&format!("{APP}/issues")).each("", "number"), json!([5, 4, 3, 2]));
    hub.get("/repos/acme/lib/issues/1").is(200, json!({"state_reason": "completed"}));
    assert_eq!(
        select(&hub, 1, linked)["timelineItems"]["nodes"][1]["closer"]["__typename"],
        "PullRequest"
    );
    assert_eq!(timeline(&hub, 6), json!(["committed", "merged", "closed"]));
}

#[test]
fn a_commit_refers_on_any_branch_and_closes_on_the_default_one() {
    let hub = tracker("issues: [One, Two]");
    let script = "git clone -q https://github.com/acme/app && cd app && git commit -q --allow-empty -m 'Fix #1, see #2' \
                  && git push -q origin HEAD:topic && git rev-parse HEAD";
    let sha = hub.sh(script).ok();
    hub.get(&format!("{}/events", issue(1)))
        .is(200, json!([{"event": "referenced", "commit_id": sha}]));
    hub.sh("git -C app push -q").ok();
    hub.get(&format!("{}/events", issue(1)))
        .is(200, json!([{}, {"event": "closed", "commit_id": sha}]));
    let fields = "timelineItems(first: 5) {nodes {... on ReferencedEvent {commit {oid} commitRepository {name} isCrossRepository isDirectReference}}}";
    assert_has(
        &select(&hub, 2, fields),
        &json!({"timelineItems": {"nodes": [{"commit": {"oid": sha}, "isCrossRepository": false}]}}),
    );
}

#[test]
fn only_a_triager_marks_a_duplicate_by_comment() {
    let hub = tracker("issues: [One, Two]");
    for (name, canonical) in [("carol", json!(null)), ("tina", json!({"number": 1}))] {
        hub.user(name)
            .post(&format!("{}/comments", issue(2)), json!({"body": "Duplicate of #1"}))
            .ok();
        assert_eq!(select(&hub, 2, "duplicateOf {number}")["duplicateOf"], canonical);
    }
}

#[test]
fn a_review_refers_once_it_is_submitted() {
    let hub = tracker("issues: [One]\n    pulls: [Two]");
    let (reviews, bob) = (format!("{APP}/pulls/2/reviews"), hub.user("bob"));
    let id = bob.post(&reviews, json!({"body": "Like #1"})).ok()["id"].take();
    assert_eq!(timeline(&hub, 1), json!([]));
    bob.post(&format!("{reviews}/{id}/events"), json!({"event": "COMMENT"})).ok();
    assert_eq!(timeline(&hub, 1), json!(["cross-referenced"]));
    assert_eq!(timeline(&hub, 2), json!(["committed", "reviewed"]));
}
