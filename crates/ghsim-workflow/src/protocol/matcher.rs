//! Problem matchers, which turn lines of a step's output into annotations.

use std::{collections::BTreeMap, path::Path, sync::LazyLock};

use regex::Regex;
use serde::Deserialize;
use serde_json::Value;

use super::{Annotation, AnnotationLevel};

const PROPERTIES: [&str; 7] = ["file", "line", "column", "severity", "code", "message", "fromPath"];

static COLOURS: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"\x1b\[[0-9;]*m?").ok());

/// Those of a job, the newest first.
#[derive(Debug, Default)]
pub struct Matchers(Vec<Matcher>);

/// What the lines of a match have given so far, by property.
type Found = BTreeMap<&'static str, String>;

#[derive(Debug)]
struct Matcher {
    config: Config,
    regexes: Vec<Regex>,
    /// The matches that are under way, each with the pattern that the next line must meet.
    begun: Vec<(usize, Found)>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct File {
    #[serde(default)]
    problem_matcher: Vec<Config>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Config {
    owner: String,
    severity: String,
    from_path: String,
    pattern: Vec<Pattern>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Pattern {
    regexp: String,
    r#loop: bool,
    /// The number of a group, by property.
    #[serde(flatten)]
    groups: BTreeMap<String, Value>,
}

impl Matchers {
    /// Adds those of a file. Gives a warning for each whose expression is beyond this engine.
    pub fn add(&mut self, json: &str) -> Result<Vec<String>, String> {
        let file: File = serde_json::from_str(json.trim_start_matches('\u{feff}'))
            .map_err(|error| error.to_string())?;
        file.problem_matcher.iter().try_for_each(Config::check)?;
        let mut warnings = Vec::new();
        for config in file.problem_matcher {
            self.remove(&config.owner);
            match config.pattern.iter().map(|pattern| Regex::new(&pattern.regexp)).collect() {
                Ok(regexes) => self.0.insert(0, Matcher { config, regexes, begun: Vec::new() }),
                Err(error) => warnings.push(format!(
                    "ghsim cannot read the problem matcher '{}', whose annotations will be missing: {error}",
                    config.owner
                )),
            }
        }
        Ok(warnings)
    }

    pub fn remove(&mut self, owner: &str) {
        self.0.retain(|matcher| !matcher.config.owner.eq_ignore_ascii_case(owner));
    }

    /// Forgets the matches that are under way. None spans two processes.
    pub fn restart(&mut self) {
        self.0.iter_mut().for_each(|matcher| matcher.begun.clear());
    }

    /// The annotation that this line completes. Its file may be relative to the workspace.
    pub fn read(&mut self, line: &str) -> Option<Annotation> {
        self.0.first()?;
        let line = COLOURS.as_ref()?.replace_all(line, "");
        let (winner, annotation) = self.0.iter_mut().enumerate().find_map(|(index, matcher)| {
            let found = matcher.read(&line)?;
            Some((index, matcher.config.annotation(&found)?))
        })?;
        for (_, other) in self.0.iter_mut().enumerate().filter(|(index, _)| *index != winner) {
            other.begun.clear();
        }
        Some(annotation)
    }
}

impl Matcher {
    fn read(&mut self, line: &str) -> Option<Found> {
        // The match that has come furthest is first, and wins.
        for (index, before) in
            std::mem::take(&mut self.begun).into_iter().chain([(0, Found::new())])
        {
            let Some(captures) = self.regexes[index].captures(line) else { continue };
            let (pattern, mut found) = (&self.config.pattern[index], before.clone());
            for property in PROPERTIES {
                let text = pattern.group(property).and_then(|group| captures.get(group));
                found.extend(text.map(|text| (property, text.as_str().to_owned())));
            }
            if index + 1 == self.regexes.len() {
                self.begun = pattern.r#loop.then_some((index, before)).into_iter().collect();
                return Some(found);
            }
            self.begun.push((index + 1, found));
        }
        None
    }
}

impl Pattern {
    fn group(&self, property: &str) -> Option<usize> {
        self.groups.get(property)?.as_u64()?.try_into().ok()
    }
}

impl Config {
    fn check(&self) -> Result<(), String> {
        let setters =
            |property| self.pattern.iter().filter(|it| it.group(property).is_some()).count();
        let first_loop = self.pattern.iter().position(|pattern| pattern.r#loop);
        if self.owner.is_empty() {
            Err("Owner must not be empty".into())
        } else if level_of(&self.severity).is_none() {
            Err(format!(
                "Matcher '{}' contains unexpected default severity '{}'",
                self.owner, self.severity
            ))
        } else if first_loop.is_some_and(|index| index == 0 || index + 1 < self.pattern.len()) {
            Err("Only the last pattern in a multiline matcher may set 'loop'".into())
        } else if let Some(twice) = PROPERTIES.into_iter().find(|property| setters(property) > 1) {
            Err(format!("The property '{twice}' is set twice"))
        } else if setters("message") == 0 {
            Err("At least one pattern must set 'message'".into())
        } else {
            Ok(())
        }
    }

    /// There is none without a message, or for a severity such as `info`.
    fn annotation(&self, found: &Found) -> Option<Annotation> {
        let text = |property| found.get(property).filter(|text| !text.trim().is_empty());
        let folder = Path::new(text("fromPath").unwrap_or(&self.from_path)).parent();
        let file = text("file").map(|file| folder.unwrap_or(Path::new("")).join(file));
        Some(Annotation {
            level: level_of(text("severity").unwrap_or(&self.severity))?,
            message: text("message")?.clone(),
            title: None,
            file: file.map(|file| file.to_string_lossy().into_owned()),
            line: text("line").and_then(|line| line.parse().ok()),
            end_line: None,
            column: text("column").and_then(|column| column.parse().ok()),
            end_column: None,
        })
    }
}

fn level_of(severity: &str) -> Option<AnnotationLevel> {
    match &*severity.to_lowercase() {
        "" | "error" => Some(AnnotationLevel::Error),
        "warning" => Some(AnnotationLevel::Warning),
        "notice" => Some(AnnotationLevel::Notice),
        _ => None,
    }
}
