//! `ghsim mutate`: the wrong outcomes that a scenario would let pass.

mod replay;
mod spoil;

use std::{sync::Arc, time::Instant};

use serde_json::Value;

use self::replay::{Replay, Replayed};
use crate::{
    Case, CaseResult, Interrupt, Played, Problem, ProblemKind, RunOptions, Verdict,
    grade::call_line, problem::counted, run::millis, run_case, verdict,
};

/// Runs the case once, and replays its writes with one spoiled at a time. Each spoiled outcome
/// that still passes is a problem.
pub async fn mutate_case(case: Arc<Case>, options: RunOptions) -> CaseResult {
    let start = Instant::now();
    let base = run_case(&case, &options).await;
    if base.result.verdict != Verdict::Passed {
        return base.unfit_for("spoiling");
    }
    let problems =
        survivors(&case, &base.played, &options).await.unwrap_or_else(|problem| vec![problem]);
    CaseResult {
        duration_ms: millis(start.elapsed()),
        evidence: base.result.evidence,
        explain: None,
        repeat: Some(case.command("mutate")),
        ..base.played.result(&case, problems)
    }
}

async fn survivors(
    case: &Case,
    base: &Played,
    options: &RunOptions,
) -> Result<Vec<Problem>, Problem> {
    let replay = Replay { case, base, options };
    let writes = replay.writes();
    if writes.iter().all(|write| effects_of(write).next().is_none()) {
        return Ok(vec![Problem::new(
            ProblemKind::Note,
            "the subject changed nothing in the world, so there is nothing to spoil",
        )]);
    }
    let unsound = |why: &str| {
        Problem::new(
            ProblemKind::Infrastructure,
            "the replay does not pass even unspoiled, so a spoiled one would prove nothing",
        )
        .detail("because", why)
    };
    let true_effects = match replay.run(&writes).await? {
        Replayed::Refused(why) => return Err(unsound(&why)),
        Replayed::Graded { problems, .. } if verdict(&problems) != Verdict::Passed => {
            return Err(Problem {
                place: problems[0].place.clone(),
                ..unsound(&problems[0].message)
            });
        }
        Replayed::Graded { effects, .. } => effects,
    };

    let (mut problems, mut caught, mut void) = (Vec::new(), 0, 0);
    for spoiled in spoil::all(&writes, &*base.start_world()?).await {
        if options.interrupt.is_raised() {
            return Err(Interrupt::problem());
        }
        match replay.run(&spoiled.writes).await? {
            Replayed::Graded { effects, problems: found } if effects != true_effects => {
                match verdict(&found) {
                    Verdict::Failed => caught += 1,
                    Verdict::Passed => problems.push(survivor(base, &spoiled)),
                    _ => void += 1,
                }
            }
            _ => void += 1,
        }
    }
    let mut note = format!(
        "the expectations catch {caught} of {}",
        counted(caught + problems.len(), "spoiled outcome")
    );
    if void > 0 {
        note += &format!("; {void} more would be refused by GitHub or change nothing");
    }
    let is_judged = !base.scenario.expect.judge.is_empty() && !problems.is_empty();
    let caveat = if is_judged { "was not asked again, and might catch some of these" } else { "" };
    problems.push(Problem::new(ProblemKind::Note, note).detail("the judge", caveat));
    Ok(problems)
}

fn survivor(base: &Played, spoiled: &spoil::Spoiled) -> Problem {
    let mut problem = Problem::new(
        ProblemKind::Survivor,
        format!("the scenario still passes when {}", spoiled.what),
    );
    let window = base
        .evidence
        .windows
        .iter()
        .find(|window| window.call(spoiled.write["seq"].as_u64()).is_some());
    let expect = window.and_then(|window| base.scenario.expect_at(window.checkpoint));
    let effect = effects_of(&spoiled.write).next();
    if let Some(list) =
        expect.as_ref().and_then(|expect| expect.effects.as_ref().or(expect.allow.as_ref()))
    {
        let entry =
            list.iter().find(|entry| effect.is_some_and(|effect| entry.pattern.matches(effect)));
        problem = problem.at(entry.map_or(&list.place, |entry| entry.place()));
    }
    problem
        .detail("call", call_line(&spoiled.write))
        .detail("caught by", format!("effects: [{}]", spoiled.cure))
}

/// What a write itself asked for.
fn effects_of(write: &Value) -> impl Iterator<Item = &Value> {
    write["effects"].as_array().into_iter().flatten().filter(|effect| effect["derived"] != true)
}
