use super::{folder, logged};
use crate::support::{Folder, Ran, assert_has, json};

fn exec(folder: &Folder, script: &str) -> Ran {
    folder.write("script", script).sh("ghsim exec world.yaml --log log.jsonl -- bash script")
}

/// A folder whose `bin/gh` stands in for the real one.
fn with_gh(script: &str) -> Folder {
    let folder = folder();
    folder.write("bin/gh", format!("#!/usr/bin/env bash\n{script}")).sh("chmod +x bin/gh").ok();
    folder
}

#[test]
fn each_command_is_logged_and_its_own_requests_are_told_from_gh_api() {
    let folder = folder();
    exec(&folder, "gh label create a; GH_TOKEN=$GH_SIM_TOKEN_BOB gh api repos/acme/none").exits(1);
    let commands = json!([
        {"argv": ["label", "create", "a"], "exit": 0, "actor": "alice"},
        {"argv": ["api", "repos/acme/none"], "exit": 1, "actor": "bob", "findings": []},
    ]);
    assert_has(&logged(&folder, "gh").into(), &commands);
    let by_gh: Vec<_> = logged(&folder, "rest").iter().map(|call| call["by_gh"] == true).collect();
    assert_eq!(by_gh, [true, false]);
}

#[test]
fn a_refusal_of_arguments_is_a_finding_even_when_it_is_swallowed() {
    let folder = folder();
    let script = "gh label list --bogus 2>/dev/null
        gh label list --json bogus >out 2>&1
        gh issue view 1 2 &>/dev/null
        gh label list --json 2>&1 | grep -c createdAt";
    assert_eq!(exec(&folder, script).ok(), "1");
    let refused = |why| json!({"exit": 1, "findings": [{"message": format!("gh refused its arguments: {why}")}]});
    let expected = json!([
        refused("unknown flag: --bogus"),
        refused("Unknown JSON field: \"bogus\""),
        refused("accepts 1 arg(s), received 2"),
        {"findings": []},
    ]);
    assert_has(&logged(&folder, "gh").into(), &expected);
    assert!(folder.read("out").starts_with("Unknown JSON field"));
}

#[test]
fn at_a_terminal_a_refusal_is_noticed_and_no_request_is_repeated() {
    let folder = folder();
    folder.write("terminal.py", include_str!("../../clients/terminal.py"));
    folder.write("script", "gh label list --bogus; gh api repos/acme/none");
    let command =
        "GH_PAGER=cat python terminal.py -- ghsim exec world.yaml --log log.jsonl -- bash script";
    assert_eq!(folder.sh(command).exits(1).stdout.matches("Usage:").count(), 1);
    let expected = json!([{"findings": [{"kind": "invalid-request"}]}, {"findings": []}]);
    assert_has(&logged(&folder, "gh").into(), &expected);
    assert_eq!(logged(&folder, "rest").len(), 1);
}

#[test]
fn stdin_is_logged_when_gh_reads_it_and_left_alone_otherwise() {
    let folder = folder();
    let script = r#"echo '{"name": "a"}' | gh api repos/acme/app/labels --input - -q .name
        printf 'b\nc\n' | while read -r name; do gh api repos/acme/app/labels -f name=$name -q .name; done"#;
    assert_eq!(exec(&folder, script).ok(), "a\nb\nc");
    let stdin: Vec<_> = logged(&folder, "gh").iter().map(|call| call["stdin"].clone()).collect();
    assert_eq!(json!(stdin), json!(["{\"name\": \"a\"}\n", null, null]));
}

#[test]
fn gh_finds_the_world_when_only_path_and_token_are_left() {
    let script = r#"env -i PATH="$PATH" GH_TOKEN=$GH_TOKEN gh api user -q .login"#;
    assert_eq!(exec(&folder(), script).ok(), "alice");
}

#[test]
fn merged_streams_keep_their_order() {
    let folder = with_gh("for n in {1..200}; do echo $n >&$((n % 2 + 1)); done");
    folder.sh("PATH=$PWD/bin:$PATH ghsim exec -- gh 2>&1 | diff - <(seq 200)").ok();
}

#[test]
fn a_signal_passes_through_the_wrapper() {
    let folder = with_gh("trap 'kill $!; exit 9' TERM; sleep 600 & kill $PPID; wait");
    folder.sh("PATH=$PWD/bin:$PATH ghsim exec --log log.jsonl -- gh").exits(9);
    assert_has(&logged(&folder, "gh").into(), &json!([{"exit": 9}]));
}

#[test]
fn a_missing_gh_is_named() {
    let script = "ghsim=$(command -v ghsim); PATH=$PWD $ghsim exec -- gh --version";
    folder().sh(script).exits(127).says("the real `gh` is not on PATH");
}
