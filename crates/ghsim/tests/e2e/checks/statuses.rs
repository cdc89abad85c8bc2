use super::*;

#[test]
fn the_combined_status_takes_the_latest_of_each_context_and_ignores_check_runs() {
    let hub = Hub::new(WORLD);
    let combined = |branch| hub.get(&format!("{REPO}/commits/{branch}/status"));
    combined("slow").is(200, json!({"state": "pending", "total_count": 0, "statuses": []}));
    let url = format!("{REPO}/statuses/{}", text(&sha_of(&hub, "break")));
    hub.post(&url, json!({"state": "success", "context": "CI/Legacy"}))
        .is(201, json!({"creator": {"login": "alice"}}));
    combined("break").is(200, json!({"state": "success", "total_count": 1}));
    hub.user("lint").post(&url, json!({"state": "error", "target_url": "https://ci.test/1"})).ok();
    combined("break")
        .is(200, json!({"state": "failure", "statuses": [{}, {"context": "default"}]}));
    for list in [url, format!("{REPO}/commits/break/statuses")] {
        assert_eq!(hub.get(&list).each("", "state"), json!(["error", "success", "pending"]));
    }
    assert_eq!(asked(&hub), ["status", "status"]);
    combined("nope").refuses(404, "Ref not found");
}

#[test]
fn statuses_are_refused_as_on_github() {
    let hub = Hub::new(WORLD);
    let url = format!("{REPO}/statuses/{}", text(&sha_of(&hub, "main")));
    hub.post(&url, json!({"state": "success", "description": "x".repeat(141)}))
        .is(422, json!({"errors": [{"field": "description"}]}));
    hub.post(&url, json!({"state": "success", "target_url": "ftp://x"})).status(422);
    hub.post(&format!("{REPO}/statuses/main"), json!({"state": "success"})).status(422);
    hub.user("carol").post(&url, json!({"state": "success"})).status(404);
    hub.user("other")
        .post(&url, json!({"state": "success"}))
        .refuses(403, "Resource not accessible by integration");
    assert_eq!(hub.events(), [""; 0]);
}
