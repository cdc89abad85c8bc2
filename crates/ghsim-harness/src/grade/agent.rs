//! What agents did, and requests that the scripted model could not answer.

use indexmap::IndexSet;
use serde_json::json;

use super::words::{text, with_calls};
use crate::{
    AgentRecord, Matcher, Problem, ProblemKind, Window,
    matcher::{Reading, explain},
    model::UNSCRIPTED,
    scenario::AgentExpect,
};

type Pick = fn(&AgentRecord) -> &Option<Vec<String>>;

pub(super) fn grade(expect: &AgentExpect, window: &Window) -> Vec<Problem> {
    let lists: [(_, _, Pick); 3] = [
        ("commands", &expect.commands, |record| &record.commands),
        ("skills_read", &expect.skills_read, |record| &record.skills_read),
        ("tools", &expect.tools, |record| &record.tools),
    ];
    lists
        .into_iter()
        .filter_map(|(key, matcher, pick)| list(key, matcher.as_ref()?, pick, window))
        .collect()
}

fn list(key: &str, matcher: &Matcher, pick: Pick, window: &Window) -> Option<Problem> {
    let mut found = Vec::new();
    for record in window.steps.iter().filter_map(|step| step.agent.as_ref()) {
        let Some(items) = pick(record) else {
            let message = format!("{} does not tell its `{key}`", record.used.harness);
            let problem = Problem::new(ProblemKind::Unsupported, message).at(matcher.place());
            return Some(
                problem.help("`events.command` in ghsim.yaml gives `commands` and `skills_read`"),
            );
        };
        found.extend(items.iter().map(String::as_str));
    }
    if key == "skills_read" {
        found = found.into_iter().collect::<IndexSet<_>>().into_iter().collect();
        let listed = matcher.node().items();
        found.sort_by_key(|name| listed.iter().position(|item| item.as_str() == Some(name)));
    }
    let found = json!(found);
    let mismatches = matcher.mismatches(&found, Reading::Usual);
    let problem =
        Problem::new(ProblemKind::Unmet, format!("the agent's `{key}` are not as expected"));
    (!mismatches.is_empty()).then(|| explain(problem, &mismatches))
}

/// A subject may swallow the error that it got, and must not pass by that.
pub(super) fn unscripted(window: &Window) -> Option<Problem> {
    let calls: Vec<_> = window.calls.iter().filter(|call| call[UNSCRIPTED] == true).collect();
    let first = calls.first()?;
    let problem =
        with_calls(Problem::new(ProblemKind::Unmet, text(first, "error")), window, &calls);
    Some(
        problem
            .output("prompt", text(first, "prompt"))
            .help("if the request is right, add a reply to `model`"),
    )
}
