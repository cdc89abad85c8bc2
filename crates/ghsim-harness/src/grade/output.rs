use ghsim_process::Output;
use ghsim_yaml::{Located, Place};
use serde_json::Value;

use super::words::listed;
use crate::{
    Matcher, Printed, Problem, ProblemKind, Window,
    matcher::{Reading, explain, show},
    scenario::OutputExpect,
};

pub(super) fn grade(expect: &OutputExpect, window: &Window) -> Vec<Problem> {
    let (name, Printed { stdout, stderr }) = match &expect.service {
        Some(service) => {
            let printed = window.services.get(service.as_str()).cloned().unwrap_or_default();
            (format!("the output of `{service}`"), printed)
        }
        None => {
            let stdout = window.steps.iter().map(|step| step.output()).collect();
            let stderr =
                window.steps.iter().map(|step| step.ending.printed.stderr.as_str()).collect();
            ("the output".to_owned(), Printed { stdout, stderr })
        }
    };
    let mut problems = Vec::new();
    if let Some(matcher) = &expect.text {
        // A service's output is its log, on whichever stream.
        let all =
            if expect.service.is_some() { format!("{stdout}{stderr}") } else { stdout.clone() };
        let is_on_stderr = !stderr.is_empty()
            && expect.service.is_none()
            && check_text(matcher, "", &stderr).is_none();
        let help = "this holds for the error output, which is `output: {stderr: …}`";
        problems.extend(
            check_text(matcher, &name, &all)
                .map(|problem| if is_on_stderr { problem.help(help) } else { problem }),
        );
    }
    if let Some(matcher) = &expect.stderr {
        problems.extend(check_text(
            matcher,
            &name.replace("the output", "the error output"),
            &stderr,
        ));
    }
    let schema_place = expect.schema.as_ref().map(|schema| &schema.place);
    if let Some(place) = expect.json.as_ref().map(Matcher::place).or(schema_place) {
        problems.extend(check_report(expect, &name, &stdout, place));
    }
    problems
}

fn check_text(matcher: &Matcher, name: &str, text: &str) -> Option<Problem> {
    let (has_gap, text) = (Output::has_gap(text), text.into());
    let mismatches = matcher.mismatches(&text, Reading::Output);
    if has_gap && !(mismatches.is_empty() && matcher.is_proved_by_a_part()) {
        let message = format!("{name} is too long to be kept whole, so it cannot be graded");
        let problem = Problem::new(ProblemKind::Unsupported, message).at(matcher.place());
        return Some(problem.help("print less, or write it to a file and check that in a step"));
    }
    let problem = Problem::new(ProblemKind::Unmet, format!("{name} is not as expected"));
    (!mismatches.is_empty()).then(|| explain(problem, &mismatches))
}

fn check_report(expect: &OutputExpect, name: &str, text: &str, place: &Place) -> Vec<Problem> {
    let report = match report_in(text) {
        Ok(report) => report,
        Err(why) => {
            let problem = Problem::new(ProblemKind::Unmet, format!("{name} {why}"));
            return vec![problem.at(place).output("output", text)];
        }
    };
    let mismatches = expect.json.as_ref().map(|json| json.mismatches(&report, Reading::Typed));
    let differs = mismatches.filter(|mismatches| !mismatches.is_empty()).map(|mismatches| {
        let message = format!("the JSON in {name} is not as expected");
        explain(Problem::new(ProblemKind::Unmet, message), &mismatches)
    });
    let breaks = expect.schema.as_ref().and_then(|schema| check_schema(schema, name, &report));
    differs.into_iter().chain(breaks).collect()
}

fn check_schema(schema: &Located<Value>, name: &str, report: &Value) -> Option<Problem> {
    let errors: Vec<_> = match jsonschema::validator_for(schema) {
        Err(error) => vec![error.to_string()],
        Ok(validator) => {
            let errors =
                validator.iter_errors(report).map(|error| match error.instance_path().as_str() {
                    "" => error.to_string(),
                    path => format!("{path}: {error}"),
                });
            errors.collect()
        }
    };
    let problem = Problem::new(ProblemKind::Unmet, format!("the JSON in {name} breaks the schema"));
    (!errors.is_empty()).then(|| {
        problem.at(&schema.place).detail("errors", listed(errors)).detail("found", show(report))
    })
}

/// The whole text as JSON, or else its one fenced block of JSON.
pub(crate) fn report_in(text: &str) -> Result<Value, String> {
    let raw_error = match serde_json::from_str(text.trim_start_matches('\u{feff}')) {
        Ok(report) => return Ok(report),
        Err(error) => error,
    };
    match json_blocks(text).as_slice() {
        [] if text.trim().is_empty() => Err("is empty, and should hold JSON".to_owned()),
        [] => Err(format!("is neither JSON nor holds a fenced block of it: {raw_error}")),
        [block] => serde_json::from_str(block)
            .map_err(|error| format!("has a fenced block that is not JSON: {error}")),
        blocks => Err(format!(
            "is ambiguous: it has {} fenced blocks, and a report is exactly one",
            blocks.len()
        )),
    }
}

/// The fenced blocks that are marked `json` or not marked. One in another language is no report.
fn json_blocks(text: &str) -> Vec<String> {
    let mut blocks = Vec::new();
    let mut lines = text.lines().map(str::trim);
    while let Some(line) = lines.next() {
        let Some(mark) = ['`', '~']
            .into_iter()
            .find(|&mark| line.chars().take_while(|&c| c == mark).count() >= 3)
        else {
            continue;
        };
        let language = line.trim_start_matches(mark);
        let fence = &line[..line.len() - language.len()];
        let closes = |line: &&str| line.starts_with(fence) && line.chars().all(|c| c == mark);
        let block: Vec<_> = lines.by_ref().take_while(|line| !closes(line)).collect();
        if matches!(language.trim().to_lowercase().as_str(), "" | "json") {
            blocks.push(block.join("\n"));
        }
    }
    blocks
}
