//! What ghsim adds to the start of `gh`, and what myworld does.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::Bench;
use super::sample::{Sample, print_ratio};
use super::server::free_address;

/// The floor and the suite take turns, as a machine's speed can change by half within a minute.
const TURNS: usize = 10;
const SCENARIOS_A_TURN: usize = 1000 / TURNS;
const SCENARIO: &str = "\
name: one call
steps: [{run: gh api user}]
expect: {calls: [{op: users/get-authenticated}]}
";

pub(super) fn issue_list(bench: &Bench) -> Result<()> {
    if !bench.has("gh") {
        return Ok(());
    }
    let world = bench.world_of(30)?;
    let (mut floor, mut listing) = (Sample::default(), Sample::default());
    for _ in 0..bench.rounds {
        floor.time_command(bench.command("gh").arg("--version"))?;
        listing.time_command(
            bench.command(&bench.ghsim).arg("exec").arg(&world).args(["--", "gh", "issue", "list"]),
        )?;
    }
    let floor = floor.print("gh --version");
    let ours = listing.print("ghsim exec -- gh issue list");
    print_ratio("of gh --version", ours / floor);
    if bench.has("myworld") {
        let mut peer = Sample::default();
        for _ in 0..bench.rounds {
            // Its end is not counted, though ghsim's is.
            peer.time(|| list_in_myworld(bench))?;
        }
        print_ratio("of ghsim", peer.print("  by myworld, from its start") / ours);
    }
    Ok(())
}

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Starts myworld with 30 issues, and runs gh with the variables that it prints.
fn list_in_myworld(bench: &Bench) -> Result<Running> {
    let issue = |number| json!({"title": format!("Issue {number}"), "labels": ["bug"]});
    let issues: Vec<_> = (1..=30).map(issue).collect();
    let repo = json!({"name": "acme/app", "labels": ["bug"], "issues": issues});
    let environment = json!({
        "name": "bench",
        "servers": {"github": {"seed": {"viewer": "acme", "repos": [repo]}}},
        "agents": {"bench": {"task": "List the issues."}},
    });
    let mut serve = bench.command("myworld");
    serve.args(["serve", "--no-passthrough", "--env"]);
    serve.arg(bench.write("myworld.json", &environment.to_string())?);
    for flag in ["--port", "--gateway"] {
        serve.args([flag, &free_address()?.port().to_string()]);
    }
    let mut server = Running(serve.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?);

    let printed = BufReader::new(server.0.stdout.as_mut().context("no stdout")?).lines();
    let mut gh = bench.command("gh");
    for line in printed.map_while(Result::ok).take_while(|it| !it.starts_with("myworld host")) {
        gh.envs(line.trim().strip_prefix("export ").and_then(|pair| pair.split_once('=')));
    }
    ensure!(gh.get_envs().any(|(name, _)| name == "HTTPS_PROXY"), "myworld did not start");
    let listed = gh.args(["issue", "list", "--repo", "acme/app"]).output()?;
    ensure!(listed.status.success(), "{}", String::from_utf8_lossy(&listed.stderr));
    Ok(server)
}

pub(super) fn many_scenarios(bench: &Bench) -> Result<()> {
    if !bench.has("gh") {
        return Ok(());
    }
    for number in 0..SCENARIOS_A_TURN {
        bench.write(&format!("many/{number}.scenario.yaml"), SCENARIO)?;
    }
    let jobs = std::thread::available_parallelism()?.to_string();
    let starts = format!("seq {SCENARIOS_A_TURN} | xargs -P {jobs} -I _ gh --version");
    let (mut floor, mut suite) = (Sample::default(), Sample::default());
    for _ in 0..TURNS {
        floor.time_command(bench.command("sh").args(["-c", &starts]))?;
        suite.time_command(bench.command(&bench.ghsim).args(["test", "many", "--jobs", &jobs]))?;
    }
    let floor = floor.total().print("1,000 starts of gh");
    print_ratio(
        "of those starts",
        suite.total().print("1,000 scenarios of one gh api call") / floor,
    );
    Ok(())
}
