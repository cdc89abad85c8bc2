use serde_json::Value;

use super::words::text;
use crate::{
    Answer, Problem, ProblemKind, Window, jq,
    matcher::{Reading, explain, show},
    scenario::StateExpect,
};

pub(super) fn grade(read: &StateExpect, window: &Window) -> Option<Problem> {
    let path = &read.get;
    let Some(answer) = window.reads.get(path.as_str()) else {
        let message = format!("the evidence holds no answer to GET {path}");
        return Some(Problem::new(ProblemKind::Infrastructure, message).at(&path.place));
    };
    if let Some(problem) = status(read, answer) {
        return Some(problem);
    }
    let (matcher, mut subject) = (read.matcher.as_ref()?, format!("GET {path}"));
    let value = match &read.jq {
        None => answer.body.clone(),
        Some(program) => match jq::run(program, &answer.body) {
            Ok(results) => {
                subject = format!("{subject} | {}", program.trim());
                one_value(results, matcher.node().as_list().is_some())
            }
            Err(why) => {
                let problem =
                    Problem::new(ProblemKind::Unmet, format!("jq failed on {subject}: {why}"));
                return Some(problem.at(&program.place).detail("answer", show(&answer.body)));
            }
        },
    };
    let mismatches = matcher.mismatches(&value, Reading::Usual);
    let problem = Problem::new(ProblemKind::Unmet, format!("{subject} is not as expected"));
    (!mismatches.is_empty()).then(|| explain(problem, &mismatches))
}

fn status(read: &StateExpect, answer: &Answer) -> Option<Problem> {
    let (path, said) = (&read.get, text(&answer.body, "message"));
    if answer.status == 501 {
        let message = format!("GET {path} cannot be read: {said}");
        return Some(Problem::new(ProblemKind::Unsupported, message).at(&path.place));
    }
    let problem = Problem::new(
        ProblemKind::Unmet,
        format!("GET {path} answered {} {said}", answer.status).trim_end(),
    );
    match &read.status {
        Some(wanted) => {
            let status = answer.status.into();
            let mismatches = wanted.mismatches(&status, Reading::Usual);
            (!mismatches.is_empty()).then(|| explain(problem, &mismatches))
        }
        None if (200..300).contains(&answer.status) => None,
        None => Some(
            problem
                .at(&path.place)
                .help(format!("if that is right, add `status: {}`", answer.status)),
        ),
    }
}

/// Several results are a list. So are one or none where a list is expected, since `.[].name`
/// should not change its shape with the number of names.
fn one_value(mut results: Vec<Value>, wants_list: bool) -> Value {
    match results.as_slice() {
        [only] if only.is_array() || !wants_list => results.remove(0),
        [] if !wants_list => Value::Null,
        _ => Value::Array(results),
    }
}
