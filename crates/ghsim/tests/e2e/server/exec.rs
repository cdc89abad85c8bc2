use std::os::unix::process::ExitStatusExt;

use super::json_lines;
use crate::support::{Folder, assert_has, json};

const WORLD: &str = "
now: 2026-10-07T12:00:00Z
users: {alice: {name: Alice}, bob: {}}
tokens: {read-only: {user: alice, permissions: {issues: read}}}
repos: {acme/app: {labels: [{repeat: 31, name: 'l{{n}}'}]}}";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("w.yaml", WORLD);
    folder
}

#[test]
fn without_a_world_octocat_has_acme_app() {
    assert_eq!(Folder::new().sh("ghsim exec -- gh api user -q .login").ok(), "octocat");
    let ran = Folder::new()
        .sh("ghsim exec -- gh repo view --json nameWithOwner -q .nameWithOwner acme/app")
        .exits(0);
    assert_eq!((&*ran.stdout, &*ran.stderr), ("acme/app", ""));
}

#[test]
fn a_child_gets_the_worlds_variables_and_no_real_token() {
    let script = r#"echo $GH_SIM_NOW $GH_REPO $(git config user.name)
        test $GH_TOKEN = $GH_SIM_TOKEN_ALICE -a $GITHUB_TOKEN = $GH_TOKEN -a -n "$GH_SIM_TOKEN_READ_ONLY"
        curl -fsS -H "Authorization: Bearer $GH_SIM_TOKEN_BOB" $GH_SIM_URL/user | grep -o '"login":"bob"'"#;
    let ran = folder().write("s.sh", script).sh("GH_TOKEN=real ghsim exec w.yaml -- bash -e s.sh");
    assert_eq!(ran.ok(), "2026-10-07T12:00:00Z acme/app Alice\n\"login\":\"bob\"");
}

#[test]
fn as_names_the_viewer_and_a_slip_is_explained() {
    assert_eq!(folder().sh("ghsim exec w.yaml --as bob -- gh api user -q .login").ok(), "bob");
    folder().sh("ghsim exec w.yaml --as bobb -- true").exits(2).says("did you mean `bob`?");
}

#[test]
fn bad_input_exits_2_before_the_command_runs() {
    let folder = folder();
    folder
        .write("bad.yaml", "repos:\n  acme/app:\n    lables: []\n")
        .write("bad.graphql", "type {");
    for (arguments, said) in [
        ("bad.yaml", "bad.yaml:3"),
        ("missing.yaml", "missing.yaml"),
        ("--allow-host https://a.example", "is not a host"),
        ("--log no/such/folder", "cannot write no/such/folder"),
        ("w.yaml --log ./w.yaml", "would overwrite"),
        ("--save w.yaml", "w.yaml"),
        ("--schema bad.graphql", "bad.graphql is not a GraphQL schema"),
    ] {
        assert_eq!(
            folder.sh(&format!("ghsim exec {arguments} -- echo ran")).exits(2).says(said).stdout,
            ""
        );
    }
    assert_eq!(folder.read("w.yaml"), WORLD);
}

#[test]
fn the_commands_end_is_passed_on_and_nothing_is_left() {
    let folder = folder();
    folder.sh("ghsim exec -- sh -c 'exit 7'").exits(7);
    folder.sh("ghsim exec -- no-such-program").exits(127).says("no-such-program");
    assert_eq!(folder.sh("echo hi | ghsim exec -- cat").ok(), "hi");

    let script = "mkdir tmp; TMPDIR=$PWD/tmp exec ghsim exec -- sh -c 'git clone -q https://github.com/acme/app; kill -TERM $PPID; sleep 60'";
    assert_eq!(folder.command(script).status().unwrap().signal(), Some(15));
    assert_eq!(folder.sh("ls -A tmp").ok(), "");
}

#[test]
fn a_swallowed_unsupported_call_turns_0_into_3() {
    let ran = folder().sh("ghsim exec -- sh -c 'gh api user/codespaces >/dev/null 2>&1 || true'");
    ran.exits(3).says("unsupported: codespaces/list-for-authenticated-user").says("exit status 3");
    folder().sh("ghsim exec -- sh -c 'gh api user/codespaces; exit 5'").exits(5);
    folder().sh("ghsim exec -- sh -c 'gh api no/such/path || true'").exits(0);
}

#[test]
fn findings_are_summed_up_and_only_strict_makes_them_fail() {
    let folder = folder();
    folder.write(
        "s.sh",
        "for n in a b; do gh api repos/acme/app/labels -f name=$n -f colorr=1 --silent; done; true",
    );
    let ran = folder.sh("ghsim exec -- sh s.sh").exits(0);
    assert_eq!(
        ran.stderr,
        "ghsim: 1 finding\n  ignored-key: `colorr` is ignored by issues/create-label; did you mean `color`? (2 times)"
    );

    folder
        .sh("ghsim exec --strict --log log -- sh s.sh")
        .exits(1)
        .says("ghsim --strict: `colorr` is ignored");
    assert_has(
        &json_lines(&folder.read("log"))[0],
        &json!({"status": 422, "refused": true, "effects": []}),
    );
    folder.sh("ghsim exec --strict -- gh label create new").exits(0);
}

#[test]
fn the_log_file_gets_a_page_that_stayed_unread() {
    let folder = folder();
    folder.write("log", "stale\n");
    folder.sh("ghsim exec w.yaml --log log -- sh -c 'gh api repos/acme/app/labels --silent; wc -l <log'").says("2");
    let expected = json!([
        {"seq": 1, "via": "rest", "op": "issues/list-labels-for-repo", "findings": [{"kind": "unread-page"}]},
        {"seq": 2, "via": "gh", "exit": 0},
    ]);
    assert_has(&json_lines(&folder.read("log")), &expected);
    let mixed = folder.sh("ghsim exec --log /dev/stdout -- sh -c 'echo first; gh api user --silent' >out; cat out").ok();
    assert!(mixed.starts_with("first\n") && mixed.lines().count() == 3, "{mixed}");
}

#[test]
fn a_saved_world_goes_on_where_it_stopped() {
    let folder = folder();
    folder.write(
        "f.yaml",
        "extends: w.yaml\nfaults: [{match: users/get-authenticated, status: 500, times: 2}]",
    );
    folder
        .sh("ghsim exec f.yaml --save s.state -- sh -c 'gh label create kept; ! gh api user'")
        .exits(0);
    let script =
        "gh api repos/acme/app/labels/kept -q .name; ! gh api user --silent; gh api user -q .login";
    assert_eq!(folder.sh(&format!("ghsim exec s.state -- sh -ec '{script}'")).ok(), "kept\nalice");
}

#[test]
fn a_fault_that_never_fires_is_pointed_out() {
    let folder = folder();
    folder.write("f.yaml", "faults:\n  - {match: issues/create, status: 500}");
    folder
        .sh("ghsim exec f.yaml -- true")
        .exits(0)
        .says("f.yaml:2")
        .says("the fault on `issues/create` never fired");
}

#[test]
fn graphql_can_be_checked_against_another_schema() {
    let folder = folder();
    folder.write(
        "new.graphql",
        "type Query { viewer: User! }\ntype User { login: String!\n mood: String }",
    );
    let ask = |field: &str| {
        folder.sh(&format!("ghsim exec --schema new.graphql -- sh -c 'gh api graphql -f query={{viewer{{{field}}}}} || true'"))
    };
    ask("login").exits(0).says("octocat");
    ask("mood").exits(3).says("unsupported: User.mood");
    ask("name").exits(0).says("invalid-request: Field 'name' doesn't exist");
}

#[test]
fn an_outside_host_is_refused_until_it_is_allowed() {
    // The outside host is a second world, which the child is made to ask through the proxy.
    let outside = ghsim::Sim::start("").unwrap();
    let (url, folder) = (outside.url(), folder());
    let host = url.trim_start_matches("http://");
    let curl = format!("-- curl -fsS --noproxy '' {url}/users/octocat");
    let cure = format!("network: {{allow: [{host}]}}");
    folder.sh(&format!("ghsim exec {curl}")).exits(22).says("refused-host").says(&cure);
    assert_eq!(outside.calls().unwrap(), []);

    folder.sh(&format!("ghsim exec --allow-host {host} --log log {curl}")).exits(0).says("octocat");
    assert_has(
        &json_lines(&folder.read("log")),
        &json!([{"via": "network", "host": host, "allowed": true}]),
    );
    folder.write("open.yaml", cure).sh(&format!("ghsim exec open.yaml {curl}")).exits(0);
}
