//! Git and repositories by GraphQL.

use super::{APP, app, asked, hub, sha};
use crate::support::{Hub, Value, assert_has, json};

const WORLD: &str = r#"
    description: A <b> app
    settings: {topics: [cli]}
    files:
      src/lib.rs: "one\ntwo\n"
      logo.png: {base64: AAEC}
      LICENSE: MIT
      CONTRIBUTING.md: Be kind
      CODE_OF_CONDUCT.md: Be kinder
      .gitmodules: "[submodule \"lib\"]\n path = lib\n url = https://github.com/acme/lib"
    commits:
      - {id: pair, message: "Pair up\n\nCo-authored-by: Dee <dee@example.com>", author: bob, date: -1d, files: {src/lib.rs: "one\n"}}
    branches: {feature/a: {files: {a: a}}}
    tags: {v1: {message: First}}
    releases: [{tag: v1, body: "*New*", assets: {a.txt: abc}}]"#;

#[track_caller]
fn repository(hub: &Hub, selection: &str, expected: Value) -> Value {
    let data = hub.data(
        &format!("{{repository(owner: \"acme\", name: \"app\") {{ {selection} }} }}"),
        json!({}),
    );
    assert_has(&data["repository"], &expected);
    data["repository"].clone()
}

fn mutation(name: &str, selection: &str) -> String {
    let input = name[..1].to_uppercase() + &name[1..];
    format!("mutation($input: {input}Input!) {{ it: {name}(input: $input) {{ {selection} }} }}")
}

#[test]
fn a_commit_shows_its_people_history_and_changes() {
    let hub = hub(WORLD);
    let selection = r#"object(expression: "v1^{commit}") { ... on Commit {
        id oid abbreviatedOid commitUrl commitResourcePath url resourcePath treeUrl treeResourcePath tarballUrl zipballUrl
        message messageHeadline messageBody messageHeadlineHTML messageBodyHTML authoredDate committedDate
        authoredByCommitter committedViaWeb signature { isValid } onBehalfOf { id } repository { name }
        author { name email date avatarUrl user { login } } committer { name } authors(first: 5) { nodes { name user { login } } }
        additions deletions changedFilesIfAvailable parents(first: 2) { totalCount } tree { entries { name } }
        file(path: "src/lib.rs") { lineCount } submodules(first: 1) { totalCount }
        all: history(first: 1) { totalCount pageInfo { hasNextPage } }
        logo: history(first: 5, path: "logo.png") { nodes { messageHeadline } }
        recent: history(first: 5, since: "2026-10-01T00:00:00Z", author: {emails: ["nobody@example.com"]}) { totalCount }
    } }"#;
    let commit = json!({
        "oid": sha(&hub, "main"), "messageHeadline": "Pair up", "committedDate": "2026-10-06T12:00:00Z", "signature": null,
        "authors": {"nodes": [{"user": {"login": "bob"}}, {"name": "Dee", "user": null}]},
        "additions": 0, "deletions": 1, "file": {"lineCount": 1}, "all": {"totalCount": 2, "pageInfo": {"hasNextPage": true}},
        "logo": {"nodes": [{"messageHeadline": "Initial commit"}]}, "recent": {"totalCount": 0},
    });
    let found = repository(&hub, selection, json!({"object": commit}));
    assert_eq!(found["object"]["id"], hub.get(&app("commits/main")).ok()["node_id"]);
}

#[test]
fn expressions_name_trees_blobs_and_tags() {
    let hub = hub(WORLD);
    let selection = r#"
        tree: object(expression: "main:src") { ...Object ... on Tree { entries {
            name nameRaw path pathRaw extension type mode size oid lineCount submodule { name } repository { name }
            language { id name color } object { ... on Blob { text } } } } }
        old: object(expression: "HEAD~1:src/lib.rs") { ...Object ... on Blob { text byteSize isTruncated } }
        logo: object(expression: "feature/a:logo.png") { ... on Blob { text isBinary } }
        tag: object(expression: "v1") { ...Object ... on Tag { name message tagger { name } target { __typename } } }
        absent: object(expression: "main:absent") { oid }
        submodules(first: 1) { nodes { name nameRaw path pathRaw gitUrl branch subprojectCommitOid } }"#;
    let expected = json!({
        "tree": {"entries": [{"path": "src/lib.rs", "extension": ".rs", "mode": 33188, "object": {"text": "one\n"}}]},
        "old": {"text": "one\ntwo\n", "byteSize": 8}, "logo": {"text": null, "isBinary": true},
        "tag": {"message": "First\n", "target": {"__typename": "Commit"}}, "absent": null,
        "submodules": {"nodes": [{"gitUrl": "https://github.com/acme/lib"}]},
    });
    repository(
        &hub,
        &selection.replace(
            "...Object",
            "id oid abbreviatedOid commitUrl commitResourcePath repository { name }",
        ),
        expected,
    );
}

#[test]
fn refs_are_listed_and_compared() {
    let hub = hub(WORLD);
    let selection = r#"
        refs(refPrefix: "refs/heads/", first: 5, orderBy: {field: ALPHABETICAL, direction: DESC}) { nodes { name } }
        some: refs(refPrefix: "refs/", first: 5, query: "FEAT") { nodes { name prefix } }
        ref(qualifiedName: "main") { id repository { name } target { oid } compare(headRef: "feature/a") {
            id status aheadBy behindBy baseTarget { oid } headTarget { oid } commits(first: 5) { authorCount nodes { oid } } } }
        absent: ref(qualifiedName: "refs/heads/absent") { id }"#;
    let expected = json!({
        "refs": {"nodes": [{"name": "main"}, {"name": "feature/a"}]}, "some": {"nodes": [{"name": "heads/feature/a", "prefix": "refs/"}]},
        "ref": {"compare": {"status": "AHEAD", "aheadBy": 1, "commits": {"nodes": [{"oid": sha(&hub, "feature/a")}]}}}, "absent": null,
    });
    repository(&hub, selection, expected);
}

#[test]
fn a_repository_shows_its_settings_and_releases() {
    let hub = hub(WORLD);
    let selection = r#"
        databaseId fullDatabaseId resourcePath projectsUrl projectsResourcePath descriptionHTML shortDescriptionHTML(limit: 5)
        allowUpdateBranch autoMergeAllowed forkingAllowed webCommitSignoffRequired hasPullRequestsEnabled hasSponsorshipsEnabled
        mergeCommitTitle mergeCommitMessage squashMergeCommitTitle squashMergeCommitMessage issueCreationPolicy pullRequestCreationPolicy
        isDisabled isLocked lockReason interactionAbility { limit } viewerCanSubscribe viewerCanUpdateTopics
        stargazers { totalCount } forks(first: 1) { totalCount } languages(first: 1) { totalSize }
        licenseInfo { id spdxId pseudoLicense url } contributingGuidelines { body url resourcePath } codeOfConduct { id body resourcePath }
        repositoryTopics(first: 1) { nodes { id url resourcePath topic { id } } }
        release(tagName: "v1") {
            id databaseId description descriptionHTML shortDescriptionHTML updatedAt resourcePath author { login }
            repository { name } tag { name } tagCommit { oid }
            releaseAssets(first: 5, name: "a.txt") { nodes {
                id name size contentType digest downloadCount downloadUrl url createdAt updatedAt uploadedBy { login } release { tagName } } } }"#;
    let release = json!({"descriptionHTML": "<p><em>New</em></p>", "tagCommit": {"oid": sha(&hub, "main")}, "releaseAssets": {"nodes": [{"size": 3}]}});
    let expected = json!({"shortDescriptionHTML": "A &lt;b&gt;", "contributingGuidelines": {"body": "Be kind"}, "release": release});
    let found = repository(&hub, selection, expected);
    let ids = json!({"ids": [found["release"]["id"], found["release"]["releaseAssets"]["nodes"][0]["id"]]});
    let nodes = hub.data("query($ids: [ID!]!) { nodes(ids: $ids) { __typename } }", ids);
    assert_eq!(nodes["nodes"], json!([{"__typename": "Release"}, {"__typename": "ReleaseAsset"}]));
}

#[test]
fn a_commit_on_a_branch_is_signed_and_needs_the_current_head() {
    let hub = hub(WORLD);
    let query = mutation(
        "createCommitOnBranch",
        "ref { name } commit { message signature { isValid state email payload signature verifiedAt wasSignedByGitHub signer { login } } }",
    );
    let input = json!({"input": {
        "branch": {"repositoryNameWithOwner": "acme/app", "branchName": "main"},
        "expectedHeadOid": sha(&hub, "main"), "message": {"headline": "Swap", "body": "Why"},
        "fileChanges": {"additions": [{"path": "new.txt", "contents": "aGk="}], "deletions": [{"path": "logo.png"}]},
    }});
    let commit = json!({"message": "Swap\n\nWhy", "signature": {"isValid": true, "wasSignedByGitHub": true}});
    assert_has(
        &hub.data(&query, input.clone())["it"],
        &json!({"ref": {"name": "main"}, "commit": commit}),
    );
    assert_eq!(hub.effects()[0].facts["files"], json!({"logo.png": "removed", "new.txt": "added"}));
    hub.graphql(&query, input).is(200, json!({"errors": [{"type": "STALE_DATA"}]}));
    assert_eq!(asked(&hub), ["push"]);
}

#[test]
fn refs_and_repositories_are_changed_by_mutations() {
    let hub = hub(WORLD);
    let (repo, main, ahead) =
        (hub.get(APP).ok()["node_id"].clone(), sha(&hub, "main"), sha(&hub, "feature/a"));
    let run = |name, selection, input| {
        hub.data(&mutation(name, selection), json!({"input": input}))["it"].clone()
    };
    let id = run(
        "createRef",
        "ref { id }",
        json!({"repositoryId": repo, "name": "refs/heads/x", "oid": main}),
    )["ref"]["id"]
        .clone();
    assert_eq!(
        run("updateRef", "ref { target { oid } }", json!({"refId": id, "oid": ahead}))["ref"]["target"]
            ["oid"],
        ahead
    );
    let merged = run(
        "mergeBranch",
        "mergeCommit { message }",
        json!({"repositoryId": repo, "base": "main", "head": "x", "commitMessage": "In"}),
    );
    assert_eq!(merged["mergeCommit"]["message"], "In");
    run("deleteRef", "clientMutationId", json!({"refId": id}));

    let updates = |before: &str| {
        json!({"repositoryId": repo, "refUpdates": [
            {"name": "refs/heads/y", "afterOid": main}, {"name": "refs/heads/feature/a", "beforeOid": before, "afterOid": "0".repeat(40)},
        ]})
    };
    hub.graphql(&mutation("updateRefs", "clientMutationId"), json!({"input": updates(&main)}))
        .is(200, json!({"errors": [{"type": "STALE_DATA"}]}));
    assert_eq!(hub.get(&app("branches")).each("", "name"), json!(["feature/a", "main"]));
    run("updateRefs", "clientMutationId", updates(&ahead));
    assert_eq!(hub.get(&app("branches")).each("", "name"), json!(["main", "y"]));

    let topics = |names| {
        run(
            "updateTopics",
            "invalidTopicNames repository { name }",
            json!({"repositoryId": repo, "topicNames": names}),
        )
    };
    topics(json!(["good"]));
    assert_eq!(topics(json!(["fine", "not fine"]))["invalidTopicNames"], json!(["not fine"]));
    run(
        "updateRepository",
        "repository { name }",
        json!({"repositoryId": repo, "name": "next", "hasWikiEnabled": false}),
    );
    hub.get("/repos/acme/next").is(200, json!({"has_wiki": false, "topics": ["good"]}));
}
