//! The subcommands and flags of `gh repo` and `gh release` that no other test needs on its way.

use super::{APP, app, asked, hub, sha};
use crate::support::{Hub, json};

#[track_caller]
fn gh(hub: &Hub, script: &str) -> String {
    hub.sh(&format!("export GH_REPO=acme/app; {script}")).ok()
}

#[test]
fn a_new_repository_starts_with_a_licence_and_a_gitignore() {
    let hub = hub("");
    assert!(gh(&hub, "gh repo license list").contains("mit\tMIT\tMIT License"));
    assert!(
        gh(&hub, "gh repo license view mit")
            .starts_with("MIT License\n\nCopyright (c) [year] [fullname]")
    );
    assert!(gh(&hub, "gh repo gitignore list").lines().any(|name| name == "Rust"));
    assert_eq!(gh(&hub, "gh repo gitignore view Rust"), "target\ndebug");
    let script = "gh repo create new --public --add-readme -l mit -g Rust --disable-issues --disable-wiki -h https://example.com --clone >&2
        ls -A new; sed -n 3p new/LICENSE";
    assert_eq!(
        gh(&hub, &format!("export LC_ALL=C; {script}")),
        ".git\n.gitignore\nLICENSE\nREADME.md\nCopyright (c) 2026 Alice"
    );
    let expected = json!({"license": {"key": "mit"}, "has_issues": false, "has_wiki": false, "homepage": "https://example.com"});
    hub.get("/repos/alice/new").is(200, expected);
    hub.sh("gh repo create other --public -l nonsense").fails_with("unknown license template");
    hub.sh("gh repo create acme/other --internal").fails_with("associated with an enterprise");
}

#[test]
fn a_template_gives_all_its_branches_on_request() {
    let hub = hub("    settings: {is_template: true}\n    branches: {next: {files: {b: b}}}");
    gh(&hub, "gh repo create acme/copy --private -p acme/app --include-all-branches");
    assert_eq!(hub.get("/repos/acme/copy/branches").each("", "name"), json!(["main", "next"]));
}

#[test]
fn gh_reads_and_lists_repositories_without_a_clone() {
    let hub = hub(r#"    settings: {topics: [web]}
    files: {README.md: Main, src/a.py: "x = 1\n"}
    branches: {next: {files: {README.md: Next, b.txt: b}}}"#);
    assert_eq!(gh(&hub, "gh repo read-dir src"), "file\ta.py\t100644\t6");
    assert_eq!(
        gh(
            &hub,
            "gh repo read-dir --ref next --json name,type -q '[.entries[].name] | join(\" \")'"
        ),
        "README.md b.txt src"
    );
    assert_eq!(gh(&hub, "gh repo read-file b.txt --ref next"), "b");
    assert_eq!(
        gh(&hub, "touch out; gh repo read-file src/a.py -o out --clobber; cat out"),
        "x = 1"
    );
    assert!(gh(&hub, "gh repo view acme/app --branch next").ends_with("Next"));
    let names =
        |flags: &str| gh(&hub, &format!("gh repo list acme {flags} --json name -q '.[].name'"));
    assert_eq!(names("--language python --topic web --no-archived --source --limit 5"), "app");
    assert_eq!(names("--fork") + &names("--archived") + &names("--language go"), "");
}

#[test]
fn gh_edits_every_setting() {
    let hub = hub("    private: true\n    settings: {topics: [old]}\n    branches: [next]");
    gh(
        &hub,
        "gh repo edit acme/app -d Fresh --default-branch next --remove-topic old --allow-forking=false --allow-update-branch \
         --delete-branch-on-merge --enable-issues=false --enable-projects=false --enable-merge-commit=false \
         --enable-rebase-merge=false --enable-squash-merge --squash-merge-commit-message pr-title-description
        gh repo edit acme/app --enable-advanced-security --enable-secret-scanning
        gh repo edit acme/app --enable-secret-scanning-push-protection",
    );
    let on = json!({"status": "enabled"});
    let expected = json!({
        "description": "Fresh", "default_branch": "next", "topics": [], "allow_forking": false, "allow_update_branch": true,
        "delete_branch_on_merge": true, "has_issues": false, "has_projects": false, "allow_merge_commit": false,
        "allow_rebase_merge": false, "squash_merge_commit_title": "PR_TITLE", "squash_merge_commit_message": "PR_BODY",
        "security_and_analysis": {"advanced_security": on, "secret_scanning": on, "secret_scanning_push_protection": on},
    });
    hub.get(APP).is(200, expected);
    assert!(hub.user("bob").get(APP).ok().get("security_and_analysis").is_none());
    hub.patch(APP, json!({"visibility": "internal"})).status(422);
}

#[test]
fn a_fork_is_cloned_with_its_upstream_and_kept_in_step() {
    let hub = hub("    branches: [next]");
    let script = "gh repo fork acme/app --fork-name mine --clone -- -q >&2; cd mine; git remote
        gh repo set-default acme/app; gh repo set-default --view; gh repo set-default --unset; cd ..
        gh repo clone alice/mine two -u source -- -q; git -C two remote
        gh repo clone alice/mine three --no-upstream -- -q; git -C three remote
        git clone -q https://github.com/acme/app; cd app
        gh repo fork --org acme --fork-name twin --remote --remote-name twin >&2; git remote get-url twin";
    assert_eq!(
        hub.sh(script).ok(),
        "origin\nupstream\nacme/app\norigin\nsource\norigin\nhttps://github.com/acme/twin.git"
    );
    for (repo, path) in [("acme/app", "a"), ("alice/mine", "b")] {
        hub.put(&format!("/repos/{repo}/contents/a"), json!({"message": path, "content": if path == "a" { "YQ==" } else { "Yg==" }, "branch": "next"})).ok();
    }
    hub.sh("gh repo sync alice/mine -b next").fails_with("diverging changes");
    hub.sh("gh repo sync alice/mine -b next --source acme/app --force").ok();
    hub.get("/repos/alice/mine/branches/next")
        .is(200, json!({"commit": {"sha": sha(&hub, "next")}}));
    assert_eq!(
        hub.sh("cd app; gh repo sync -b next -s acme/app; git rev-parse next").ok(),
        sha(&hub, "next")
    );
}

#[test]
fn a_transfer_to_another_user_waits_for_them() {
    let hub = hub("");
    hub.post(&app("transfer"), json!({"new_owner": "bob"})).status(202);
    hub.get(APP).is(200, json!({"full_name": "acme/app"}));
    assert_eq!(asked(&hub), ["repository.transfer_requested"]);
}

#[test]
fn keys_and_autolinks_come_from_the_world_and_from_flags() {
    let key = |letter: &str| format!("ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI{}", letter.repeat(43));
    let hub = hub(&format!(
        "    deploy_keys: ['{} old']\n    autolinks: {{OLD-: 'https://example.com/<num>'}}",
        key("A")
    ));
    hub.folder.write("key.pub", key("B"));
    gh(
        &hub,
        "gh repo deploy-key add key.pub -w -t new; gh repo autolink create NEW- 'https://example.com/<num>' --numeric",
    );
    hub.get(&app("keys")).is(
        200,
        json!([{"title": "old", "read_only": true}, {"title": "new", "read_only": false}]),
    );
    hub.get(&app("autolinks")).is(
        200,
        json!([{"key_prefix": "OLD-", "is_alphanumeric": true}, {"is_alphanumeric": false}]),
    );
}

#[test]
fn a_release_takes_its_notes_from_a_tag_a_file_or_the_history() {
    let hub = hub("    commits: [{id: old, files: {a: a}}]
    releases: [{tag: v1, target: old, assets: {a.txt: one}}]
    tags: {v2: {target: main, message: Tagged}}
    pulls: [{title: Add search, state: merged}]");
    hub.folder.write("notes.md", "Filed");
    hub.sh("git clone -q https://github.com/acme/app; cd app; gh release create v2 --notes-from-tag --verify-tag --fail-on-no-commits").ok();
    hub.sh("gh release create v9 -R acme/app --verify-tag -n No")
        .fails_with("doesn't exist in the repo");
    hub.sh("gh release create v9 -R acme/app --fail-on-no-commits -n No")
        .fails_with("no new commits");
    gh(
        &hub,
        "gh release create v3 --generate-notes --notes-start-tag v1 --target main -p --latest=false; gh release create v4 -d -F notes.md",
    );
    let body = |tag: &str| gh(&hub, &format!("gh release view {tag} --json body -q .body"));
    assert_eq!([body("v2"), body("v4")], ["Tagged", "Filed"]);
    assert!(body("v3").contains("Add search"));
    let tags = |flags: &str| {
        gh(
            &hub,
            &format!("gh release list {flags} --json tagName -q 'map(.tagName) | join(\" \")'"),
        )
    };
    assert_eq!(tags("--exclude-drafts --exclude-pre-releases --order asc"), "v1 v2");
    gh(
        &hub,
        "gh release edit v4 --tag v5 --target main -t Five -n Edited --prerelease --draft=false",
    );
    hub.get(&app("releases/tags/v5"))
        .is(200, json!({"name": "Five", "body": "Edited", "prerelease": true}));
    let script = "echo mine > a.txt; gh release download v1 --skip-existing; cat a.txt; gh release download v1 --clobber; cat a.txt";
    assert_eq!(gh(&hub, script), "mine\none");
    // Only an immutable release is attested, and a world has none.
    hub.sh("gh release verify v1 -R acme/app").fails_with("no attestations");
    hub.sh("gh release verify-asset v1 a.txt -R acme/app").fails_with("no attestations");
}
