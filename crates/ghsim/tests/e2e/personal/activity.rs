use super::hub;
use crate::support::{assert_has, json};

const STAR: &str = "/user/starred/acme/app";

#[test]
fn a_star_counts_once_by_every_door_and_starts_workflows() {
    let hub = hub("    stars: [bob]
    files: {.github/workflows/thank.yml: '{on: watch, jobs: {a: {runs-on: x, steps: [{run: exit 0}]}}}'}");
    hub.get(STAR).status(404);
    hub.user("ci").put(STAR, json!({})).status(403);
    for _ in 0..2 {
        hub.send("PUT", STAR, "").status(204);
    }
    hub.get(STAR).status(204);
    let repo = hub.get("/repos/acme/app").is(200, json!({"stargazers_count": 2, "watchers": 2}));
    let stargazers = "/repos/acme/app/stargazers";
    assert_eq!(hub.get(stargazers).each("", "login"), json!(["bob", "alice"]));
    let dated = hub.header("accept", "application/vnd.github.star+json").get(stargazers).ok();
    assert!(dated[1]["starred_at"].is_string() && dated[1]["user"]["login"] == "alice");
    hub.get("/search/repositories?q=stars:2").is(200, json!({"total_count": 1}));
    hub.sim.settle();
    assert_eq!(
        hub.get("/repos/acme/app/actions/runs").each("/workflow_runs", "event"),
        json!(["watch"])
    );

    for (name, count) in [("removeStar", 1), ("addStar", 2)] {
        let mutation = format!(
            "mutation($id: ID!) {{{name}(input: {{starrableId: $id}}) {{starrable {{stargazerCount}}}}}}"
        );
        let data = hub.data(&mutation, json!({"id": repo["node_id"]}));
        assert_eq!(data[name]["starrable"]["stargazerCount"], count);
    }
    hub.delete(STAR).status(204);
    assert_eq!(hub.events().iter().filter(|event| *event == "star.deleted").count(), 2);
}

#[test]
fn a_repositorys_feed_tells_its_last_thirty_days() {
    let hub = hub("    issues: [{title: Old, created: -40d}]");
    hub.sh("gh repo clone acme/app . -- -q; git switch -qc fix
            for n in 1 2; do git commit -qm Fix --allow-empty; git push -qu origin fix; done
            gh pr create --fill; gh issue close 1 --comment Done; gh release create v1 --notes Hi
            gh api -X PUT user/starred/acme/app; gh repo fork acme/app --clone=false")
        .ok();
    let kinds = hub.get("/repos/acme/app/events").each("", "type");
    for kind in
        ["Create", "Push", "PullRequest", "IssueComment", "Issues", "Release", "Watch", "Fork"]
    {
        assert!(
            kinds.as_array().unwrap().contains(&json!(format!("{kind}Event"))),
            "{kind} in {kinds}"
        );
    }
    assert_eq!(kinds.as_array().unwrap().iter().filter(|kind| *kind == "IssuesEvent").count(), 1);
    hub.advance(31 * 24 * 60 * 60);
    assert_eq!(hub.get("/repos/acme/app/events").ok(), json!([]));
}

#[test]
fn notifications_follow_what_others_do_and_gh_status_shows_them() {
    let hub = hub("    issues:
      - {title: Own}
      - {title: Asked, author: bob, created: -3h, comments: [{author: bob, body: 'What now, @alice?'}]}
      - {title: Given, author: bob, created: -2h, assignees: [alice]}
    pulls: [{title: Review me, author: bob, created: -1h, reviewers: [alice]}]");
    let reasons = |query: &str| hub.get(&format!("/notifications{query}")).each("", "reason");
    assert_eq!(reasons(""), json!(["review_requested", "assign", "mention"]));
    hub.sh("gh status").exits(0).says("What now, @alice?").says("Given").says("Review me");
    hub.user("fine").get("/notifications").status(403);

    let newest = hub.get("/notifications").ok()[0].take();
    assert_has(&newest, &json!({"unread": true, "subject": {"type": "PullRequest"}}));
    hub.send("PATCH", newest["url"].as_str().unwrap(), "").status(205);
    assert_eq!(reasons(""), json!(["assign", "mention"]));
    hub.put("/notifications", json!({})).status(205);
    assert_eq!((reasons(""), reasons("?all=true").as_array().unwrap().len()), (json!([]), 3));

    hub.user("bob").post("/repos/acme/app/issues/1/comments", json!({"body": "Hm"})).ok();
    assert_eq!(reasons(""), json!(["author"]));
}
