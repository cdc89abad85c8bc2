//! From an event to its finished job, beside `act` running the same job on the host.

use anyhow::{Result, ensure};
use serde_json::json;

use super::Bench;
use super::sample::{Sample, print_ratio};
use super::server::Server;

const PATH: &str = ".github/workflows/greet.yml";
const WORKFLOW: &str =
    "on: issues\njobs: {greet: {runs-on: ubuntu-latest, steps: [{run: echo hello}]}}\n";

pub(super) fn one_step_job(bench: &Bench) -> Result<()> {
    let world = bench.write(
        "workflow.json",
        &json!({"repos": {"acme/app": {"files": {PATH: WORKFLOW}}}}).to_string(),
    )?;
    let (mut server, mut ours) = (Server::ghsim(bench, &world)?, Sample::default());
    for _ in 0..bench.rounds {
        ours.time(|| {
            server.call("POST", "/repos/acme/app/issues", r#"{"title": "Hi"}"#)?;
            server.call("POST", "/_sim/settle", "")
        })?;
    }
    let runs = server.call("GET", "/repos/acme/app/actions/runs?status=success&per_page=1", "")?;
    ensure!(
        runs.contains(&format!(r#""total_count":{},"#, bench.rounds)),
        "not every run succeeded: {runs}"
    );
    let ours = ours.print("Event to finished one-step job");

    if bench.has("act") {
        print_ratio("of ghsim", act(bench)?.print("The same job by act, in host mode") / ours);
    }
    Ok(())
}

fn act(bench: &Bench) -> Result<Sample> {
    bench.write(&format!("act/{PATH}"), WORKFLOW)?;
    let (repository, mut sample) = (bench.folder.path().join("act"), Sample::default());
    let commit = "git init -q && git add . && git -c user.name=bench -c user.email=bench@example.com commit -qm Start";
    ensure!(
        bench.command("sh").args(["-c", commit]).current_dir(&repository).status()?.success(),
        "git failed"
    );
    for _ in 0..bench.rounds {
        let mut act = bench.command("act");
        act.args([
            "issues",
            "--platform",
            "ubuntu-latest=-self-hosted",
            "--action-offline-mode",
            "--no-cache-server",
        ]);
        // Without a token it asks gh for one, and without the last it asks its makers for news.
        act.args(["--secret", "GITHUB_TOKEN=dummy"]).env("ACT_DISABLE_VERSION_CHECK", "1");
        sample.time_command(act.current_dir(&repository))?;
    }
    Ok(sample)
}
