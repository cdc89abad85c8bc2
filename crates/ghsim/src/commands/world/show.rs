//! A world's outline as text.

use std::collections::BTreeMap;

use ghsim_harness::counted;
use ghsim_world::{IssueOutline, Outline, RepoOutline};

use crate::terminal::{BOLD, DIM, printable};

/// Of one list.
const MOST_ITEMS: usize = 20;

pub(super) fn census(outline: &Outline) -> String {
    let all = || outline.repos.values().flat_map(|repo| repo.issues.values());
    let pulls = all().filter(|issue| issue.pull.is_some()).count();
    let repos = outline.repos.len();
    [
        counted(outline.users.len(), "user"),
        format!("{repos} {}", if repos == 1 { "repository" } else { "repositories" }),
        counted(all().count() - pulls, "issue"),
        counted(pulls, "pull request"),
    ]
    .join(", ")
}

pub(super) fn text(outline: &Outline) -> String {
    let members = |roles| listed(pairs(roles)).unwrap_or_default();
    let mut lines = rows(
        "",
        [
            ("now", Some(outline.now.clone().unwrap_or("real time".into()))),
            ("viewer", Some(outline.viewer.clone())),
            ("users", listed(&outline.users)),
            (
                "orgs",
                listed(
                    outline
                        .orgs
                        .iter()
                        .map(|(login, roles)| format!("{login} ({})", members(roles))),
                ),
            ),
            ("apps", listed(outline.apps.iter().map(|(slug, id)| format!("{slug} (id {id})")))),
            (
                "tokens",
                listed(outline.tokens.iter().map(|(name, kind)| format!("{name} ({kind})"))),
            ),
            (
                "projects",
                listed(outline.projects.iter().map(|(name, title)| format!("{name}: {title}"))),
            ),
            ("webhooks", listed(&outline.webhooks)),
            ("faults", listed(&outline.faults)),
        ],
    );
    for (name, repo) in &outline.repos {
        let visibility = if repo.settings.private { "private" } else { "public" };
        lines.push(format!("\n{BOLD}{name}{BOLD:#}  {DIM}{visibility}{DIM:#}"));
        lines.extend(show_repo(repo));
    }
    lines.join("\n")
}

fn show_repo(repo: &RepoOutline) -> Vec<String> {
    let mut lines = rows(
        "  ",
        [
            ("access", listed(pairs(&repo.collaborators))),
            (
                "branches",
                listed(repo.branches.iter().map(|(name, sha)| format!("{name} {}", sha.short()))),
            ),
            ("tags", listed(repo.tags.keys())),
            ("files", listed(repo.files.keys())),
            ("labels", listed(repo.labels.keys())),
            ("milestones", listed(&repo.milestones)),
            ("secrets", listed(&repo.secrets)),
            ("variables", listed(repo.variables.keys())),
            ("alerts", listed(pairs(&repo.alerts))),
            (
                "discussions",
                listed(
                    repo.discussions.iter().map(|(number, own)| format!("#{number} {}", own.title)),
                ),
            ),
        ],
    );
    let width = repo.issues.keys().next_back().map_or(0, |last| last.to_string().len());
    lines.extend(repo.issues.iter().map(|(number, issue)| {
        let kind = if issue.pull.is_some() { "pull" } else { "issue" };
        let (state, title) = (&issue.state, printable(&issue.title));
        format!("  #{number:<width$}  {kind:<5}  {state:<6}  {title}  {DIM}{}{DIM:#}", facts(issue))
    }));
    lines
}

fn facts(issue: &IssueOutline) -> String {
    let pull = issue.pull.as_ref();
    let facts = [
        Some(issue.author.clone()),
        pull.map(|pull| format!("{} → {}", pull.head, pull.base)),
        listed(&issue.labels),
        pull.and_then(|pull| listed(pairs(&pull.checks))),
        (!issue.comments.is_empty()).then(|| counted(issue.comments.len(), "comment")),
    ];
    printable(&facts.into_iter().flatten().collect::<Vec<_>>().join(" · "))
}

fn rows<const N: usize>(indent: &str, rows: [(&str, Option<String>); N]) -> Vec<String> {
    rows.into_iter()
        .filter_map(|(name, text)| {
            Some(format!("{indent}{DIM}{name:<10}{DIM:#}  {}", printable(&text?)))
        })
        .collect()
}

fn pairs<'a>(map: &'a BTreeMap<String, &str>) -> impl Iterator<Item = String> + 'a {
    map.iter().map(|(name, value)| format!("{name}: {value}"))
}

/// None for an empty list.
fn listed(items: impl IntoIterator<Item = impl ToString>) -> Option<String> {
    let mut items = items.into_iter();
    let shown: Vec<_> = items.by_ref().take(MOST_ITEMS).map(|item| item.to_string()).collect();
    match items.count() {
        _ if shown.is_empty() => None,
        0 => Some(shown.join(", ")),
        more => Some(format!("{} and {more} more", shown.join(", "))),
    }
}
