//! Collaborators, invitations, and what a user's memberships and installations show.

use super::{app, asked, hub};
use crate::support::{Hub, json};

const SECRET: &str = "/repos/acme/secret";

#[test]
fn an_outsider_gets_access_only_by_accepting() {
    let hub = hub("");
    let (carol, url) = (hub.user("carol"), format!("{SECRET}/collaborators/carol"));
    hub.user("bob").put(&app("collaborators/carol"), json!({})).status(404);
    hub.put(&url, json!({"permission": "boss"})).status(422);
    let invitation = hub
        .put(&url, json!({"permission": "pull"}))
        .is(201, json!({"permissions": "read", "inviter": {"login": "alice"}}));
    let (own, admins) =
        (invitation["url"].as_str().unwrap(), format!("{SECRET}/invitations/{}", invitation["id"]));
    hub.patch(&admins, json!({"permissions": "triage"})).ok();
    hub.get(&format!("{SECRET}/invitations"))
        .is(200, json!([{"invitee": {"login": "carol"}, "permissions": "triage"}]));
    carol.get(SECRET).status(404);
    carol
        .get("/user/repository_invitations")
        .is(200, json!([{"repository": {"name": "secret"}, "expired": false}]));
    hub.user("bob").patch(own, json!({})).status(404);
    carol.patch(own, json!({})).status(204);
    carol.get(SECRET).is(200, json!({"permissions": {"triage": true, "push": false}}));
    hub.get(&format!("{SECRET}/invitations")).is(200, json!([]));
    hub.put(&url, json!({"permission": "maintain"})).status(204);
    hub.get(&format!("{url}/permission")).is(200, json!({"role_name": "maintain"}));
    assert_eq!(
        asked(&hub),
        [
            "repository_invitation.created",
            "repository_invitation.edited",
            "member.added",
            "member.edited"
        ]
    );
}

#[test]
fn an_invitation_lapses_or_is_declined_or_withdrawn() {
    let hub = hub("    invitations: {carol: admin}");
    let carol = hub.user("carol");
    hub.advance(7 * 24 * 3600);
    let old =
        hub.get(&app("invitations")).is(200, json!([{"permissions": "admin", "expired": true}]));
    carol.patch(old[0]["url"].as_str().unwrap(), json!({})).status(409);
    let invite =
        || hub.put(&app("collaborators/carol"), json!({})).is(201, json!({"expired": false}));
    carol.delete(invite()["url"].as_str().unwrap()).status(204);
    hub.delete(&app(&format!("invitations/{}", invite()["id"]))).status(204);
    carol.get("/user/repository_invitations").is(200, json!([]));
    hub.get(&app("collaborators/carol")).status(404);
}

#[test]
fn a_removed_collaborator_loses_assignments_and_private_forks() {
    let hub = hub("    private: true\n    issues: [{title: Crash, assignees: [bob]}]");
    hub.user("bob").post(&app("forks"), json!({})).status(202);
    hub.user("bob").delete(&app("collaborators/bob")).status(204);
    hub.get(&app("issues/1")).is(200, json!({"assignees": []}));
    hub.user("bob").get("/repos/bob/app").status(404);
    assert_eq!(asked(&hub), ["fork", "member.removed"]);
}

#[test]
fn an_app_that_acts_for_a_user_sees_what_both_may() {
    let hub = Hub::new(
        "users: [alice, bob]
apps: {helper: {permissions: {issues: write}, installed: [acme/app, acme/secret]}}
tokens: {visitor: {user: bob, app: helper}}
repos:
  acme/app: {collaborators: [bob]}
  acme/lib: {collaborators: [bob]}
  acme/secret: {private: true}",
    );
    let visitor = hub.user("visitor");
    hub.get("/user/installations").status(403);
    let found = visitor
        .get("/user/installations")
        .is(200, json!({"installations": [{"app_slug": "helper"}]}));
    let repos = format!("/user/installations/{}/repositories", found["installations"][0]["id"]);
    assert_eq!(visitor.get(&repos).each("/repositories", "name"), json!(["app"]));
    assert_eq!(hub.get(&repos).each("/repositories", "name"), json!(["app", "secret"]));
    visitor.post(&app("issues"), json!({"title": "Hi"})).is(201, json!({"user": {"login": "bob"}}));
    visitor
        .post("/repos/acme/lib/issues", json!({"title": "Hi"}))
        .refuses(403, "Resource not accessible by integration");
}

#[test]
fn only_public_memberships_show_to_outsiders() {
    let hub = Hub::new(
        "users: [alice, bob]\norgs: {acme: {members: [alice, bob], public_members: [bob]}}",
    );
    let anyone = hub.anonymous();
    hub.get("/users/alice/orgs").is(200, json!([]));
    anyone.get("/users/bob/orgs").is(200, json!([{"login": "acme"}]));
    anyone.get("/orgs/acme/public_members/bob").status(204);
    for list in ["members", "public_members"] {
        anyone.get(&format!("/orgs/acme/{list}")).is(200, json!([{"login": "bob"}]));
    }
    assert_eq!(hub.sh("gh org list --limit 1").ok(), "acme");
}
