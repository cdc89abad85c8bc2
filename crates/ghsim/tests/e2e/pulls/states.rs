//! `mergeStateStatus`, and `merge_state` in the world file.

use super::*;

#[test]
fn each_state_follows_from_history_checks_and_protection() {
    let hub =
        hub(&format!("protection: {{main: {{checks: [test], strict: true}}}}\npulls: [{FIX}]"));
    let becomes = |change: &str, state: &str| {
        step(&hub, change);
        assert_eq!(merge_state(&hub, 1), state, "after {change}");
    };
    assert_eq!(merge_state(&hub, 1), "BLOCKED");
    becomes("check: {pull: 1, name: test, conclusion: skipped}", "CLEAN");
    becomes("status: {pull: 1, context: lint, state: pending}", "UNSTABLE");
    becomes("push: {pull: 1, files: {b.txt: b}}", "BLOCKED");
    becomes("push: {branch: main, files: {c.txt: c}}", "BEHIND");
    step(&hub, "push: {branch: main, files: {b.txt: other}}");
    let unknown = json!({"mergeable": "UNKNOWN", "mergeStateStatus": "UNKNOWN", "potentialMergeCommit": null});
    assert_eq!(select(&hub, 1, "mergeable mergeStateStatus potentialMergeCommit { oid }"), unknown);
    assert_eq!(
        select(&hub, 1, "mergeable mergeStateStatus"),
        json!({"mergeable": "CONFLICTING", "mergeStateStatus": "DIRTY"})
    );
}

#[test]
fn the_loader_builds_the_history_of_a_state_and_leaves_the_others_alone() {
    let states =
        ["clean", "behind", "dirty", "dirty", "dirty", "blocked", "unstable", "draft", "unknown"];
    let hub = hub(r#"protection: {main: {checks: [test], strict: true}}
pulls:
  - {merge_state: clean, checks: {test: success}}
  - {merge_state: behind, checks: {test: success}}
  - {merge_state: dirty}
  - {merge_state: dirty, files: {a.txt: "1\n2\n3\n4\nfive\n6\n7\n8\n9\n10\n11\n12\n"}}
  - {merge_state: dirty, files: {a.txt: null}}
  - {merge_state: blocked}
  - {merge_state: unstable, checks: {test: success, lint: failure}}
  - {merge_state: DRAFT}
  - {merge_state: unknown}"#);
    for (number, state) in (1..).zip(states) {
        hub.get(&url(number, "")).is(200, json!({"mergeable_state": state}));
    }
    in_clone(&hub, "bob", "git merge origin/patch-4").fails_with("CONFLICT");
}

#[test]
fn the_loader_says_what_a_state_lacks() {
    let folder = Folder::new();
    let check = |rest: &str| {
        folder.write("world.yaml", world(rest)).sh("ghsim world check world.yaml").exits(2)
    };
    check("pulls: [{merge_state: behind}]")
        .says("this pull request is clean, not behind")
        .says("strict: true")
        .says("world.yaml:14");
    check("pulls: [{merge_state: blocked}]").says("approvals: 1");
    check("protection: {main: {checks: [test]}}\npulls: [{merge_state: clean}]")
        .says("Required status check \"test\" is expected.");
    check("pulls: [{merge_state: clean, state: merged}]").says("only an open pull request");
    check("pulls: [{auto_merge: squash}]").says("allow_auto_merge");
    check("protection: {main: {aprovals: 1}}").says("approvals");
    check("rulesets: [{name: x, rules: [delete]}]").says("non_fast_forward");
    check("rulesets: [{name: x, conditions: {ref_name: {include: [main]}}}]").says("refs/heads/");
    check("pulls: [{files: {b: b}, threads: [{path: b, line: 9, comments: [Why]}]}]")
        .says("must be part of the diff");
}
