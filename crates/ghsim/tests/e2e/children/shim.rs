use std::os::unix::process::CommandExt;
use std::process::Stdio;

use super::{folder, logged};
use crate::support::{Folder, Ran, assert_has, json};

const SHIM: &str = "export PATH=$PWD/shim:$PATH GH_SIM_WORLD=${WORLD:-state.json} GH_SIM_LOG=log.jsonl TMPDIR=$PWD";

fn with_shim(world: &str) -> Folder {
    let folder = folder();
    folder
        .write("world.yaml", world)
        .sh("ghsim shim shim; ghsim exec world.yaml --save state.json -- true")
        .ok();
    folder
}

fn sh(folder: &Folder, script: &str) -> Ran {
    folder.sh(&format!("{SHIM}\n{script}"))
}

const ONE_ISSUE: &str =
    "{users: {alice: {}, bob: {}}, repos: {acme/app: {labels: [bug], issues: [{title: Crash}]}}}";
const COUNT: &str = "gh label list --limit 1000 --json name -q length";

#[test]
fn a_write_lasts_and_each_call_is_logged() {
    let folder = with_shim(ONE_ISSUE);
    let script = r#"echo '{"name": "new"}' | gh api repos/acme/app/labels --input - --silent
        gh label list --bogus 2>/dev/null || true
        gh label list --json name -q 'map(.name) | sort | join(" ")'"#;
    assert_eq!(sh(&folder, script).ok(), "bug new");
    let expected = json!([
        {"seq": 2, "stdin": "{\"name\": \"new\"}\n", "exit": 0},
        {"seq": 3, "argv": ["label", "list", "--bogus"], "exit": 1},
        {"exit": 0},
    ]);
    assert_has(&logged(&folder, "gh").into(), &expected);
}

#[test]
fn twenty_parallel_calls_make_twenty_comments() {
    let folder = with_shim(ONE_ISSUE);
    sh(&folder, "seq 20 | xargs -P 20 -n 1 gh issue comment 1 --body").ok();
    assert_eq!(sh(&folder, "gh api repos/acme/app/issues/1 -q .comments").ok(), "20");
    assert_eq!(logged(&folder, "gh").len(), 21);
    sh(&folder, r#"awk -F '[:,]' '$2 != NR { exit 1 }' log.jsonl"#).ok();
}

#[test]
fn a_kill_at_any_moment_leaves_a_file_that_opens_and_holds_each_answered_write() {
    let folder = with_shim(ONE_ISSUE);
    let mut random = fastrand::Rng::with_seed(4);
    let writer = format!(
        "{SHIM}; while :; do gh api repos/acme/app/labels -f name=$$-$((++n)) -q .id >>answered; done"
    );
    for _ in 0..6 {
        let mut writer =
            folder.command(&writer).process_group(0).stderr(Stdio::null()).spawn().unwrap();
        std::thread::sleep(std::time::Duration::from_millis(random.u64(50..500)));
        folder.sh(&format!("kill -KILL -- -{}", writer.id())).ok();
        writer.wait().unwrap();
        let answered = folder.sh("touch answered; cat answered").ok().lines().count();
        assert!(sh(&folder, COUNT).ok().parse::<usize>().unwrap() > answered);
    }
}

#[test]
fn calls_in_one_pipeline_do_not_wait_for_each_other() {
    let folder = with_shim(ONE_ISSUE);
    let script = "gh api repos/acme/app/labels/bug -q '{name: \"copy\"}' | gh api repos/acme/app/labels --input - -q .name";
    assert_eq!(sh(&folder, script).ok(), "copy");
}

#[test]
fn a_fault_counts_across_calls() {
    let folder = with_shim(
        "{repos: {acme/app: {}}, faults: [{match: gh label list, exit: 7, stderr: boom, skip: 1, times: 1}]}",
    );
    let ran = sh(&folder, "for n in 1 2 3; do gh label list >/dev/null && echo 0 || echo $?; done");
    assert_eq!(ran.says("boom").ok(), "0\n7\n0");
}

#[test]
fn a_world_file_is_read_and_never_written() {
    let folder = with_shim(ONE_ISSUE);
    let gh = |args| folder.sh(&format!("WORLD=world.yaml; {SHIM}; gh {args}"));
    assert_eq!(gh("label list --json name -q '.[].name'").ok(), "bug");
    for write in ["label create new", "label delete bug --yes"] {
        gh(write).fails_with("run `ghsim world build world.yaml -o world.state.json`");
    }
    assert_eq!(folder.read("world.yaml"), ONE_ISSUE);
}

#[test]
fn only_a_token_of_the_world_changes_who_acts() {
    let folder =
        with_shim("{users: {alice: {}, bob: {}}, tokens: {bobs: {user: bob, value: ghp_fixed}}}");
    let script = "GH_TOKEN=ghp_fixed gh api user -q .login; GH_TOKEN=planted gh api user -q .login";
    assert_eq!(sh(&folder, script).ok(), "bob\nalice");
}

#[test]
fn what_is_missing_or_in_the_way_is_named() {
    let folder = with_shim(ONE_ISSUE);
    sh(&folder, "GH_SIM_WORLD= gh label list").exits(2).says("GH_SIM_WORLD is not set");
    sh(&folder, "GH_SIM_WORLD=gone.json gh label list").exits(2).says("gone.json");
    sh(&folder, "GH_SIM_LOG=./state.json gh label list").exits(2).says("names the world's file");
    sh(&folder, "PATH=$PWD/shim gh label list").exits(127).says("the real `gh` is not on PATH");
    folder.sh("ghsim shim shim").ok();
    folder
        .write("bin/gh", "mine")
        .sh("ghsim shim bin")
        .exits(2)
        .says("bin/gh exists and is not a shim");
    assert_eq!(folder.read("bin/gh"), "mine");
}

#[test]
fn under_exec_gh_belongs_to_the_world_of_exec() {
    let folder = with_shim(ONE_ISSUE);
    assert_eq!(sh(&folder, "ghsim exec -- gh api user -q .login").ok(), "octocat");
}
