use super::WORLD;
use crate::support::{Hub, json};

#[test]
fn a_matching_etag_gives_304_and_costs_nothing() {
    let hub = Hub::new(WORLD);
    let first = hub.get("/repos/acme/app/labels");
    let again = hub.header("if-none-match", first.header("etag"));
    let unchanged = again.get("/repos/acme/app/labels").status(304);
    assert_eq!(
        (first.header("x-ratelimit-remaining"), unchanged.header("x-ratelimit-remaining")),
        ("4999", "4999")
    );
    hub.post("/repos/acme/app/labels", json!({"name": "new"})).status(201);
    again.get("/repos/acme/app/labels").status(200);
}

#[test]
fn a_spent_quota_refuses_until_its_window_lapses() {
    let hub = Hub::new(&format!("{WORLD}rate_limits: {{core: 2, graphql: 1}}"));
    hub.get("/user").status(200);
    hub.user("reader").get("/user").status(200);
    let refused = hub.post("/repos/acme/app/labels", json!({"name": "late"})).status(403);
    assert_eq!(
        (refused.header("x-ratelimit-remaining"), refused.header("x-ratelimit-resource")),
        ("0", "core")
    );
    assert!(
        refused.json["message"]
            .as_str()
            .unwrap()
            .starts_with("API rate limit exceeded for user ID")
    );
    hub.get("/rate_limit").is(
        200,
        json!({"resources": {"core": {"used": 2, "remaining": 0}, "search": {"limit": 30}}}),
    );
    hub.user("bob").get("/repos/acme/app/labels/late").status(404);

    let query = "{ rateLimit { limit cost remaining used nodeCount resetAt } }";
    hub.graphql(query, json!({}))
        .is(200, json!({"data": {"rateLimit": {"cost": 1, "remaining": 0}}}));
    hub.graphql(query, json!({})).is(200, json!({"errors": [{"type": "RATE_LIMITED"}]}));

    hub.advance(3601);
    hub.get("/user").status(200);
}

#[test]
fn each_kind_of_caller_has_its_own_limit() {
    let hub = Hub::new(WORLD);
    let limits = [hub.anonymous(), hub.user("ci"), hub.user("bob")]
        .map(|caller| caller.get("/rate_limit").ok()["rate"]["limit"].clone());
    assert_eq!(limits, [60, 1000, 5000]);
    assert_eq!(hub.get("/search/code?q=hello").header("x-ratelimit-limit"), "10");

    let unlimited = Hub::new(&format!("{WORLD}rate_limits: off"));
    assert_eq!(unlimited.get("/user").header("x-ratelimit-used"), "0");
}

#[test]
fn a_body_of_very_many_unknown_keys_is_served_with_few_findings() {
    let hub = Hub::new(WORLD);
    let mut body: serde_json::Map<_, _> =
        (0..20_000).map(|n| (format!("k{n}"), json!(1))).collect();
    body.insert("title".into(), json!("Plenty"));
    hub.post("/repos/acme/app/issues", body.into()).is(201, json!({"title": "Plenty"}));
    assert_eq!(hub.findings(ghsim::FindingKind::IgnoredKey).len(), 100);
}
