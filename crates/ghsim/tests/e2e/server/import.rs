//! `world import`, with a second world in GitHub's place.

use ghsim::Via;

use crate::support::{Hub, Value, json};

const UPSTREAM: &str = r##"
users: {alice: {name: Alice Ames, email: alice@example.com}, bob: {}}
repos:
  acme/app:
    private: true
    description: The app
    settings: {allow_rebase_merge: false, topics: [demo]}
    collaborators: {bob: write}
    files: {README.md: "# App\n", src/a.txt: "1\n2\n3\n", logo.png: {base64: AAEC/w==}, .github/workflows/ci.yml: "on: push\n"}
    commits: [{message: "Thank carol\n\nCo-authored-by: Alice Ames <alice@example.com>", files: {b.txt: b}, author: bob}]
    branches: {next: {files: {n.txt: n}}}
    tags: {v0: {message: First}}
    labels: [bug, {name: "area: docs", color: "000000", description: "yes"}]
    milestones: [{title: "1.10", due: 2026-03-01}]
    issues:
      - {title: "no", author: carol, created: -20d, labels: [{name: bug, by: bob, at: -19d}], assignees: [bob], milestone: "1.10",
         body: "Hi @alice,\n\n  indented # not a comment\n", reactions: {+1: 2},
         comments: [{repeat: 120, author: bob, body: "Comment {{n}}"}, {author: "helper[bot]", body: "a\r\nb\u2028\t\"c\" "}]}
      - {title: "Fixes: #1 {x}", created: -9d, state: closed, closed: -8d, reason: not_planned, locked: true}
    pulls:
      - {title: Merged, author: bob, created: -7d, closed: -6d, state: merged, files: {m.txt: m}, head: reused}
      - {title: Squashed, author: carol, fork: true, created: -6d, closed: -5d, merge_method: squash, files: {s.txt: s}}
      - {title: Dropped, author: bob, created: -4d, closed: -3d, files: {d.txt: d}}
      - title: Open
        author: bob
        created: -2d
        commits: [{id: early, files: {src/a.txt: "1\ntwo\n3\n"}}, {files: {src/a.txt: "1\nzwei\n3\n", o.txt: o}}]
        reviewers: [dave]
        reviews: [{author: alice, state: changes_requested, body: Not yet}]
        threads:
          - {path: o.txt, line: 1, resolved: true, comments: [Why?, {author: bob, body: Because}]}
          - {path: src/a.txt, line: 2, commit: early, comments: [Outdated]}
        checks: {lint: success, test: {conclusion: failure, log: "1 != 2\n"}, scan: {app: scanner, status: in_progress}}
        statuses: {ci/legacy: pending}
      - {title: Draft, author: carol, fork: true, head: main, draft: true, created: -1d, files: {f.txt: f}}
    releases: [{tag: v1, name: One, body: Notes, published: -1d, assets: {app.bin: {base64: AAE=}}}, {tag: v2, draft: true}]"##;

/// Reads whose answers hold no id and no time of the last update.
const READS: &str = r#"
export GH_REPO=acme/app
gh api repos/acme/app -q '[.private, .description, .default_branch, .topics, .allow_rebase_merge]'
gh label list --json name,color,description
gh api 'repos/acme/app/issues?state=all' -q '.[] | [.number, .title, .body, .user.login, .state, .state_reason, .created_at, .closed_at,
  .locked, .comments, [.labels[].name], [.assignees[].login], .milestone.title, .milestone.due_on, .reactions["+1"]]'
gh api --paginate repos/acme/app/issues/1/comments -q '.[] | [.user.login, .created_at, .body]'
gh api repos/acme/app/issues/1/events -q '.[] | select(.event == "labeled") | [.actor.login, .created_at]'
for n in 3 4 5 6 7; do
  gh api repos/acme/app/pulls/$n -q '[.head.label, .head.sha, .base.ref, .merged, .merged_at, .merged_by.login, .draft, .commits,
    .additions, (select(.merged) | .merge_commit_sha), [.requested_reviewers[].login]]'
  gh pr diff $n
done
gh api repos/acme/app/pulls/6/reviews -q '.[] | [.user.login, .state, .body]'
gh api repos/acme/app/pulls/6/comments -q '.[] | [.user.login, .path, .line, .original_line, .body]'
gh api graphql -f query='{repository(owner:"acme",name:"app"){pullRequest(number:6){reviewThreads(first:9){nodes{isResolved isOutdated}}}}}'
gh pr checks 6 --json name,state -q 'sort_by(.name)'
gh release list --json tagName,name,isDraft,isLatest -q 'sort_by(.tagName)'
gh release download v1 -p app.bin -O - | od -An -tx1
git ls-remote --heads --tags https://github.com/acme/app
gh api repos/acme/app/contents/logo.png -q .content
"#;

fn outline(hub: &Hub, world: &str) -> Value {
    hub.sh(&format!("ghsim world show --json {world}")).json()
}

fn numbers(hub: &Hub, options: &str) -> String {
    hub.sh(&format!("rm -rf app.*; ghsim world import acme/app {options}")).ok();
    hub.sh(
        "ghsim exec app.yaml -- gh api 'repos/acme/app/issues?state=all' -q 'map(.number) | sort'",
    )
    .ok()
}

#[test]
fn an_imported_world_answers_the_same_reads_alike() {
    let upstream = Hub::new(UPSTREAM);
    // Somebody writes what a world file would take for a placeholder, and a branch's name is used again.
    upstream.post("/repos/acme/app/issues/2/comments", json!({"body": "{{head}} {{sha.x}}"})).ok();
    upstream.sim.step("push: {branch: reused, files: {again.txt: x}}").unwrap();
    let before = upstream.sim.calls().unwrap().len();

    let ran = upstream.sh("ghsim world import acme/app").exits(0).says("wrote app.yaml");
    assert!(!ran.stderr.contains("left out"), "{}", ran.stderr);
    for call in &upstream.sim.calls().unwrap()[before..] {
        let op = call.op.as_deref().unwrap_or_default();
        let is_read = call.method.as_deref() == Some("GET")
            || op == "git/fetch"
            || call.via == Via::Graphql && op.starts_with("query.");
        assert!(is_read && call.findings.is_empty(), "{call:?}");
    }

    upstream.folder.write("reads.sh", READS);
    upstream.sh("mkdir moved; mv app.yaml app.data moved").ok();
    let copy = upstream.sh("ghsim exec moved/app.yaml -- bash -eo pipefail reads.sh").ok();
    let real = upstream.sh("bash -eo pipefail reads.sh").ok();
    copy.lines().zip(real.lines()).for_each(|(copied, real)| assert_eq!(copied, real));
    assert_eq!(copy, real);
    let script = r#"gh api repos/acme/app/issues/2/comments -q ".[].body"; gh run view --log-failed $(gh run list -L1 --json databaseId -q ".[0].databaseId")"#;
    upstream
        .sh(&format!("ghsim exec moved/app.yaml -- bash -c '{script}'"))
        .exits(0)
        .says("{{head}} {{sha.x}}")
        .says("1 != 2");
    assert!(upstream.folder.read("moved/app.yaml").contains("\nactions: {run: false}\n"));
    assert_eq!(
        upstream
            .sh(&format!("grep -rl {} moved || true", upstream.sim.token("alice").unwrap()))
            .ok(),
        ""
    );
}

#[test]
fn since_and_limit_keep_what_is_recent() {
    let upstream = Hub::new(UPSTREAM);
    assert_eq!(numbers(&upstream, "--since 100h"), "[5,6,7]");
    assert_eq!(numbers(&upstream, "--limit 2"), "[6,7]");
    assert_eq!(numbers(&upstream, "--since 12h"), "[]");
}

#[test]
fn anonymizing_leaves_no_person_in_the_world_or_its_history() {
    let upstream = Hub::new(UPSTREAM);
    let ran = upstream.sh("ghsim world import acme/app --anonymize -o w.yaml").exits(0);
    assert!(!ran.stderr.contains("left out"), "{}", ran.stderr);
    let all = upstream.sh("cat w.yaml; git -C w.data/git cat-file --batch-all-objects --batch | tr -cd '[:print:]\n'").ok();
    for person in ["alice", "Alice", "Ames", "bob", "carol", "dave", "example.com"] {
        assert!(!all.contains(person), "{person} is in {all}");
    }
    assert!(all.contains("Hi @user-1,") && all.contains("helper[bot]"), "{all}");
    let diff = "gh pr diff 6 -R acme/app";
    assert_eq!(upstream.sh(&format!("ghsim exec w.yaml -- {diff}")).ok(), upstream.sh(diff).ok());
}

#[test]
fn limits_and_failures_are_waited_out() {
    let upstream = Hub::new(
        "repos: {acme/app: {issues: [One]}}
faults:
  - {match: repos/get, kind: secondary_rate_limit, retry_after: 1, times: 1}
  - {match: issues/list-labels-for-repo, kind: rate_limit, retry_after: 0, times: 1}
  - {match: issues/list-for-repo, kind: html, times: 1}",
    );
    upstream
        .sh("ghsim world import acme/app")
        .exits(0)
        .says("waiting 1 s after the rate limit")
        .says("1 issue");
    assert_eq!(upstream.sim.findings().unwrap(), []);
}

#[test]
fn what_cannot_be_loaded_is_left_out_by_name() {
    let upstream = Hub::new(
        "repos: {acme/app: {pulls: [{title: One, files: {a: a}, threads: [{path: a, line: 1, comments: [Hi]}]}]}}
faults: [{match: pulls/list-review-comments, status: 200, body: [{id: 1, path: gone, line: 1, body: Hi}]}]",
    );
    upstream
        .sh("ghsim world import acme/app")
        .exits(0)
        .says("left out #1 threads.0: this pull request does not change `gone`");
    assert!(upstream.folder.read("app.yaml").contains("# Left out: #1 threads.0"));
    upstream.sh("ghsim exec app.yaml -- gh pr view 1").ok();
}

#[test]
fn an_empty_repository_of_a_user_needs_no_token() {
    let upstream = Hub::new("users: [alice]\nrepos: {alice/new: {files: {}, labels: []}}");
    upstream
        .sh("GH_TOKEN= GITHUB_TOKEN= ghsim world import https://github.com/alice/new.git")
        .exits(0)
        .says("without GH_TOKEN");
    assert_eq!(outline(&upstream, "new.yaml")["users"], json!(["octocat", "alice"]));
}

#[test]
fn a_failed_import_leaves_nothing_and_overwrites_nothing() {
    let upstream = Hub::new("repos: {acme/app: {}}\nfaults: [{match: git fetch, status: 403}]");
    for (arguments, said) in [
        ("acme/none", "GitHub has no repository acme/none"),
        ("app", "write OWNER/REPO"),
        ("acme/app --since soon", "--since"),
        ("acme/app", "`git fetch` failed"),
    ] {
        upstream.sh(&format!("ghsim world import {arguments}")).exits(2).says(said);
        assert_eq!(upstream.sh("ls -A").ok(), "");
    }
    upstream
        .sh("echo mine >app.yaml; ghsim world import acme/app")
        .exits(2)
        .says("app.yaml is in the way");
    assert_eq!(upstream.folder.read("app.yaml"), "mine\n");
}
