//! A world's call log as text, for the report of a test that failed.

use ghsim_server::{Call, Sim};
use serde_json::json;

use crate::{
    Redactor,
    grade::{call_line, effect_line},
    problem::shorten_line,
};

const MOST_CALLS: usize = 100;
const LINE_CHARS: usize = 200;

/// The newest calls, each with its effects and findings below it.
pub fn traffic(sim: &Sim) -> ghsim_server::Result<String> {
    let skipped = sim.last_seq().saturating_sub(MOST_CALLS as u64);
    let calls = sim.calls_since(skipped)?;
    if calls.is_empty() {
        return Ok("no call reached the world".to_owned());
    }
    let redactor = Redactor::of_world(sim);
    let earlier = (skipped > 0).then(|| format!("… {skipped} earlier calls"));
    let lines = earlier.into_iter().chain(calls.iter().flat_map(lines_of)).map(|line| {
        // A line quotes what the subject sent, which must not steer the terminal.
        shorten_line(&redactor.text(&line), LINE_CHARS).replace(char::is_control, " ")
    });
    Ok(lines.collect::<Vec<_>>().join("\n"))
}

fn lines_of(call: &Call) -> Vec<String> {
    let by = if call.world { " [a step of the world]" } else { "" };
    let effects = call.effects.iter().map(|effect| {
        format!("    {}", effect_line(&crate::SeenEffect::new(Some(call.seq), effect)))
    });
    let findings =
        call.findings.iter().map(|finding| format!("    ! {}: {}", finding.kind, finding.message));
    [call_line(&json!(call)) + by].into_iter().chain(effects).chain(findings).collect()
}
