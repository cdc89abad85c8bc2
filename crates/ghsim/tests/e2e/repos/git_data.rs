use super::{app, asked, hub, sha};
use crate::support::json;

#[test]
fn a_commit_is_built_from_parts_and_git_agrees() {
    let hub = hub("    files: {keep.txt: keep, src/gone.txt: gone}");
    let parent = sha(&hub, "main");
    let blob = hub
        .post(&app("git/blobs"), json!({"content": "AAEC", "encoding": "base64"}))
        .status(201)
        .json["sha"]
        .clone();
    let blob_url = app(&format!("git/blobs/{}", blob.as_str().unwrap()));
    hub.get(&blob_url).is(200, json!({"content": "AAEC\n", "size": 3}));
    assert_eq!(
        hub.header("accept", "application/vnd.github.raw+json").get(&blob_url).bytes,
        [0, 1, 2]
    );

    let entries = json!([
        {"path": "bin/data", "mode": "100644", "type": "blob", "sha": blob},
        {"path": "run.sh", "mode": "100755", "type": "blob", "content": "echo"},
        {"path": "src/gone.txt", "mode": "100644", "type": "blob", "sha": null},
    ]);
    let listed = json!([{"path": "bin", "mode": "040000", "type": "tree"}, {"path": "keep.txt", "size": 4}, {"mode": "100755"}]);
    let tree = hub
        .post(&app("git/trees"), json!({"base_tree": parent, "tree": entries}))
        .is(201, json!({"tree": listed}));
    let author =
        json!({"name": "Dee", "email": "dee@example.com", "date": "2026-01-02T03:04:05+02:00"});
    let body =
        json!({"message": "Build", "tree": tree["sha"], "parents": [parent], "author": author});
    let committer = json!({"name": "Dee", "date": "2026-01-02T01:04:05Z"});
    let commit =
        hub.post(&app("git/commits"), body).is(201, json!({"committer": committer}))["sha"].clone();
    let tag = json!({"tag": "v1", "message": "One\n", "object": commit, "type": "commit"});
    let tag = hub.post(&app("git/tags"), tag).is(201, json!({"tagger": {"name": "Alice"}}));
    assert!(hub.effects().is_empty());

    hub.patch(&app("git/refs/heads/main"), json!({"sha": commit}))
        .is(200, json!({"object": {"sha": commit}}));
    hub.post(&app("git/refs"), json!({"ref": "refs/tags/v1", "sha": tag["sha"]}))
        .is(201, json!({"object": {"type": "tag"}}));
    hub.get(tag["url"].as_str().unwrap()).is(200, json!({"object": {"sha": commit}}));
    hub.get(tag["object"]["url"].as_str().unwrap())
        .is(200, json!({"verification": {"reason": "unsigned"}}));
    assert_eq!(
        hub.get(&app("git/trees/main?recursive=0")).each("/tree", "path"),
        json!(["bin", "bin/data", "keep.txt", "run.sh"])
    );
    let script = "git clone -q https://github.com/acme/app .; git fsck --no-progress; git describe; git log -1 --format='%an %aI'; test -x run.sh";
    assert_eq!(hub.sh(script).ok(), "v1\nDee 2026-01-02T03:04:05+02:00");
    assert_eq!(asked(&hub), ["push", "push"]);
}

#[test]
fn only_what_github_commits_is_verified() {
    let hub = hub("");
    let tree = hub.get(&app("commits/main")).ok()["commit"]["tree"]["sha"].clone();
    let verified = json!({"committer": {"name": "GitHub"}, "verification": {"verified": true, "reason": "valid"}});
    hub.user("ci")
        .post(&app("git/commits"), json!({"message": "Bot", "tree": tree}))
        .is(201, verified);
    let signature = "-----BEGIN PGP SIGNATURE-----\n\nabc\n-----END PGP SIGNATURE-----";
    let unknown = json!({"message": "Signed", "verification": {"verified": false, "reason": "unknown_key", "signature": signature}});
    hub.post(
        &app("git/commits"),
        json!({"message": "Signed", "tree": tree, "signature": signature}),
    )
    .is(201, unknown);
}

#[test]
fn refs_are_found_by_name_or_prefix() {
    let hub = hub("    branches: [gh-pages, feature/a]");
    hub.get(&app("git/ref/heads/feature/a")).is(200, json!({"ref": "refs/heads/feature/a"}));
    hub.get(&app("git/ref/heads/gh")).status(404);
    hub.get(&app("git/refs/heads/gh")).is(200, json!([{"ref": "refs/heads/gh-pages"}]));
    hub.get(&app("git/refs/heads/main")).is(200, json!({"ref": "refs/heads/main"}));
    hub.get(&app("git/refs/tags")).status(404);
    hub.get(&app("git/matching-refs/tags")).is(200, json!([]));
    hub.delete(&app("git/refs/heads%2Ffeature%2Fa")).status(204);
    assert_eq!(
        hub.get(&app("git/matching-refs/")).each("", "ref"),
        json!(["refs/heads/gh-pages", "refs/heads/main"])
    );
}

#[test]
fn bad_writes_are_refused_in_githubs_words() {
    let hub = hub("    commits: [First, Second]\n    branches: [dev]");
    let (head, first) = (sha(&hub, "main"), sha(&hub, "main~1"));
    let create =
        |name: &str, sha: &str| hub.post(&app("git/refs"), json!({"ref": name, "sha": sha}));
    create("refs/heads/dev", &head).refuses(422, "Reference already exists");
    create("refs/heads/dev/x", &head).refuses(422, "Reference update failed");
    create("heads/x", &head).refuses(422, "Reference name must start with 'refs/'.");
    create("refs/heads/a b", &head).refuses(422, "refs/heads/a b is not a valid ref name.");
    create("refs/pull/9/head", &head).refuses(422, "refs/pull/* is read-only.");
    create("refs/heads/x", &"1".repeat(40)).refuses(422, "Object does not exist");
    create("refs/heads/x", &head[..7]).status(422);
    hub.patch(&app("git/refs/heads/dev"), json!({"sha": first}))
        .refuses(422, "Update is not a fast forward");
    hub.patch(&app("git/refs/heads/x"), json!({"sha": first}))
        .refuses(422, "Reference does not exist");
    hub.delete(&app("git/refs/heads/x")).refuses(422, "Reference does not exist");
    hub.delete(&app("git/refs/heads/main")).refuses(422, "Cannot delete the default branch");
    hub.user("carol").delete(&app("git/refs/heads/dev")).status(404);

    let tree = |entry| hub.post(&app("git/trees"), json!({"base_tree": head, "tree": [entry]}));
    tree(json!({"path": "absent", "mode": "100644", "sha": null})).status(422);
    tree(json!({"path": "a", "mode": "100644", "sha": head}))
        .refuses(422, &format!("tree.sha {head} is not a valid blob"));
    tree(json!({"path": "a", "mode": "100644", "sha": head, "content": "x"})).status(422);
    tree(json!({"path": "../a", "mode": "100644", "content": "x"}))
        .refuses(422, "tree.path contains a malformed path component");
    hub.post(&app("git/commits"), json!({"message": "m", "tree": head}))
        .refuses(422, "Tree SHA does not exist");
    hub.post(&app("git/commits"), json!({"message": "m", "tree": head, "committer": {}}))
        .refuses(422, "Invalid request.\n\n\"email\", \"name\" weren't supplied.");
    assert!(hub.effects().is_empty());
    hub.patch(&app("git/refs/heads/dev"), json!({"sha": first, "force": true}))
        .is(200, json!({"object": {"sha": first}}));
}

#[test]
fn an_empty_repository_is_a_conflict() {
    let hub = hub("");
    for path in [
        "commits",
        "commits/main",
        "git/ref/heads/main",
        "git/trees/main",
        "git/matching-refs/heads",
    ] {
        hub.get(&format!("/repos/acme/empty/{path}")).refuses(409, "Git Repository is empty.");
    }
    hub.post("/repos/acme/empty/git/blobs", json!({"content": "a"})).status(409);
    hub.get("/repos/acme/empty/contents").refuses(404, "This repository is empty.");
    hub.get("/repos/acme/empty/contributors").status(204);
    hub.put("/repos/acme/empty/contents/a", json!({"message": "First", "content": "YQ=="}))
        .is(201, json!({"commit": {"parents": []}}));
}

#[test]
fn a_huge_tree_is_truncated() {
    let hub = hub("");
    let mut entry = json!({"mode": "100644", "content": ""});
    let mut tree = json!(null);
    // Long names reach the limit in bytes with few entries.
    for _ in 0..2 {
        let named = |n| {
            let mut entry = entry.clone();
            entry["path"] = format!("{n:0>250}").into();
            entry
        };
        tree = hub
            .post(&app("git/trees"), json!({"tree": (0..120).map(named).collect::<Vec<_>>()}))
            .ok();
        entry = json!({"mode": "040000", "sha": tree["sha"]});
    }
    hub.get(tree["url"].as_str().unwrap()).is(200, json!({"truncated": false}));
    let cut = hub
        .get(&format!("{}?recursive=1", tree["url"].as_str().unwrap()))
        .is(200, json!({"truncated": true}));
    assert!(cut["tree"].as_array().unwrap().len() < 120 * 121);
}
