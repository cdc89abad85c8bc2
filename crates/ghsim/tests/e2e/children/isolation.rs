use ghsim_process::{Io, Process};
use ghsim_server::{Child, Options, Server};
use ghsim_world::Seed;
use tokio::runtime::Handle;
use ureq::http::Request;

use super::{folder, logged, outside_server};
use crate::support::{Folder, assert_has, json};

/// `None` on a system that forbids user namespaces, where the command must not have run.
fn where_available() -> Option<Folder> {
    let folder = folder();
    let ran = folder.sh("ghsim exec --isolate -- echo ran");
    if ran.stdout == "ran" {
        return Some(folder);
    }
    eprintln!("skipped: {}", ran.exits(2).says("cannot isolate").stderr);
    None
}

#[test]
fn aiohttp_reaches_the_world_and_not_a_server_outside() {
    let Some(folder) = where_available() else { return };
    let outside = format!("http://127.0.0.1:{}", outside_server());
    assert_eq!(folder.sh(&format!("ghsim exec -- python get.py {outside}")).ok(), "outside");

    let urls = format!("https://api.github.com/user {outside} https://refused.test");
    let printed = folder
        .sh(&format!("ghsim exec world.yaml --isolate --log log.jsonl -- python get.py {urls}"))
        .ok();
    let lines: Vec<_> = printed.lines().filter(|line| !line.is_empty()).collect();
    assert!(lines[0].contains(r#""login":"alice""#), "{printed}");
    assert_eq!(lines[1..], ["unreachable", "unreachable"]);
    assert_has(
        &logged(&folder, "network").into(),
        &json!([{"host": "refused.test", "status": 403}]),
    );
}

#[test]
fn an_allowed_host_is_reached() {
    let Some(folder) = where_available() else { return };
    let host = format!("localhost:{}", outside_server());
    let script = format!("ghsim exec --isolate --allow-host {host} -- python get.py http://{host}");
    assert_eq!(folder.sh(&script).ok(), "outside");
}

#[test]
fn clients_that_follow_the_proxy_work_as_ever() {
    let Some(folder) = where_available() else { return };
    let script = "gh api user -q .login; git ls-remote https://github.com/acme/app main | cut -f2; node labels.cjs";
    let printed =
        folder.write("script", script).sh("ghsim exec world.yaml --isolate -- bash -e script").ok();
    assert_eq!(printed, "alice\nrefs/heads/main\nalice 41");
}

#[test]
fn where_namespaces_are_forbidden_the_command_does_not_run() {
    let Some(folder) = where_available() else { return };
    // The limit holds for the namespace that `unshare` makes, and for nothing outside it.
    let script = "unshare -Ur bash -c 'echo 0 >/proc/sys/user/max_user_namespaces && ghsim exec --isolate -- echo ran'";
    assert_eq!(folder.sh(script).exits(2).says("cannot isolate").stdout, "");
}

#[tokio::test]
async fn the_world_reaches_a_server_inside_and_else_one_outside() {
    if where_available().is_none() {
        return;
    }
    let options = Options { isolate: true, ..Options::default() };
    let server = Server::start(&Handle::current(), Seed::open(None).unwrap(), options).unwrap();
    let port = outside_server();
    let get = async || {
        let request = Request::get(format!("http://localhost:{port}")).body(Default::default());
        server.outbound().send(request.unwrap()).await.unwrap().into_body()
    };
    assert_eq!(get().await, "outside");

    let environment = server.environment(Child::default()).unwrap();
    let mut node = environment.command("node");
    let script =
        format!("http.createServer((_, r) => r.end('inside')).listen({port}, console.log)");
    node.args(["-e", &script]);
    let (ready, mut is_ready) = tokio::sync::mpsc::unbounded_channel();
    let _node = Process::spawn(node, Io::default().on_line(move |_, _| _ = ready.send(())));
    is_ready.recv().await;
    assert_eq!(get().await, "inside");
}
