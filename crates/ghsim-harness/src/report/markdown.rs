use indexmap::{IndexMap, IndexSet};

use super::{CaseResult, Requirement, Screen, Summary, printable, summary::duration};
use crate::Verdict;

/// The report for a job summary or a pull request comment: what is wrong first, then all results.
pub fn markdown(summary: &Summary, requirements: &[Requirement]) -> String {
    page(heading(summary), summary, results(summary), requirements)
}

pub(crate) fn page(
    heading: String,
    summary: &Summary,
    table: String,
    requirements: &[Requirement],
) -> String {
    let mut parts = vec![heading];
    for verdict in [Verdict::Failed, Verdict::Blocked] {
        let results = summary.results.iter().filter(|result| result.verdict == verdict);
        parts.extend(results.map(account));
    }
    parts.push(table);
    if !requirements.is_empty() {
        parts.push(requirement_trace(requirements));
    }
    parts.join("\n")
}

pub(super) fn heading(summary: &Summary) -> String {
    let counts: Vec<_> =
        summary.tally().iter().map(|(verdict, count)| format!("{count} {verdict}")).collect();
    format!("## ghsim: {}\n", if counts.is_empty() { "no cases".into() } else { counts.join(", ") })
}

fn account(result: &CaseResult) -> String {
    let mut screen = Screen::plain();
    screen.problems(&result.problems);
    let title = escape(&result.id.title());
    let mut parts = vec![format!("### {} {title}\n", mark(result.verdict))];
    parts.push(fenced("text", screen.finish().trim()));
    parts.extend(result.advice().into_iter().map(|(label, text)| match label {
        "why" => format!("**Why it matters:** {}\n", escape_lines(text)),
        "fix" => format!("**How to fix it:** {}\n", escape_lines(text)),
        _ => format!("**To repeat it:**\n\n{}", fenced("sh", text)),
    }));
    parts.join("\n")
}

/// A row for each case. Where agents ran, a column for each harness.
pub(super) fn results(summary: &Summary) -> String {
    let harnesses: IndexSet<_> = summary.results.iter().map(|result| &result.id.harness).collect();
    let mut cases: IndexMap<_, Vec<&CaseResult>> = IndexMap::new();
    for result in &summary.results {
        cases.entry((&result.id.file, &result.id.name)).or_default().push(result);
    }
    let mut header = vec!["Scenario".to_owned()];
    header.extend(harnesses.iter().map(|name| escape(name.as_deref().unwrap_or("Verdict"))));
    let rows = cases.into_iter().map(|((_, name), results)| {
        let cells = harnesses.iter().map(|&harness| {
            results.iter().find(|result| &result.id.harness == harness).map(|result| cell(result))
        });
        [escape(name)].into_iter().chain(cells.map(Option::unwrap_or_default)).collect()
    });
    table(header, rows)
}

fn cell(result: &CaseResult) -> String {
    let draws = result.draws.map(|it| format!("{} of {} draws failed, ", it.failed, it.counted()));
    let draws = draws.unwrap_or_default();
    let took = result.finished.map(|_| format!(" ({draws}{})", duration(result.duration_ms)));
    format!("{} {}{}", mark(result.verdict), result.verdict, took.unwrap_or_default())
}

pub(super) fn requirement_trace(requirements: &[Requirement]) -> String {
    let header = ["Requirement", "Status", "Scenarios"].map(str::to_owned).to_vec();
    let rows = requirements.iter().map(|row| {
        let cases: Vec<_> = row.cases.iter().map(|case| escape(&case.id.title())).collect();
        let name = escape(format!("{} {}", row.id, row.text).trim());
        vec![
            name,
            format!("{} {}", row.verdict().map_or("⚠️", mark), row.status()),
            cases.join("<br>"),
        ]
    });
    format!("### Requirements\n\n{}", table(header, rows))
}

pub(crate) fn table(header: Vec<String>, rows: impl Iterator<Item = Vec<String>>) -> String {
    let rule = vec!["---".to_owned(); header.len()];
    let lines = [header, rule].into_iter().chain(rows);
    lines.map(|cells| format!("| {} |\n", cells.join(" | "))).collect()
}

fn mark(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Passed => "✅",
        Verdict::Failed => "❌",
        Verdict::Blocked => "🚧",
        Verdict::NotRun => "⬜",
    }
}

/// The fence is longer than any that the text holds.
fn fenced(language: &str, text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    let text = text.lines().map(printable).collect::<Vec<_>>().join("\n");
    format!("{fence}{language}\n{text}\n{fence}\n")
}

/// Text as one line that Markdown shows as it is.
pub(crate) fn escape(text: &str) -> String {
    let text = printable(&text.replace(['\n', '\r'], " "));
    let escaped = text.char_indices().map(|(at, c)| match c {
        '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '&' | '~' | '$' => format!("\\{c}"),
        // It would close a heading.
        '#' if text[at + 1..].trim().is_empty() => "\\#".to_owned(),
        // GitHub finds mentions after it has read escapes, so only a space of no width stops one.
        '@' if !text[..at].ends_with(|c: char| c.is_ascii_alphanumeric()) => "@&#8203;".to_owned(),
        _ => c.to_string(),
    });
    escaped.collect()
}

fn escape_lines(text: &str) -> String {
    text.lines().map(escape).collect::<Vec<_>>().join("<br>")
}
