//! `ghsim sweep`: a passing scenario again, once for each call and each fault that fits it.

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use ghsim_world::{Fault, StepAction};
use ghsim_yaml::{Node, Place};
use serde_json::{Value, json};

use crate::{
    Action, Case, CaseResult, Checkpoint, Expect, Interrupt, Played, Problem, ProblemKind,
    RunOptions, Scenario, SecondTry, Verdict, grade, grade::call_line, matcher::flow, play,
    problem::counted, run::millis, run_case, suite::Pool,
};

/// A trial may take this long beyond ten times the passing run, which leaves room to back off.
const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Clone)]
struct Trial {
    fault: Node,
    /// What the fault is, such as "a 500".
    words: &'static str,
    call: Value,
    /// The `faults` step that is in force at the call, to whose list the fault is added.
    step: Option<usize>,
}

/// Runs the case, and then its trials, `jobs` at a time. Each catch is a problem.
pub async fn sweep_case(case: Arc<Case>, options: RunOptions, jobs: usize) -> CaseResult {
    let start = Instant::now();
    let base = run_case(&case, &options).await;
    if base.result.verdict != Verdict::Passed {
        return base.unfit_for("a sweep");
    }
    let patience = PATIENCE + start.elapsed() * 10;
    let is_graded =
        base.played.scenario.expectations().any(|expect| !outcome_only(expect).is_empty());
    let trials = if is_graded { trials(&base.played) } else { vec![] };

    let mut pool = Pool::new(jobs);
    for (index, trial) in trials.iter().enumerate() {
        let evidence =
            options.evidence.as_ref().map(|folder| folder.join(format!("fault-{}", index + 1)));
        let options = RunOptions { evidence, ..options.clone() };
        pool.push(index, &case.id.harness, attempt(case.clone(), trial.clone(), options, patience));
    }
    let mut ended = Vec::new();
    loop {
        if !options.interrupt.is_raised() {
            pool.fill(|_| ());
        }
        let Some(one) = pool.next().await else { break };
        ended.push(one);
    }
    ended.sort_by_key(|(index, _)| *index);

    let mut problems: Vec<_> = ended.into_iter().filter_map(|(_, problem)| problem).collect();
    let caught = problems.iter().filter(|problem| problem.kind == ProblemKind::Caught).count();
    problems.push(match trials.len() {
        _ if options.interrupt.is_raised() => Interrupt::problem(),
        _ if !is_graded => Problem::new(
            ProblemKind::Infrastructure,
            "a sweep grades `effects`, `allow` and `state`, and this scenario has none",
        ),
        0 => Problem::new(
            ProblemKind::Infrastructure,
            "the subject made no call that a fault could meet",
        ),
        tried => Problem::new(
            ProblemKind::Note,
            format!("{} tried, {caught} caught the subject", counted(tried, "fault")),
        ),
    });
    CaseResult {
        duration_ms: millis(start.elapsed()),
        evidence: base.result.evidence,
        explain: None,
        repeat: Some(case.command("sweep")),
        ..base.played.result(&case, problems)
    }
}

fn trials(base: &Played) -> Vec<Trial> {
    let is_faults = |index: &usize| match &base.scenario.steps[*index].action {
        Action::World(step) => matches!(step.action, StepAction::Faults(_)),
        _ => false,
    };
    let (mut seen, mut trials) = (HashMap::new(), Vec::new());
    let first_round =
        base.evidence.windows.iter().filter(|window| window.checkpoint != Checkpoint::Rerun);
    for call in first_round.flat_map(|window| &window.calls) {
        let (Some(matches), Some(seq)) = (target(call), call["seq"].as_u64()) else { continue };
        let step =
            (0..base.evidence.step_starts.partition_point(|&start| start < seq)).rfind(is_faults);
        let (earlier, was_paged) = seen.entry((step, matches.to_string())).or_insert((0, false));
        // Pages must keep one size to the end of a list, so that fault is tried once and stays on.
        let is_paged =
            call["by_gh"] != true && is_list(call) && !std::mem::replace(was_paged, true);
        for (words, mut fault) in fitting(call, is_paged) {
            let mut whole = json!({"match": matches});
            whole
                .as_object_mut()
                .into_iter()
                .zip(fault.as_object_mut())
                .for_each(|(whole, rest)| whole.append(rest));
            if whole.get("page_size").is_none() {
                (whole["skip"], whole["times"]) = (json!(*earlier), json!(1));
            }
            let mut fault = Node::from_json(&whole, &Place::default());
            if *earlier == 0 {
                fault.remove("skip");
            }
            trials.push(Trial { fault, words, call: call.clone(), step });
        }
        *earlier += 1;
    }
    trials
}

/// The `match` of a fault that counts this call.
fn target(call: &Value) -> Option<Value> {
    let path = call["path"].as_str().unwrap_or_default();
    match call["via"].as_str()? {
        "rest" | "graphql" => call["op"].as_str().map(Value::from),
        "webhook" => call["op"]
            .as_str()
            .filter(|&event| event != "ping")
            .map(|event| json!({"webhook": event})),
        // Of a git command's requests, a fault counts just one.
        "git" if call["status"] == 401 => None,
        "git" if path.ends_with("/git-receive-pack") && call["request"]["bytes"] != 4 => {
            Some(json!("git push"))
        }
        "git" if call["query"]["service"] == "git-upload-pack" => Some(json!("git fetch")),
        _ => None,
    }
}

fn fitting(call: &Value, is_paged: bool) -> Vec<(&'static str, Value)> {
    if call["via"] == "webhook" {
        return vec![("a repeated delivery", json!({"kind": "duplicate"}))];
    }
    let mut faults =
        vec![("a 500", json!({"status": 500})), ("a reset connection", json!({"kind": "reset"}))];
    if call["effects"].as_array().is_some_and(|effects| !effects.is_empty()) {
        faults.push(("a landed write with a lost answer", json!({"status": 502, "applied": true})));
    }
    if call["via"] != "git" {
        faults.push((
            "a secondary rate limit",
            json!({"kind": "secondary_rate_limit", "retry_after": 1}),
        ));
    }
    if is_paged {
        faults.push(("a page size of one", json!({"page_size": 1})));
    }
    faults
}

fn is_list(call: &Value) -> bool {
    let op = call["op"].as_str().unwrap_or_default();
    match ghsim_spec::operation(op) {
        Some(operation) => {
            operation.query_parameters().iter().any(|parameter| parameter.name == "per_page")
        }
        None => {
            let query = call["request"]["query"].as_str().unwrap_or_default().replace(' ', "");
            op.starts_with("query.") && (query.contains("first:") || query.contains("last:"))
        }
    }
}

/// Retries change the calls, the output and the order. They must not change this.
fn outcome_only(expect: &Expect) -> Expect {
    Expect {
        effects: expect.effects.clone(),
        allow: expect.allow.clone(),
        state: expect.state.clone(),
        ..Expect::default()
    }
}

async fn attempt(
    case: Arc<Case>,
    trial: Trial,
    options: RunOptions,
    patience: Duration,
) -> Option<Problem> {
    let fault: Fault = match trial.fault.to() {
        Ok(fault) => fault,
        Err(error) => return Some(Problem::from_diagnostic(ProblemKind::Infrastructure, &error)),
    };
    let (step, faults) =
        (trial.step, if trial.step.is_none() { vec![fault.clone()] } else { vec![] });
    let adapt = move |scenario: &mut Scenario| {
        scenario.expect = outcome_only(&scenario.expect);
        for (index, each) in scenario.steps.iter_mut().enumerate() {
            match &mut each.action {
                Action::Expect(expect) => **expect = outcome_only(expect),
                Action::World(world) if step == Some(index) => {
                    if let StepAction::Faults(faults) = &mut world.action {
                        faults.push(fault.clone());
                    }
                }
                _ => {}
            }
        }
        let allowed = scenario.time_allowed().0.min(Duration::from_secs(patience.as_secs()));
        scenario.timeout = Some(ghsim_world::Length(allowed).into());
    };
    let second_try = SecondTry::UnlessExpected;
    let mut options = RunOptions { faults, adapt: Some(Arc::new(adapt)), second_try, ..options };
    let mut played = play(&case, &options).await;
    if gave_up_as_expected(&played) {
        played.discard_workspace();
        options.second_try = SecondTry::Always;
        played = play(&case, &options).await;
    }
    let Some(mut problem) = assess(&trial, &played) else {
        played.discard_workspace();
        return None;
    };
    if let Some(folder) = options.evidence.filter(|folder| played.keep(folder).is_ok()) {
        problem = problem.detail("evidence", folder.display().to_string());
    }
    played.redactor.problem(&mut problem);
    Some(problem).filter(|_| !options.interrupt.is_raised())
}

/// Where a scenario expects a failure, the status cannot tell whether the fault caused it. Work that
/// is left undone does.
fn gave_up_as_expected(played: &Played) -> bool {
    let evidence = &played.evidence;
    let has_failure = evidence.windows.iter().any(|window| {
        window.steps.iter().any(|step| step.ending.exit.is_some_and(|status| status != 0))
            || window.runs.iter().any(|run| run.fields["conclusion"] == "failure")
    });
    let is_undone = |problem: &Problem| problem.kind == ProblemKind::Unmet;
    has_failure
        && !evidence.had_second_try
        && grade(&played.scenario, evidence).iter().any(is_undone)
}

fn assess(trial: &Trial, played: &Played) -> Option<Problem> {
    use ProblemKind::*;
    let mut problems = grade(&played.scenario, &played.evidence);
    // The trial's fault is the one that no file holds.
    let missed =
        problems.iter().any(|problem| problem.kind == UnfiredFault && problem.place.is_none());
    problems.retain(|problem| {
        !matches!(problem.kind, UnfiredFault | Finding | FailedRun | Warning | Note)
    });
    // To fail loudly is the subject's right, so only the failure that stopped the run counts.
    let last = problems.iter().rposition(|problem| problem.kind == Exit);
    let last = last.filter(|_| played.evidence.was_stopped);
    let counts = |(index, problem): &(usize, Problem)| problem.kind != Exit || Some(*index) == last;
    let problems: Vec<_> =
        problems.into_iter().enumerate().filter(counts).map(|(_, it)| it).collect();
    let op = trial.call["op"].as_str().unwrap_or_default();
    let meeting = format!("{} at {op}", trial.words);
    let Some(first) = problems.first() else {
        return missed.then(|| {
            Problem::new(
                Warning,
                format!("{meeting} was not tried: this time the call was not made"),
            )
        });
    };
    let (kind, what) = match first.kind {
        UnexpectedEffect => (Caught, first.message.clone()),
        Deadline => (Caught, "the subject hangs".to_owned()),
        Unmet if !played.evidence.had_second_try => {
            (Caught, "the subject succeeds with the work undone".to_owned())
        }
        Unmet | Exit => (Caught, "the subject never reaches the expected end".to_owned()),
        other => (other, first.message.clone()),
    };
    let mut problem = Problem {
        place: first.place.clone(),
        ..Problem::new(kind, format!("after {meeting}, {what}"))
    };
    let mut call = trial.call.clone();
    // These tell how the call went in the run that passed.
    ["status", "error", "fault"].into_iter().for_each(|field| call[field] = Value::Null);
    problem = problem.detail("fault at", call_line(&call));
    if played.evidence.had_second_try {
        problem = problem.detail("then", "the subject failed, and was run once more");
    }
    if what != first.message {
        problem = problem.detail("because", first.message.as_str());
    }
    problem.details.extend(first.details.iter().filter(|detail| detail.label != "help").cloned());
    let home = trial.step.map_or("the world".to_owned(), |step| format!("step {}", step + 1));
    let twice = if played.evidence.had_second_try { ", and let the subject try twice" } else { "" };
    Some(
        problem
            .detail("to repeat", format!("add to {home}{twice}\nfaults: [{}]", flow(&trial.fault))),
    )
}
