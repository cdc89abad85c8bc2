//! The life of a repository.

use super::{APP, app, asked, hub, sha};
use crate::support::{assert_has, json};

#[test]
fn gh_views_and_clones_a_repository() {
    let hub = hub(r##"
    description: An <app>
    settings: {topics: [cli]}
    releases: [v1]
    files:
      README.md: "# Welcome"
      LICENSE: Apache-2.0
      main.go: package main
      SECURITY.md: Tell us
      CODE_OF_CONDUCT.md: Contributor Covenant
      .github/FUNDING.yml: "github: [alice]""##);
    hub.sh("gh repo view acme/app").exits(0).says("An <app>").says("# Welcome");
    let all = hub.sh(r#"gh repo view acme/app --json "$( (gh repo view --json 2>&1 || true) | sed -n 's/^  //p' | paste -sd,)""#).json();
    let expected = json!({
        "defaultBranchRef": {"name": "main"}, "licenseInfo": {"key": "apache-2.0"}, "languages": [{"size": 12, "node": {"name": "Go"}}],
        "latestRelease": {"tagName": "v1"}, "repositoryTopics": [{"name": "cli"}], "isSecurityPolicyEnabled": true,
        "codeOfConduct": {"key": "contributor_covenant"}, "fundingLinks": [{"platform": "GITHUB", "url": "https://github.com/alice"}],
        "viewerPermission": "ADMIN", "visibility": "PUBLIC",
    });
    assert_has(&all, &expected);
    assert_eq!(hub.sh("gh repo clone acme/secret -- -q; cat secret/key.txt").ok(), "hush");
    assert_eq!(
        hub.sh(
            "gh repo list acme --visibility public --json name -q 'map(.name) | sort | join(\",\")'"
        )
        .ok(),
        "app,empty"
    );
}

#[test]
fn gh_takes_a_repository_from_creation_to_deletion() {
    let hub = hub("");
    let script = "git init -qb trunk new; cd new; echo a > a; git add .; git commit -qm A
        gh repo create acme/new --private -d Fresh --team core --source . --push
        gh repo edit --add-topic one,two --enable-discussions --enable-auto-merge --homepage https://example.com --enable-wiki=false
        gh repo edit --visibility public --accept-visibility-change-consequences --template
        gh repo rename newer --yes; gh repo archive --yes";
    hub.sh(script).ok();
    let expected = json!({
        "default_branch": "trunk", "description": "Fresh", "topics": ["one", "two"], "has_discussions": true,
        "allow_auto_merge": true, "has_wiki": false, "private": false, "archived": true,
    });
    hub.get("/repos/acme/newer").is(200, expected);
    assert_eq!(hub.get("/repos/acme/newer/labels").ok().as_array().unwrap().len(), 9);
    hub.patch("/repos/acme/newer", json!({"description": "x"}))
        .refuses(403, "Repository was archived so is read-only.");

    hub.sh("gh repo unarchive acme/newer --yes; gh repo create copy --public --template acme/newer; gh repo delete acme/newer --yes").ok();
    hub.get("/repos/acme/newer").status(404);
    hub.get("/repos/alice/copy/commits")
        .is(200, json!([{"commit": {"message": "Initial commit"}}]));
    hub.get("/repos/alice/copy/contents/a").status(200);
    hub.sh("gh repo create copy --public").fails_with("Name already exists on this account");
    for event in ["created", "edited", "publicized", "renamed", "archived", "unarchived", "deleted"]
    {
        assert!(asked(&hub).contains(&format!("repository.{event}")), "{event}");
    }
}

#[test]
fn creation_takes_a_right_and_a_free_name() {
    let hub = hub("    settings: {is_template: true}\n    branches: [dev]");
    let body = json!({"name": "my app!", "description": "Mine", "auto_init": true, "private": true, "allow_rebase_merge": false});
    hub.user("bob").post("/user/repos", body).is(201, json!({"full_name": "bob/my-app-", "allow_rebase_merge": false, "permissions": {"admin": true}}));
    hub.user("bob").get("/repos/bob/my-app-/readme").is(200, json!({"size": 15}));
    let taken = json!({"message": "Repository creation failed.", "errors": [{"field": "name", "message": "name already exists on this account"}]});
    hub.post("/orgs/acme/repos", json!({"name": "APP"})).is(422, taken);
    hub.user("carol").post("/orgs/acme/repos", json!({"name": "x"})).status(403);
    hub.user("ci")
        .post("/user/repos", json!({"name": "x"}))
        .refuses(403, "Resource not accessible by integration");
    hub.post("/orgs/acme/repos", json!({"name": "x", "visibility": "private"}))
        .is(201, json!({"private": true}));
    hub.post("/user/repos", json!({"name": "y", "gitignore_template": "Zephir"})).status(501);
    assert_eq!(hub.take_unsupported().len(), 1);

    let body = json!({"name": "z", "owner": "acme", "include_all_branches": true});
    hub.post(&app("generate"), body).is(201, json!({"template_repository": {"name": "app"}}));
    assert_eq!(hub.get("/repos/acme/z/branches").each("", "name"), json!(["dev", "main"]));
    hub.post("/repos/acme/z/generate", json!({"name": "w"})).status(404);
}

#[test]
fn settings_are_checked_and_take_an_admin() {
    let hub = hub("    branches: [dev]");
    hub.user("bob").patch(APP, json!({"description": "x"})).status(404);
    hub.patch(APP, json!({"default_branch": "absent"}))
        .is(422, json!({"errors": [{"field": "default_branch"}]}));
    hub.patch(APP, json!({"allow_merge_commit": false, "allow_squash_merge": false, "allow_rebase_merge": false})).status(422);
    hub.patch(APP, json!({"squash_merge_commit_message": "BLANK"})).status(422);
    hub.put(&app("topics"), json!({"names": ["no spaces"]})).status(422);
    hub.user("narrow").delete(APP).refuses(403, "Must have admin rights to Repository.");
    hub.patch(APP, json!({"name": "app", "has_issues": true})).ok();
    assert!(hub.effects().is_empty());

    hub.patch(APP, json!({"default_branch": "dev"})).is(200, json!({"default_branch": "dev"}));
    assert_eq!(hub.effects()[0].facts["settings"], json!({"default_branch": "dev"}));
    hub.put(&app("topics"), json!({"names": ["Rust", "rust"]})).ok();
    hub.get(&app("topics")).is(200, json!({"names": ["rust"]}));
}

#[test]
fn a_former_name_redirects_until_it_is_taken() {
    let hub = hub("");
    let id = hub.patch(APP, json!({"name": "next"})).ok()["id"].clone();
    let url = format!("https://api.github.com/repositories/{id}");
    let moved = hub.get(&app("labels?per_page=1")).status(301);
    assert_eq!(moved.header("location"), format!("{url}/labels?per_page=1"));
    hub.patch(APP, json!({"description": "x"}))
        .is(307, json!({"message": "Moved Permanently", "url": url}));
    let script = "gh api repos/acme/app -q .name; gh repo view acme/app --json name -q .name; git ls-remote https://github.com/acme/app | wc -l";
    assert_eq!(hub.sh(script).ok(), "next\nnext\n2");

    hub.post("/repos/acme/next/transfer", json!({"new_owner": "nobody"}))
        .refuses(422, "Invalid new_owner");
    hub.post("/repos/acme/next/transfer", json!({"new_owner": "alice"}))
        .is(202, json!({"full_name": "acme/next"}));
    hub.get(&url).is(200, json!({"full_name": "alice/next"}));
    hub.post("/orgs/acme/repos", json!({"name": "app"})).ok();
    assert_ne!(hub.get(APP).status(200).json["id"], id);
}

#[test]
fn a_fork_shares_history_and_follows_its_parent() {
    let hub = hub("    branches: [dev]");
    let carol = hub.user("carol");
    hub.sh("GH_TOKEN=$GH_SIM_TOKEN_CAROL gh repo fork acme/app --default-branch-only").ok();
    carol.post(&app("forks"), json!({})).is(202, json!({"full_name": "carol/app", "fork": true, "has_issues": false, "source": {"forks_count": 1}}));
    hub.get(&app("forks")).is(200, json!([{"full_name": "carol/app"}]));
    hub.post("/repos/acme/empty/forks", json!({})).status(403);

    let write = |repo: &str, path: &str, content: &str| {
        let client = if repo == "acme" { &*hub } else { &carol };
        client
            .put(
                &format!("/repos/{repo}/app/contents/{path}"),
                json!({"message": "m", "content": content}),
            )
            .ok();
    };
    let sync =
        |branch: &str| carol.post("/repos/carol/app/merge-upstream", json!({"branch": branch}));
    sync("dev").refuses(404, "Branch not found");
    sync("main").is(200, json!({"merge_type": "none", "base_branch": "acme:main"}));
    write("acme", "a", "");
    hub.sh("GH_TOKEN=$GH_SIM_TOKEN_CAROL gh repo sync carol/app").ok();
    carol.get("/repos/carol/app/commits/main").is(200, json!({"sha": sha(&hub, "main")}));
    write("acme", "b", "");
    write("carol", "c", "");
    sync("main").is(200, json!({"merge_type": "merge"}));
    hub.get(&app("compare/main...carol:main")).is(200, json!({"ahead_by": 2}));
    write("acme", "d", "YQ==");
    write("carol", "d", "Yg==");
    sync("main").refuses(409, "There are merge conflicts");

    carol.post(&app("pulls"), json!({"title": "T", "head": "carol:main", "base": "main"})).ok();
    carol.delete("/repos/carol/app").status(204);
    hub.get(&app("pulls/1")).is(200, json!({"state": "closed", "head": {"repo": null}}));
    hub.sh("gh pr view 1 -R acme/app --json headRepository,state,commits").exits(0).says("CLOSED");
}

#[test]
fn a_public_fork_outlives_its_parent() {
    let hub = hub("");
    for user in ["bob", "carol"] {
        hub.user(user).post(&app("forks"), json!({"name": "copy"})).status(202);
    }
    hub.delete(APP).status(204);
    hub.get("/repos/bob/copy").is(200, json!({"fork": false}));
    hub.get("/repos/carol/copy").is(200, json!({"parent": {"full_name": "bob/copy"}}));
    hub.get("/repos/carol/copy/readme").status(200);
}

#[test]
fn lists_hold_what_the_caller_may_see() {
    let hub = hub("");
    let bob = hub.user("bob");
    bob.post("/user/repos", json!({"name": "own"})).ok();
    assert_eq!(
        hub.get("/orgs/acme/repos?sort=full_name").each("", "name"),
        json!(["app", "empty", "secret"])
    );
    assert_eq!(
        bob.get("/orgs/acme/repos?sort=full_name&direction=desc").each("", "name"),
        json!(["empty", "app"])
    );
    assert_eq!(hub.get("/orgs/acme/repos?type=private").each("", "name"), json!(["secret"]));
    assert_eq!(bob.get("/user/repos").each("", "full_name"), json!(["acme/app", "bob/own"]));
    assert_eq!(bob.get("/user/repos?affiliation=collaborator").each("", "name"), json!(["app"]));
    bob.get("/user/repos?type=owner&visibility=all").status(422);
    assert_eq!(hub.anonymous().get("/users/bob/repos").each("", "name"), json!(["own"]));
}
