//! What ghsim adds to the start of `gh`.

use anyhow::Result;

use super::Bench;
use super::sample::{Sample, print_ratio};

const SCENARIOS: usize = 1000;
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
    print_ratio("of gh --version", listing.print("ghsim exec -- gh issue list") / floor);
    Ok(())
}

pub(super) fn many_scenarios(bench: &Bench) -> Result<()> {
    if !bench.has("gh") {
        return Ok(());
    }
    for number in 0..SCENARIOS {
        bench.write(&format!("many/{number}.scenario.yaml"), SCENARIO)?;
    }
    let jobs = std::thread::available_parallelism()?.to_string();
    let starts = format!("seq {SCENARIOS} | xargs -P {jobs} -I _ gh --version");
    let (mut floor, mut suite) = (Sample::default(), Sample::default());
    floor.time_command(bench.command("sh").args(["-c", &starts]))?;
    suite.time_command(bench.command(&bench.ghsim).args(["test", "many", "--jobs", &jobs]))?;
    let floor = floor.print("1,000 starts of gh");
    print_ratio("of those starts", suite.print("1,000 scenarios of one gh api call") / floor);
    Ok(())
}
