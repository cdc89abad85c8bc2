//! Start-up, CPU and memory of a server, beside emulate's.

use std::{thread, time::Duration};

use anyhow::Result;
use serde_json::json;

use super::Bench;
use super::sample::{Sample, print_memory, print_ratio};
use super::server::Server;

const ISSUES: &str = "/repos/acme/app/issues";

pub(super) fn first_answer(bench: &Bench) -> Result<()> {
    let world = bench.world_of(30)?;
    let time = |start: &dyn Fn() -> Result<Server>| {
        let mut sample = Sample::default();
        for _ in 0..bench.rounds {
            // The server is handed out of the timed part, so that its end is not counted.
            sample.time(|| {
                let mut server = start()?;
                server.call("GET", "/repos/acme/app", "").map(|_| server)
            })?;
        }
        anyhow::Ok(sample)
    };
    let ours = time(&|| Server::ghsim(bench, &world))?.print("Spawn to first REST answer");
    if bench.has("emulate") {
        print_ratio("of ghsim", time(&|| Server::emulate(bench))?.print("  by emulate") / ours);
    }
    Ok(())
}

pub(super) fn cpu(bench: &Bench) -> Result<()> {
    let mut servers = vec![with_issues(Server::ghsim(bench, &bench.world_of(0)?)?)?];
    if bench.has("emulate") {
        servers.push(with_issues(Server::emulate(bench)?)?);
    }
    for (name, path) in [("one issue", &*format!("{ISSUES}/1")), ("a list of 30", ISSUES)] {
        let samples = Server::cpu_of(&mut servers, "GET", path, "")?;
        let names = [&format!("Server CPU for {name}"), "  by emulate"];
        let mut medians = Vec::new();
        for ((server, sample), name) in servers.iter_mut().zip(samples).zip(names) {
            let bytes = server.call("GET", path, "")?.len();
            medians.push(sample.print(&format!("{name} ({bytes} bytes)")));
        }
        if let [ours, peer] = medians[..] {
            print_ratio("of ghsim", peer / ours);
        }
    }
    Ok(())
}

pub(super) fn idle_memory(bench: &Bench) -> Result<()> {
    let idle = |mut server: Server| {
        // emulate has no GraphQL, so its 404 must do.
        server.send("POST", "/graphql", r#"{"query": "{viewer {login}}"}"#)?;
        thread::sleep(Duration::from_secs(1));
        server.megabytes("VmRSS")
    };
    let ours = idle(Server::ghsim(bench, &bench.world_of(30)?)?)?;
    print_memory("Idle memory after one GraphQL call", ours);
    if bench.has("emulate") {
        print_ratio(
            "of ghsim",
            print_memory("  by emulate", idle(Server::emulate(bench)?)?) / ours,
        );
    }
    Ok(())
}

/// Both servers get their issues by the same requests.
fn with_issues(mut server: Server) -> Result<Server> {
    for number in 1..=30 {
        let issue = json!({"title": format!("Issue {number}"), "body": "Text", "labels": ["bug"]});
        server.call("POST", ISSUES, &issue.to_string())?;
    }
    Ok(server)
}
