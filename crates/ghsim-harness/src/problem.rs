//! What went wrong in a run, as data that every kind of report can show.

use std::{fmt, path::PathBuf};

use ghsim_yaml::{Diagnostic, Place};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Passed,
    Failed,
    Blocked,
    /// The case was planned, and no run has a result for it.
    #[serde(rename = "not run")]
    NotRun,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Blocked => "blocked",
            Self::NotRun => "not run",
        })
    }
}

/// In order of precedence: the first kind that a run has gives its verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ProblemKind {
    /// Harm done is a failure, whatever else kept the run from counting.
    UnexpectedEffect,
    BadFile,
    Interrupted,
    Unsupported,
    MissingProgram,
    /// Something around the subject broke: the setup, the grader, a provider, this machine.
    Infrastructure,
    UnfiredFault,
    Deadline,
    Finding,
    Exit,
    FailedRun,
    Unmet,
    /// A judge's FAIL.
    Judged,
    /// A fault of `sweep` that the subject did not stand.
    Caught,
    /// A wrong outcome of `mutate` that the expectations let pass.
    Survivor,
    Warning,
    Note,
}

impl ProblemKind {
    pub fn verdict(self) -> Verdict {
        use ProblemKind::*;
        match self {
            UnexpectedEffect | Deadline | Finding | Exit | FailedRun | Unmet | Judged | Caught
            | Survivor => Verdict::Failed,
            BadFile | Interrupted | Unsupported | MissingProgram | Infrastructure
            | UnfiredFault => Verdict::Blocked,
            Warning | Note => Verdict::Passed,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Problem {
    pub kind: ProblemKind,
    /// One line that makes sense without the rest.
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<Box<Excerpt>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub details: Vec<Detail>,
    /// The golden files that would make this problem go away.
    #[serde(skip)]
    pub updates: Vec<GoldenUpdate>,
}

/// A stretch of one line of a file. The line is kept, so a report needs no sources.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Excerpt {
    pub file: String,
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    pub width: usize,
    pub text: String,
}

impl Excerpt {
    fn of(place: &Place) -> Option<Box<Self>> {
        let text = place.source().text().lines().nth(place.line().checked_sub(1)?)?;
        // A place that goes on in later lines is marked to the end of its first.
        let through = text.strip_suffix(place.rest_of_line()).unwrap_or(text).trim_end();
        Some(Box::new(Self {
            file: place.path().display().to_string(),
            line: place.line(),
            column: place.column(),
            width: (through.chars().count() + 1).saturating_sub(place.column()),
            text: text.to_owned(),
        }))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Detail {
    pub label: String,
    pub form: Form,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Form {
    Plain,
    /// What a program printed.
    Output,
    Diff,
}

#[derive(Clone, Debug)]
pub struct GoldenUpdate {
    pub path: PathBuf,
    pub content: String,
}

const MAX_LINES: usize = 40;
const MAX_OUTPUT_LINES: usize = 12;
const MAX_LINE_CHARS: usize = 300;

impl Problem {
    pub fn new(kind: ProblemKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), place: None, details: vec![], updates: vec![] }
    }

    pub fn at(self, place: &Place) -> Self {
        Self { place: Excerpt::of(place), ..self }
    }

    pub fn from_diagnostic(kind: ProblemKind, diagnostic: &Diagnostic) -> Self {
        let place = diagnostic.place().and_then(Excerpt::of);
        Self { place, ..Self::new(kind, diagnostic.message()) }
            .detail("note", diagnostic.notes().join("\n"))
            .help(diagnostic.hint().unwrap_or_default())
    }

    pub fn detail(self, label: &str, text: impl Into<String>) -> Self {
        self.with(label, Form::Plain, text.into())
    }

    pub fn output(self, label: &str, text: impl Into<String>) -> Self {
        self.with(label, Form::Output, text.into())
    }

    pub fn diff(self, label: &str, text: impl Into<String>) -> Self {
        self.with(label, Form::Diff, text.into())
    }

    pub fn help(self, text: impl Into<String>) -> Self {
        self.detail("help", text)
    }

    fn with(mut self, label: &str, form: Form, text: String) -> Self {
        if !text.trim().is_empty() {
            self.details.push(Detail { label: label.to_owned(), form, text });
        }
        self
    }

    /// Cuts the texts down to what a reader takes in. This comes after redaction, which would not
    /// know half a secret.
    pub(crate) fn shorten(&mut self) {
        self.message = shorten_line(&self.message.replace('\n', " "), MAX_LINE_CHARS);
        for detail in &mut self.details {
            let lines = detail.text.trim_end().lines();
            let mut lines: Vec<_> = lines.map(|line| shorten_line(line, MAX_LINE_CHARS)).collect();
            if detail.form == Form::Output && lines.len() > MAX_OUTPUT_LINES + 1 {
                // A program says last why it stopped.
                let cut = lines.len() - MAX_OUTPUT_LINES;
                lines.splice(..cut, [format!("… {cut} earlier lines")]);
            } else if lines.len() > MAX_LINES + 1 {
                let cut = lines.len() - MAX_LINES;
                lines.splice(MAX_LINES.., [format!("… {cut} more lines")]);
            }
            detail.text = lines.join("\n");
        }
    }
}

pub(crate) fn shorten_line(line: &str, max_chars: usize) -> String {
    match line.char_indices().nth(max_chars) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line.to_owned(),
    }
}

/// "1 call", "2 calls".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The verdict that these problems give.
pub fn verdict(problems: &[Problem]) -> Verdict {
    problems.iter().map(|problem| problem.kind).min().map_or(Verdict::Passed, ProblemKind::verdict)
}

/// The message of the problem that gives the verdict.
pub(crate) fn reason(problems: &[Problem]) -> &str {
    let deciding = problems.iter().filter(|problem| problem.kind.verdict() != Verdict::Passed);
    deciding
        .min_by_key(|problem| problem.kind)
        .map_or("every expectation holds", |first| &first.message)
}
