use super::{APP, app, asked, hub, sha};
use crate::support::{Client, json};

const FILES: &str = r##"
    files:
      README.md: "# App\n"
      LICENSE: MIT License
      docs/readme.txt: <docs>
      src/main.rs: "fn main() { println!(\"a line that is longer than 45 bytes\"); }\n"
      run.sh: {text: "true\n", executable: true}
      src/up: {symlink: ../README.md}
      dangling: {symlink: nowhere}
    branches: {feature/x: {files: {README.md: changed}}}
    tags: {v1.0: main}"##;

fn media(client: &Client, name: &str) -> Client {
    client.header("accept", &format!("application/vnd.github.{name}+json"))
}

#[test]
fn files_and_folders_come_in_each_media_type() {
    let hub = hub(FILES);
    let file = hub
        .get(&app("contents/src/main.rs"))
        .is(200, json!({"type": "file", "name": "main.rs", "encoding": "base64"}));
    assert_eq!(
        file["content"].as_str().unwrap().split('\n').map(str::len).collect::<Vec<_>>(),
        [60, 24, 0]
    );
    assert!(
        hub.anonymous().get(file["download_url"].as_str().unwrap()).text().starts_with("fn main")
    );
    assert_eq!(media(&hub, "raw").get(&app("contents/README.md?ref=feature/x")).text(), "changed");
    assert_eq!(
        hub.get(&app("contents")).each("", "type"),
        json!(["file", "file", "symlink", "dir", "file", "dir"])
    );
    media(&hub, "object")
        .get(&app("contents/docs"))
        .is(200, json!({"type": "dir", "entries": [{"path": "docs/readme.txt"}]}));
    hub.get(&app("contents/src/up")).is(200, json!({"type": "file", "path": "README.md"}));
    hub.get(&app("contents/dangling")).is(200, json!({"type": "symlink", "target": "nowhere"}));
    hub.get(&app("contents/absent")).refuses(404, "Not Found");
    hub.get(&app("contents/README.md?ref=absent"))
        .refuses(404, "No commit found for the ref absent");

    hub.get(&app("readme")).is(200, json!({"content": "IyBBcHAK\n"}));
    hub.get(&app("readme/docs")).is(200, json!({"path": "docs/readme.txt"}));
    assert!(media(&hub, "html").get(&app("readme")).text().contains("<h1>App</h1>"));
    assert!(media(&hub, "html").get(&app("readme/docs")).text().contains("&lt;docs&gt;"));
}

#[test]
fn the_files_tell_language_and_licence() {
    let hub = hub(FILES);
    hub.get(APP).is(200, json!({"language": "Rust", "license": {"spdx_id": "MIT"}, "size": 0}));
    hub.get(&app("license")).is(200, json!({"path": "LICENSE", "license": {"key": "mit"}}));
    hub.put(&app("contents/app.py"), json!({"message": "Python", "content": "IyMj".repeat(1000)}))
        .ok();
    hub.get(APP).is(200, json!({"language": "Python", "size": 3}));
    assert_eq!(hub.get(&app("languages")).text(), r#"{"Python":3000,"Rust":63,"Shell":5}"#);
    hub.get(&app("hash-algorithm")).is(200, json!({"hash_algorithm": "sha1"}));
}

#[test]
fn large_files_and_folders_are_cut() {
    let hub = hub("");
    hub.sh("git clone -q https://github.com/acme/app .; head -c 1100000 /dev/zero > big; mkdir many; touch many/{1..1001}
        git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),lib
        git config -f .gitmodules submodule.lib.path lib; git config -f .gitmodules submodule.lib.url https://github.com/acme/lib
        git add big many .gitmodules; git commit -qm Much; git push -q").ok();
    media(&hub, "object")
        .get(&app("contents/big"))
        .is(200, json!({"content": "", "encoding": "none", "size": 1_100_000}));
    assert_eq!(media(&hub, "raw").get(&app("contents/big")).bytes.len(), 1_100_000);
    media(&hub, "html")
        .get(&app("contents/big"))
        .is(403, json!({"errors": [{"code": "too_large"}]}));
    assert_eq!(hub.get(&app("contents/many")).ok().as_array().unwrap().len(), 1000);

    hub.get(&app("contents/lib"))
        .is(200, json!({"type": "submodule", "submodule_git_url": "https://github.com/acme/lib"}));
    assert_eq!(hub.get(&app("contents")).ok()[3]["type"], "file");
    assert_eq!(
        hub.header("x-github-api-version", "2026-03-10").get(&app("contents")).ok()[3]["type"],
        "submodule"
    );

    let files = |path: &str| hub.get(&app(path)).ok()["files"].as_array().map(Vec::len);
    assert_eq!([files("commits/main"), files("commits/main?page=4")], [Some(300), Some(104)]);
    assert_eq!(
        [files("compare/main~1...main"), files("compare/main~1...main?page=2")],
        [Some(300), None]
    );
}

#[test]
fn a_write_must_name_the_blob_that_it_replaces() {
    let hub = hub(FILES);
    let (url, wrong) = (app("contents/run.sh"), "1".repeat(40));
    let blob = hub.get(&url).ok()["sha"].clone();
    hub.put(&url, json!({"message": "m", "content": "YQ=="}))
        .refuses(422, "Invalid request.\n\n\"sha\" wasn't supplied.");
    hub.put(&url, json!({"message": "m", "content": "YQ==", "sha": wrong}))
        .refuses(409, &format!("run.sh does not match {wrong}"));
    hub.put(&url, json!({"message": "m", "content": "not base64!", "sha": blob}))
        .refuses(422, "content is not valid Base64");
    hub.put(&url, json!({"message": "m", "content": "", "branch": "absent"}))
        .refuses(404, "Branch absent not found");
    hub.user("reader").put(&url, json!({"message": "m", "content": "", "sha": blob})).status(403);
    assert!(hub.effects().is_empty());

    let dee = json!({"name": "Dee", "email": "dee@example.com"});
    let body = json!({"message": "Edit", "content": "YQ==\n", "sha": blob, "committer": dee});
    let edited = hub.put(&url, body).is(200, json!({"commit": {"author": dee, "message": "Edit"}}));
    assert!(
        hub.get(&app("git/trees/main"))
            .each("/tree", "mode")
            .as_array()
            .unwrap()
            .contains(&json!("100755"))
    );
    let body = json!({"message": "Add", "content": "", "sha": wrong, "branch": "feature/x"});
    hub.put(&app("contents/new/a b.txt"), body).is(201, json!({"content": {"name": "a b.txt"}}));

    let delete = |sha| hub.send("DELETE", &url, json!({"message": "Drop", "sha": sha}).to_string());
    delete(&blob).status(409);
    delete(&edited["content"]["sha"]).is(200, json!({"content": null}));
    delete(&blob).status(404);
    assert_eq!(asked(&hub), ["push"; 3]);
}

#[test]
fn a_protected_branch_takes_no_file() {
    let hub = hub("    protection: {main: {approvals: 1}}");
    hub.user("bob").put(&app("contents/a"), json!({"message": "m", "content": ""})).status(409);
}

#[test]
fn raw_files_of_a_private_repository_need_a_token() {
    let hub = hub(FILES);
    let raw = |client: &Client, path: &str| {
        client.get(&format!("https://raw.githubusercontent.com/acme/{path}"))
    };
    for revision in ["feature/x", "refs/heads/feature/x", &sha(&hub, "feature/x")] {
        assert_eq!(raw(&hub.anonymous(), &format!("app/{revision}/README.md")).text(), "changed");
    }
    assert_eq!(raw(&hub, "secret/HEAD/key.txt").text(), "hush");
    assert_eq!(raw(&hub.user("carol"), "secret/main/key.txt").status(404).text(), "404: Not Found");
    let url = hub.get("/repos/acme/secret/contents/key.txt").ok()["download_url"]
        .as_str()
        .unwrap()
        .to_owned();
    assert_eq!(hub.anonymous().get(&url).text(), "hush");
    hub.anonymous().get(&format!("{url}0")).status(404);
    hub.advance(3600);
    hub.anonymous().get(&url).status(404);
    assert_eq!(hub.sh("curl -fsSL https://github.com/acme/app/raw/v1.0/run.sh").ok(), "true");
}

#[test]
fn archives_come_from_codeload() {
    let hub = hub(FILES);
    let head = sha(&hub, "main");
    let location = hub.get(&app("tarball")).status(302).header("location").to_owned();
    assert_eq!(location, "https://codeload.github.com/acme/app/legacy.tar.gz/refs/heads/main");
    let script = format!(
        "gh api repos/acme/app/tarball/main > a.tgz; tar xzf a.tgz; cd acme-app-{head:.7}; ./run.sh; cat src/up; cd ..
        zcat a.tgz > a.tar; git get-tar-commit-id < a.tar
        gh api repos/acme/secret/zipball > s.zip; python3 -m zipfile -e s.zip s; cat s/acme-secret-*/key.txt; echo
        curl -fsSL https://github.com/acme/app/archive/refs/tags/v1.0.tar.gz | tar tz | sed -n 1p
        curl -fsSL $GH_SIM_URL/acme/app/archive/feature/x.tar.gz | tar xzO app-feature-x/README.md"
    );
    assert_eq!(hub.sh(&script).ok(), format!("# App\n{head}\nhush\napp-1.0/\nchanged"));
    hub.anonymous().get("https://codeload.github.com/acme/secret/zip/main").status(404);
    hub.get(hub.get(&app("zipball/absent")).header("location")).status(404);
}
