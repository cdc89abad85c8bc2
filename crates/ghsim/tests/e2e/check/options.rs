//! Flags, waivers and the forms of a report.

use super::*;

const TWO_FAULTS: &str = "=== tools/a b.sh
gh pr view --nope
gh pr list --nope
";

#[test]
fn a_report_has_four_forms() {
    let folder = Project::faulty(TWO_FAULTS).folder;
    let text = folder.sh("ghsim check --sarif out.sarif").exits(1).stdout;
    for part in [
        "failed[gh-unknown-flag]: `gh pr view` has no flag `--nope`",
        "tools/a b.sh:1:12",
        " ^^^^^^\n",
    ] {
        assert!(text.contains(part), "{text}");
    }
    assert!(text.ends_with("2 gh calls, 0 workflows, 0 CLIs: 2 failed"), "{text}");

    let sarif = folder.sh("ghsim check --format sarif").exits(1).stdout;
    assert_eq!(folder.read("out.sarif").trim_end(), sarif);
    let place = json!({"artifactLocation": {"uri": "tools/a%20b.sh"}, "region": {"startLine": 2}});
    let second = json!({"ruleId": "gh-unknown-flag", "level": "error", "locations": [{"physicalLocation": place}]});
    let run = json!({"tool": {"driver": {"rules": [{"id": "gh-unknown-flag"}]}}, "results": [{}, second]});
    assert_has(&serde_json::from_str(&sarif).unwrap(), &json!({"version": "2.1.0", "runs": [run]}));

    let annotation =
        "::error file=tools/a b.sh,line=2,title=gh-unknown-flag::`gh pr list` has no flag";
    folder.sh("ghsim check --format github").exits(1).says(annotation);
    let in_a_job = "export GITHUB_ACTIONS=true GITHUB_WORKSPACE=$PWD; cd tools; ghsim check";
    folder.sh(in_a_job).says(annotation).says("2 failed");
}

#[test]
fn a_waiver_needs_a_reason_and_covers_only_what_it_names() {
    let folder = Project::faulty(TWO_FAULTS).folder;
    let with = |check: &str| {
        folder.write("ghsim.yaml", format!("check:\n  {check}")).sh("cd tools; ghsim check")
    };
    with("waive: [{id: gh-unknown-flag, name: gh pr view --nope, reason: Soon.}]")
        .exits(1)
        .says("1 failed, 1 waived");
    with("waive: [{id: gh-unknown-flag, path: other, reason: Soon.}]").exits(1).says("2 failed");
    with("waive: [{id: gh-unknown-flag, path: 'tools/*.sh', reason: Soon.}]")
        .exits(0)
        .says("2 waived");
    assert_eq!(folder.sh("ghsim check --json").json()["findings"][0]["waived"], "Soon.");
    with("ignore: [tools/]").exits(0).says("0 gh calls");
    with("waive: [{id: gh-unknown-flag}]").exits(2).says("ghsim.yaml:2").says("reason");
    with("waive: [{id: gh-unknown-flag, reason: ' '}]").exits(2).says("has no `reason`");
    with("waive: [{id: gh-unknown-flg, reason: a}]")
        .exits(2)
        .says("did you mean `gh-unknown-flag`?");
    with("clis: {a: {missing_key: '('}}").exits(2).says("no regular expression");
    folder.sh("ghsim check nowhere").exits(2).says("cannot read nowhere");
    let schema = folder.sh("ghsim schema config").json();
    assert!(schema["definitions"]["Waiver"]["properties"]["reason"].is_object());
}

#[test]
fn without_gh_its_part_is_blocked_and_the_others_run() {
    let project = Project::faulty(
        "=== a.sh\n[cannot-check] gh pr view\n=== a.gql\n[graphql-unknown-field] { nope }",
    );
    project.gets_its_marks_from(&format!("PATH=/nowhere {GHSIM} check --json"), 1);
}

#[test]
fn another_schema_is_used_and_compared_with_the_built_in_one() {
    let project = Project::faulty(
        "=== a.graphql
[graphql-unknown-field] { viewer { bio } }
=== b.graphql
[unsupported] { viewer { mood } }
=== new.sdl
[schema-behind] # Newer",
    );
    let (before, user) = ghsim_spec::GRAPHQL_SDL.split_once("\ntype User implements ").unwrap();
    let user = user.replacen("  bio: String\n", "  mood: String\n", 1);
    let user = user.replacen("  company: String\n", "  company: String @deprecated\n", 1);
    project.folder.write("new.sdl", format!("{before}\ntype User implements {user}"));
    let report = project.gets_its_marks_from("ghsim check --json --schema new.sdl", 1);
    let changes = json!(["removed: User.bio", "deprecated: User.company", "added: User.mood"]);
    assert_eq!(finding(&report, "schema-behind")["details"], changes);
    project.folder.sh("ghsim check --schema a.graphql").exits(2).says("no GraphQL schema");
}

#[test]
fn operations_that_no_scenario_sent_are_reported() {
    let project = Project::faulty(
        r#"=== bot.sh
gh api graphql -f query="query {
  user(login: \"$1\") { login } # who
}"
[graphql-never-sent] [ "$1" = octocat ] || gh api graphql -f query='{ viewer { name } }'
=== both.graphql
query Login { viewer { login } }
[graphql-never-sent] query Bio { viewer { bio } }
=== a.scenario.yaml
steps:
  - run: bash bot.sh octocat
  - run: gh api graphql -f query='query Login{viewer{login,__typename}}'
  - gh: api graphql -f query='{ viewer { name } }'
expect: {effects: []}
"#,
    );
    project.folder.sh("ghsim test --out run").ok();
    project.gets_its_marks_from("ghsim check --only graphql --json --calls run", 1);
    project.folder.sh("mkdir empty; ghsim check --calls empty").exits(2).says("no call log");
}
