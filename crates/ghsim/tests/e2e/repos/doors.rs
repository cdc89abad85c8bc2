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

#[test]
fn the_small_parts_of_a_repository_are_found_by_their_ids() {
    let hub = hub("    files: {main.rs: x, LICENSE: Mine, CODE_OF_CONDUCT.md: Be kind}
    settings: {topics: [cli]}
    invitations: [carol]
    rulesets: [{name: main, rules: [deletion], bypass_actors: [admin]}]");
    let query = r#"{ repository(owner: "acme", name: "app") {
        primaryLanguage { id } licenseInfo { id } codeOfConduct { id }
        repositoryTopics(first: 1) { nodes { id topic { id } } }
        defaultBranchRef { compare(headRef: "main") { id } }
        rulesets(first: 1) { nodes { rules(first: 1) { nodes { id } } bypassActors(first: 1) { nodes { id } } } } } }"#;
    let repo = hub.data(query, json!({}))["repository"].take();
    let (topic, ruleset) = (&repo["repositoryTopics"]["nodes"][0], &repo["rulesets"]["nodes"][0]);
    let [push, invitation] =
        ["activity", "invitations"].map(|list| hub.get(&app(list)).ok()[0]["node_id"].take());
    let find = "query($id: ID!) { node(id: $id) { __typename id } }";
    for (type_name, id) in [
        ("Language", &repo["primaryLanguage"]["id"]),
        ("License", &repo["licenseInfo"]["id"]),
        ("CodeOfConduct", &repo["codeOfConduct"]["id"]),
        ("RepositoryTopic", &topic["id"]),
        ("Topic", &topic["topic"]["id"]),
        ("Comparison", &repo["defaultBranchRef"]["compare"]["id"]),
        ("RepositoryRule", &ruleset["rules"]["nodes"][0]["id"]),
        ("RepositoryRulesetBypassActor", &ruleset["bypassActors"]["nodes"][0]["id"]),
        ("Push", &push),
        ("RepositoryInvitation", &invitation),
    ] {
        assert_eq!(
            hub.data(find, json!({"id": id}))["node"],
            json!({"__typename": type_name, "id": id})
        );
    }
    for id in [&invitation, &ruleset["bypassActors"]["nodes"][0]["id"]] {
        let hidden = hub.user("bob").graphql(find, json!({"id": id})).ok();
        assert_eq!(hidden["errors"][0]["type"], "NOT_FOUND");
    }
    assert_eq!(hub.user("carol").data(find, json!({"id": invitation}))["node"]["id"], invitation);
}
