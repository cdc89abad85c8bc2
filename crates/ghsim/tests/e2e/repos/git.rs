//! The real git against github.com.

use ghsim::FindingKind;

use super::{app, asked, hub, sha};
use crate::support::{Hub, assert_has, json};

const HISTORY: &str = "
    commits: [One, {message: Two, files: {a.txt: two}}, {message: Three, files: {a.txt: three}}]
    tags: {v1: {message: First}}
    pulls: [{title: Topic, head: topic, files: {b.txt: b}}]";

fn cloned(repo: &str) -> Hub {
    let hub = hub(repo);
    hub.sh("git clone -q https://github.com/acme/app .").ok();
    hub
}

fn as_user(name: &str, repo: &str) -> String {
    format!("https://x-access-token:$GH_SIM_TOKEN_{name}@github.com/acme/{repo}.git")
}

#[test]
fn clones_are_whole_shallow_or_partial_in_both_protocols() {
    let hub = hub(HISTORY);
    for version in [0, 2] {
        let script = format!(
            "rm -rf whole shallow partial; git config --global protocol.version {version}
            git clone -q git@github.com:acme/app.git whole; git -C whole fsck --no-progress; git -C whole describe
            git clone -q --depth 1 https://github.com/ACME/app shallow; git -C shallow rev-list --count HEAD
            git -C shallow fetch -q --unshallow; git -C shallow rev-list --count HEAD
            git -C shallow fetch -q origin pull/1/merge; git -C shallow show FETCH_HEAD:b.txt; echo
            git clone -q --filter=blob:none $GH_SIM_URL/acme/app.git partial
            git -C partial rev-list --objects --missing=print HEAD | grep -c '^?'; git -C partial show HEAD~:a.txt"
        );
        assert_eq!(hub.sh(&script).ok(), "v1\n1\n3\nb\n1\ntwo");
    }
    assert!(hub.effects().is_empty());
}

#[test]
fn a_large_request_comes_gzipped() {
    let hub = hub("    branches: {b: {commits: [{repeat: 40, id: 'c{{n}}', message: 'C{{n}}'}]}}");
    let script = "git clone -q https://github.com/acme/app a; cd a
        git push -q origin $(for n in $(seq 39); do echo origin/b~$n:refs/heads/b$n; done) 2>/dev/null
        GIT_TRACE_CURL=1 git clone -q https://github.com/acme/app ../b 2>&1 | grep -c 'Content-Encoding: gzip'
        git -C ../b branch -r | grep -c origin/b";
    assert_eq!(hub.sh(script).ok(), "1\n40");
}

#[test]
fn a_push_moves_refs_and_pull_requests() {
    let hub = cloned(HISTORY);
    hub.sh("git switch -qc notes; echo hi > notes.md; git add .; git commit -qm Notes; git push origin notes")
        .exits(0)
        .says("https://github.com/acme/app/pull/new/notes");
    let push = serde_json::to_value(&hub.effects()[0]).unwrap();
    assert_has(
        &push,
        &json!({"event": "push", "actor": "alice", "ref": "refs/heads/notes", "content": {"notes.md": "hi\n"}}),
    );

    let head = hub.sh("git push -qf origin notes:topic; git rev-parse HEAD").ok();
    hub.get(&app("pulls/1")).is(200, json!({"head": {"sha": head}}));
    hub.sh("git push -q origin :notes").ok();
    hub.get(&app("branches/notes")).refuses(404, "Branch not found");
    assert_eq!(asked(&hub), ["push"; 3]);
    assert!(hub.events().contains(&"pull_request.synchronize".into()));
    assert!(hub.findings(FindingKind::RefusedWrite).is_empty());
}

#[test]
fn access_is_refused_in_githubs_words() {
    let hub = cloned("");
    let greeting = |repo: &str| {
        format!("https://github.com/acme/{repo}.git/info/refs?service=git-upload-pack")
    };
    hub.anonymous().get(&greeting("app")).status(200);
    for repo in ["secret", "absent"] {
        assert_eq!(
            hub.anonymous().get(&greeting(repo)).status(401).header("www-authenticate"),
            "Basic realm=\"GitHub\""
        );
        hub.sh(&format!("git ls-remote {}", as_user("CAROL", repo)))
            .fails_with("remote: Repository not found.");
    }
    hub.sh("git ls-remote https://github.com/acme/secret").exits(0).says("refs/heads/main");
    hub.sh("git push https://me:ghp_wrong@github.com/acme/app HEAD:x")
        .fails_with("Invalid username or token");
    hub.sh(&format!("git push {} HEAD:x", as_user("CAROL", "app")))
        .fails_with("Permission to acme/app.git denied to carol.");
    hub.sh(&format!("git push {} HEAD:x", as_user("READER", "secret")))
        .fails_with("Write access to repository not granted.");
    assert_eq!(hub.findings(FindingKind::RefusedWrite).len(), 3);

    hub.patch(super::APP, json!({"archived": true})).ok();
    hub.sh("git push origin HEAD:x").fails_with("This repository was archived so it is read-only.");
}

#[test]
fn a_refused_push_leaves_nothing() {
    let hub = cloned(&format!("{HISTORY}\n    protection: {{main: {{approvals: 1}}}}"));
    let commit = hub.sh("echo new > a.txt; git commit -qam New; git rev-parse HEAD").ok();
    let bob = as_user("BOB", "app");
    hub.sh(&format!("git push {bob} main"))
        .says("GH006: Protected branch update failed for refs/heads/main.")
        .fails_with("(protected branch hook declined)");
    hub.sh(&format!("git push --atomic {bob} main:side main"))
        .fails_with("main -> side (atomic push failure)");
    hub.sh("git push -f origin HEAD:refs/pull/1/head").fails_with("(deny updating a hidden ref)");
    hub.sh("git push origin :main")
        .fails_with("(refusing to delete the current branch: refs/heads/main)");
    hub.get(&app(&format!("git/commits/{commit}"))).status(404);
    assert!(hub.effects().is_empty());

    hub.sh(&format!("git push {bob} main:side main")).fails_with("[new branch]");
    assert_eq!(sha(&hub, "side"), commit);
}

#[test]
fn a_push_that_lost_a_race_is_refused() {
    let hub = cloned(HISTORY);
    let before = sha(&hub, "main");
    let script = "echo 'gh api -X PUT repos/acme/app/contents/race -f message=Race -f content= --silent' > .git/hooks/pre-push
        chmod +x .git/hooks/pre-push; git commit -q --allow-empty -m Late; git push -f";
    hub.sh(script).fails_with(&format!("but expected {before}"));
    hub.get(&app("commits/main")).is(200, json!({"commit": {"message": "Race"}}));
}

#[test]
fn changing_a_workflow_takes_its_own_right() {
    let hub = cloned("");
    hub.sh("mkdir -p .github/workflows; echo 'name: x' > .github/workflows/x.txt; git add .; git commit -qm CI").ok();
    let push = |name, branch| hub.sh(&format!("git push {} HEAD:{branch}", as_user(name, "app")));
    push("CI", "a").fails_with("refusing to allow a GitHub App to create or update workflow `.github/workflows/x.txt` without `workflows` permission");
    push("NARROW", "a").fails_with("without `workflow` scope");
    let file = json!({"message": "CI", "content": ""});
    hub.user("ci")
        .put(&app("contents/.github/workflows/y.yml"), file.clone())
        .refuses(403, "Resource not accessible by integration");
    hub.user("narrow").put(&app("contents/.github/workflows/y.yml"), file).status(404);
    assert_eq!(hub.findings(FindingKind::RefusedWrite).len(), 4);

    push("ALICE", "a").ok();
    push("CI", "b").ok();

    let loose = hub.sh("git rev-parse HEAD; git push -q origin :a :b").ok();
    let release = json!({"tag_name": "v1", "target_commitish": loose});
    hub.user("narrow").post(&app("releases"), release.clone()).status(404);
    hub.post(&app("releases"), release).status(201);
}

#[test]
fn the_first_branch_pushed_becomes_the_default() {
    let hub = hub("");
    hub.sh("git clone https://github.com/acme/empty .").exits(0).says("empty repository");
    hub.sh("git switch -qc trunk; git commit -q --allow-empty -m First; git push -q origin trunk trunk:zzz").ok();
    hub.get("/repos/acme/empty").is(200, json!({"default_branch": "trunk"}));
}

#[test]
fn no_temporary_folder_outlives_the_server() {
    let script = "mkdir tmp; TMPDIR=$PWD/tmp ghsim exec -- sh -c 'git clone -q https://github.com/acme/app; ls tmp | grep -c ghsim-git'; ls -A tmp";
    assert_eq!(crate::support::Folder::new().sh(script).ok(), "1");
}
