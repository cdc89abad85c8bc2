//! Rates for a reader.

use std::path::Path;

use anstyle::{AnsiColor, Style};
use indexmap::IndexMap;

use super::{Cell, Drawn, RateVerdict, Rates};
use crate::{
    CaseResult, Explain, Problem, ProblemKind, Screen, Summary,
    problem::{counted, reason},
    report::{Requirement, duration, escape, page, printable, table},
    verdict,
};

impl Rates {
    /// The table, and then what went wrong. `folder` is what the draws' evidence is relative to.
    pub fn screen(&self, folder: &Path) -> String {
        let rows = self.rows();
        let width =
            |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
        let widths: Vec<_> = (0..rows[0].len()).map(width).collect();
        let mut text = String::new();
        for (index, row) in rows.iter().enumerate().filter(|_| !self.cells.is_empty()) {
            let padded =
                row.iter().zip(&widths).map(|(cell, &width)| format!("{:width$}", printable(cell)));
            let line = padded.collect::<Vec<_>>().join("  ");
            let (head, rest) = line.trim_end().split_at(if index == 0 {
                line.trim_end().len()
            } else {
                widths[0]
            });
            let style = index
                .checked_sub(1)
                .map_or(Style::new().dimmed(), |index| style(self.cells[index].verdict));
            text += &format!("{style}{head}{style:#}{rest}\n");
        }
        let mut screen = Screen::styled();
        for cell in &self.cells {
            let advised = cell.problem(folder).map(|problem| cell.advise(problem));
            screen.problems(advised.as_slice());
        }
        format!("{text}{}\n{}\n", screen.finish(), self.footer())
    }

    pub fn markdown(&self, requirements: &[Requirement]) -> String {
        let mut rows =
            self.rows().into_iter().map(|row| row.iter().map(|cell| escape(cell)).collect());
        let table = table(rows.next().unwrap_or_default(), rows);
        let heading = format!("## ghsim rate: {}\n", escape(&self.footer()));
        page(heading, &self.summary(Path::new("")), table, requirements)
    }

    /// A result for each cell, for the reports that know only passed and failed.
    pub fn summary(&self, folder: &Path) -> Summary {
        let results = self.cells.iter().map(|cell| {
            let problems: Vec<_> = cell.problem(folder).into_iter().collect();
            CaseResult {
                verdict: verdict(&problems),
                reason: reason(&problems).to_owned(),
                problems,
                finished: Some(self.started),
                duration_ms: cell.mean_latency_ms.unwrap_or_default() as u64,
                draws: Some(cell.counts),
                explain: cell.explain().cloned(),
                repeat: cell.samples.first().and_then(|draw| draw.repeat.clone()),
                hashes: self.hashes.clone(),
                commit: self.subject.commit.clone(),
                versions: self.versions.clone(),
                ..CaseResult::not_run(cell.id.clone())
            }
        });
        Summary::new(self.started, results.collect())
    }

    /// The header and the cells, without the columns that no cell fills.
    fn rows(&self) -> Vec<Vec<String>> {
        let pass_k = format!("pass^{}", self.k);
        let header = [
            "verdict",
            "failed",
            "rate",
            "95% interval",
            &pass_k,
            "infra",
            "control",
            "cost",
            "tokens",
            "latency",
            "kinds",
            "case",
        ];
        let mut rows = vec![header.map(str::to_owned)];
        rows.extend(self.cells.iter().map(Cell::row));
        let is_used =
            |column: &usize| *column == 0 || rows[1..].iter().any(|row| !row[*column].is_empty());
        let used: Vec<_> = (0..header.len()).filter(is_used).collect();
        rows.iter().map(|row| used.iter().map(|&column| row[column].clone()).collect()).collect()
    }

    fn footer(&self) -> String {
        let short = |commit: &Option<String>| {
            commit.as_deref().map(|commit| commit.chars().take(10).collect::<String>())
        };
        let dirty =
            if self.subject.clean == Some(false) { " with uncommitted changes" } else { "" };
        let at = short(&self.subject.commit)
            .map(|commit| format!(", at {commit}{dirty}"))
            .unwrap_or_default();
        let against = self.control.as_ref().and_then(|control| short(&control.commit));
        let against = against.map(|commit| format!(", against {commit}")).unwrap_or_default();
        let good = self.cells.iter().filter(|cell| cell.verdict == RateVerdict::Ok).count();
        let draws = counted(self.draws, "draw");
        format!("{good} of {} ok; {draws} each{at}{against}", self.cells.len())
    }
}

impl Cell {
    fn row(&self) -> [String; 12] {
        let counts = self.counts;
        let or_blank =
            |value: Option<f64>, show: fn(f64) -> String| value.map(show).unwrap_or_default();
        let control = self.control.as_ref().map(|control| {
            let finding = control.finding.map(|finding| format!(" {finding}")).unwrap_or_default();
            format!("{}/{}{finding}", control.counts.failed, control.counts.counted())
        });
        [
            self.verdict.to_string(),
            format!("{}/{}", counts.failed, counts.counted()),
            or_blank(self.rate, percent),
            format!("{}–{}", percent(self.interval[0]), percent(self.interval[1])),
            or_blank(self.pass_k, percent),
            if counts.infra == 0 {
                String::new()
            } else {
                format!("{}/{}", counts.infra, counts.attempts())
            },
            control.unwrap_or_default(),
            or_blank(self.mean_cost, |cost| format!("{cost:.4}")),
            or_blank(self.mean_tokens, |tokens| format!("{tokens:.0}")),
            or_blank(self.mean_latency_ms, |ms| duration(ms as u64)),
            tally(&self.kinds),
            self.id.title(),
        ]
    }

    fn explain(&self) -> Option<&Explain> {
        self.samples
            .iter()
            .filter(|_| self.verdict == RateVerdict::Fail)
            .find_map(|draw| draw.explain.as_ref())
    }

    fn advise(&self, problem: Problem) -> Problem {
        let Explain { why, fix } = self.explain().cloned().unwrap_or_default();
        problem.detail("why", why.unwrap_or_default()).detail("fix", fix.unwrap_or_default())
    }

    /// What there is to say beyond the row.
    fn problem(&self, folder: &Path) -> Option<Problem> {
        let kind = match self.verdict {
            RateVerdict::Fail => ProblemKind::Unmet,
            RateVerdict::Ok if self.samples.is_empty() => return None,
            RateVerdict::Ok => ProblemKind::Note,
            _ => ProblemKind::Infrastructure,
        };
        let mut problem = Problem::new(kind, format!("{}: {}", self.id.title(), self.reason));
        for draw in &self.samples {
            let label = if draw.outcome == Drawn::Infra { "infra" } else { "failed" };
            let evidence = folder.join(&draw.evidence);
            problem = problem.detail(
                label,
                format!("draw {}: {}\n{}", draw.number, draw.reason, evidence.display()),
            );
        }
        if self.first_attempts != self.counts {
            let first = self.first_attempts;
            problem = problem.detail(
                "at first",
                format!(
                    "{} ok, {} failed and {} infra, before the redraws",
                    first.ok, first.failed, first.infra
                ),
            );
        }
        let finding = self.control.as_ref().and_then(|control| {
            let words = match control.finding? {
                "regression" => "a regression: the control fails less often",
                "older" => {
                    "older than the change: the control fails too, and not clearly less often"
                }
                _ => "inconclusive: the control never failed, but these draws are too few to tell",
            };
            Some(format!("{words} (Fisher's exact test, p = {:.4})", control.p))
        });
        Some(problem.detail("control", finding.unwrap_or_default()))
    }
}

fn style(verdict: RateVerdict) -> Style {
    match verdict {
        RateVerdict::Ok => AnsiColor::Green.on_default(),
        RateVerdict::Fail => AnsiColor::Red.on_default().bold(),
        _ => AnsiColor::Magenta.on_default().bold(),
    }
}

/// "12.5%".
pub fn percent(share: f64) -> String {
    format!("{:.1}%", share * 100.0)
}

fn tally(kinds: &IndexMap<String, usize>) -> String {
    kinds.iter().map(|(kind, count)| format!("{kind} ×{count}")).collect::<Vec<_>>().join(", ")
}
