use ghsim::FindingKind;

use super::{one_step, ran, world};
use crate::support::{Folder, json, tools};

const GREET: &str = "
inputs: {who: {default: '${{ github.actor }}'}, old: {deprecationMessage: Use who.}}
runs: {using: node20, pre: pre.js, main: main.js, post: post.js, post-if: always()}
";

const WRAP: &str = r#"
inputs: {name: {}}
outputs: {said: {value: "${{ steps.inner.outputs.said }}"}}
runs:
  using: composite
  steps:
    - {id: inner, uses: acme/tools/greet@v1, with: {who: "${{ inputs.name }}"}}
    - {run: 'cat "$GITHUB_ACTION_PATH/note"', shell: bash}
"#;

fn tools_repo() -> serde_json::Value {
    let write = |file: &str, line: &str| {
        format!("require('fs').appendFileSync(process.env.GITHUB_{file}, {line} + '\\n');")
    };
    json!({"repos": {"acme/tools": {"tags": {"v1": "main"}, "files": {
        "greet/action.yml": GREET,
        "greet/pre.js": format!("console.log('pre'); {}", write("STATE", "'from=pre'")),
        "greet/main.js": format!("console.log('main after', process.env.STATE_from); {}", write("OUTPUT", "'said=hello ' + process.env.INPUT_WHO")),
        "greet/post.js": "console.log('post for', process.env.INPUT_WHO)",
        "wrap/action.yml": WRAP,
        "wrap/note": "a note\n",
    }}}})
}

#[test]
fn node_and_composite_actions_run_with_pre_and_post() {
    let steps = "[{id: w, uses: acme/tools/wrap@main, with: {name: Bob}}, {run: 'echo ${{ steps.w.outputs.said }}; exit 1'}]";
    let hub = ran(&format!("jobs: {{a: {{runs-on: x, steps: {steps}}}}}"), json!({}), tools_repo());
    let sha = hub.get("/repos/acme/tools/commits/v1").ok()["sha"].as_str().unwrap().to_owned();
    hub.ended(
        "failure",
        &[
            "pre",
            "main after pre",
            "a note",
            "hello Bob",
            "post for Bob",
            &format!("Using 'acme/tools/greet@v1' from commit {sha}"),
        ],
    );
}

#[test]
fn an_undeclared_input_warns_and_is_a_finding() {
    let steps = "[{uses: acme/tools/greet@v1, with: {whom: Bob, old: x}}, {uses: actions/checkout@v4, with: {depth: 0}}]";
    let hub = ran(&format!("jobs: {{a: {{runs-on: x, steps: {steps}}}}}"), json!({}), tools_repo());
    hub.ended(
        "success",
        &[
            "##[warning]Unexpected input(s) 'whom', valid inputs are ['who', 'old']",
            "##[warning]Input 'old' has been deprecated",
            "post for alice",
        ],
    );
    let findings = hub.findings(FindingKind::UnknownInput);
    assert!(findings.len() == 2 && findings[0].contains("did you mean `who`?"), "{findings:?}");
}

#[test]
fn a_local_action_needs_a_checkout_and_a_missing_ref_fails_the_job() {
    let jobs = r#"
jobs:
  early: {runs-on: x, steps: [{uses: ./own}]}
  late: {runs-on: x, steps: [{uses: actions/checkout@v4}, {uses: ./own}]}
  gone: {runs-on: x, steps: [{uses: acme/tools/greet@v9}]}
"#;
    let own = "runs: {using: composite, steps: [{run: echo own action, shell: sh}]}";
    let hub = ran(jobs, json!({"files": {"own/action.yml": own}}), tools_repo());
    hub.ended(
        "failure",
        &[
            "own action",
            "##[error]Can't find 'action.yml'",
            "##[error]Unable to resolve action `acme/tools@v9`",
        ],
    );
    assert_eq!(
        hub.conclusions(),
        json!({"early": "failure", "late": "success", "gone": "failure"})
    );
}

#[test]
fn a_stub_stands_in_for_an_action_and_sees_its_inputs() {
    let steps = "[{id: s, uses: other/scan@v2, with: {level: high}}, {run: 'echo ${{ steps.s.outputs.verdict }}'}]";
    let stub = json!({"actions": {"uses": {"other/scan@*": {"stub": {"outputs": {"verdict": "clean"}, "run": "echo level $INPUT_LEVEL"}}}}});
    ran(&format!("jobs: {{a: {{runs-on: x, steps: {steps}}}}}"), json!({}), stub)
        .ended("success", &["level high", "clean"]);
}

/// A second ghsim stands in for the real GitHub.
#[test]
fn an_unknown_action_blocks_until_it_is_fetched_and_then_stays_pinned() {
    let folder = Folder::new();
    let workflow = "on: issues\njobs: {a: {runs-on: x, steps: [{uses: acme/tools/wrap@v1}]}}";
    folder
        .write("world.json", world(&[("main", workflow)], json!({}), json!({})).to_string())
        .write("upstream.json", tools_repo().to_string());
    let run = || {
        folder.sh("GH_SIM_CACHE=$PWD/cache ghsim exec world.json -- gh issue create -t Hi -b There")
    };
    let fetch = || {
        folder.sh(
            "GH_SIM_CACHE=$PWD/cache ghsim exec upstream.json -- ghsim actions fetch world.json",
        )
    };
    run().exits(3).says("`acme/tools/wrap@v1` is not on this machine; run `ghsim actions fetch`");
    fetch().exits(0).says("fetched acme/tools@v1");
    run().exits(0).says("main.yml of acme/app on issues: success");

    let pins = folder.read("ghsim.lock");
    folder.sh("rm -r cache").ok();
    run().exits(3).says("is pinned in ghsim.lock but not on this machine");
    let mut moved = tools_repo();
    moved["repos"]["acme/tools"]["commits"] = json!([{"files": {"new": "1"}}]);
    folder.write("upstream.json", moved.to_string());
    fetch().exits(0);
    assert_eq!(folder.read("ghsim.lock"), pins);
    folder
        .sh("ghsim exec -- ghsim actions fetch world.json --uses no/such@v1")
        .exits(1)
        .says("failed  no/such@v1");
}

const FAN_OUT: &str = r#"
import * as core from "@actions/core";
import * as github from "@actions/github";

const { rest } = github.getOctokit(core.getInput("token"));
const { title, number } = github.context.payload.issue;
for (const repo of core.getMultilineInput("targets")) {
  const at = { owner: "acme", repo };
  const base = await rest.git.getRef({ ...at, ref: "heads/main" });
  await rest.git.createRef({ ...at, ref: `refs/heads/sync-${number}`, sha: base.data.object.sha });
  await rest.repos.createOrUpdateFileContents({ ...at, branch: `sync-${number}`, path: "news.md", message: title, content: btoa(title) });
  await rest.pulls.create({ ...at, title, head: `sync-${number}`, base: "main" });
}
await core.summary.addHeading("Synced").write();
"#;

#[test]
fn an_action_in_a_folder_opens_pull_requests_whose_reviews_then_run() {
    let folder = Folder::new();
    folder
        .write(
            "action/action.yml",
            "inputs: {token: {}, targets: {}}\nruns: {using: node20, main: main.mjs}",
        )
        .write("action/main.mjs", FAN_OUT);
    std::os::unix::fs::symlink(
        tools().join("node/node_modules"),
        folder.path().join("action/node_modules"),
    )
    .unwrap();
    let sync = "on: {issues: {types: [labeled]}}\njobs: {sync: {runs-on: x, steps: [{uses: acme/sync@v1, with: {token: '${{ secrets.PAT }}', targets: \"fa\\nml\\nzh\"}}]}}";
    let review = one_step(
        "pull_request",
        "gh pr comment ${{ github.event.number }} -R $GITHUB_REPOSITORY -b Reviewed",
    );
    let more = json!({
        "tokens": {"pat": {"user": "alice", "scopes": ["repo"]}},
        "actions": {"uses": {"acme/sync@*": {"path": "action"}}},
        "repos": {"acme/{{lang}}": {"each": {"lang": ["fa", "ml", "zh"]}, "files": {".github/workflows/review.yml": review}}},
    });
    let scenario = json!({
        "world": world(&[("sync", sync)], json!({"issues": ["News"], "secrets": {"PAT": {"token": "pat"}}}), more),
        "steps": [{"gh": "issue edit 1 -R acme/app --add-label bug"}],
        "expect": {
            "effects": [{"event": "push", "count": 6}, {"event": "pull_request.opened", "title": "News", "count": 3}, {"event": "issue_comment.created", "body": "Reviewed", "count": 3}],
            "runs": [{"workflow": "sync.yml", "conclusion": "success", "summary": {"contains": "Synced"}}, {"workflow": "review.yml", "conclusion": "success", "count": 3}],
        },
    });
    folder.write("sync.scenario.json", scenario.to_string()).sh("ghsim test").exits(0);
}

const TOOLKIT: &str = r#"
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import artifacts from "@actions/artifact";
import * as cache from "@actions/cache";

mkdirSync("out");
writeFileSync("out/a.txt", "kept");
const { id } = await artifacts.uploadArtifact("dist", ["out/a.txt"], "out");
await cache.saveCache(["out"], "key-1");
rmSync("out", { recursive: true });
await artifacts.downloadArtifact(id, { path: "back" });
const key = await cache.restoreCache(["out"], "key-2", ["key-"]);
console.log("round trip", readFileSync("back/a.txt", "utf8"), key, readFileSync("out/a.txt", "utf8"));
"#;

#[test]
fn the_toolkits_artifact_and_cache_clients_work_in_a_job() {
    let folder = Folder::new();
    folder.write("action.yml", "runs: {using: node20, main: main.mjs}").write("main.mjs", TOOLKIT);
    std::os::unix::fs::symlink(
        tools().join("node/node_modules"),
        folder.path().join("node_modules"),
    )
    .unwrap();
    let mapping = json!({"actions": {"uses": {"acme/store": {"path": folder.path()}}}});
    ran("jobs: {a: {runs-on: x, steps: [{uses: acme/store@v1}]}}", json!({}), mapping)
        .ended("success", &["round trip kept key-1 kept"]);
}

#[test]
fn an_output_of_a_called_workflow_that_cannot_be_evaluated_fails_the_run() {
    let called = r#"
on: {workflow_call: {outputs: {o: {value: "${{ fromJSON(jobs.a.outputs.none) }}"}}}}
jobs: {a: {runs-on: x, steps: [{run: "true"}]}}"#;
    let repo = json!({"files": {".github/workflows/called.yml": called}});
    let hub = ran("jobs: {call: {uses: ./.github/workflows/called.yml}}", repo, json!({}));
    assert_eq!(hub.conclusions(), json!({"call / a": "success", "call": "failure"}));
    assert_eq!(hub.outline(), ["main issues failure"]);
}

#[test]
fn workflows_that_call_each_other_too_often_block() {
    let calls = |level: u8| -> String {
        let job = |n| format!("j{n}: {{uses: ./.github/workflows/{level}.yml}},");
        format!("jobs: {{{}}}", (0..10).map(job).collect::<String>())
    };
    let mut files = json!({".github/workflows/8.yml": one_step("workflow_call", "true")});
    for level in 1..8 {
        let text = format!("on: workflow_call\n{}", calls(level + 1));
        files[format!(".github/workflows/{level}.yml")] = json!(text);
    }
    let hub =
        ran(&format!("permissions: write-all\n{}", calls(1)), json!({"files": files}), json!({}));
    assert_eq!(hub.outline(), ["main issues startup_failure"]);
    assert!(hub.take_unsupported()[0].ends_with("more than 1000 jobs that call workflows"));
}

#[test]
fn a_step_that_prints_more_than_its_log_holds_is_still_heard() {
    let steps = r#"[
        {id: a, run: "line=$(printf %09999d 0); for n in $(seq 4000); do echo $line; done; echo ::set-output name=last::said"},
        {run: "test ${{ steps.a.outputs.last }} = said"}]"#;
    let hub = ran(&format!("jobs: {{a: {{runs-on: x, steps: {steps}}}}}"), json!({}), json!({}));
    assert_eq!(hub.outline(), ["main issues success"]);
}
