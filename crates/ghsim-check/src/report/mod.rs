//! The findings of a run, for people and for programs.

mod sarif;

use std::path::Path;

use ghsim_workflow::{Annotation, AnnotationLevel};
use serde_json::{Value, json};

use crate::{Finding, Level};

/// Of a finding's details, how many a screen shows.
const MOST_DETAILS: usize = 12;

#[derive(Debug, Default)]
pub struct Report {
    /// In the order of their places. Waived ones too.
    pub findings: Vec<Finding>,
    /// What each part looked at, and how many.
    pub checked: Vec<(&'static str, usize)>,
}

impl Report {
    pub(crate) fn sort(&mut self) {
        let key = |finding: &Finding| {
            let Finding { place, kind, name, message, .. } = finding;
            (
                place.path().to_owned(),
                place.line(),
                place.column(),
                *kind,
                name.clone(),
                message.clone(),
            )
        };
        self.findings.sort_by_cached_key(key);
        // A constant is checked in each document that it is a part of.
        self.findings.dedup_by_key(|finding| key(finding));
    }

    fn standing(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.waived.is_none())
    }

    /// The worst level that is not waived.
    pub fn level(&self) -> Option<Level> {
        self.standing().map(|finding| finding.kind.level()).min()
    }

    fn verdict(&self) -> &'static str {
        self.level().filter(|level| *level != Level::Note).map_or("passed", Into::into)
    }

    /// In colour, with the worst last, where a terminal shows it.
    pub fn text(&self) -> String {
        let mut findings: Vec<_> = self.standing().collect();
        findings.sort_by_key(|finding| std::cmp::Reverse(finding.kind.level()));
        let blocks = findings.into_iter().map(|finding| finding.block() + "\n\n");
        blocks.collect::<String>() + &self.tally()
    }

    fn tally(&self) -> String {
        let some = |count: usize, noun: &str| {
            format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
        };
        let at = |level| self.standing().filter(|finding| finding.kind.level() == level).count();
        let waived = self.findings.len() - self.standing().count();
        let counts = [
            format!("{} failed", at(Level::Failed)),
            format!("{} blocked", at(Level::Blocked)),
            some(at(Level::Note), "note"),
            format!("{waived} waived"),
        ];
        let counts: Vec<_> = counts.into_iter().filter(|count| !count.starts_with("0 ")).collect();
        let checked: Vec<_> = self.checked.iter().map(|(noun, count)| some(*count, noun)).collect();
        let counts = if counts.is_empty() { "no findings".into() } else { counts.join(", ") };
        format!("Checked {}: {counts}", checked.join(", "))
    }

    pub fn json(&self) -> Value {
        let findings = self.findings.iter().map(|finding| {
            let Finding { kind, place, name, message, fix, details, waived } = finding;
            json!({
                "id": kind.id(),
                "level": <&str>::from(kind.level()),
                "file": place.path().to_string_lossy(),
                "line": place.line().max(1),
                "column": place.column(),
                "name": name,
                "message": message,
                "why": kind.why(),
                "fix": fix,
                "details": details,
                "waived": waived,
            })
        });
        let checked = self.checked.iter().map(|(noun, count)| {
            (format!("{}s", noun.to_lowercase().replace(' ', "_")), Value::from(*count))
        });
        json!({
            "schema": "ghsim-check/1",
            "verdict": self.verdict(),
            "checked": checked.collect::<Value>(),
            "findings": findings.collect::<Value>(),
        })
    }

    /// A workflow command for each finding. GitHub wants paths from the repository's `root`.
    pub fn annotations(&self, root: &Path) -> String {
        let lines = self.standing().map(|finding| {
            let level = match finding.kind.level() {
                Level::Failed | Level::Blocked => AnnotationLevel::Error,
                Level::Note => AnnotationLevel::Notice,
            };
            let (file, line) = (finding.path_from(root), finding.place.line().max(1));
            Annotation::command(level, &file, line, finding.kind.id(), &finding.account())
        });
        lines.collect()
    }
}

impl Finding {
    fn block(&self) -> String {
        let mut diagnostic = self.place.error(&self.message);
        let mut details: Vec<_> = self.details.iter().take(MOST_DETAILS).cloned().collect();
        if let Some(more @ 1..) = self.details.len().checked_sub(MOST_DETAILS) {
            details.push(format!("and {more} more, which --json lists"));
        }
        if !details.is_empty() {
            diagnostic = diagnostic.with_note(details.join("\n"));
        }
        let diagnostic = diagnostic.with_note(self.kind.why()).with_hint(&self.fix);
        let heading = format!("{}[{}]", <&str>::from(self.kind.level()), self.kind.id());
        match self.kind.level() {
            Level::Failed => diagnostic.render_as(&heading, true),
            Level::Blocked | Level::Note => diagnostic.render_as_warning(&heading, true),
        }
    }

    fn account(&self) -> String {
        format!("{}\nWhy it matters: {}\nFix: {}", self.message, self.kind.why(), self.fix)
    }

    fn path_from(&self, root: &Path) -> String {
        let path = self.place.path();
        let from_root = || {
            Some(path.canonicalize().ok()?.strip_prefix(root.canonicalize().ok()?).ok()?.to_owned())
        };
        from_root().as_deref().unwrap_or(path).to_string_lossy().into_owned()
    }
}
