use super::{passes, project};

#[test]
fn a_bad_scenario_is_named_with_its_line_before_anything_runs() {
    for (second_line, said) in [
        ("expcet: {effects: []}", "did you mean `expect`?"),
        ("expect: {efects: []}", "did you mean `effects`?"),
        ("expect: {}", "expects nothing"),
        ("steps: [{rnu: ls}]", "did you mean `run`?"),
        ("steps: [{run: ls, as: octocta}]", "did you mean `octocat`?"),
        ("steps: [{run: ls, exit: zero}]", "a whole number"),
        ("steps: [{run: ls, gh: status}]", "both `run` and `gh`"),
        ("steps: [{run: '{{matrix.lang}}'}]", "unknown placeholder"),
        ("steps: [{run: '{{sha.fix}}'}]", "unknown placeholder"),
        ("steps: [{restart: bot}]", "no service `bot`"),
        ("steps: [{until: {grader: x}}]", "cannot wait for `grader`"),
        ("matrix: {lang: []}", "no value for `lang`"),
        ("timeout: 60", "has no unit"),
        ("workspace: {clone: acme/ap}", "did you mean `acme/app`?"),
        ("world: {repo: {}}", "did you mean `repos`?"),
        ("expect: {state: [{get: /user}]}", "expects nothing"),
        ("expect: {state: [{get: /user, jq: lenght, match: 1}]}", "no filter `lenght`"),
        ("expect: {findings: {allow: [unread-pages]}}", "did you mean `unread-page`?"),
        ("expect: {ordered: true, output: x}", "`ordered` needs `effects`"),
    ] {
        let folder = project("steps: [{run: touch ran}]\nexpect: {effects: []}");
        let rest = if second_line.starts_with("exp") { "" } else { "expect: {effects: []}" };
        folder.write("b.scenario.yaml", format!("name: bad\n{second_line}\n{rest}"));
        let ran = folder.sh("ghsim test --json").exits(2).says("b.scenario.yaml:2").says(said);
        assert!(ran.stdout.is_empty() && !folder.path().join("ran").exists());
    }
}

#[test]
fn every_bad_file_is_shown_at_once() {
    let folder = project("stpes: []");
    folder
        .write("b.scenario.yaml", "")
        .sh("ghsim test")
        .exits(2)
        .says("a.scenario.yaml:1")
        .says("b.scenario.yaml");
}

#[test]
fn a_command_line_that_selects_nothing_is_an_error() {
    let folder = project("matrix: {lang: [fa]}\nexpect: {effects: []}");
    folder.sh("mkdir empty; ghsim test empty").exits(2).says("no scenario under empty");
    folder.sh("ghsim test gone.scenario.yaml").exits(2).says("gone.scenario.yaml");
    folder.sh("ghsim test --filter zzz").exits(2).says("zzz");
    folder.sh("ghsim test --set lagn=ml").exits(2).says("did you mean `lang`?");
    folder.sh("ghsim test --shard 3/2").exits(2).says("I from 1 to N");
}

#[test]
fn a_common_slip_is_told_with_its_cure() {
    let folder = project("expect: {effects: []}");
    folder.write("world.yaml", "repos: {acme/app: {}}");
    for (arguments, status, said) in [
        ("exec gh issue list", 2, "the command goes after '--'"),
        ("exec --as bob -- true", 2, "`bob`; the only choice is `octocat`"),
        ("exec --log no/log -- true", 2, "cannot write no/log: No such file or directory"),
        ("test world.yaml", 2, "this is a world, not a scenario"),
        ("test --jobs 0", 2, "write a whole number from 1"),
        ("test --out world.yaml", 2, "world.yaml is a file, not a folder"),
        ("test --harness claude", 0, "no case has an `agent` step"),
        ("rate --draws 1", 0, "every draw may fail"),
    ] {
        let ran = folder.sh(&format!("ghsim {arguments}")).exits(status).says(said);
        assert!(!ran.stderr.contains("os error"), "{}", ran.stderr);
    }
}

#[test]
fn a_scenario_loads_as_people_save_it() {
    passes(
        "\u{feff}x-note: &text 1.10\r\nsteps:\r\n  - run: echo 1.10\r\nexpect:\r\n  output: *text\r\n",
    );
    passes(r#"{"$schema": "s.json", "steps": [{"run": "echo hi"}], "expect": {"output": "hi"}}"#);
}
