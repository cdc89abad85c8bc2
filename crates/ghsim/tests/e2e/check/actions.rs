//! Finding other people's actions, and what they may do without declaring it.

use super::*;

const PROJECT: &str = r#"=== upstream.yaml
repos:
  actions/checkout:
    files:
      action.yml: "{inputs: {ref: {}}, runs: {using: node24, main: index.js}}"
      index.js: "core.setOutput('commit', sha)"
      .github/workflows/a.yml: "{on: workflow_call, jobs: {a: {runs-on: x, steps: [{run: a}]}}}"
    tags: {v5: main}
actions: {run: false}
=== .github/workflows/main.yml
on: issues
jobs:
  a:
    runs-on: x
    steps:
      - id: code
        uses: actions/checkout@v5
        with:
[uses-unknown-input]           reff: main
      - run: echo ${{ steps.code.outputs.commit }}
[not-checked]       - run: echo ${{ steps.code.outputs.other }}
  b:
    uses: actions/checkout/.github/workflows/a.yml@v5
    with:
[uses-unknown-input]       a: b
"#;

/// A second ghsim stands in for the real GitHub.
#[test]
fn an_action_blocks_until_it_is_fetched_and_its_pin_is_for_checks_alone() {
    let project = Project::faulty(PROJECT);
    let sh =
        |command: &str| project.folder.sh(&format!("export GH_SIM_CACHE=$HOME/cache; {command}"));
    sh("ghsim check").exits(3).says("`actions/checkout@v5` cannot be resolved");
    sh("ghsim exec -- ghsim check --fetch").exits(3).says("fetching it failed");
    sh("ghsim exec upstream.yaml -- ghsim check --fetch")
        .exits(1)
        .says("fetched actions/checkout@v5");
    project.gets_its_marks_from("GH_SIM_CACHE=$HOME/cache ghsim check --json", 1);

    let pins = project.folder.read("ghsim.lock");
    assert_eq!(serde_json::from_str::<Value>(&pins).unwrap()["actions"], json!({}));
    let moved = project.folder.read("upstream.yaml").replace("{ref: {}}", "{reff: {}}");
    project.folder.write("upstream.yaml", moved);
    sh("ghsim exec upstream.yaml -- ghsim check --fetch").says("has no input `reff`");
    assert_eq!(project.folder.read("ghsim.lock"), pins);
    let updated = sh("ghsim exec upstream.yaml -- ghsim check --fetch --update");
    assert!(!updated.says("has no input `a`").stdout.contains("reff"));
}

#[test]
fn a_world_gives_actions_by_its_repositories_and_its_folders() {
    let config = "=== ghsim.yaml\ncheck: {world: upstream.yaml}\n";
    Project::faulty(&format!("{config}{PROJECT}")).gets_its_marks(1);
    Project::faulty(
        r#"=== ghsim.yaml
check: {world: world.yaml}
=== world.yaml
actions: {uses: {acme/script@*: {path: script}, acme/scan@*: {stub: {}}}}
=== script/action.yml
inputs: {script: {}}
outputs: {result: {}}
runs: {using: node24, main: index.js}
=== box/action.yml
runs: {using: docker, image: Dockerfile}
=== .github/workflows/main.yml
on: push
jobs:
  a:
    runs-on: x
    steps:
[uses-unresolved]       - uses: acme/scan@v1
[uses-unresolved]       - uses: ./gone
      - {uses: "docker://alpine", with: {any: a}}
      - {uses: ./box, with: {args: a, entrypoint: b}}
[uses-unresolved]       - {uses: actions/checkout@v5, with: {path: copy}}
[uses-unknown-input]       - {uses: ./copy/box, with: {any: a}}
      - id: own
        uses: acme/script@v1
        with:
          SCRIPT: core.setOutput('count', 1)
      - run: echo ${{ steps.own.outputs.count }} ${{ steps.OWN.outputs.Result }}
"#,
    )
    .gets_its_marks(1);
}
