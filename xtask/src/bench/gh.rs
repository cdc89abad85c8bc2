//! What a user waits for before anything happens.

use anyhow::Result;

use super::Bench;
use super::sample::{Sample, print_ratio};
use super::served::Served;

const WORLD: &str =
    "repos: {acme/app: {issues: [{repeat: 30, title: 'Issue {{n}}', labels: [bug]}]}}";

pub(super) fn first_answer(bench: &Bench) -> Result<()> {
    let (world, mut sample) = (bench.write("issues.yaml", WORLD)?, Sample::default());
    for _ in 0..bench.rounds {
        // The server is handed out of the timed part, so that its end is not counted.
        sample.time(|| {
            let served = Served::start(bench, &world)?;
            served.call("GET", "/repos/acme/app/issues/1", "").map(|_| served)
        })?;
    }
    sample.print("Spawn to first REST answer");
    Ok(())
}

pub(super) fn gh_issue_list(bench: &Bench) -> Result<()> {
    if !bench.has("gh") {
        return Ok(());
    }
    let world = bench.write("issues.yaml", WORLD)?;
    let (mut floor, mut listing) = (Sample::default(), Sample::default());
    for _ in 0..bench.rounds {
        floor.time_command(bench.command("gh").arg("--version"))?;
        listing.time_command(
            bench.command(&bench.ghsim).arg("exec").arg(&world).args(["--", "gh", "issue", "list"]),
        )?;
    }
    let floor = floor.print("gh --version");
    print_ratio("of gh --version", listing.print("ghsim exec -- gh issue list") / floor);
    Ok(())
}
