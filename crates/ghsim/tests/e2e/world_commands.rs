//! `ghsim init`, `ghsim world` and `ghsim schema world`.

use crate::support::{Folder, assert_has, json};

const WORLD: &str = "
users: [alice]
repos: {acme/app: {issues: [{title: Crash, created: -2d, labels: [bug]}]}}
";

#[test]
fn init_writes_a_world_and_overwrites_nothing() {
    let folder = Folder::new();
    folder.sh("ghsim init new && ghsim world check new/*.yaml").exits(0).says("1 pull request");

    folder.write("world.yaml", "# mine");
    folder.sh("ghsim init").exits(2).says("world.yaml exists");
    assert_eq!(folder.sh("cat *.yaml").ok(), "# mine");
}

#[test]
fn check_reports_every_bad_file_by_path_and_line() {
    let folder = Folder::new();
    folder.write("good.yaml", WORLD).write("bad.yaml", "users: {}\nrepso: {}");
    folder.write("loop.yaml", "extends: loop.yaml");
    let ran = folder.sh("ghsim world check bad.yaml good.yaml loop.yaml").exits(2);
    assert_eq!(ran.stdout, "");
    ran.says("bad.yaml:2")
        .says("did you mean `repos`?")
        .says("ok good.yaml")
        .says("loop.yaml -> loop.yaml");
}

#[test]
fn show_prints_a_state_file_as_it_prints_its_world() {
    let folder = Folder::new();
    folder.write("world.yaml", WORLD).sh("ghsim world build world.yaml -o state.json").exits(0);
    let shown = folder.sh("ghsim world show state.json").ok();
    assert!(shown.contains("#1  issue  open    Crash  alice · bug"), "{shown}");
    assert_eq!(shown, folder.sh("ghsim world show world.yaml").ok());
    assert_has(
        &folder.sh("ghsim world show --json state.json").json(),
        &json!({"repos": {"acme/app": {"issues": {"1": {"labels": ["bug"]}}}}}),
    );
    folder.sh("ghsim world build world.yaml -o world.yaml").exits(2).says("not overwritten");
}

#[test]
fn diff_shows_what_a_command_wrote_and_nothing_of_what_it_read() {
    let folder = Folder::new();
    let diff_after = |command: &str| {
        folder.write("world.yaml", WORLD).sh(&format!(
            "ghsim exec world.yaml --save after.json -- {command} >&2; ghsim world diff world.yaml after.json"
        ))
    };
    diff_after("gh label list").exits(0).says("no differences");
    assert_eq!(
        diff_after("gh label create new -c 000000").exits(1).stdout,
        "+ acme/app labels new: 000000"
    );
}

#[test]
fn the_schema_describes_the_keys_of_a_world() {
    let schema = Folder::new().sh("ghsim schema world").json();
    assert_has(
        &schema,
        &json!({"title": "World", "additionalProperties": false, "properties": {"repos": {}}}),
    );
}
