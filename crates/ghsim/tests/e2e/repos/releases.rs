use super::{app, asked, hub, sha};
use crate::support::{Hub, Value, assert_has, json};

fn create(hub: &Hub, body: Value) -> Value {
    hub.post(&app("releases"), body).status(201).json
}

fn url(object: &Value, key: &str) -> String {
    object[key].as_str().unwrap().replace("{?name,label}", "")
}

#[test]
fn gh_creates_edits_downloads_and_deletes_a_release() {
    let hub = hub("");
    let script = "export GH_REPO=acme/app; echo one > a.txt; echo two > b.txt
        gh release create v1 'a.txt#First' --title One --notes Hello
        gh release create v2 --draft --notes Soon > /dev/null
        gh release upload v2 b.txt; echo three > b.txt; gh release upload v2 b.txt --clobber
        gh release edit v2 --draft=false --latest
        gh release list --json tagName,isLatest -q '.[] | \"\\(.tagName) \\(.isLatest)\"'
        gh release download -p '*.txt' -O -; gh release download v1 --archive zip -D out; ls out
        gh release delete-asset v2 b.txt --yes; gh release delete v2 --yes --cleanup-tag";
    let page = "https://github.com/acme/app/releases/tag";
    assert_eq!(
        hub.sh(script).ok(),
        format!("{page}/v1\n{page}/v2\nv2 true\nv1 false\nthree\napp-1.zip")
    );
    let all = hub.sh(r#"gh release view -R acme/app --json "$( (gh release view --json 2>&1 || true) | sed -n 's/^  //p' | paste -sd,)""#).json();
    assert_has(
        &all,
        &json!({"name": "One", "body": "Hello", "author": {"login": "alice"}, "assets": [{"label": "First", "size": 4}]}),
    );
    assert_eq!(hub.get(&app("tags")).each("", "name"), json!(["v1"]));
}

#[test]
fn a_draft_has_no_tag_and_is_hidden_from_readers() {
    let hub = hub("    commits: [First, Second]");
    let first = sha(&hub, "main~1");
    let draft = create(&hub, json!({"tag_name": "v1", "target_commitish": first, "draft": true}));
    assert_has(&draft, &json!({"published_at": null, "tarball_url": null}));
    hub.get(&app("releases/tags/v1")).status(404);
    hub.get(&app("tags")).is(200, json!([]));
    for reader in ["carol", "reader"] {
        hub.user(reader).get(&app("releases")).is(200, json!([]));
        hub.user(reader).get(&url(&draft, "url")).status(404);
    }

    hub.patch(&url(&draft, "url"), json!({"draft": false})).ok();
    assert_eq!(sha(&hub, "v1"), first);
    hub.anonymous().get(&url(&draft, "url")).is(200, json!({"draft": false}));
    assert_eq!(asked(&hub), ["release.created", "release.published"]);
    assert_eq!(hub.events()[1..], ["push", "create", "release.published", "release.released"]);

    hub.delete(&app("git/refs/tags/v1")).status(204);
    hub.get(&url(&draft, "url")).is(200, json!({"draft": true}));
}

#[test]
fn the_latest_release_is_the_one_made_so() {
    let hub =
        hub("    releases: [v1.10, v1.9, {tag: v2-rc, prerelease: true}, {tag: v3, draft: true}]");
    let latest = || hub.get(&app("releases/latest")).ok()["tag_name"].clone();
    assert_eq!(latest(), "v1.10");
    let backport = create(&hub, json!({"tag_name": "v1.8"}));
    assert_eq!(latest(), "v1.8");
    create(&hub, json!({"tag_name": "v4", "make_latest": "false"}));
    assert_eq!(latest(), "v1.8");
    hub.patch(&url(&backport, "url"), json!({"make_latest": "legacy"})).ok();
    assert_eq!(latest(), "v4");
    assert_eq!(hub.get(&app("releases?per_page=2")).each("", "tag_name"), json!(["v3", "v4"]));
}

#[test]
fn bad_releases_are_refused_in_githubs_words() {
    let hub = hub("    releases: [v1]");
    let refusal =
        |body, error| hub.post(&app("releases"), body).is(422, json!({"errors": [error]}));
    refusal(
        json!({"tag_name": "v1"}),
        json!({"resource": "Release", "code": "already_exists", "field": "tag_name"}),
    );
    refusal(json!({"tag_name": "v 2"}), json!({"message": "tag_name is not a valid tag"}));
    refusal(
        json!({"tag_name": "v2", "target_commitish": sha(&hub, "main")[..7]}),
        json!({"field": "target_commitish"}),
    );
    refusal(json!({"tag_name": "v2", "body": "x".repeat(125_001)}), json!({"field": "body"}));
    hub.post(&app("releases"), json!({"tag_name": "v2", "discussion_category_name": "News"}))
        .refuses(
            404,
            "Discussion could not be created. Make sure you passed a valid category name.",
        );
    hub.user("reader").post(&app("releases"), json!({"tag_name": "v2"})).status(403);
    assert!(hub.effects().is_empty());
}

#[test]
fn assets_go_up_to_one_host_and_come_down_from_another() {
    let hub = hub("    releases: [v1]");
    let release = hub.get(&app("releases/tags/v1")).ok();
    let upload = |key, name: &str| {
        hub.header("content-type", "text/plain").send(
            "POST",
            &format!("{}?name={name}", url(&release, key)),
            "abc",
        )
    };
    let digest = "sha256:ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    let asset = upload("upload_url", "my app (1).txt")
        .is(201, json!({"name": "my.app.1.txt", "digest": digest, "content_type": "text/plain"}));
    upload("upload_url", "my.app.1.txt").is(422, json!({"errors": [{"resource": "ReleaseAsset", "code": "already_exists", "field": "name"}]}));
    upload("assets_url", "other").status(404);
    hub.patch(&url(&asset, "url"), json!({"name": "a.txt", "label": "A"}))
        .is(200, json!({"label": "A"}));

    let download = |asset: &Value| {
        hub.header("accept", "application/octet-stream")
            .get(&url(asset, "url"))
            .status(302)
            .header("location")
            .to_owned()
    };
    let signed = download(&asset);
    assert_eq!(hub.anonymous().get(&signed).text(), "abc");
    assert_eq!(
        hub.sh("curl -fsSL https://github.com/acme/app/releases/latest/download/a.txt").ok(),
        "abc"
    );
    hub.get(&url(&release, "assets_url")).is(200, json!([{"download_count": 2}]));
    hub.get(&url(&asset, "url")).is(200, json!({"name": "a.txt"}));
    hub.advance(600);
    hub.anonymous().get(&signed).status(403);

    let sealed = &hub.get("/repos/acme/secret/releases/latest").ok()["assets"][0];
    hub.get(&url(sealed, "browser_download_url")).status(404);
    assert_eq!(hub.anonymous().get(&download(sealed)).text(), "sealed");
}

#[test]
fn notes_list_the_pull_requests_since_the_last_release() {
    let hub = hub(r#"
    files:
      other.yml: "changelog: {exclude: {authors: [alice]}, categories: [{title: Fixes, labels: [bug]}]}"
    pulls:
      - {title: Old, author: alice, state: merged, commits: [{id: old, files: {a: a}}]}
      - {title: Fix it, author: bob, labels: [bug], files: {b: b}}
      - {title: Add it, author: alice, files: {c: c}}
    releases: [v1]"#);
    for number in [2, 3] {
        hub.put(&app(&format!("pulls/{number}/merge")), json!({"merge_method": "squash"})).ok();
    }
    let home = "https://github.com/acme/app";
    let (fix, add) = (
        format!("* Fix it by @bob in {home}/pull/2\n"),
        format!("* Add it by @alice in {home}/pull/3\n"),
    );
    let end = format!(
        "\n## New Contributors\n* @bob made their first contribution in {home}/pull/2\n\n**Full Changelog**: {home}/compare/v1...v2"
    );
    let notes = |body| hub.post(&app("releases/generate-notes"), body);
    let configured = notes(json!({"tag_name": "v2", "previous_tag_name": "v1", "configuration_file_path": "other.yml"})).ok();
    assert!(
        configured["body"]
            .as_str()
            .unwrap()
            .ends_with(&format!("-->\n\n## What's Changed\n### Fixes\n{fix}{end}")),
        "{configured}"
    );
    notes(json!({"tag_name": "v2", "previous_tag_name": "absent"})).status(400);
    let release =
        create(&hub, json!({"tag_name": "v2", "body": "Intro", "generate_release_notes": true}));
    assert_has(
        &release,
        &json!({"name": "v2", "body": format!("Intro\n\n## What's Changed\n{fix}{add}{end}")}),
    );
}
