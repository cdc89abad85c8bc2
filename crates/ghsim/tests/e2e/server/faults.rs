use super::{LABELS, calls};
use crate::support::{Hub, Value, assert_has, json};

const CREATE: &str = "mutation($repo: ID!) {
    a: createLabel(input: {repositoryId: $repo, name: \"a\", color: \"ffffff\"}) { label { name } } }";

fn hub(faults: &str) -> Hub {
    Hub::new(&format!("repos: {{acme/app: {{}}}}\nfaults: [{faults}]"))
}

fn create_by_graphql(hub: &Hub) -> Value {
    let repo = hub.get("/repos/acme/app").ok();
    hub.graphql(CREATE, json!({"repo": repo["node_id"]})).json
}

fn statuses(hub: &Hub, count: usize) -> Vec<u16> {
    (0..count).map(|_| hub.get(LABELS).status).collect()
}

#[test]
fn skip_and_times_count_matching_calls() {
    let hub = hub("{match: issues/list-labels-for-repo, status: 500, skip: 1, times: 2}");
    hub.get("/user").ok();
    assert_eq!(statuses(&hub, 4), [200, 500, 500, 200]);
    assert_has(
        &calls(&hub)[2],
        &json!({"status": 500, "fault": "status 500", "op": "issues/list-labels-for-repo"}),
    );
}

#[test]
fn faults_on_one_call_take_turns() {
    let hub = hub(
        "{match: GET /repos/*/*/labels, status: 502, times: 1}, {match: 'issues/*', status: 503, times: 1}",
    );
    assert_eq!(statuses(&hub, 3), [502, 503, 200]);
}

#[test]
fn a_path_matches_however_the_client_spells_it() {
    let hub = hub("{match: GET /repos/acme/app/labels, status: 418}");
    let id = &hub.get("/repos/acme/app").ok()["id"];
    hub.get(&format!("/repositories/{id}/labels?page=2")).status(418);
    hub.get(&format!("{}/api/v3{LABELS}", hub.sim.url())).status(418);
}

#[test]
fn faults_switch_on_and_off_in_mid_run() {
    let hub = hub("");
    hub.sim
        .step("faults: [{match: GET /**, status: 503, message: Down, headers: {x-why: test}}]")
        .unwrap();
    let answer = hub.get(LABELS);
    assert_eq!(answer.header("x-why"), "test");
    answer.refuses(503, "Down");
    hub.sim.step("faults: []").unwrap();
    hub.get(LABELS).ok();
}

#[test]
fn a_write_lands_only_if_the_fault_says_so() {
    for (keys, lands) in [
        ("status: 502", false),
        ("status: 502, applied: true", true),
        ("kind: html", false),
        ("kind: reset", false),
        ("kind: reset, applied: true", true),
        ("kind: cut", true),
    ] {
        let hub = hub(&format!("{{match: {{effect: label.created}}, {keys}}}"));
        assert_ne!(hub.sh("gh api repos/acme/app/labels -f name=new").code, Some(0), "{keys}");
        assert_eq!(hub.get(&format!("{LABELS}/new")).status == 200, lands, "{keys}");
        assert_eq!(hub.effects().len(), usize::from(lands), "{keys}");
    }
}

#[test]
fn an_effect_matches_by_any_door() {
    let hub = hub("{match: {effect: label}, error: FORBIDDEN}");
    hub.post(LABELS, json!({"name": "a"})).status(403);
    assert_has(
        &create_by_graphql(&hub),
        &json!({"data": {"a": null}, "errors": [{"type": "FORBIDDEN", "path": ["a"]}]}),
    );
    assert_eq!(hub.effects(), []);
}

#[test]
fn a_graphql_error_leaves_the_rest_of_the_data() {
    const QUERY: &str = r#"{ viewer { login } repository(owner: "acme", name: "app") { name labels(first: 2) { nodes { name } } } }"#;
    let answer = hub("{match: query.repository, error: NOT_FOUND, message: Gone}")
        .graphql(QUERY, json!({}))
        .json;
    let errors = json!([{"type": "NOT_FOUND", "message": "Gone", "path": ["repository"]}]);
    assert_has(
        &answer,
        &json!({"data": {"viewer": {"login": "octocat"}, "repository": null}, "errors": errors}),
    );

    let deep = hub("{match: query.repository, error: FORBIDDEN, path: repository.labels.nodes.1}");
    deep.data(r#"{ repository(owner: "acme", name: "app") { name } }"#, json!({}));
    let data = json!({"repository": {"name": "app", "labels": {"nodes": [{"name": "bug"}, null]}}});
    let errors = json!([{"path": ["repository", "labels", "nodes", 1]}]);
    assert_has(&deep.graphql(QUERY, json!({})).json, &json!({"data": data, "errors": errors}));

    let landed = hub("{match: mutation.createLabel, error: INTERNAL, applied: true}");
    assert_has(&create_by_graphql(&landed), &json!({"data": {"a": null}}));
    assert_has(
        &calls(&landed)[1],
        &json!({"status": 200, "error": "Something went wrong while executing your query.", "effects": [{}]}),
    );
}

#[test]
fn rate_limits_look_like_githubs() {
    let hub = hub(
        "{match: GET /user, kind: secondary_rate_limit, status: 429, retry_after: 5}, {match: /**, kind: rate_limit}",
    );
    let secondary = hub.get("/user").status(429);
    assert_eq!(secondary.header("retry-after"), "5");
    assert_ne!(secondary.header("x-ratelimit-remaining"), "0");
    assert!(secondary.text().contains("secondary rate limit"));

    let primary = hub.get(LABELS).status(403);
    assert_eq!(
        (primary.header("x-ratelimit-remaining"), primary.header("x-ratelimit-used")),
        ("0", "5000")
    );
    hub.graphql("{viewer{login}}", json!({}))
        .is(200, json!({"errors": [{"type": "RATE_LIMITED"}]}));
}

#[test]
fn an_html_page_is_no_json() {
    let answer = hub("{match: GET /user, kind: html}").get("/user").status(502);
    assert!(answer.header("content-type").starts_with("text/html") && answer.json.is_null());
}

#[test]
fn a_hang_or_a_long_delay_outlasts_the_client_but_not_settling() {
    for (keys, logged) in [
        ("kind: hang", json!({"fault": "hang", "effects": []})),
        ("delay: 1h", json!({"status": 201, "effects": [{}]})),
    ] {
        let hub = hub(&format!("{{match: issues/create-label, {keys}}}"));
        let curl = format!(
            r#"curl -m 1 -H "Authorization: token $GH_TOKEN" -d '{{"name":"a"}}' $GH_SIM_URL{LABELS}"#
        );
        hub.sh(&curl).exits(28);
        hub.sim.settle();
        assert_has(&calls(&hub), &json!([logged]));
    }
    hub("{match: GET /user, delay: 10ms}").get("/user").ok();
}

#[test]
fn small_pages_still_lead_to_the_whole_list() {
    let hub = hub(
        "{match: issues/list-labels-for-repo, page_size: 2}, {match: query.repository, page_size: 4}",
    );
    assert_eq!(
        hub.get(&format!("{LABELS}?per_page=100")).each("", "name"),
        json!(["bug", "documentation"])
    );
    assert_eq!(
        hub.sh("gh api --paginate repos/acme/app/labels -q '.[].name' | wc -l").ok().trim(),
        "9"
    );
    assert_eq!(hub.sh("gh label list | wc -l").ok().trim(), "9");
    assert_eq!(hub.sim.calls().unwrap().iter().filter(|call| call.by_gh).count(), 3);
}

#[test]
fn the_world_can_win_a_race() {
    let hub = hub("{match: {effect: label.created}, times: 1, before: [{gh: label create new}]}");
    hub.post(LABELS, json!({"name": "new"}))
        .is(422, json!({"errors": [{"code": "already_exists"}]}));
    let expected = json!([{"via": "rest", "world": true}, {"via": "gh", "world": true}, {"status": 422, "fault": "before"}]);
    assert_has(&calls(&hub), &expected);
    assert_eq!(hub.effects(), []);
}

#[test]
fn a_race_that_cannot_be_staged_is_loud() {
    let hub = hub("{match: GET /user, before: [{api: DELETE /repos/acme/app/labels/none}]}");
    hub.get("/user").ok();
    assert!(hub.take_unsupported()[0].contains("a fault's `before` step failed"));
}

#[test]
fn a_gh_command_can_be_made_to_fail() {
    let hub = hub("{match: gh label create a, exit: 4, stdout: half, stderr: boom},
        {match: gh label create b, exit: 1, applied: true}, {match: gh label list, kind: hang}");
    let ran = hub.sh("gh label create a").exits(4);
    assert_eq!((&*ran.stdout, &*ran.stderr), ("half", "boom"));
    assert_has(&calls(&hub), &json!([{"via": "gh", "exit": 4, "fault": "exit 4", "findings": []}]));
    hub.sh("gh label create b").exits(1);
    hub.sh("gh label create c").exits(0);
    assert_eq!(hub.events(), ["label.created"; 2]);
    hub.sh("gh label list & sleep 0.5; kill $!; wait $!").exits(143);
}

#[test]
fn git_faults_count_commands() {
    let hub = hub("{match: git fetch, status: 503, times: 1},
        {match: git push, status: 500, times: 1}, {match: git push, kind: reset, applied: true, times: 1}");
    hub.sh("git clone https://github.com/acme/app").fails_with("503");
    hub.sh("git clone https://github.com/acme/app; git -C app commit --allow-empty -m More").ok();
    hub.sh("git -C app push").fails_with("500");
    assert_eq!(hub.effects(), []);
    assert_ne!(hub.sh("git -C app push").code, Some(0));
    hub.sh("git -C app push").exits(0).says("up-to-date");
    assert_eq!(hub.events(), ["push"]);
    assert_eq!(hub.sim.findings().unwrap(), []);
}

#[test]
fn a_push_can_lose_a_race() {
    let hub = hub("{match: git push, times: 1, before: [{push: {files: {theirs: x}}}]}");
    hub.sh(
        "git clone https://github.com/acme/app; cd app; git commit --allow-empty -m Mine; git push",
    )
    .fails_with("rejected");
    hub.sh("cd app; git pull --rebase; git push; test -f theirs").ok();
}

#[test]
fn a_redirect_can_lose_its_https() {
    let hub = hub("{match: GET /**, kind: insecure_redirect, times: 1}");
    hub.get("/user").ok();
    let location =
        || hub.get("/repos/acme/app/tarball/main").status(302).header("location").to_owned();
    let (insecure, usual) = (location(), location());
    assert!(insecure.starts_with("http://") && usual.starts_with("https://"), "{insecure} {usual}");
    hub.anonymous().get(&insecure).status(200);
}
