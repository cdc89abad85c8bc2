//! Which cases stand for which requirement.

use std::sync::LazyLock;

use indexmap::IndexMap;
use regex::Regex;

use super::{CaseResult, Summary};
use crate::Verdict;

pub struct Requirement<'a> {
    pub id: String,
    /// What the list of requirements says after the id.
    pub text: String,
    pub cases: Vec<&'a CaseResult>,
}

impl Requirement<'_> {
    /// The worst verdict of its cases, if it has any.
    pub fn verdict(&self) -> Option<Verdict> {
        let worst_first = [Verdict::Failed, Verdict::Blocked, Verdict::NotRun, Verdict::Passed];
        worst_first.into_iter().find(|&verdict| self.cases.iter().any(|c| c.verdict == verdict))
    }

    pub fn status(&self) -> String {
        self.verdict().map_or("not covered".to_owned(), |verdict| verdict.to_string())
    }
}

/// An id such as `R4.1` or `AUTH-12` that opens a line, a heading, a list item or a table row.
static DEFINITION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?m)^[ \t#>*|`"\[+-]*([A-Z][A-Z_-]*\d+(?:[.-]\w+)*)\b(.*)$"#)
        .expect("the pattern is valid")
});

/// The requirements that `list` defines, in its order, and then any others that cases cover.
pub fn trace<'a>(summary: &'a Summary, list: &str) -> Vec<Requirement<'a>> {
    let mut rows: IndexMap<String, Requirement<'a>> = IndexMap::new();
    let row = |id: &str, text: &str| {
        let text = text.trim_matches(|c: char| c.is_whitespace() || "*|`\"]:.,-–—".contains(c));
        Requirement { id: id.to_owned(), text: text.to_owned(), cases: vec![] }
    };
    for found in DEFINITION.captures_iter(list.trim_start_matches('\u{feff}')) {
        rows.entry(found[1].to_owned()).or_insert_with(|| row(&found[1], &found[2]));
    }
    for result in &summary.results {
        for id in &result.id.covers {
            rows.entry(id.clone()).or_insert_with(|| row(id, "")).cases.push(result);
        }
    }
    rows.into_values().collect()
}
