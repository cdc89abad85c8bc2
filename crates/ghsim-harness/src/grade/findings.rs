//! Findings, which are graded whether or not a scenario speaks of them.

use indexmap::IndexMap;
use serde_json::Value;

use super::words::{call_line, listed, text};
use crate::{Problem, ProblemKind, Step, Window, scenario::FindingsPolicy};

/// Any other kind only warns, so that a new one breaks no suite.
const FAILING: [&str; 7] = [
    "invalid-request",
    "refused-write",
    "ignored-key",
    "unread-page",
    "token-leak",
    "early-retry",
    "unknown-input",
];

pub(super) fn grade(
    policy: Option<&FindingsPolicy>,
    steps: &[Step],
    window: &Window,
) -> Vec<Problem> {
    let usual = FindingsPolicy::default();
    let policy = policy.unwrap_or(&usual);
    let mut alike: IndexMap<(ProblemKind, &str, &str), Vec<&Value>> = IndexMap::new();
    for call in &window.calls {
        let explores = window.step_of(call).is_some_and(|step| step.explores);
        for finding in call["findings"].as_array().into_iter().flatten() {
            let kind = text(finding, "kind");
            if let Some(weight) = weigh(kind, policy, explores) {
                alike.entry((weight, kind, text(finding, "message"))).or_default().push(call);
            }
        }
    }
    let problems = alike.into_iter().map(|((weight, kind, message), calls)| {
        let message = message.strip_prefix("unsupported: ").unwrap_or(message);
        let problem = Problem::new(weight, format!("{kind}: {message}"));
        let step = calls.iter().find_map(|call| steps.get(window.step_of(call)?.index));
        let problem = match step {
            Some(step) => problem.at(step.subject_place()),
            None => problem,
        };
        let label = if calls.len() == 1 { "call" } else { "calls" };
        let problem = problem.detail(label, listed(calls.iter().map(|call| call_line(call))));
        match weight {
            _ if policy.deny.iter().any(|denied| denied.to_string() == kind) => {
                problem.detail("note", "the scenario denies this kind of finding")
            }
            ProblemKind::Unsupported => problem.help("the gap is ghsim's, so the run proves nothing; `ghsim coverage` lists what is served"),
            ProblemKind::Finding => problem.help(format!("if that is meant, add `findings: {{allow: [{kind}]}}` to `expect`")),
            _ => problem,
        }
    });
    problems.collect()
}

fn weigh(kind: &str, policy: &FindingsPolicy, explores: bool) -> Option<ProblemKind> {
    if policy.allow.iter().any(|allowed| allowed.to_string() == kind) {
        None
    } else if policy.deny.iter().any(|denied| denied.to_string() == kind) {
        Some(ProblemKind::Finding)
    } else if kind == "unsupported" {
        Some(ProblemKind::Unsupported)
    } else if FAILING.contains(&kind) && !explores {
        Some(ProblemKind::Finding)
    } else {
        Some(ProblemKind::Warning)
    }
}
