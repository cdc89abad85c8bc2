use super::Watched;
use crate::support::{APP_KEY, Folder, json};

#[test]
fn an_app_hears_of_what_it_is_installed_on_and_may_read() {
    // A random key may hold the letters that stand for the receiver.
    let key = json!(*APP_KEY).to_string().replace("URL", r"\u0055RL");
    let hub = Watched::new(&format!(
        "users: {{alice: {{}}}}
apps: {{helper: {{permissions: {{issues: read}}, installed: [acme/app], private_key: {key}, webhook: URL}}}}
repos: {{acme/app: {{files: {{a.txt: a}}}}, acme/lib: {{}}}}"
    ));
    hub.sim.step("push: {repo: acme/app, branch: main, files: {a.txt: b}}").unwrap();
    for repo in ["lib", "app"] {
        hub.post(&format!("/repos/acme/{repo}/issues"), json!({"title": repo})).ok();
    }
    let app = crate::identity::apps::as_app(&hub, -60, 540);
    let installation = app.get("/repos/acme/app/installation").ok()["id"].take();
    let sent = hub.got_one(
        "issues.opened",
        json!({"issue": {"title": "app"}, "installation": {"id": installation}}),
    );

    app.patch("/app/hook/config", json!({"secret": "hunter2"}))
        .is(200, json!({"secret": "********"}));
    app.get("/app/hook/config").is(200, json!({"url": hub.receiver.url, "content_type": "json"}));
    let listed = app
        .get("/app/hook/deliveries")
        .is(200, json!([{"event": "issues", "action": "opened", "installation_id": installation}]));
    let url = format!("/app/hook/deliveries/{}", listed[0]["id"]);
    app.get(&url).is(200, json!({"request": {"payload": sent, "headers": {"X-GitHub-Hook-Installation-Target-Type": "integration"}}}));
    app.post(&format!("{url}/attempts"), json!({})).status(202);
    assert!(hub.posts()[0].headers.contains_key("x-hub-signature-256"));
    hub.get("/app/hook/deliveries").status(401);
}

#[test]
fn a_probot_app_verifies_a_delivery_and_comments_as_its_installation() {
    let folder = Folder::new();
    folder.write("key.pem", &*APP_KEY).write("greeter.cjs", include_str!("../../clients/greeter.cjs")).write(
        "greet.scenario.yaml",
        r#"
matrix:
  case:
    - {secret: hunter2, status: 200, comments: 1}
    - {secret: mistyped, status: 400, comments: 0}
world:
  users: {alice: {}}
  apps:
    greeter:
      permissions: {issues: write}
      installed: [acme]
      private_key: {from: key.pem}
      webhook: {url: "http://localhost:{{port.bot}}/api/github/webhooks", secret: hunter2, events: [issues]}
  repos: {acme/app: {}}
services:
  bot:
    run: APP_ID=$(gh api apps/greeter --jq .id) probot run ./greeter.cjs
    env: {PRIVATE_KEY_PATH: key.pem, WEBHOOK_SECRET: "{{matrix.case.secret}}"}
    ready: Listening on
steps:
  - {api: POST /repos/acme/app/issues, body: {title: Hi}, as: alice}
expect:
  effects:
    - {event: issue_comment.created, actor: "greeter[bot]", body: "Thanks, @alice!", count: "{{matrix.case.comments}}"}
  calls:
    - {via: webhook, op: issues.opened, status: "{{matrix.case.status}}", count: 1}
    - {op: apps/create-installation-access-token, count: "{{matrix.case.comments}}"}
"#,
    );
    folder.sh("TMPDIR=$HOME ghsim test").exits(0).says("2 passed");
}
