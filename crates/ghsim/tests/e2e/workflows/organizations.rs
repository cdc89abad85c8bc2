//! Secrets and variables that an organization shares, and those of Dependabot.

use super::{hub_with, one_step};
use crate::support::{Hub, json};

/// Prints each value backwards, since a secret would be masked.
const SHOW: &str = "echo '${{ secrets.A }} ${{ secrets.B }} ${{ secrets.C }} ${{ vars.A }} ${{ vars.B }} ${{ vars.C }}' | rev";

fn org() -> Hub {
    let more = json!({
        "orgs": {"acme": {"members": {"alice": "admin", "bob": "member"}}},
        "repos": {"acme/site": {}},
        "tokens": {
            "narrow": {"user": "alice", "scopes": ["repo"]},
            "reader": {"user": "alice", "permissions": {"organization_secrets": "read"}},
        },
    });
    hub_with(&[("main", &one_step("issues", SHOW))], json!({}), more)
}

#[test]
fn a_job_sees_what_is_shared_with_its_repository() {
    let shared = |prefix: &str| json!({"A": format!("{prefix}1"), "B": {"value": format!("{prefix}2"), "visibility": "private"}, "C": {"value": format!("{prefix}3"), "repos": ["app"]}});
    let more = json!({"orgs": {"acme": {"secrets": shared("s"), "variables": shared("v")}}});
    let hub =
        hub_with(&[("main", &one_step("issues", SHOW))], json!({"variables": {"A": "own"}}), more);
    hub.open_issue();
    hub.ended("success", &["3v  nwo 3s  1s"]);
    for kind in ["secrets", "variables"] {
        let listed = hub.get(&format!("/repos/acme/app/actions/organization-{kind}"));
        assert_eq!(listed.each(&format!("/{kind}"), "name"), json!(["A", "C"]));
    }
}

#[test]
fn gh_manages_an_organizations_secrets_and_variables() {
    let hub = org();
    for noun in ["secret", "variable"] {
        let listed = hub.sh(&format!(
            "gh {noun} set A -o acme -b old && gh {noun} set A -o acme -b a{noun} -v all
             gh {noun} set B -o acme -b b{noun} -r app,site
             gh {noun} set C -o acme -b gone -v all && gh {noun} delete C -o acme
             gh {noun} list -o acme --json name,visibility,numSelectedRepos"
        ));
        assert_eq!(
            listed.json(),
            json!([{"name": "A", "visibility": "all", "numSelectedRepos": 0}, {"name": "B", "visibility": "selected", "numSelectedRepos": 2}])
        );
    }
    assert_eq!(hub.sh("gh variable get B -o acme").ok().trim(), "bvariable");
    hub.open_issue();
    hub.ended("success", &[" elbairavb elbairava  tercesb tercesa"]);
    let created = hub.effects().into_iter().find(|effect| effect.event == "secret.created");
    assert_eq!(created.unwrap().facts["org"], "acme");
}

#[test]
fn a_selection_changes_one_repository_at_a_time() {
    let hub = org();
    hub.sh("gh secret set K -o acme -b x -r app && gh secret set K -o acme -b x -r app -a dependabot && gh variable set K -o acme -b x -r app").ok();
    let [app, site] =
        ["app", "site"].map(|name| hub.get(&format!("/repos/acme/{name}")).ok()["id"].clone());
    for kind in ["actions/secrets", "dependabot/secrets", "actions/variables"] {
        let found =
            hub.get(&format!("/orgs/acme/{kind}/K")).is(200, json!({"visibility": "selected"}));
        let url = found["selected_repositories_url"].as_str().unwrap();
        let names = || hub.get(url).each("/repositories", "name");
        hub.put(&format!("{url}/{site}"), json!({})).status(204);
        hub.delete(&format!("{url}/{app}")).status(204);
        assert_eq!(names(), json!(["site"]));
        hub.put(url, json!({"selected_repository_ids": [1]})).status(422);
        hub.put(url, json!({"selected_repository_ids": [app]})).status(204);
        assert_eq!(names(), json!(["app"]));
    }
    let variable = "/orgs/acme/actions/variables/K";
    hub.patch(variable, json!({"value": "y"})).status(204);
    hub.get(&format!("{variable}/repositories")).is(200, json!({"total_count": 1}));
    hub.patch(variable, json!({"visibility": "all"})).status(204);
    hub.put(&format!("{variable}/repositories/{site}"), json!({})).status(409);
}

#[test]
fn only_an_owner_with_the_right_token_reaches_them() {
    let (hub, url) = (org(), "/orgs/acme/actions/secrets");
    for name in ["bob", "narrow"] {
        hub.user(name).get(url).refuses(
            403,
            "You must be an org admin or have the actions secrets fine-grained permission.",
        );
    }
    hub.anonymous().get(url).status(401);
    hub.user("reader").get(url).is(200, json!({"total_count": 0}));
    hub.user("reader")
        .delete(&format!("{url}/A"))
        .refuses(403, "Resource not accessible by personal access token");
}

#[test]
fn dependabots_runs_get_only_its_own_secrets() {
    let more = json!({"apps": {"dependabot": {"permissions": {"contents": "write"}, "installed": ["acme"]}}, "tokens": {"bot": {"app": "dependabot"}}});
    let repo = json!({"secrets": {"A": "ordinary", "C": {"value": "both", "app": ["actions", "dependabot"]}}});
    let hub = hub_with(&[("main", &one_step("push", SHOW))], repo, more);
    hub.sh("gh secret set B -a dependabot -b mine && gh secret set A -a dependabot -o acme -v all -b ours").ok();
    hub.get("/repos/acme/app/dependabot/secrets/B").is(200, json!({"name": "B"}));
    hub.sim.step("{push: {branch: main, files: {a: '1'}}, as: bot}").unwrap();
    hub.ended("success", &["   htob enim sruo"]);
    hub.sim.step("push: {branch: main, files: {a: '2'}}").unwrap();
    hub.ended("success", &["   htob  yranidro"]);
    let left = hub
        .sh("gh secret delete B -a dependabot && gh secret delete A -a dependabot -o acme
         gh secret list -a dependabot -o acme && gh secret list -a dependabot --json name");
    assert_eq!(left.json(), json!([{"name": "C"}]));
}

#[test]
fn a_variable_outlives_a_repository_that_it_was_shared_with() {
    let (hub, url) = (org(), "/orgs/acme/actions/variables");
    let site = hub.get("/repos/acme/site").ok()["id"].take();
    let new = json!({"name": "K", "value": "x", "visibility": "selected", "selected_repository_ids": [site]});
    hub.post(url, new).status(201);
    hub.delete("/repos/acme/site").status(204);
    hub.patch(&format!("{url}/K"), json!({"value": "y"})).status(204);
    hub.get(&format!("{url}/K")).is(200, json!({"value": "y", "visibility": "selected"}));
}

#[test]
fn a_name_is_refused_even_if_its_capitals_are_ascii() {
    let variable = json!({"name": "straße", "value": "x"});
    org().post("/repos/acme/app/actions/variables", variable).status(422);
}
