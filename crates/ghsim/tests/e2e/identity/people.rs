use super::WORLD;
use crate::support::{Hub, assert_has, json};

#[test]
fn users_are_found_by_token_login_and_id() {
    let hub = Hub::new(WORLD);
    let me =
        hub.get("/user").is(200, json!({"login": "alice", "name": "Alice Ames", "type": "User"}));
    hub.get(&format!("/user/{}", me["id"])).is(200, json!({"login": "alice"}));
    hub.get("/user/emails").is(200, json!([{"email": "alice@example.com", "primary": true}]));
    hub.get("/users/ACME")
        .is(200, json!({"login": "acme", "type": "Organization", "public_repos": 1}));
    hub.get("/users/github-actions%5Bbot%5D").is(200, json!({"id": 41898282, "type": "Bot"}));
    hub.get("/users/nobody").is(404, json!({"message": "Not Found", "status": "404"}));
    hub.sh("gh auth status").exits(0).says("alice");
}

#[test]
fn members_and_teams_show_only_to_insiders() {
    let hub = Hub::new(WORLD);
    hub.get("/orgs/acme").is(200, json!({"login": "acme", "total_private_repos": 1}));
    assert_eq!(hub.get("/user/orgs").each("", "login"), json!(["acme"]));
    assert_eq!(hub.get("/orgs/acme/members?role=member").each("", "login"), json!(["bob"]));
    hub.get("/orgs/acme/members/bob").status(204);
    hub.get("/orgs/acme/members/dave")
        .refuses(404, "User does not exist or is not a member of the organization");
    hub.get("/orgs/acme/memberships/alice").is(200, json!({"role": "admin", "state": "active"}));
    hub.get("/orgs/acme/teams").is(200, json!([{"slug": "core"}]));
    hub.get("/user/teams").is(200, json!([{"slug": "core", "organization": {"login": "acme"}}]));
    hub.get("/orgs/acme/teams/core").is(200, json!({"members_count": 2}));
    hub.get("/orgs/acme/teams/core/members?role=maintainer").is(200, json!([{"login": "alice"}]));
    hub.get("/orgs/acme/teams/core/memberships/bob").is(200, json!({"role": "member"}));
    hub.get("/orgs/acme/teams/core/memberships/dave").status(404);
    hub.get("/orgs/acme/teams/core/repos").is(200, json!([]));
    hub.get("/repos/acme/app/teams").is(200, json!([]));

    let outsider = hub.user("dave");
    assert!(outsider.get("/orgs/acme").ok().get("total_private_repos").is_none());
    outsider.get("/orgs/acme/members").is(200, json!([]));
    outsider.get("/orgs/acme/teams/core").status(404);
    let redirect = outsider.get("/orgs/acme/members/bob").status(302);
    outsider.get(redirect.header("location")).status(404);
    hub.user("ci")
        .get("/orgs/acme/teams/core")
        .refuses(403, "Resource not accessible by integration");
}

#[test]
fn a_permission_folds_maintain_into_write() {
    let hub = Hub::new(WORLD);
    let level = |login: &str| hub.get(&format!("/repos/acme/app/collaborators/{login}/permission"));
    level("carol").is(200, json!({"permission": "write", "role_name": "maintain"}));
    level("dave").is(200, json!({"permission": "read"}));
    level("nobody").refuses(404, "nobody is not a user");
    hub.get("/repos/acme/secret/collaborators/dave/permission")
        .is(200, json!({"permission": "none"}));
    let asked_by_reader = hub.user("bob").get("/repos/acme/app/collaborators/carol/permission");
    asked_by_reader.refuses(403, "Must have push access to view collaborator permission.");

    let logins =
        |query: &str| hub.get(&format!("/repos/acme/app/collaborators?{query}")).each("", "login");
    assert_eq!(logins(""), json!(["alice", "bob", "carol"]));
    assert_eq!(logins("affiliation=outside"), json!(["carol"]));
    assert_eq!(logins("permission=push"), json!(["alice", "carol"]));
    hub.get("/repos/acme/app/collaborators/bob").status(204);
    hub.get("/repos/acme/app/collaborators/dave").status(404);
}

#[test]
fn graphql_knows_the_same_people() {
    let hub = Hub::new(WORLD);
    let query = r#"{
        viewer { login isViewer email organizations(first: 5) { nodes { login } } }
        repositoryOwner(login: "acme") { __typename repository(name: "secret") { name } }
        organization(login: "acme") {
            viewerCanAdminister
            membersWithRole(first: 5) { edges { role node { login } } }
            teams(first: 5, userLogins: ["bob"]) { nodes { id combinedSlug members(query: "ames", first: 5) { totalCount } } }
        }
        repository(owner: "acme", name: "app") { collaborators(login: "carol", first: 1) { edges { permission } } }
    }"#;
    let data = hub.data(query, json!({}));
    assert_has(
        &data,
        &json!({
            "viewer": {"login": "alice", "isViewer": true, "organizations": {"nodes": [{"login": "acme"}]}},
            "repositoryOwner": {"__typename": "Organization", "repository": {"name": "secret"}},
            "organization": {
                "viewerCanAdminister": true,
                "membersWithRole": {"edges": [{"role": "ADMIN"}, {"role": "MEMBER", "node": {"login": "bob"}}]},
                "teams": {"nodes": [{"combinedSlug": "acme/core", "members": {"totalCount": 1}}]},
            },
            "repository": {"collaborators": {"edges": [{"permission": "MAINTAIN"}]}},
        }),
    );

    let team = json!({"id": data["organization"]["teams"]["nodes"][0]["id"]});
    let by_id = "query($id: ID!) { node(id: $id) { __typename } }";
    assert_eq!(hub.data(by_id, team.clone())["node"]["__typename"], "Team");
    hub.user("dave")
        .graphql(by_id, team)
        .is(200, json!({"data": {"node": null}, "errors": [{"type": "NOT_FOUND"}]}));
    let message = "Could not resolve to a User with the login of 'acme'.";
    hub.graphql(r#"{ user(login: "acme") { id } }"#, json!({}))
        .is(200, json!({"errors": [{"message": message}]}));
}

#[test]
fn each_unknown_id_among_nodes_has_its_own_error() {
    let hub = Hub::new(WORLD);
    let [open, secret] = ["app", "secret"]
        .map(|name| hub.get(&format!("/repos/acme/{name}")).ok()["node_id"].take());
    let query = "query($ids: [ID!]!) { nodes(ids: $ids) { id } }";
    let message = "Could not resolve to a node with the global id of 'nonsense'";
    hub.user("dave").graphql(query, json!({"ids": [secret, open, "nonsense"]})).is(
        200,
        json!({
            "data": {"nodes": [null, {"id": open}, null]},
            "errors": [
                {"type": "NOT_FOUND", "path": ["nodes", 0]},
                {"type": "NOT_FOUND", "path": ["nodes", 2], "message": message},
            ],
        }),
    );

    hub.data(query, json!({"ids": vec![&open; 100]}));
    let message = "You may not provide more than 100 node ids; you provided 101.";
    hub.graphql(query, json!({"ids": vec![&open; 101]}))
        .is(200, json!({"data": null, "errors": [{"type": "ARGUMENT_LIMIT", "message": message}]}));
}

#[test]
fn an_outsider_sees_the_public_members_through_both_doors() {
    let hub = Hub::new(&WORLD.replace("teams:", "public_members: [bob], teams:"));
    let outsider = hub.user("dave");
    assert_eq!(outsider.get("/orgs/acme/members").each("", "login"), json!(["bob"]));
    let query =
        r#"{ organization(login: "acme") { membersWithRole(first: 5) { nodes { login } } } }"#;
    let members = outsider.graphql(query, json!({}));
    assert_eq!(members.each("/data/organization/membersWithRole/nodes", "login"), json!(["bob"]));
}

#[test]
fn a_team_is_found_by_its_slug_and_searched_by_its_name() {
    let hub = Hub::new(&WORLD.replace("core:", "'Docs & Design (EU)':"));
    hub.get("/orgs/acme/teams/docs-design-eu").is(200, json!({"name": "Docs & Design (EU)"}));
    let query = r#"{ organization(login: "acme") { teams(query: "docs & d") { totalCount } } }"#;
    assert_eq!(hub.data(query, json!({}))["organization"]["teams"]["totalCount"], 1);
}
