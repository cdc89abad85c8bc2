use super::{hub_with, ran};
use crate::support::json;

#[test]
fn checkout_is_shallow_and_pushes_with_the_jobs_token() {
    let hub = ran(
        r#"
permissions: {contents: write}
jobs:
  a:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: echo "shallow $(git rev-list --count HEAD) on $(git branch --show-current)"
      - {uses: actions/checkout@v4, with: {fetch-depth: 0, path: whole}}
      - run: echo "whole $(git -C whole rev-list --count HEAD) $(git -C whole tag)"
      - {uses: actions/checkout@v4, with: {repository: acme/lib, ref: v1, path: lib, persist-credentials: false}}
      - run: |
          cat lib/lib.txt; git config user.name Bot; git config user.email bot@example.com
          git commit -q --allow-empty -m Stamp && git push -q
      - {uses: actions/checkout@v4, with: {repository: acme/secret, path: secret}}
"#,
        json!({"commits": [{"files": {"a": "1"}}], "tags": {"v0": "main"}}),
        json!({"repos": {"acme/lib": {"files": {"lib.txt": "a library\n"}, "tags": {"v1": "main"}}, "acme/secret": {"private": true}}}),
    );
    hub.ended(
        "failure",
        &[
            "shallow 1 on main",
            "whole 2 v0",
            "a library",
            "fatal: repository 'https://github.com/acme/secret/' not found",
        ],
    );
    assert!(
        hub.effects()
            .iter()
            .any(|effect| effect.event == "push" && effect.actor == "github-actions[bot]")
    );
}

#[test]
fn artifacts_pass_between_jobs_without_their_modes_or_hidden_files() {
    let hub = ran(
        r#"
jobs:
  make:
    runs-on: ubuntu-latest
    steps:
      - run: mkdir -p out/deep && echo built > out/deep/tool && chmod +x out/deep/tool && touch out/.hidden out/a.tmp
      - {uses: actions/upload-artifact@v4, with: {name: dist, path: "out\n!out/*.tmp"}}
      - {uses: actions/upload-artifact@v4, with: {name: none, path: nothing}}
  use:
    needs: make
    runs-on: ubuntu-latest
    steps:
      - {uses: actions/download-artifact@v4, with: {name: dist, path: in}}
      - run: echo "found $(find in -type f)"; test ! -x in/deep/tool
      - {uses: actions/upload-artifact@v4, with: {name: dist, path: in}}
"#,
        json!({}),
        json!({}),
    );
    hub.ended("failure", &["found in/deep/tool", "##[warning]No files were found"]);
    assert_eq!(hub.sh("gh run download -n dist && cat deep/tool").ok(), "built");
}

#[test]
fn a_cache_is_saved_after_its_job_and_restored_in_the_next() {
    let workflow = r#"
on: issues
jobs:
  a:
    runs-on: ubuntu-latest
    steps:
      - {id: c, uses: actions/cache@v4, with: {path: "~/.tools\ndeps", key: "deps-${{ github.event.issue.number > 2 }}", restore-keys: deps-}}
      - run: echo "hit [${{ steps.c.outputs.cache-hit }}] $(~/.tools/run 2>/dev/null)"
      - run: mkdir -p ~/.tools deps && touch deps/x && printf '#!/bin/sh\necho kept' > ~/.tools/run && chmod +x ~/.tools/run
"#;
    let hub = hub_with(&[("main", workflow)], json!({}), json!({}));
    for line in ["hit []", "hit [true] kept", "hit [false] kept"] {
        hub.open_issue();
        hub.ended("success", &[line]);
    }
    assert_eq!(
        hub.sh("gh cache list --json key -q 'map(.key) | sort | join(\" \")'").ok(),
        "deps-false deps-true"
    );
}

#[test]
fn setup_uses_the_hosts_tool_and_blocks_without_one() {
    let steps = "[{id: n, uses: actions/setup-node@v4, with: {node-version: 2}}, {run: '[ $(node --version) = ${{ steps.n.outputs.node-version }} ]'}, {uses: actions/setup-nonesuch@v1}]";
    let hub = ran(&format!("jobs: {{a: {{runs-on: x, steps: {steps}}}}}"), json!({}), json!({}));
    hub.ended(
        "failure",
        &["Using this machine's node", "##[error]unsupported: actions/setup-nonesuch"],
    );
    assert_eq!(hub.take_unsupported().len(), 1);
}

#[test]
fn an_artifact_takes_what_links_lead_to_and_braces_match_nothing() {
    let hub = ran(
        r#"
jobs:
  a:
    runs-on: x
    steps:
      - run: mkdir -p out store && echo x >store/a.js && ln -s ../store out/lib && ln -s . out/loop && ln -s gone out/broken
      - {uses: actions/upload-artifact@v4, with: {name: dist, path: out}}
      - {uses: actions/download-artifact@v4, with: {name: dist, path: in}}
      - run: echo "found [$(find in ! -type d)] hashed [${{ hashFiles('**/*.{js,ts}') }}]"
      - run: test ${{ hashFiles('store/*.js') }} = $(openssl dgst -sha256 -binary store/a.js | openssl dgst -sha256 -r | cut -c-64)
"#,
        json!({}),
        json!({}),
    );
    hub.ended("success", &["found [in/lib/a.js] hashed []"]);
}

#[test]
fn artifacts_are_chosen_and_placed_as_each_version_of_the_action_does() {
    let hub = ran(
        r#"
jobs:
  a:
    runs-on: x
    steps:
      - run: echo x >file
      - {uses: actions/upload-artifact@v4, with: {name: dist, path: file}}
      - {uses: actions/upload-artifact@v4, with: {name: logs, path: file}}
      - {uses: actions/download-artifact@v4, with: {pattern: "!log*", path: in/four}}
      - {uses: actions/download-artifact@v5, with: {pattern: "!log*", path: in/five}}
      - run: echo found $(find in -type f | sort).
      - {uses: actions/download-artifact@v5, with: {artifact-ids: 1}}
"#,
        json!({}),
        json!({}),
    );
    let none = "##[error]Unable to download artifact(s): None of the provided artifact IDs";
    hub.ended("failure", &["found in/five/file in/four/dist/file.", none]);
}
