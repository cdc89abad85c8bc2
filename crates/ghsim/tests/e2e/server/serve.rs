use std::net::TcpStream;

use super::served::{Served, World};
use super::{LABELS, json_lines};
use crate::support::{Client, Folder, Ran, assert_has, json};

#[test]
fn the_printed_variables_lead_gh_to_the_world() {
    let served = Served::start("");
    let variables = served.first.ready["env"].as_object().unwrap();
    let mut command = served.folder.command("gh label create new");
    command.envs(variables.iter().map(|(name, value)| (name, value.as_str().unwrap())));
    Ran::of(&mut command).ok();
    assert_has(&served.first.read("effects"), &json!([{"event": "label.created", "label": "new"}]));
    assert_has(&served.first.read("calls?since=1"), &json!([{"seq": 2, "via": "gh"}]));
}

#[test]
fn without_json_stdout_is_a_script_and_a_signal_ends_it_cleanly() {
    let folder = Folder::new();
    let ran = folder.sh("mkdir tmp; mkfifo out
        TMPDIR=$PWD/tmp ghsim serve --log log --save s.state >out &
        trap 'kill $! 2>/dev/null || true' EXIT
        while read -r line; do eval \"$line\"; [[ $line == 'export no_proxy='* ]] && break; done <out
        git clone -q https://github.com/acme/app
        gh api repos/acme/app/labels -f name=kept -f colour=1 --silent
        kill $!; wait $!; ls -A tmp");
    assert_eq!(
        ran.says("ghsim is serving at http://127.0.0.1:").says("ignored-key: `colour`").ok(),
        ""
    );
    assert_has(&json_lines(&folder.read("log"))[0], &json!({"via": "git"}));
    folder.sh("ghsim exec s.state -- gh api repos/acme/app/labels/kept").ok();
}

#[test]
fn a_port_in_use_is_an_error() {
    let served = Served::start("");
    let port = served.first.url.rsplit(':').next().unwrap();
    served
        .folder
        .sh(&format!("ghsim serve --port {port}"))
        .exits(2)
        .says("cannot listen on 127.0.0.1:");
}

#[test]
fn worlds_forks_and_resets_keep_apart() {
    let served = Served::start("");
    let first = &served.first;
    let other = World::new(first.post("worlds", json!({"users": {"zoe": {}}})));
    other.api.get("/user").is(200, json!({"login": "zoe"}));

    first.add_label("shared");
    let fork = World::new(first.post("fork", json!({})));
    assert_eq!(fork.read("calls"), json!([]));
    fork.add_label("forked");
    assert!(fork.has_label("shared") && !first.has_label("forked"));

    fork.post("reset", json!({}));
    first.post("reset", json!({}));
    assert_eq!(first.read("calls"), json!([]));
    assert!(fork.has_label("shared") && !fork.has_label("forked") && !first.has_label("shared"));
}

#[test]
fn a_downloaded_state_starts_a_world() {
    let served = Served::start("");
    let first = &served.first;
    first.add_label("kept");
    let state = first.key.get(&first.route("state")).status(200).bytes;
    assert!(
        World::new(first.key.send("POST", &first.route("worlds"), state).ok()).has_label("kept")
    );
}

#[test]
fn steps_are_taken_one_or_many_at_a_time() {
    let served = Served::start("");
    let world = &served.first;
    world.post("steps", json!({"api": format!("POST {LABELS}"), "body": {"name": "a"}}));
    world.post(
        "steps",
        json!([{"advance": "1d"}, {"faults": [{"match": "GET /user", "status": 500}]}]),
    );
    world.post("settle", json!({}));
    assert_eq!(world.read("effects"), json!([]));
    assert_has(&world.read("effects?world=true"), &json!([{"label": "a"}]));
    world.api.get("/user").status(500);
    world.api.get(&format!("{LABELS}?sort=x")).ok();
    assert_has(&world.read("findings"), &json!([{"kind": "ignored-key"}]));
}

#[test]
fn bad_requests_say_what_is_wrong_and_change_nothing() {
    let served = Served::start("");
    let World { key, .. } = &served.first;
    let route = |name| served.first.route(name);
    let good = json!({"api": format!("POST {LABELS}"), "body": {"name": "a"}});
    for (answer, status, said) in [
        (key.post(&route("worlds"), json!({"repoz": {}})), 422, "did you mean `repos`?"),
        (
            key.post(&route("steps"), json!([good, {"advnce": "1d"}])),
            422,
            "did you mean `advance`?",
        ),
        (key.send("POST", &route("steps"), "{"), 422, "request:"),
        (key.post(&route("steps"), json!({"api": "GET /user/codespaces"})), 501, "unsupported"),
        (key.get(&route("calls?since=x")), 422, "`since` must be"),
        (key.post(&route("worlds?file=a.yaml"), json!({})), 422, "both give a world"),
        (key.post(&route("fork?as=nobody"), json!({})), 422, "unknown user or token `nobody`"),
        (key.post(&route("expect?peek=1"), json!({"effects": []})), 422, "`peek` must be"),
        (key.get(&route("read?path=user")), 422, "`path` must be"),
        (key.get(&route("fork")), 404, "there is no GET /_sim/fork"),
    ] {
        let text = answer.status(status).text();
        assert!(text.contains(said), "{text}");
    }
    assert!(!served.first.has_label("a"));
}

#[test]
fn only_the_worlds_own_key_opens_the_control_api() {
    let served = Served::start("");
    let first = &served.first;
    let fork = World::new(first.post("fork", json!({})));
    let calls = first.route("calls");
    Client::new(&first.url).get(&calls).status(401);
    first.api.get(&calls).status(401);
    first.key.bearer(fork.ready["control_key"].as_str().unwrap()).get(&calls).status(401);
    first.api.post(&first.route("gh"), json!({})).status(401);
    first.key.get("http://rebound.example/_sim/calls").status(403);
    first.key.get("https://api.github.com/_sim/calls").status(401);
    assert_eq!(
        first
            .api
            .header("origin", "https://page.example")
            .get("/user")
            .header("access-control-allow-origin"),
        ""
    );

    let on_disk = served.folder.sh(&format!(
        "grep -rlE 'PRIVATE KEY|{}' tmp || true",
        first.ready["control_key"].as_str().unwrap()
    ));
    assert_eq!(on_disk.ok(), "");
}

#[test]
fn a_deleted_world_is_gone_and_the_last_ends_the_server() {
    let mut served = Served::start("");
    let fork = World::new(served.first.post("fork", json!({})));
    served.first.key.delete(&served.first.route("world")).ok();
    assert!(fork.has_label("bug"));

    let _stdin = served.process.stdin.take();
    fork.key.delete(&fork.route("world")).ok();
    assert!(served.process.wait().unwrap().success());
    assert!(TcpStream::connect(fork.url.trim_start_matches("http://")).is_err());
    assert_eq!(served.folder.sh("ls -A tmp").ok(), "");
}

#[test]
fn every_route_of_the_description_is_served() {
    let served = Served::start("");
    let description = served.first.read("openapi.json");
    for (path, operations) in description["paths"].as_object().unwrap() {
        for (method, operation) in operations.as_object().unwrap() {
            let world = World::new(served.first.post("fork", json!({})));
            let status =
                world.key.send(&method.to_uppercase(), &world.route(&path[1..]), "").status;
            assert!(
                status != 401 && operation["responses"].get(status.to_string()).is_some(),
                "{method} {path}: {status}"
            );
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_world_on_another_address_is_still_where_its_variables_point() {
    let served = Served::start("--bind 127.0.0.2");
    let world = &served.first;
    assert!(world.url.starts_with("http://127.0.0.2:") && world.has_label("bug"));
    Client::new(world.ready["env"]["GH_SIM_URL"].as_str().unwrap()).get("/users/octocat").ok();
}
