//! Rules that REST and GraphQL must answer alike.

use super::{APP, app, hub};
use crate::support::json;

#[test]
fn repositories_are_ordered_by_their_stars() {
    let hub = hub("");
    for name in ["bob", "carol"] {
        hub.user(name).post(&app("forks"), json!({})).status(202);
    }
    hub.put("/user/starred/bob/app", json!({})).status(204);
    let by_rest = hub.get(&app("forks?sort=stargazers")).each("", "full_name");
    assert_eq!(by_rest, json!(["bob/app", "carol/app"]));
    let query = r#"{ repository(owner: "acme", name: "app") {
        forks(first: 1, orderBy: {field: STARGAZERS, direction: DESC}) { nodes { nameWithOwner } } } }"#;
    let by_graphql = hub.data(query, json!({}))["repository"]["forks"]["nodes"].take();
    assert_eq!(by_graphql, json!([{"nameWithOwner": "bob/app"}]));
}

#[test]
fn a_repository_from_a_template_has_no_empty_description() {
    let hub = hub("    settings: {is_template: true}");
    hub.post(&app("generate"), json!({"name": "copy", "description": ""}))
        .is(201, json!({"description": null}));
}

#[test]
fn a_renamed_asset_takes_its_place_in_the_list() {
    let hub = hub("    releases: [{tag: v1, assets: {a.txt: a, b.txt: b}}]");
    let first = hub.get(&app("releases/latest")).ok()["assets"][0]["id"].take();
    hub.patch(&app(&format!("releases/assets/{first}")), json!({"name": "c.txt"})).ok();
    assert_eq!(hub.get(&app("releases/latest")).each("/assets", "name"), json!(["b.txt", "c.txt"]));
}

#[test]
fn protection_that_asks_for_reviews_starts_with_one() {
    let hub = hub("");
    let input = json!({"repositoryId": hub.get(APP).ok()["node_id"], "pattern": "main", "requiresApprovingReviews": true});
    hub.mutate("createBranchProtectionRule", input, "clientMutationId");
    hub.get(&app("branches/main/protection/required_pull_request_reviews"))
        .is(200, json!({"required_approving_review_count": 1}));
}
