//! What a large world costs beside a small one.

use anyhow::Result;

use super::Bench;
use super::sample::{Sample, print_memory, print_ratio};
use super::server::Server;

const LARGE: u32 = 100_000;

pub(super) fn loading(bench: &Bench) -> Result<()> {
    for (key, large) in [("issues", LARGE), ("pulls", LARGE / 10)] {
        let mut loads = [large / 10, large].map(|count| (count, Sample::default(), 0.0));
        for _ in 0..bench.rounds.min(10) {
            for (count, sample, peak) in &mut loads {
                let world = bench.world_with(*count, key)?;
                *peak = sample.time(|| Server::ghsim(bench, &world))?.megabytes("VmHWM")?;
            }
        }
        let [tenth, whole] = loads.map(|(count, sample, peak)| {
            (sample.print(&format!("Loading {count} {key}")), print_memory("  peak memory", peak))
        });
        print_ratio("the time", whole.0 / tenth.0);
        print_ratio("the memory", whole.1 / tenth.1);
    }
    Ok(())
}

pub(super) fn requests(bench: &Bench) -> Result<()> {
    let start = |issues| Server::ghsim(bench, &bench.world_of(issues)?);
    let mut servers = [start(1000)?, start(LARGE)?];
    for (name, method, path, body) in [
        ("a page", "GET", "/repos/acme/app/issues", ""),
        ("a lookup", "GET", "/repos/acme/app/issues/500", ""),
        ("a write", "POST", "/repos/acme/app/issues", r#"{"title": "New"}"#),
    ] {
        let names = [format!("Server CPU for {name} at 1000 issues"), format!("  at {LARGE}")];
        let samples = Server::cpu_of(&mut servers, method, path, body)?.into_iter().zip(names);
        let medians: Vec<_> = samples.map(|(sample, name)| sample.print(&name)).collect();
        print_ratio("of that at 1000", medians[1] / medians[0]);
    }
    Ok(())
}

pub(super) fn forks(bench: &Bench) -> Result<()> {
    let start = |issues| Server::ghsim(bench, &bench.world_of(issues)?);
    let mut servers = [start(0)?, start(LARGE)?];
    for action in ["fork", "reset"] {
        let mut samples = [Sample::default(), Sample::default()];
        for _ in 0..bench.rounds {
            for (server, sample) in servers.iter_mut().zip(&mut samples) {
                server.call("POST", "/repos/acme/app/issues", r#"{"title": "New"}"#)?;
                sample.time(|| server.call("POST", &format!("/_sim/{action}"), ""))?;
            }
        }
        let [empty, large] = samples;
        let empty = empty.print(&format!("A {action} of an empty world"));
        print_ratio("of the empty one", large.print(&format!("  of {LARGE} issues")) / empty);
    }
    Ok(())
}
