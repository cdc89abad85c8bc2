//! Results as text for a terminal. It is styled with ANSI codes, which the printer may strip.

use std::{collections::BTreeMap, path::Path};

use anstyle::{AnsiColor, Style};

use super::{CaseResult, Requirement, Summary, summary::duration};
use crate::{
    Excerpt, Form, Problem, ProblemKind, Verdict,
    problem::{counted, shorten_line},
};

const LABEL_WIDTH: usize = 9;
/// A longer line of a scenario is shown only around the place.
const EXCERPT_CHARS: usize = 110;

/// Builds the text of a report, piece by piece.
pub struct Screen {
    text: String,
    styled: bool,
}

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const LABEL: Style = AnsiColor::Cyan.on_default();

fn style(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Passed => AnsiColor::Green.on_default(),
        Verdict::Failed => AnsiColor::Red.on_default().bold(),
        Verdict::Blocked => AnsiColor::Magenta.on_default().bold(),
        Verdict::NotRun => DIM,
    }
}

/// The one line that says how a case ended.
pub fn result_line(result: &CaseResult) -> String {
    let mut screen = Screen::styled();
    screen.result(result);
    screen.finish()
}

impl Screen {
    pub fn styled() -> Self {
        Self { text: String::new(), styled: true }
    }

    pub fn plain() -> Self {
        Self { text: String::new(), styled: false }
    }

    pub fn finish(self) -> String {
        self.text
    }

    pub fn result(&mut self, result: &CaseResult) {
        let verdict = self.paint(style(result.verdict), &format!("{:7}", result.verdict));
        let took = result.finished.map(|_| format!("  {}", duration(result.duration_ms)));
        let took = self.paint(DIM, &took.unwrap_or_default());
        self.line(&format!("{verdict}  {}{took}", printable(&result.id.title())));
    }

    /// Everything about each case that has problems. `folder` is what `evidence` is relative to.
    pub fn failures(&mut self, summary: &Summary, folder: &Path) {
        // What matters most comes last, where the eye lands.
        for verdict in [Verdict::Passed, Verdict::Blocked, Verdict::Failed] {
            let results = summary.results.iter().filter(|result| result.verdict == verdict);
            for result in results.filter(|result| !result.problems.is_empty()) {
                let heading = self.paint(style(verdict), &format!("━━ {verdict}:"));
                let title = self.paint(BOLD, &result.id.title());
                self.line(&format!("\n{heading} {title}"));
                self.problems(&result.problems);
                if verdict != Verdict::Passed {
                    self.advice(result, folder);
                }
            }
        }
    }

    pub fn problems(&mut self, problems: &[Problem]) {
        for problem in problems {
            self.line("");
            self.problem(problem);
        }
    }

    pub fn trace(&mut self, requirements: &[Requirement]) {
        let width = requirements.iter().map(|row| row.id.chars().count()).max().unwrap_or(0);
        for (index, row) in requirements.iter().enumerate() {
            if index == 0 {
                self.line(&format!("\n{}", self.paint(BOLD, "Requirements")));
            }
            let style = style(row.verdict().unwrap_or(Verdict::Blocked));
            let status = self.paint(style, &format!("{:11}", row.status()));
            // The cases of a matrix would fill the screen, so those that passed share their name.
            let name = |case: &&CaseResult| match case.id.name.rsplit_once(" (") {
                Some((name, _))
                    if case.verdict == Verdict::Passed && !case.id.matrix.is_empty() =>
                {
                    name.to_owned()
                }
                _ => case.id.title(),
            };
            let cases =
                Vec::from_iter(row.cases.iter().map(name).collect::<indexmap::IndexSet<_>>());
            let about = if cases.is_empty() { row.text.clone() } else { cases.join("; ") };
            let line = format!("{status}  {:width$}  {}", printable(&row.id), printable(&about));
            self.line(line.trim_end());
        }
    }

    /// What each `uses:` came to, and in how many cases.
    pub fn census(&mut self, summary: &Summary) {
        let mut cases = BTreeMap::<_, usize>::new();
        for (uses, sources) in summary.results.iter().flat_map(|result| &result.uses) {
            sources.iter().for_each(|source| *cases.entry((uses, source)).or_default() += 1);
        }
        self.line(&format!(
            "\n{}",
            self.paint(BOLD, if cases.is_empty() { "No job used an action" } else { "Actions" })
        ));
        let width = cases.keys().map(|(uses, _)| uses.chars().count()).max().unwrap_or(0);
        for ((uses, source), count) in cases {
            let count = self.paint(DIM, &counted(count, "case"));
            self.line(&format!("{:width$}  {}  {count}", printable(uses), printable(source)));
        }
    }

    pub fn tally(&mut self, summary: &Summary) {
        let counts = summary.tally().into_iter();
        let counts: Vec<_> = counts
            .map(|(verdict, count)| self.paint(style(verdict), &format!("{count} {verdict}")))
            .collect();
        let counts = if counts.is_empty() { "no cases".to_owned() } else { counts.join(", ") };
        let ending = if summary.interrupted { "before the interrupt, after" } else { "in" };
        self.line(&format!("\n{counts} {ending} {}", duration(summary.duration_ms)));
    }

    pub(super) fn problem(&mut self, problem: &Problem) {
        let (mark, style) = match problem.kind.verdict() {
            _ if problem.kind == ProblemKind::Note => ("note:", LABEL),
            Verdict::Passed => ("warning:", AnsiColor::Yellow.on_default().bold()),
            Verdict::Blocked => ("⊘", style(Verdict::Blocked)),
            other => ("✗", style(other)),
        };
        self.line(&format!("{} {}", self.paint(style, mark), self.paint(BOLD, &problem.message)));
        if let Some(place) = &problem.place {
            self.excerpt(place, style);
        }
        for detail in &problem.details {
            self.row("  ", &detail.label, detail.form, &detail.text);
        }
    }

    fn excerpt(&mut self, place: &Excerpt, style: Style) {
        let number = place.line.to_string();
        let margin = " ".repeat(number.len());
        let (text, start) = around(place);
        let rest = text.chars().count().saturating_sub(start);
        // A long row of carets would shout louder than the message.
        let marks = match place.width.min(rest).max(1) {
            width @ ..=24 => self.paint(style, &"^".repeat(width)),
            width => self.paint(style, "^") + &self.paint(DIM, &"─".repeat(width - 1)),
        };
        let frame = [format!("{margin} ┌─"), format!("{number} │"), format!("{margin} │")];
        let [corner, numbered, bar] = frame.map(|part| self.paint(DIM, &part));
        self.line(&format!("  {corner} {}:{number}:{}", printable(&place.file), place.column));
        self.line(&format!("  {numbered} {}", printable(&text.replace('\t', " "))));
        self.line(&format!("  {bar} {}{marks}", " ".repeat(start)));
    }

    fn advice(&mut self, result: &CaseResult, folder: &Path) {
        self.line("");
        for (label, text) in result.advice() {
            self.row("", label, Form::Plain, text);
        }
        if let Some(evidence) = &result.evidence {
            self.row("", "evidence", Form::Plain, &folder.join(evidence).display().to_string());
        }
        if let Some(workspace) = &result.workspace {
            self.row("", "workspace", Form::Plain, workspace);
        }
    }

    fn row(&mut self, indent: &str, label: &str, form: Form, text: &str) {
        let mut label = label;
        for line in text.lines() {
            // The bar also keeps a subject's `::error` from being taken for a command in Actions.
            let bar = if form == Form::Plain { String::new() } else { self.paint(DIM, "│ ") };
            let style = match (form, line.chars().next()) {
                (Form::Diff, Some('+')) => AnsiColor::Green.on_default(),
                (Form::Diff, Some('-')) => AnsiColor::Red.on_default(),
                (Form::Diff, Some('@' | '\\')) => DIM,
                _ => Style::new(),
            };
            let heading = self.paint(LABEL, &format!("{label:LABEL_WIDTH$}"));
            self.line(&format!("{indent}{heading} {bar}{}", self.paint(style, line)));
            label = "";
        }
    }

    fn paint(&self, style: Style, text: &str) -> String {
        let text = printable(text);
        if self.styled && !text.trim().is_empty() {
            format!("{style}{text}{style:#}")
        } else {
            text
        }
    }

    fn line(&mut self, line: &str) {
        self.text.push_str(line);
        self.text.push('\n');
    }
}

/// The part of the line to show, and where in it the place starts.
fn around(place: &Excerpt) -> (String, usize) {
    let start = place.column.saturating_sub(1).min(place.text.chars().count());
    if place.text.chars().count() <= EXCERPT_CHARS || start < EXCERPT_CHARS / 2 {
        return (shorten_line(&place.text, EXCERPT_CHARS), start);
    }
    let lead = EXCERPT_CHARS / 3;
    let tail: String = place.text.chars().skip(start - lead).collect();
    (format!("…{}", shorten_line(&tail, EXCERPT_CHARS)), lead + 1)
}

/// Shows control characters as their pictures, so that no subject's text steers the terminal.
pub(crate) fn printable(text: &str) -> String {
    text.chars().map(|c| if c == '\t' { c } else { picture(c) }).collect()
}

/// The picture of a control character. Any other is its own.
pub fn picture(c: char) -> char {
    match c {
        '\0'..' ' => char::from_u32(0x2400 + c as u32).unwrap_or(char::REPLACEMENT_CHARACTER),
        _ if c.is_control() => char::REPLACEMENT_CHARACTER,
        _ => c,
    }
}

/// A case's problems and advice, unstyled, for the reports that embed them.
pub(super) fn plain_account(result: &CaseResult) -> String {
    let mut screen = Screen::plain();
    screen.problems(&result.problems);
    screen.line("");
    for (label, text) in result.advice() {
        screen.row("", label, Form::Plain, text);
    }
    screen.finish().trim().to_owned()
}
