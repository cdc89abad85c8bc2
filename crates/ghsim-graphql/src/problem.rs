//! Faults for which a request is refused before anything runs.

use serde::Serialize;
use serde_json::{Map, Value as Json, json};

/// A place in a document, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Location {
    pub line: usize,
    pub column: usize,
}

/// One fault of a request. It serializes as an entry of GitHub's `errors`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Problem {
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub kind: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub extensions: Map<String, Json>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub locations: Vec<Location>,
    pub message: String,
    /// What to change, such as "did you mean `body`?". It is for findings: GitHub does not send it.
    #[serde(skip)]
    pub hint: Option<String>,
}

impl Problem {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }

    /// The name of the broken rule, such as `undefinedField`.
    pub fn code(&self) -> Option<&str> {
        self.extensions.get("code").and_then(Json::as_str)
    }

    /// The message, followed by the hint.
    pub fn explain(&self) -> String {
        match &self.hint {
            Some(hint) if self.message.ends_with('?') => format!("{} ({hint})", self.message),
            Some(hint) => format!("{}; {hint}", self.message.trim_end_matches('.')),
            None => self.message.clone(),
        }
    }

    pub(crate) fn at(&mut self, location: Option<Location>) -> &mut Self {
        self.locations.extend(location);
        self
    }

    pub(crate) fn with(&mut self, name: &str, value: impl ToString) -> &mut Self {
        self.extensions.insert(name.to_owned(), value.to_string().into());
        self
    }
}

/// Suggests the candidate nearest to a misspelt word.
pub(crate) fn did_you_mean<'c>(
    word: &str,
    candidates: impl IntoIterator<Item = &'c str>,
) -> Option<String> {
    let plain = |text: &str| text.to_lowercase().replace('_', "");
    let word = plain(word);
    let allowed = (word.len() / 3).clamp(1, 3);
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(word.len()) <= 8)
        .map(|candidate| (strsim::osa_distance(&word, &plain(candidate)), candidate))
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| format!("did you mean `{candidate}`?"))
}

/// A refused request, with GitHub's answer to it.
#[derive(Clone, Debug)]
pub struct Rejected {
    /// The HTTP status: 200, unless the body is not JSON.
    pub status: u16,
    pub body: Vec<u8>,
    pub problems: Vec<Problem>,
}

impl Rejected {
    pub fn messages(&self) -> impl Iterator<Item = &str> {
        self.problems.iter().map(|problem| problem.message.as_str())
    }

    /// The first suggestion of what to change.
    pub fn hint(&self) -> Option<&str> {
        self.problems.iter().find_map(|problem| problem.hint.as_deref())
    }
}

impl From<Vec<Problem>> for Rejected {
    fn from(problems: Vec<Problem>) -> Self {
        Self { status: 200, body: json!({ "errors": problems }).to_string().into_bytes(), problems }
    }
}

impl From<Problem> for Rejected {
    fn from(problem: Problem) -> Self {
        vec![problem].into()
    }
}
