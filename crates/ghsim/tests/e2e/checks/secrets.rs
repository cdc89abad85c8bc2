use super::*;

#[test]
fn gh_sets_secrets_as_sealed_boxes() {
    let hub = Hub::new(
        "repos: {acme/app: {secrets: {OLD: x}, environments: {live: {secrets: {KEY: y}}}}}",
    );
    hub.sh("gh secret set token -b 'größe'; gh secret set OLD -b new; gh secret set TOKEN -e live -b inner").ok();
    assert_eq!(hub.sh("gh secret list --json name -q '.[].name'").ok(), "OLD\nTOKEN");
    assert_eq!(hub.sh("gh secret list -e live --json name -q '.[].name'").ok(), "KEY\nTOKEN");
    let state = hub.folder.path().join("state.json");
    hub.sim.save(&state).unwrap();
    let seed = ghsim_world::Seed::open(Some(&state)).unwrap();
    let repo = seed.world.repo_named("acme/app").unwrap();
    let vaults = [&repo.actions.vault, &repo.environment_named("live").unwrap().vault];
    assert_eq!(
        vaults.map(|vault| json!(vault.secrets.get("TOKEN").unwrap().value)),
        [json!({"text": "größe"}), json!({"text": "inner"})]
    );
    for place in ["actions", "environments/live"] {
        hub.get(&format!("{REPO}/{place}/secrets/token")).is(200, json!({"name": "TOKEN"}));
    }
    hub.sh("gh secret delete OLD; gh secret delete KEY -e live").ok();
    assert_eq!(
        asked(&hub).join(" "),
        "secret.created secret.edited secret.created secret.deleted secret.deleted"
    );
    assert!(!json!(hub.effects()).to_string().contains("größe"));
}

#[test]
fn secrets_are_refused_as_on_github() {
    let hub = Hub::new(WORLD);
    let url = format!("{REPO}/actions/secrets");
    let key_id = hub.get(&format!("{url}/public-key")).ok()["key_id"].take();
    for key_id in [key_id, json!("1")] {
        hub.put(&format!("{url}/A"), json!({"key_id": key_id, "encrypted_value": "cGxhaW4="}))
            .status(422);
    }
    hub.sh("gh secret set GITHUB_X -b x").fails_with("must not start with GITHUB_");
    hub.sh("gh secret set 1A -b x").fails_with("can only contain alphanumeric");
    hub.user("carol").get(&url).status(403);
    hub.user("ci").get(&url).refuses(403, "Resource not accessible by integration");
    hub.delete(&format!("{url}/A")).status(404);
    hub.get(&format!("{REPO}/environments/none/secrets")).status(404);
}

#[test]
fn gh_keeps_variables_which_come_in_small_pages() {
    let variables: Vec<_> = (10..45).map(|n| format!("V{n}: x")).collect();
    let hub = Hub::new(&format!(
        "repos: {{acme/app: {{variables: {{{}}}, environments: [live]}}}}",
        variables.join(", ")
    ));
    let url = format!("{REPO}/actions/variables");
    let size =
        |query| hub.get(&format!("{url}{query}")).ok()["variables"].as_array().unwrap().len();
    assert_eq!([size(""), size("?per_page=100")], [10, 30]);
    for place in ["", "-e live"] {
        let script = format!(
            "gh variable set name {place} -b one; gh variable set NAME {place} -b two; gh variable get name {place}
             gh variable list {place} | grep -c NAME; gh variable delete name {place}"
        );
        assert_eq!(hub.sh(&script).ok(), "two\n1");
    }
    hub.post(&url, json!({"name": "v10", "value": "y"})).status(409);
    hub.post(&url, json!({"name": "EMPTY", "value": ""})).status(422);
    hub.patch(&format!("{url}/V10"), json!({"name": "V11"})).status(409);
    hub.patch(&format!("{url}/V10"), json!({"name": "W"})).status(204);
    hub.get(&format!("{url}/W")).is(200, json!({"value": "x"}));
    hub.get(&format!("{url}/V10")).status(404);
}

#[test]
fn an_admin_keeps_environments() {
    let hub = Hub::new(&format!(
        "{WORLD}    environments: {{live: {{wait_timer: 5, reviewers: [bob, acme/core]}}}}"
    ));
    let url = format!("{REPO}/environments");
    let reviewers =
        json!([{"reviewer": {"login": "bob"}}, {"type": "Team", "reviewer": {"slug": "core"}}]);
    let live = hub
        .get(&format!("{url}/LIVE"))
        .is(200, json!({"protection_rules": [{"wait_timer": 5}, {"reviewers": reviewers}]}));
    let policy = |custom| json!({"deployment_branch_policy": {"protected_branches": true, "custom_branch_policies": custom}});
    hub.put(&format!("{url}/test"), policy(true)).status(422);
    hub.put(&format!("{url}/test"), json!({"reviewers": [{"type": "User", "id": 5}]})).status(422);
    hub.user("bob").put(&format!("{url}/test"), json!({})).status(404);
    hub.put(&format!("{url}/test"), policy(false)).is(200, policy(false));
    hub.put(&format!("{url}/live"), json!({"reviewers": null}))
        .is(200, json!({"protection_rules": [{"wait_timer": 5}]}));
    let query = r#"query($id: ID!) { node(id: $id) { id } repository(owner: "acme", name: "app") {
        environment(name: "live") { id databaseId isPinned pinnedPosition } environments(last: 1) { nodes { name } } } }"#;
    assert_has(
        &hub.data(query, json!({"id": live["node_id"]})),
        &json!({"repository": {"environment": {"databaseId": live["id"]}, "environments": {"nodes": [{"name": "test"}]}}}),
    );
    hub.delete(&format!("{url}/live")).status(204);
    assert_eq!(hub.get(&url).each("/environments", "name"), json!(["test"]));
}
