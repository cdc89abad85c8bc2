//! Hooks and their deliveries through the API.

use super::Watched;
use crate::support::{Value, assert_has, json};

const WORLD: &str = "
users: {alice: {}, bob: {}}
orgs: {acme: {members: {alice: admin, bob: member}}}
tokens:
  reader: {user: alice, permissions: {repository_hooks: read, organization_hooks: read}}
  plain: {user: alice, scopes: [repo]}
repos: {acme/app: {files: {a.txt: a}, collaborators: {bob: write}}}
";
const OWNERS: [&str; 2] = ["/repos/acme/app/hooks", "/orgs/acme/hooks"];

fn new_hook(hub: &Watched) -> Value {
    json!({"name": "web", "config": {"url": hub.receiver.url, "content_type": "json", "secret": "hunter2"}})
}

#[test]
fn a_hook_is_pinged_edited_and_deleted() {
    for hooks in OWNERS {
        let hub = Watched::new(WORLD);
        let hook = hub
            .post(hooks, new_hook(&hub))
            .is(201, json!({"events": ["push"], "active": true, "config": {"secret": "********"}}));
        let (url, config) =
            (hook["url"].as_str().unwrap(), format!("{hooks}/{}/config", hook["id"]));
        hub.got_one(
            "ping",
            json!({"hook_id": hook["id"], "hook": {"url": url}, "sender": {"login": "alice"}}),
        );
        hub.post(&format!("{url}/pings"), json!({})).status(204);
        hub.got(["ping"]);
        assert_eq!(hub.get(hooks).each("", "id"), json!([hook["id"]]));

        hub.patch(url, json!({"events": ["label", "meta"], "active": false}))
            .is(200, json!({"config": {"secret": "********"}}));
        hub.post("/repos/acme/app/labels", json!({"name": "unheard"})).ok();
        hub.got([]);
        hub.patch(&config, json!({"insecure_ssl": 1}))
            .is(200, json!({"insecure_ssl": "1", "secret": "********"}));
        let with_password = hub.receiver.url.replace("//", "//me:pw@");
        hub.patch(url, json!({"active": true, "config": {"url": with_password}})).ok();
        assert!(hub.get(&config).ok().get("secret").is_none());
        hub.post("/repos/acme/app/labels", json!({"name": "heard"})).ok();
        assert_eq!(hub.posts()[0].headers["authorization"], "Basic bWU6cHc=");

        hub.get(url).is(200, json!({"events": ["label", "meta"]}));
        hub.delete(url).status(204);
        hub.got_one("meta.deleted", json!({"hook_id": hook["id"]}));
        hub.get(url).status(404);
        assert!(!json!(hub.sim.calls().unwrap()).to_string().contains("hunter2"));
    }
}

#[test]
fn deliveries_are_listed_by_cursor_and_sent_again_under_their_guid() {
    for hooks in OWNERS {
        let hub = Watched::new(WORLD);
        let hook = hub.post(hooks, new_hook(&hub)).ok();
        let list = hook["deliveries_url"].as_str().unwrap();
        let ping = hub.posts().remove(0);
        let guid = &ping.headers["x-github-delivery"];
        let id = hub
            .get(list)
            .is(200, json!([{"guid": guid, "event": "ping", "status": "OK", "redelivery": false}]))
            [0]["id"]
            .take();
        let request = json!({"payload": ping.payload, "headers": {"X-Hub-Signature-256": ping.headers["x-hub-signature-256"]}});
        hub.get(&format!("{list}/{id}")).is(200, json!({"request": request, "response": {"payload": "thanks", "headers": {"x-seen": "yes"}}}));

        hub.patch(
            &format!("{hooks}/{}/config", hook["id"]),
            json!({"url": format!("{}/fail", hub.receiver.url)}),
        )
        .ok();
        hub.post(&format!("{list}/{id}/attempts"), json!({})).status(202);
        let again = hub.posts().remove(0);
        assert_eq!((&again.headers["x-github-delivery"], &again.body), (guid, &ping.body));
        hub.get(&format!("{list}?status=failure"))
            .is(200, json!([{"guid": guid, "redelivery": true, "status_code": 500}]));
        assert_eq!(
            hub.sh(&format!("gh api --paginate '{list}?per_page=1' --jq '.[].status_code'")).ok(),
            "500\n200"
        );
        hub.get(&format!("{list}?cursor=nonsense")).status(400);
        hub.advance(4 * 24 * 60 * 60);
        hub.get(list).is(200, json!([]));
        hub.post(&format!("{list}/{id}/attempts"), json!({})).status(404);
    }
}

#[test]
fn a_test_sends_the_latest_push_if_the_hook_wants_pushes() {
    let hub = Watched::new(WORLD);
    let url = hub.post(OWNERS[0], new_hook(&hub)).ok()["url"].take();
    let url = url.as_str().unwrap();
    hub.post(&format!("{url}/tests"), json!({})).status(204);
    let [_, push] = hub.got(["ping", "push"]);
    assert_has(
        &push,
        &json!({"ref": "refs/heads/main", "after": hub.get("/repos/acme/app/commits/main").ok()["sha"]}),
    );
    hub.patch(url, json!({"add_events": ["issues"], "remove_events": ["push"]}))
        .is(200, json!({"events": ["issues"]}));
    hub.post(&format!("{url}/tests"), json!({})).status(204);
    hub.got([]);
}

#[test]
fn hooks_are_for_admins_and_bad_ones_are_refused() {
    let hub = Watched::new(WORLD);
    for hooks in OWNERS {
        hub.user("bob").get(hooks).status(404);
        hub.user("bob").post(hooks, new_hook(&hub)).status(404);
        hub.user("reader").get(hooks).is(200, json!([]));
        hub.user("reader").post(hooks, new_hook(&hub)).status(403);
        let url = &hub.receiver.url;
        hub.post(hooks, json!({"name": "web", "active": false, "config": {"url": url}}))
            .is(201, json!({"config": {"content_type": "form"}}));
        for (body, message) in [
            (json!({"name": "web", "config": {"url": url}}), "Hook already exists"),
            (json!({"name": "web", "config": {"url": "nowhere"}}), "not a valid"),
            (
                json!({"name": "web", "config": {"url": url}, "events": ["isues"]}),
                "Invalid event: isues",
            ),
        ] {
            assert!(hub.post(hooks, body).status(422).text().contains(message));
        }
    }
    hub.user("plain").get(OWNERS[1]).status(404);
    hub.got([]);
}
