use super::{each, project, results};

const MATRIX: &str = "name: greets
matrix: {lang: [fa, ml], n: [1, 2]}
world: {repos: {acme/app: {labels: ['{{matrix.lang}}']}}}
steps: [{run: './label new; exit {{matrix.n}}', exit: '{{matrix.n}}'}]
expect: {state: [{get: /repos/acme/app/labels, jq: 'map(.name)', match: ['{{matrix.lang}}', new]}]}";

#[test]
fn each_cell_of_a_matrix_gets_a_fresh_world() {
    let names = [
        "greets (lang=fa, n=1)",
        "greets (lang=fa, n=2)",
        "greets (lang=ml, n=1)",
        "greets (lang=ml, n=2)",
    ];
    assert_eq!(each(&results(&project(MATRIX), "", 0), "name"), names);
}

#[test]
fn set_filter_and_shard_choose_cases() {
    let folder = project(MATRIX);
    let names =
        |arguments| each(&results(&folder, arguments, 0), "name").join("; ").replace("greets ", "");
    assert_eq!(names("--set lang=ml --set n=2 --set n=7"), "(lang=ml, n=2); (lang=ml, n=7)");
    assert_eq!(names("--filter 'LANG=fa, n=2'"), "(lang=fa, n=2)");
    assert_eq!(names("--shard 1/3"), "(lang=fa, n=1); (lang=ml, n=2)");
    assert_eq!(names("--shard 5/5"), "");
}

#[test]
fn the_command_that_repeats_a_case_runs_just_that_case() {
    let folder = project(
        r#"{matrix: {who: [{name: a}, {name: "it's b"}], say: ["x y", z]}, expect: {effects: []}}"#,
    );
    let third = results(&folder, "", 0).remove(2);
    let again = folder.sh(&format!("{} --json", third["repeat"].as_str().unwrap())).json();
    assert_eq!(each(again["results"].as_array().unwrap(), "name"), ["a (who=it's b, say=x y)"]);
}

#[test]
fn cases_run_side_by_side() {
    let meet = "matrix: {n: [1, 2]}
timeout: 60s
steps: [{run: 'touch {{matrix.n}}; until test -e 1 -a -e 2; do sleep 0.05; done'}]
expect: {effects: []}";
    results(&project(meet), "--jobs 2", 0);
}

#[test]
fn ref_takes_the_subject_from_a_commit_and_the_scenario_from_the_tree() {
    let folder = project("");
    folder.write("version", "old\n").write("expected", "old\n");
    folder.sh("git init -q; git add version expected; git -c user.name=a -c user.email=a@b.c commit -qm old").ok();
    folder.write("version", "new\n").write("expected", "old\nold\n");
    folder.write("a.scenario.yaml", "steps: [{run: 'cat version {{dir}}/version'}]\nexpect: {output: {golden: '{{dir}}/expected'}}");
    results(&folder, "", 1);
    assert_eq!(
        results(&folder, "--ref HEAD", 0)[0]["commit"],
        folder.sh("git rev-parse HEAD").ok()
    );
    folder.sh("ghsim test --ref v9").exits(2).says("no such commit");
}

#[test]
fn the_census_tells_what_each_uses_came_to() {
    let folder = project(
        r#"matrix: {n: [1, 2]}
world:
  actions: {uses: {acme/mine@*: {path: mine}, other/tool@*: {stub: {}}}}
  repos:
    acme/shared:
      commits: [{id: action, message: Add, files: {action.yml: {from: mine/action.yml}}}]
      tags: {v1: main}
    acme/app:
      files:
        .github/workflows/a.yml: |
          on: label
          jobs:
            a:
              runs-on: ubuntu-latest
              steps: [{uses: acme/mine@v2}, {uses: acme/shared@v1}, {uses: other/tool@v3}]
steps:
  - {api: POST /repos/acme/app/labels, body: {name: x}}
  - run: echo {{sha.action}} > sha
expect: {runs: [{conclusion: success}]}"#,
    );
    folder.write(
        "mine/action.yml",
        "{name: a, description: a, runs: {using: composite, steps: [{run: 'true', shell: bash}]}}",
    );
    let screen = folder.sh("ghsim test --census --out out").ok();
    let row = |uses: &str| {
        let line = screen.lines().find_map(|line| line.strip_prefix(uses)).expect(&screen);
        line.split_whitespace().collect::<Vec<_>>().join(" ")
    };
    let commit = format!("commit {}", folder.read("sha").trim());
    assert_eq!(row("acme/shared@v1"), format!("{commit} 2 cases"));
    assert_eq!(row("other/tool@v3"), "a stub 2 cases");
    assert!(row("acme/mine@v2").starts_with("folder ") && screen.contains("mine "), "{screen}");
    let summary = folder.sh("ghsim report --json out").json();
    assert_eq!(summary["results"][0]["uses"]["acme/shared@v1"][0], commit);
    assert!(!folder.sh("ghsim test --set n=1").ok().contains("acme/shared"));
}
