//! Activity, Pages, attestations, custom properties and rendered Markdown.

use super::{APP, app, asked, hub, sha};
use crate::support::{Value, json};

#[test]
fn activity_tells_how_each_branch_moved() {
    let hub = hub("    pulls: [{title: Fix, head: fix}]");
    let first = sha(&hub, "main");
    hub.advance(2 * 24 * 3600);
    hub.user("bob").put(&app("pulls/1/merge"), json!({})).ok();
    hub.put(&app("contents/a"), json!({"message": "Add", "content": ""})).ok();
    hub.patch(&app("git/refs/heads/main"), json!({"sha": first, "force": true})).ok();
    hub.delete(&app("git/refs/heads/fix")).ok();
    let kinds = |query: &str| hub.get(&app(&format!("activity?{query}"))).each("", "activity_type");
    assert_eq!(
        kinds("time_period=day"),
        json!(["branch_deletion", "force_push", "push", "pr_merge"])
    );
    assert_eq!(kinds("ref=fix&direction=asc"), json!(["branch_creation", "branch_deletion"]));
    assert_eq!(kinds("actor=bob"), json!(["pr_merge"]));
    hub.get(&app("activity?activity_type=force_push"))
        .is(200, json!([{"after": first, "ref": "refs/heads/main"}]));
    let paged = hub.sh("gh api --paginate 'repos/acme/app/activity?per_page=2' -q '.[].id'").ok();
    assert_eq!(paged, "6\n5\n4\n3\n2\n1");
    let last = hub.get(&app("activity?per_page=2&after=v2_3"));
    let back = last.header("link").split(['<', '>']).nth(1).unwrap();
    assert_eq!(hub.get(back).each("", "id"), json!([4, 3]));
}

#[test]
fn a_site_takes_deployments_of_artifacts() {
    let hub = hub("    pages: workflow\n    runs: [{artifacts: {github-pages: {index.html: Hi}}}]");
    let artifact = hub.get(&app("actions/artifacts")).ok()["artifacts"][0]["id"].take();
    let body = |artifact: &Value| json!({"artifact_id": artifact, "pages_build_version": "abc", "oidc_token": "token"});
    hub.get(&app("pages")).is(200, json!({"status": null, "build_type": "workflow"}));
    hub.user("ci").post(&app("pages/deployments"), body(&artifact)).status(403);
    hub.post(&app("pages/deployments"), body(&json!(1))).status(400);
    let made = hub
        .post(&app("pages/deployments"), body(&artifact))
        .is(200, json!({"page_url": "https://acme.github.io/app/"}));
    hub.get(made["status_url"].as_str().unwrap()).is(200, json!({"status": "succeed"}));
    hub.put(&app("pages"), json!({"cname": "example.com"})).status(204);
    hub.get(&app("pages")).is(200, json!({"status": "built", "html_url": "https://example.com/"}));
    hub.post(&app("pages"), json!({"build_type": "workflow"})).status(409);
    hub.delete(&app("pages")).status(204);
    hub.get(APP).is(200, json!({"has_pages": false}));
    hub.post(&app("pages/deployments"), body(&artifact)).status(404);
    hub.post(&app("pages"), json!({"source": {"branch": "gh-pages"}})).status(422);
    hub.post(&app("pages"), json!({"source": {"branch": "main", "path": "/docs"}}))
        .is(201, json!({"build_type": "legacy"}));
    assert_eq!(asked(&hub), ["pages.deployed", "pages.edited", "pages.deleted", "pages.created"]);
}

#[test]
fn an_attestation_is_found_by_its_subject_and_its_predicate() {
    let hub = hub("");
    let statement = json!({"subject": [{"name": "app", "digest": {"sha256": "ab12"}}], "predicateType": "https://slsa.dev/provenance/v1"});
    let payload = hub.sh(&format!("printf %s '{statement}' | base64 | tr -d '\\n'")).ok();
    let bundle = json!({"mediaType": "application/vnd.dev.sigstore.bundle.v0.3+json", "dsseEnvelope": {"payload": payload}});
    hub.user("ci").post(&app("attestations"), json!({"bundle": bundle})).status(403);
    hub.post(&app("attestations"), json!({"bundle": {"dsseEnvelope": {}}})).status(422);
    hub.post(&app("attestations"), json!({"bundle": bundle})).status(201);
    hub.anonymous()
        .get(&app("attestations/sha256:ab12?predicate_type=provenance"))
        .is(200, json!({"attestations": [{"bundle": bundle}]}));
    hub.get(&app("attestations/sha256:ab12?predicate_type=sbom")).status(404);
    hub.get(&app("attestations/sha256:cd34")).status(404);
    assert_eq!(asked(&hub), ["attestation.created"]);
}

#[test]
fn custom_properties_show_in_the_repository() {
    let hub = hub("    properties: {tier: 1, teams: [web, api]}");
    let values = json!([{"property_name": "teams", "value": ["web", "api"]}, {"property_name": "tier", "value": "1"}]);
    hub.anonymous().get(&app("properties/values")).is(200, values);
    hub.get(APP).is(200, json!({"custom_properties": {"tier": "1"}}));
}

#[test]
fn a_commit_comment_takes_reactions() {
    let hub = hub("");
    let comment = hub.post(&app("commits/main/comments"), json!({"body": "Nice"})).ok();
    let (url, carol) = (comment["url"].as_str().unwrap(), hub.user("carol"));
    let reactions = format!("{url}/reactions");
    let own = carol.post(&reactions, json!({"content": "heart"})).status(201).json;
    carol.post(&reactions, json!({"content": "heart"})).is(200, json!({"id": own["id"]}));
    hub.get(url).is(200, json!({"reactions": {"heart": 1}}));
    hub.get(&reactions).is(200, json!([{"user": {"login": "carol"}}]));
    hub.delete(&format!("{reactions}/{}", own["id"])).status(403);
    carol.delete(&format!("{reactions}/{}", own["id"])).status(204);
    assert_eq!(asked(&hub)[1..], ["reaction.created", "reaction.deleted"]);
}

#[test]
fn markdown_links_issues_and_people_only_as_a_comment() {
    let hub = hub("    issues: [Crash]");
    let text = "See #1, `#1`, #2\nand @bob.";
    let plain = "<p>See #1, <code>#1</code>, #2\nand @bob.</p>\n";
    assert_eq!(hub.post("/markdown", json!({"text": text})).status(200).text(), plain);
    assert_eq!(
        hub.header("content-type", "text/plain")
            .send("POST", "/markdown/raw", text)
            .status(200)
            .text(),
        plain
    );
    assert_eq!(
        hub.post("/markdown", json!({"text": text, "mode": "gfm", "context": "acme/app"})).text(),
        "<p>See <a class=\"issue-link js-issue-link\" href=\"https://github.com/acme/app/issues/1\">#1</a>, <code>#1</code>, #2<br />\n\
         and <a class=\"user-mention notranslate\" href=\"https://github.com/bob\">@bob</a>.</p>\n"
    );
    hub.post("/markdown", json!({"text": "a".repeat(500_000)})).status(403);
    assert_eq!(hub.sh("gh api zen").ok(), "Keep it logically awesome.");
}

#[test]
fn octokit_compares_commits_by_the_older_operation() {
    let hub = hub("    branches: {next: {files: {b: b}}}");
    let script = r#"node -e 'const {Octokit} = require("@octokit/rest");
        new Octokit().repos.compareCommits({owner: "acme", repo: "app", base: "main", head: "next"})
            .then(({data}) => console.log(data.status, data.files[0].filename))'"#;
    assert_eq!(hub.sh(script).ok(), "ahead b");
}
