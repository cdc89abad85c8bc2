//! Each limit of `docs/limits.md` that no crate's own tests hold.

use std::io::{Read, Write};
use std::net::TcpStream;

use super::{APP, hub_with, run_once};
use crate::support::{Folder, Hub, json};

#[test]
fn a_file_past_a_limit_is_refused_within_a_cap_on_memory() {
    let folder = Folder::new();
    let issues = |issue: &str| format!("repos: {{acme/app: {{issues: [{issue}]}}}}\n");
    let long = "x".repeat(60_000);
    let aliases = format!("x-long: &long {long}\nx-many: &many [{}]\n", "*long,".repeat(900));
    folder
        .write("asset.yaml", "repos: {acme/app: {files: {a: {from: huge}}}}")
        .write("copies.yaml", issues("{repeat: 2000000, title: a}"))
        .write(
            "long.yaml",
            issues(&format!("{{repeat: 900000, title: a, body: '{{{{n}}}}{long}'}}")),
        )
        .write("aliases.yaml", aliases + &issues(&"{title: a, comments: *many},".repeat(900)))
        .write("deep.yaml", "[".repeat(100_000))
        .write("empty.yaml", "{}")
        .write("joined.yaml", json!({"extends": vec!["empty.yaml"; 1001]}).to_string());
    for (name, size) in [("huge", 2 << 30), ("large.yaml", 65 << 20)] {
        std::fs::File::create(folder.path().join(name)).unwrap().set_len(size).unwrap();
    }
    for (file, said) in [
        ("huge", "huge is larger than 1 GiB"),
        ("asset.yaml", "asset.yaml:1"),
        ("large.yaml", "larger than 64 MiB"),
        ("copies.yaml", "more than 1000000 copies"),
        ("long.yaml", "spelt out, this makes the file larger than 1 GiB"),
        ("aliases.yaml", "spelt out, this makes the file larger than 1 GiB"),
        ("deep.yaml", "deep.yaml:1"),
        ("joined.yaml", "1000 files"),
    ] {
        // macOS has no such cap.
        let cap = "ulimit -d 300000 2>/dev/null || true";
        folder.sh(&format!("{cap}; ghsim world check {file}")).exits(2).says(said);
    }
}

#[test]
fn a_body_past_a_limit_is_refused_and_blocks() {
    let hub = Hub::new("");
    let mut stream = TcpStream::connect(hub.sim.url().trim_start_matches("http://")).unwrap();
    let head = "Host: api.github.com\r\nUser-Agent: test\r\nContent-Length: 300000000\r\n";
    write!(stream, "POST {APP}/issues HTTP/1.1\r\n{head}Connection: close\r\n\r\n").unwrap();
    let mut answer = String::new();
    stream.read_to_string(&mut answer).unwrap();
    assert!(answer.starts_with("HTTP/1.1 413") && answer.contains("256 MiB"), "{answer}");

    let wide = format!(r#"{{"title": "a", "labels": [{}0]}}"#, "0,".repeat(1_000_000));
    hub.send("POST", &format!("{APP}/issues"), &wide)
        .refuses(501, "unsupported: a JSON body of more than 1000000 values");
    assert!(hub.send("POST", "/graphql", &wide).text().contains("more than 1000000 values"));
    hub.post(&format!("{APP}/issues"), json!({"title": "a", "body": "\"[{,".repeat(200)})).ok();
    assert_eq!(hub.take_unsupported().len(), 2);
}

#[test]
fn the_deepest_body_leaves_a_log_and_a_state_that_can_be_read() {
    let hub = Hub::new("");
    let deploy = |depth: usize| {
        let payload = r#"{"a":"#.repeat(depth - 1) + "1" + &"}".repeat(depth - 1);
        let body = format!(r#"{{"ref": "main", "payload": {payload}}}"#);
        hub.send("POST", &format!("{APP}/deployments"), body)
    };
    deploy(100).status(201);
    deploy(127).refuses(501, "unsupported: a JSON body that nests more than 100 deep");
    // Large lines move the log to its file.
    for _ in 0..3 {
        hub.post("/nothing", json!({"text": "x".repeat(1_000_000)})).status(404);
    }
    assert_eq!((hub.sim.calls().unwrap().len(), hub.take_unsupported().len()), (5, 1));
    hub.sim.save(hub.folder.path().join("s.json")).unwrap();
    hub.folder.sh("ghsim world check s.json").ok();
}

#[test]
fn a_deployments_payload_stays_text_unless_it_is_an_object_within_the_limits() {
    let hub = Hub::new("");
    let mutation =
        "mutation($input: CreateDeploymentInput!) {createDeployment(input: $input) {autoMerged}}";
    let [repo, branch] = ["", "/git/ref/heads/main"].map(|at| hub.get(&format!("{APP}{at}")).ok());
    for payload in ["5".to_owned(), r#"{"a":"#.repeat(126) + "1" + &"}".repeat(126)] {
        let input = json!({"repositoryId": repo["node_id"], "refId": branch["node_id"], "payload": payload});
        hub.data(mutation, json!({"input": input}));
        assert_eq!(hub.get(&format!("{APP}/deployments")).ok()[0]["payload"], payload);
    }
}

#[test]
fn trees_that_stand_for_billions_of_files_are_refused() {
    let hub = Hub::new("");
    let (mut mode, mut kind) = ("100644", "blob");
    let mut sha = hub.post(&format!("{APP}/git/blobs"), json!({"content": "a"})).ok()["sha"].take();
    for _ in 0..4 {
        let entry = |n| json!({"path": format!("{n}"), "mode": mode, "type": kind, "sha": sha});
        let tree = json!({"tree": (0..200).map(entry).collect::<Vec<_>>()});
        sha = hub.post(&format!("{APP}/git/trees"), tree).ok()["sha"].take();
        (mode, kind) = ("040000", "tree");
    }
    hub.get(&format!("{APP}/git/trees/{}?recursive=1", sha.as_str().unwrap()))
        .refuses(422, "ghsim takes no tree of more than 1000000 files and folders");
}

#[test]
fn a_path_too_deep_is_refused() {
    let hub = Hub::new("");
    let write = |folders: usize| {
        let url = format!("{APP}/contents/{}a", "f/".repeat(folders));
        hub.put(&url, json!({"message": "m", "content": ""}))
    };
    write(255).status(201);
    write(256).status(422);
}

#[test]
fn a_matrix_of_too_many_cases_is_refused() {
    let (folder, values) = (Folder::new(), Vec::from_iter(0..101));
    let scenario = json!({"matrix": {"a": values, "b": values}, "steps": [{"run": "true"}]});
    folder.write("a.scenario.json", scenario.to_string());
    folder.sh("ghsim test").exits(2).says("more than 10000 combinations");
}

#[test]
fn a_jq_filter_without_end_ends() {
    let folder = Folder::new();
    let state = json!([{"get": APP, "jq": "repeat(1)", "match": 2}]);
    let scenario = json!({"steps": [{"run": "gh api user"}], "expect": {"state": state}});
    folder.write("a.scenario.json", scenario.to_string()).sh("ghsim test").exits(1);
}

#[test]
fn a_jobs_log_is_cut_and_the_job_runs_on() {
    let workflow = "on: issues\njobs: {a: {runs-on: x, steps: [
        {run: for n in $(seq 18); do printf '%01000000d\\n' 0; done}]}}";
    let hub = hub_with(workflow, json!({}));
    let jobs = hub.get(run_once(&hub)["jobs_url"].as_str().unwrap());
    let job = jobs.is(200, json!({"jobs": [{"conclusion": "success"}]}))["jobs"][0].take();
    let redirect = hub.get(&format!("{APP}/actions/jobs/{}/logs", job["id"]));
    let log = hub.anonymous().get(redirect.header("location")).status(200).text();
    assert!(
        log.len() < 17 << 20 && log.ends_with("ghsim keeps the first 16 MiB of a job's log.\n")
    );
}

/// `read` sends the nth request, which leaves 20 kB in the log.
#[cfg(target_os = "linux")]
fn assert_no_growth(read: impl Fn(&crate::support::Client, usize)) {
    let folder = Folder::new();
    folder.write("w.yaml", "rate_limits: off\nrepos: {acme/app: {}}");
    let served = crate::server::served::Served::start_in(folder, "GH_SIM_AUDIT=", "w.yaml");
    // The GraphQL schema loads in the background, and this waits for it.
    served.first.api.data("{viewer {login}}", json!({}));
    let kilobytes_after = |reads: std::ops::Range<usize>| {
        reads.for_each(|n| read(&served.first.api, n));
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", served.process.id())).unwrap();
        let line = status.lines().find(|line| line.starts_with("RssAnon:")).unwrap();
        line.split_whitespace().nth(1).unwrap().parse::<usize>().unwrap()
    };
    let (early, late) = (kilobytes_after(0..300), kilobytes_after(300..1200));
    assert!(late < early + 8_000, "18 MB of log took it from {early} kB to {late} kB");
    assert_eq!(served.first.read("calls?since=1198")[0]["seq"], 1199);
}

#[cfg(target_os = "linux")]
#[test]
fn a_served_world_does_not_grow_with_rest_reads() {
    assert_no_growth(|api, n| {
        api.get(&format!("{APP}/labels/bug?page={n}{}", "0".repeat(20_000))).ok();
    });
}

/// No two documents are alike, so whatever is kept for each would show.
#[cfg(target_os = "linux")]
#[test]
fn a_served_world_does_not_grow_with_graphql_reads() {
    assert_no_growth(|api, n| {
        let (alias, name) = (format!("n{n}"), "a".repeat(20_000));
        let fields =
            format!(r#"{alias}: labels(first: 2) {{nodes {{name}}}} label(name: "{name}") {{id}}"#);
        api.data(&format!(r#"{{repository(owner: "acme", name: "app") {{{fields}}}}}"#), json!({}));
    });
}
