//! The documents that finished runs sent.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use ghsim_yaml::{Diagnostic, Result};
use ignore::WalkBuilder;
use serde_json::Value;

use super::shape;
use crate::{
    Finding, Kind,
    extract::{Document, Nature},
    text::HOLE,
};

const LOG_FILE: &str = "calls.jsonl";

pub(super) struct Sent(HashSet<String>);

impl Sent {
    pub(super) fn read(runs: &[PathBuf]) -> Result<Self> {
        let mut sent = HashSet::new();
        for run in runs {
            let walk = WalkBuilder::new(run).standard_filters(false).build().flatten();
            let is_log =
                |path: &PathBuf| path.is_file() && (path == run || path.ends_with(LOG_FILE));
            let logs: Vec<_> = walk.map(|entry| entry.into_path()).filter(is_log).collect();
            if logs.is_empty() {
                return Err(Diagnostic::new(format!("there is no call log in {}", run.display()))
                    .with_hint(
                        "name the --out folder of `ghsim test`, or the --log file of `ghsim exec`",
                    ));
            }
            for log in logs {
                sent.extend(documents_in(&log)?);
            }
        }
        Ok(Self(sent))
    }

    pub(super) fn missing_from(&self, document: &Document) -> Vec<Finding> {
        let Document { file, text, nature } = document;
        let operations = shape::operations(text).into_iter().filter(|_| *nature != Nature::Sketch);
        let missing = operations.filter_map(|range| {
            let written = text.slice(range.clone()).to_string();
            let wanted = essence(&written);
            let name = shape::name_of(&written);
            (!self.0.iter().any(|sent| holds(sent, &wanted))).then(|| {
                let place = text.place_of_word(file, range.start);
                let message = format!("no scenario sent the operation `{name}`");
                let fix = "add a scenario that reaches it, or remove it";
                Finding::new(Kind::GraphqlNeverSent, place, &name, message, fix)
            })
        });
        missing.collect()
    }
}

fn documents_in(log: &Path) -> Result<Vec<String>> {
    let text = ghsim_yaml::read_text(log)?;
    let mut documents = Vec::new();
    for (index, line) in text.lines().enumerate().filter(|(_, line)| !line.trim().is_empty()) {
        let call: Value = serde_json::from_str(line).map_err(|error| {
            Diagnostic::new(format!("{}:{}: this is no call: {error}", log.display(), index + 1))
                .with_hint("name a log that ghsim wrote")
        })?;
        if call["via"] == "graphql" && call["world"] != true {
            documents.extend(call["request"]["query"].as_str().map(essence));
        }
    }
    Ok(documents)
}

/// Without all that a client may change when it prints a document anew.
fn essence(document: &str) -> String {
    let kept = pattern!(r#"("(?:[^"\\]|\\.)*")|#.*|__typename"#).replace_all(document, "$1");
    let bare = kept.replace(|letter: char| letter.is_whitespace() || letter == ',', "");
    bare.strip_prefix("query{").map_or_else(|| bare.clone(), |rest| format!("{{{rest}"))
}

fn holds(sent: &str, wanted: &str) -> bool {
    let mut pieces = wanted.split(HOLE);
    pieces.try_fold(sent, |rest, piece| Some(rest.split_once(piece)?.1)).is_some()
}
