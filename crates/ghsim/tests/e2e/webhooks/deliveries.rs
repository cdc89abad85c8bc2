//! What is on the wire, and what can go wrong there.

use std::collections::BTreeSet;

use ring::hmac;

use super::{Post, Receiver, Watched};
use crate::support::{Folder, Value, assert_has, json};

fn world(hooks: &str, more: &str) -> Watched {
    Watched::new(&format!(
        "users: {{alice: {{}}}}\nrepos: {{acme/app: {{webhooks: [{hooks}]}}}}\n{more}"
    ))
}

fn add_labels(hub: &Watched, names: &[&str]) {
    for name in names {
        hub.post("/repos/acme/app/labels", json!({"name": name})).ok();
    }
}

fn labels(posts: &[Post]) -> Vec<&str> {
    posts.iter().map(|post| post.payload["label"]["name"].as_str().unwrap()).collect()
}

fn log(hub: &Watched) -> Value {
    hub.sim.settle();
    hub.sim
        .calls()
        .unwrap()
        .iter()
        .map(|call| json!(call))
        .filter(|call| call["via"] == "webhook")
        .collect()
}

fn deliveries(hub: &Watched) -> Value {
    hub.get(hub.get("/repos/acme/app/hooks").ok()[0]["deliveries_url"].as_str().unwrap()).ok()
}

#[test]
fn a_delivery_has_githubs_headers_and_both_signatures_of_its_bytes() {
    let hub = world(
        "{url: URL/a, secret: hunter2}, {url: URL/b, secret: hunter2, content_type: form}, {url: URL/c, events: [push]}",
        "",
    );
    add_labels(&hub, &["grün & blau"]);
    let mut posts = hub.posts();
    posts.sort_by(|a, b| a.path.cmp(&b.path));
    let [json, form] = &posts[..] else { panic!("{} deliveries", posts.len()) };
    let headers = json!({
        "content-type": "application/json",
        "x-github-event": "label",
        "x-github-delivery": form.headers["x-github-delivery"],
        "x-github-hook-id": hub.get("/repos/acme/app/hooks").ok()[0]["id"].to_string(),
        "x-github-hook-installation-target-type": "repository",
        "x-github-hook-installation-target-id": json.payload["repository"]["id"].to_string(),
    });
    assert_has(&json!(json.headers), &headers);
    assert!(json.headers["user-agent"].starts_with("GitHub-Hookshot/"));
    for post in [json, form] {
        let sign = |algorithm| -> String {
            let tag = hmac::sign(&hmac::Key::new(algorithm, b"hunter2"), &post.body);
            tag.as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
        };
        assert_eq!(
            post.headers["x-hub-signature-256"],
            format!("sha256={}", sign(hmac::HMAC_SHA256))
        );
        assert_eq!(
            post.headers["x-hub-signature"],
            format!("sha1={}", sign(hmac::HMAC_SHA1_FOR_LEGACY_USE_ONLY))
        );
    }
    assert_eq!(form.headers["content-type"], "application/x-www-form-urlencoded");
    hub.folder.write("form", &form.body);
    let decoded = hub
        .sh(r#"node -p 'new URLSearchParams(fs.readFileSync("form", "utf8")).get("payload")'"#)
        .json();
    assert_eq!(decoded, json.payload);

    let line = json!({"op": "label.created", "actor": "alice", "status": 200, "delivery": json.headers["x-github-delivery"], "request": json.payload});
    assert_has(&log(&hub), &json!([line, line]));
}

#[test]
fn a_failure_is_recorded_and_not_retried() {
    let hub = world("URL/fail", "");
    add_labels(&hub, &["a"]);
    assert!(!hub.posts()[0].headers.contains_key("x-hub-signature-256"));
    assert_has(&log(&hub), &json!([{"status": 500, "error": "Invalid HTTP Response: 500"}]));
    hub.get("/repos/acme/app/hooks")
        .is(200, json!([{"last_response": {"code": 500, "status": "misconfigured"}}]));
}

#[test]
fn a_receiver_has_ten_seconds() {
    let hub = world("URL/hang", "");
    add_labels(&hub, &["a"]);
    assert_has(&log(&hub), &json!([{"error": "no answer within 10s"}]));
    assert_has(&deliveries(&hub), &json!([{"status": "timed out", "status_code": 504}]));
}

#[test]
fn only_loopback_and_allowed_hosts_are_sent_to() {
    // An address that leads to the test's own receiver, and is not one of loopback.
    let (receiver, folder) = (Receiver::start(), Folder::new());
    let url = receiver.url.replace("127.0.0.1", "0.0.0.0");
    folder.write("world.yaml", format!("repos: {{acme/app: {{webhooks: ['{url}']}}}}"));
    folder
        .sh("ghsim exec world.yaml -- gh label create refused")
        .exits(0)
        .says("network: {allow: [0.0.0.0]}");
    folder.sh("ghsim exec world.yaml --allow-host 0.0.0.0 -- gh label create allowed").ok();
    assert_eq!(labels(&receiver.take()), ["allowed"]);
}

#[test]
fn faults_drop_repeat_reorder_and_delay() {
    let hub = world("URL", "faults: [{match: {webhook: label.created}, kind: drop, times: 1}]");
    add_labels(&hub, &["lost", "kept"]);
    assert_eq!(labels(&hub.posts()), ["kept"]);
    assert_has(&log(&hub), &json!([{"fault": "drop"}, {"status": 200}]));
    let lost = deliveries(&hub)[1].take();
    assert_eq!(lost["status_code"], 502);
    let hook = hub.get("/repos/acme/app/hooks").ok()[0]["url"].take();
    hub.post(&format!("{}/deliveries/{}/attempts", hook.as_str().unwrap(), lost["id"]), json!({}))
        .ok();
    assert_eq!(labels(&hub.posts()), ["lost"]);

    let under = |fault: &str, names: &[&str]| {
        hub.sim.step(&format!("faults: [{{match: {{webhook: label}}, {fault}}}]")).unwrap();
        add_labels(&hub, names);
        hub.posts()
    };
    let twice = under("kind: duplicate", &["a"]);
    assert_eq!(labels(&twice), ["a", "a"]);
    assert_eq!(
        twice.iter().map(|post| &post.headers["x-github-delivery"]).collect::<BTreeSet<_>>().len(),
        1
    );
    assert_eq!(labels(&under("kind: reorder, times: 1", &["b", "c", "d"])), ["c", "b", "d"]);
    // With nothing to overtake them, settling lets them go.
    assert_eq!(labels(&under("kind: reorder", &["e", "f"])), ["f", "e"]);
    assert_eq!(labels(&under("delay: 50ms", &["g"])), ["g"]);
    assert_eq!(log(&hub).as_array().unwrap().last().unwrap()["fault"], "delay 50ms");
    let raced = under("times: 1, before: [{api: DELETE /repos/acme/app/labels/h}]", &["h"]);
    assert_eq!(
        raced.iter().map(Post::name).collect::<BTreeSet<_>>(),
        ["label.created".into(), "label.deleted".into()].into()
    );
}

#[test]
fn a_reset_forgets_deliveries_that_are_under_way() {
    let hub = world("URL", "");
    hub.sim.step("faults: [{match: {webhook: label}, delay: 1h}]").unwrap();
    add_labels(&hub, &["stale"]);
    hub.sim.reset();
    add_labels(&hub, &["fresh"]);
    assert_eq!(labels(&hub.posts()), ["fresh"]);
}
