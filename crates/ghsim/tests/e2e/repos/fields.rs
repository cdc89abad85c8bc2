//! The GraphQL fields for deployments, comments, blame and the like.

use super::{app, asked, hub};
use crate::support::{Client, Value, assert_has, json};

#[track_caller]
fn repository(client: &Client, fields: &str) -> Value {
    client
        .data(&format!(r#"{{ repository(owner: "acme", name: "app") {{ {fields} }} }}"#), json!({}))
        ["repository"]
        .take()
}

#[test]
fn blame_agrees_with_git_across_a_merge() {
    let hub = hub(r#"    files: {a: "1\n2\n3\n4\n5\n6\n7\n"}
    commits: [{id: base, files: {a: "0\n1\n2\n3\n4\n5\n6\n7\n"}}, {files: {a: "0\none\n3\n4\n5\n6\n7\n"}}]
    pulls: [{from: base, state: merged, files: {a: "0\n1\n2\n3\n4\n5\n7\n8\n9"}}]"#);
    let found = repository(
        &hub,
        r#"object(expression: "main") { ... on Commit { blame(path: "a") { ranges { startingLine endingLine age commit { oid } } } } }"#,
    );
    let ranges = found["object"]["blame"]["ranges"].as_array().unwrap();
    let lines = ranges.iter().flat_map(|range| {
        let [start, end] = ["startingLine", "endingLine"].map(|key| range[key].as_u64().unwrap());
        (start..=end).map(|_| range["commit"]["oid"].as_str().unwrap())
    });
    let by_git = hub
        .sh("git clone -q https://github.com/acme/app . && git blame -l --root a | cut -d' ' -f1")
        .ok();
    assert_eq!(lines.collect::<Vec<_>>().join("\n"), by_git);
    assert_has(&json!(ranges), &json!([{}, {}, {"age": 10}, {"startingLine": 7, "endingLine": 8}]));
}

#[test]
fn deployments_are_made_and_read_by_graphql() {
    let hub = hub("");
    let ids = repository(&hub, "id defaultBranchRef { id }");
    let query = r#"mutation($repo: ID!, $ref: ID!) { createDeployment(input: {repositoryId: $repo, refId: $ref, environment: "staging", payload: "{\"a\":1}"}) {
        autoMerged deployment { id state } } }"#;
    let made = hub.data(query, json!({"repo": ids["id"], "ref": ids["defaultBranchRef"]["id"]}))["createDeployment"].take();
    assert_has(&made, &json!({"autoMerged": false, "deployment": {"state": "PENDING"}}));
    let id = json!({"id": made["deployment"]["id"]});
    hub.data(r#"mutation($id: ID!) { createDeploymentStatus(input: {deploymentId: $id, state: SUCCESS, logUrl: "https://example.com"}) { deploymentStatus { id } } }"#, id.clone());
    hub.get(&app("deployments")).is(200, json!([{"ref": "main", "payload": {"a": 1}}]));
    let found = repository(
        &hub,
        r#"none: deployments(first: 1, environments: ["production"]) { totalCount }
        object(expression: "main") { ... on Commit { deployments(last: 1) { nodes {
            databaseId commit { oid } commitOid createdAt updatedAt creator { login } description task payload state ref { name }
            environment latestEnvironment originalEnvironment repository { name } latestStatus { state }
            statuses(first: 5) { nodes { createdAt updatedAt creator { login } deployment { id } description environment environmentUrl logUrl } } } } } }"#,
    );
    let deployment = json!({"state": "ACTIVE", "ref": {"name": "main"}, "payload": "{\"a\":1}", "statuses": {"nodes": [{"logUrl": "https://example.com"}]}});
    assert_has(
        &found,
        &json!({"none": {"totalCount": 0}, "object": {"deployments": {"nodes": [deployment]}}}),
    );
    hub.data("mutation($id: ID!) { deleteDeployment(input: {id: $id}) { clientMutationId } }", id);
    assert_eq!(
        asked(&hub),
        ["deployment.created", "deployment_status.created", "deployment.deleted"]
    );
}

#[test]
fn a_repository_shows_its_comments_keys_and_properties() {
    let key = format!("ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI{}", "A".repeat(43));
    let hub = hub(&format!(
        "    deploy_keys: ['{key} ci']
    properties: {{tier: gold}}
    releases: [{{tag: v1, body: 'By @bob, not `@carol`'}}]
    branches: {{next: {{files: {{b: b}}, checks: {{test: success}}}}}}"
    ));
    hub.user("carol")
        .post(&app("commits/next/comments"), json!({"body": "Nice", "path": "b", "position": 1}))
        .ok();
    let fields = r#"commitComments(first: 5) { nodes { id url resourcePath path position body author { login } commit { oid }
            viewerCanUpdate viewerCanDelete viewerCanReact viewerCanMinimize viewerCanUnminimize viewerCannotUpdateReasons } }
        deployKeys(first: 5) { nodes { id key title readOnly enabled verified createdAt } }
        repositoryCustomPropertyValue(propertyName: "tier") { value } repositoryCustomPropertyValues(first: 5) { nodes { propertyName } }
        viewerCanCreateIssues tempCloneToken viewerContentWarning { type }
        planFeatures { codeowners draftPullRequests teamReviewRequests maximumAssignees maximumManualReviewRequests }
        latestRelease { viewerCanReact mentions(first: 5) { nodes { login } } }
        object(expression: "next") { ... on Commit { comments(first: 1) { totalCount }
            checkSuites(first: 1) { nodes { push { id nextSha previousSha permalink pusher { login } repository { name } } } } } }"#;
    let found = repository(&hub, fields);
    let expected = json!({
        "commitComments": {"nodes": [{"path": "b", "author": {"login": "carol"}, "viewerCanDelete": true}]},
        "deployKeys": {"nodes": [{"title": "ci"}]},
        "repositoryCustomPropertyValue": {"value": "gold"},
        "latestRelease": {"mentions": {"nodes": [{"login": "bob"}]}},
        "object": {"comments": {"totalCount": 1}, "checkSuites": {"nodes": [{"push": {"pusher": {"login": "alice"}}}]}},
    });
    assert_has(&found, &expected);
    assert_eq!(repository(&hub.user("bob"), fields)["deployKeys"]["nodes"], json!([]));
    let ids = ["commitComments", "deployKeys"].map(|list| found[list]["nodes"][0]["id"].clone());
    let nodes =
        hub.data("query($ids: [ID!]!) { nodes(ids: $ids) { __typename } }", json!({"ids": ids}));
    assert_eq!(
        nodes["nodes"],
        json!([{"__typename": "CommitComment"}, {"__typename": "DeployKey"}])
    );
}

#[test]
fn a_deployment_of_its_head_shows_in_a_pull_requests_timeline() {
    let hub = hub("    pulls: [{head: fix}]");
    let deployment =
        hub.post(&app("deployments"), json!({"ref": "fix", "environment": "preview"})).ok();
    let fields = "pullRequest(number: 1) { timelineItems(last: 1) { nodes { ... on DeployedEvent { ref { name } deployment { environment } } } } }";
    let event = json!([{"ref": {"name": "fix"}, "deployment": {"environment": "preview"}}]);
    assert_eq!(repository(&hub, fields)["pullRequest"]["timelineItems"]["nodes"], event);
    let events = || hub.get(&app("issues/1/timeline")).each("", "event");
    assert_eq!(events(), json!(["committed", "deployed"]));
    hub.delete(deployment["url"].as_str().unwrap()).status(204);
    assert_eq!(events(), json!(["committed"]));
}

#[test]
fn licences_are_listed_with_their_terms() {
    let query = r#"{ licenses { key } license(key: "mit") { featured permissions { key } conditions { key } limitations { key } } }"#;
    let found = hub("").data(query, json!({}));
    assert_eq!(found["licenses"][0]["key"], "agpl-3.0");
    assert_has(
        &found["license"],
        &json!({"featured": true, "conditions": [{"key": "include-copyright"}]}),
    );
}

#[test]
fn releases_and_commit_comments_take_reactions() {
    let hub = hub("    releases: [v1]");
    let comment = hub.post(&app("commits/main/comments"), json!({"body": "Nice"})).ok();
    for subject in [hub.get(&app("releases/latest")).ok(), comment] {
        let id = &subject["node_id"];
        let run = |name: &str| {
            let fields = "reaction { reactable { id } } subject { reactions(first: 5) { totalCount } reactionGroups { subject { id } } }";
            let query = format!(
                "mutation($id: ID!) {{ {name}(input: {{subjectId: $id, content: HEART}}) {{ {fields} }} }}"
            );
            hub.data(&query, json!({"id": id}))[name].take()
        };
        let expected = |count| json!({"reaction": {"reactable": {"id": id}}, "subject": {"reactions": {"totalCount": count}}});
        assert_has(&run("addReaction"), &expected(1));
        assert_has(&run("removeReaction"), &expected(0));
    }
}
