use super::WORLD;
use crate::support::{Hub, json};

#[test]
fn what_a_caller_may_not_see_is_not_found_by_any_door() {
    let hub = Hub::new(WORLD);
    let issue = hub.get("/repos/acme/secret/issues/1").ok();
    for name in ["dave", "narrow", "reporter", "ci"] {
        let caller = hub.user(name);
        caller.get("/repos/acme/secret").refuses(404, "Not Found");
        caller.post("/repos/acme/secret/issues", json!({"title": "x"})).refuses(404, "Not Found");
        caller.get("https://raw.githubusercontent.com/acme/secret/main/README.md").status(404);
        assert_eq!(
            caller.get("/search/issues?q=secret").each("/items", "title"),
            json!(["Open secret"])
        );
        let node = caller
            .graphql("query($id: ID!) { node(id: $id) { id } }", json!({"id": issue["node_id"]}));
        node.is(
            200,
            json!({"data": {"node": null}, "errors": [{"type": "NOT_FOUND", "path": ["node"]}]}),
        );
    }
    hub.sh("GH_TOKEN=$GH_SIM_TOKEN_DAVE git ls-remote https://github.com/acme/secret")
        .fails_with("not found");
    hub.get("/repos/acme/app/").status(404);
}

#[test]
fn a_narrow_scope_opens_a_private_repository_for_its_own_calls_alone() {
    let hub = Hub::new(WORLD);
    let (reporter, head) = (hub.user("reporter"), hub.get("/repos/acme/secret/commits/main").ok());
    let statuses = format!("/repos/acme/secret/statuses/{}", head["sha"].as_str().unwrap());
    reporter.post(&statuses, json!({"state": "success"})).status(201);
    reporter.get("/repos/acme/secret/commits/main/status").is(200, json!({"state": "success"}));
    reporter.get("/repos/acme/secret/hooks").status(200);
    for other in ["commits/main", "deployments", "readme"] {
        reporter.get(&format!("/repos/acme/secret/{other}")).refuses(404, "Not Found");
    }
}

#[test]
fn an_anonymous_caller_reads_what_is_public_and_no_more() {
    let hub = Hub::new(WORLD);
    let anyone = hub.anonymous();
    anyone.get("/repos/acme/app/issues/1").is(200, json!({"title": "Open secret"}));
    anyone.get("/repos/acme/secret").status(404);
    anyone.get("/user").refuses(401, "Requires authentication");
    anyone
        .post("/repos/acme/app/issues", json!({"title": "x"}))
        .refuses(401, "Requires authentication");
    anyone.graphql("{ viewer { login } }", json!({})).status(401);
    anyone.bearer("ghp_wrong").get("/repos/acme/app").refuses(401, "Bad credentials");
}

#[test]
fn a_token_is_refused_in_the_words_for_its_kind() {
    let hub = Hub::new(WORLD);
    let refused = hub.user("reader").post("/repos/acme/app/labels", json!({"name": "x"}));
    assert_eq!(
        refused.header("x-accepted-github-permissions"),
        "issues=write; pull_requests=write"
    );
    refused.refuses(403, "Resource not accessible by personal access token");
    hub.user("reader").get("/repos/acme/secret/readme").status(403);
    hub.user("reader").get("/repos/acme/secret/issues/1").status(200);

    hub.user("ci").get("/user").refuses(403, "Resource not accessible by integration");
    assert_eq!(
        hub.user("ci").data("{ viewer { login } }", json!({}))["viewer"]["login"],
        "github-actions[bot]"
    );
    assert_eq!(hub.user("narrow").get("/user").header("x-oauth-scopes"), "public_repo");
    assert!(!hub.user("reader").get("/user").headers.contains_key("x-oauth-scopes"));
}

#[test]
fn a_malformed_request_gets_githubs_answer() {
    let hub = Hub::new(WORLD);
    let labels = "/repos/acme/app/labels";
    hub.send("POST", labels, "{").refuses(400, "Problems parsing JSON");
    hub.send("POST", labels, "[1]").refuses(400, "Body should be a JSON object");
    let missing = hub
        .post(labels, json!({}))
        .is(422, json!({"message": "Invalid request.\n\n\"name\" wasn't supplied."}));
    assert!(missing.get("errors").is_none());
    hub.header("x-github-api-version", "2020-01-01").get(labels).status(400);
    hub.sh("curl -sS -A '' -w '%{http_code}' https://api.github.com/")
        .says("User-Agent header")
        .says("403");
}

#[test]
fn the_newer_api_version_drops_keys() {
    let hub = Hub::new(WORLD);
    hub.get("/versions").is(200, json!(["2022-11-28", "2026-03-10"]));
    hub.get("/meta").is(200, json!({"verifiable_password_authentication": false}));
    let newer = hub.header("x-github-api-version", "2026-03-10");
    for (path, key) in [
        ("/", "hub_url"),
        ("/rate_limit", "rate"),
        ("/repos/acme/app", "has_downloads"),
        ("/repos/acme/app/issues/1", "assignee"),
    ] {
        assert!(
            hub.get(path).ok().get(key).is_some() && newer.get(path).ok().get(key).is_none(),
            "{key}"
        );
    }
}

#[test]
fn a_header_beyond_ascii_is_not_taken_for_a_missing_one() {
    let hub = Hub::new(WORLD);
    let curl = |header: &str| {
        let url = format!("{}/repos/acme/app", hub.sim.url());
        hub.sh(&format!(
            "curl -s --noproxy '*' -o /dev/null -w '%{{http_code}}' -H '{header}' {url}"
        ))
        .ok()
    };
    assert_eq!(curl("User-Agent: Büroklammer"), "200");
    assert_eq!(curl("Authorization: Bearer ghp_…"), "401");
    assert_eq!(curl("Authorization: Basic eDr/"), "401");
}

#[test]
fn a_token_that_expires_has_its_variable() {
    let hub = Hub::new("tokens: {soon: {user: octocat, expires: +1d}}");
    assert_eq!(hub.sh("GH_TOKEN=${GH_SIM_TOKEN_SOON?} gh api user --jq .login").ok(), "octocat");
}
