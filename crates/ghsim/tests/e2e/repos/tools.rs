//! Release and review tools from the npm registry, unmodified.

use super::{app, hub, sha};
use crate::support::{assert_has, json, optional_tool};

#[test]
fn release_please_opens_its_pull_request_and_releases_after_the_merge() {
    let hub = hub(r#"
    files:
      package.json: "{\n  \"name\": \"app\",\n  \"version\": \"1.0.0\"\n}\n"
      release-please-config.json: '{"packages": {".": {"release-type": "node", "include-component-in-tag": false}}}'
      .release-please-manifest.json: '{".": "1.0.0"}'
    commits:
      - {id: released, message: "chore: release 1.0.0"}
      - {message: "feat: add search", files: {search.js: a}}
    releases: [{tag: v1.0.0, target: released}]"#);
    let run = |command: &str| {
        hub.sh(&format!("release-please {command} --repo-url acme/app --token $GH_TOKEN")).ok()
    };
    run("release-pr");
    let expected = json!({"title": "chore(main): release 1.1.0", "labels": [{"name": "autorelease: pending"}]});
    hub.get(&app("pulls")).is(200, json!([expected]));
    let files = hub.get(&app("pulls/1/files")).each("", "filename");
    assert_eq!(files, json!([".release-please-manifest.json", "CHANGELOG.md", "package.json"]));

    hub.put(&app("contents/fix.js"), json!({"message": "fix: mend search", "content": ""})).ok();
    run("release-pr");
    assert!(hub.get(&app("pulls/1")).ok()["body"].as_str().unwrap().contains("mend search"));

    hub.sh("gh pr merge 1 -R acme/app --squash").ok();
    run("github-release");
    let release = hub.get(&app("releases/latest")).is(200, json!({"tag_name": "v1.1.0"}));
    assert!(release["body"].as_str().unwrap().contains("add search"));
    assert_eq!(sha(&hub, "v1.1.0"), sha(&hub, "main"));
    hub.get(&app("issues/1"))
        .is(200, json!({"labels": [{"name": "autorelease: tagged"}], "comments": 1}));
}

#[test]
fn semantic_release_tags_publishes_and_comments() {
    let hub = hub(r#"
    files:
      dist.txt: built
      .releaserc.yml: |
        branches: [main]
        plugins:
          - "@semantic-release/commit-analyzer"
          - "@semantic-release/release-notes-generator"
          - ["@semantic-release/github", {assets: [dist.txt]}]
    tags: {v1.0.0: main}
    issues: [{title: Search is missing}]
    pulls: [{title: "feat: add search", body: "Fixes #1", files: {search.js: a}}]"#);
    hub.put(
        &app("pulls/2/merge"),
        json!({"merge_method": "squash", "commit_title": "feat: add search (#2)"}),
    )
    .ok();
    hub.sh("git clone -q https://github.com/acme/app .
        GH_TOKEN=$GH_SIM_TOKEN_CI GITHUB_TOKEN=$GH_SIM_TOKEN_CI GITHUB_ACTIONS=true GITHUB_ACTION=run GITHUB_REF=refs/heads/main semantic-release").ok();

    let expected = json!({"tag_name": "v1.1.0", "draft": false, "author": {"login": "github-actions[bot]"}, "assets": [{"name": "dist.txt", "size": 5}]});
    let release = hub.get(&app("releases/latest")).is(200, expected);
    assert!(release["body"].as_str().unwrap().contains("add search"));
    assert_eq!(sha(&hub, "v1.1.0"), sha(&hub, "main"));
    for number in [1, 2] {
        hub.get(&app(&format!("issues/{number}")))
            .is(200, json!({"labels": [{"name": "released"}], "comments": 1}));
    }
}

#[test]
fn danger_reports_on_a_pull_request_and_withdraws_its_report() {
    let hub =
        hub("    pulls: [{title: WIP search, head: search, files: {search.js: \"debugger\\n\"}}]");
    let rules = r#"
        if (danger.github.pr.title.includes("WIP")) {
          fail(`Unfinished: ${danger.git.created_files}`);
          warn("Remove this", "search.js", 1);
        }"#;
    hub.folder.write("dangerfile.js", rules);
    let run = || {
        hub.sh("DANGER_GITHUB_API_TOKEN=$GH_TOKEN DANGER_FAKE_CI=1 DANGER_TEST_REPO=acme/app DANGER_TEST_PR=1 danger ci").ok()
    };
    let status = || hub.get(&app("commits/search/status")).ok();
    run();
    let comments =
        hub.get(&app("issues/1/comments")).is(200, json!([{"user": {"login": "alice"}}]));
    assert!(comments[0]["body"].as_str().unwrap().contains("Unfinished: search.js"));
    hub.get(&app("pulls/1/comments")).is(200, json!([{"path": "search.js", "line": 1}]));
    assert_has(&status(), &json!({"state": "failure", "statuses": [{"context": "Danger"}]}));

    hub.patch(&app("pulls/1"), json!({"title": "Add search"})).ok();
    run();
    hub.get(&app("issues/1/comments")).is(200, json!([]));
    hub.get(&app("pulls/1/comments")).is(200, json!([]));
    assert_eq!(status()["state"], "success");
}

#[test]
fn renovate_opens_its_pull_request_and_its_dashboard() {
    let Some(renovate) = optional_tool("renovate/node_modules/.bin") else { return };
    let hub = hub(r#"    files:
      renovate.json: '{"extends": ["config:recommended"]}'
      .github/workflows/ci.yml: |
        on: workflow_dispatch
        jobs:
          test:
            runs-on: ubuntu-latest
            steps:
              - uses: acme/setup@v1.0.0
  acme/setup:
    commits: [{id: old, files: {action.yml: old}}, {files: {action.yml: new}}]
    releases: [{tag: v1.0.0, target: old}, {tag: v1.1.0, body: Sets up faster}]"#);
    let script = format!(
        "PATH={}:$PATH RENOVATE_TOKEN=$GH_TOKEN RENOVATE_BASE_DIR=$PWD RENOVATE_X_IGNORE_RE2=true renovate acme/app",
        renovate.display()
    );
    hub.sh(&script).ok();

    let pulls =
        hub.get(&app("pulls")).is(200, json!([{"title": "Update acme/setup action to v1.1.0"}]));
    assert!(pulls[0]["body"].as_str().unwrap().contains("Sets up faster"));
    let files =
        hub.get(&app("pulls/1/files")).is(200, json!([{"filename": ".github/workflows/ci.yml"}]));
    assert!(files[0]["patch"].as_str().unwrap().contains("+      - uses: acme/setup@v1.1.0"));
    let dashboard = hub.get(&app("issues/2")).is(200, json!({"title": "Dependency Dashboard"}));
    assert!(dashboard["body"].as_str().unwrap().contains("../pull/1"));
}
