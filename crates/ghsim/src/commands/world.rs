mod import;
mod web;

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Subcommand;
use ghsim_world::{Difference, IssueOutline, Outline, RepoOutline, Seed};
use serde_json::Value;

use crate::exit::Exit;
use crate::terminal::{self, BAD, BOLD, DIM, GOOD, WARN, printable};

/// How many items of a list `show` prints.
const MOST_ITEMS: usize = 20;
/// How many characters of a value `diff` prints.
const MOST_CHARACTERS: usize = 72;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Load worlds, and report what is wrong with them
    Check {
        #[arg(value_name = "WORLD", required = true)]
        worlds: Vec<PathBuf>,
    },
    /// Save a world as a state file
    Build {
        /// Default: the user octocat and the repository acme/app
        world: Option<PathBuf>,
        /// The state file to write. No other kind of file is overwritten
        #[arg(short, long, value_name = "FILE")]
        out: PathBuf,
    },
    /// Print what a world holds
    Show {
        /// Default: the user octocat and the repository acme/app
        world: Option<PathBuf>,
        /// Print JSON, with bodies and whole lists
        #[arg(long)]
        json: bool,
        /// Show it in a browser, as on GitHub, until Ctrl-C. BROWSER names the program
        #[arg(long, conflicts_with = "json")]
        web: bool,
        /// The port for --web [default: a free one]
        #[arg(long, value_name = "N", requires = "web")]
        port: Option<u16>,
    },
    /// Print what differs between two worlds, and exit 1 if anything does
    Diff {
        before: PathBuf,
        after: PathBuf,
        /// Print JSON, with whole values
        #[arg(long)]
        json: bool,
    },
    /// Capture a repository on GitHub as a world file, by reads alone
    ///
    /// Reads with the token in GH_TOKEN or GITHUB_TOKEN, and waits out rate limits.
    Import(import::Args),
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    match args.action {
        Action::Check { worlds } => return Ok(check(&worlds)),
        Action::Import(args) => return import::run(args),
        Action::Diff { before, after, json } => return diff([&before, &after], json),
        Action::Build { world, out } => {
            let seed = Seed::open(world.as_deref())?;
            seed.save(&out)?;
            terminal::say(format_args!(
                "{GOOD}wrote{GOOD:#} {}: {}",
                out.display(),
                census(&seed.outline())
            ));
        }
        Action::Show { world, web: true, port, .. } => {
            web::show(Seed::open(world.as_deref())?, port.unwrap_or(0))?;
        }
        Action::Show { world, json, .. } => {
            let outline = Seed::open(world.as_deref())?.outline();
            terminal::data(if json {
                serde_json::to_string_pretty(&outline)?
            } else {
                terminal::inert(&show(&outline))
            })?;
        }
    }
    Ok(Exit::GOOD)
}

fn check(worlds: &[PathBuf]) -> Exit {
    let mut exit = Exit::GOOD;
    for path in worlds {
        match Seed::open(Some(path)) {
            Ok(seed) => {
                terminal::say(format_args!(
                    "{GOOD}ok{GOOD:#} {}: {}",
                    path.display(),
                    census(&seed.outline())
                ));
                for name in
                    seed.env_secrets().into_iter().filter(|name| std::env::var_os(name).is_none())
                {
                    terminal::warning(format_args!("a secret needs {name}, which is not set"));
                }
            }
            Err(error) => {
                terminal::error(&error.into());
                exit = Exit::BAD_INPUT;
            }
        }
    }
    exit
}

fn count(number: usize, one: &str, many: &str) -> String {
    format!("{number} {}", if number == 1 { one } else { many })
}

fn census(outline: &Outline) -> String {
    let all = || outline.repos.values().flat_map(|repo| repo.issues.values());
    let pulls = all().filter(|issue| issue.pull.is_some()).count();
    [
        count(outline.users.len(), "user", "users"),
        count(outline.repos.len(), "repository", "repositories"),
        count(all().count() - pulls, "issue", "issues"),
        count(pulls, "pull request", "pull requests"),
    ]
    .join(", ")
}

fn show(outline: &Outline) -> String {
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
        (!issue.comments.is_empty()).then(|| count(issue.comments.len(), "comment", "comments")),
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

fn pairs<'a>(
    map: &'a std::collections::BTreeMap<String, &str>,
) -> impl Iterator<Item = String> + 'a {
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

fn diff(paths: [&Path; 2], json: bool) -> Result<Exit> {
    let [before, after] = Seed::open_pair(paths)?;
    let differences = before.diff(&after);
    if json {
        terminal::data(serde_json::to_string_pretty(&differences)?)?;
    } else if differences.is_empty() {
        terminal::say("no differences");
    } else {
        let lines: Vec<_> = differences.iter().map(describe).collect();
        terminal::data(terminal::inert(&lines.join("\n")))?;
    }
    Ok(if differences.is_empty() { Exit::GOOD } else { Exit::FAILED })
}

fn describe(difference: &Difference) -> String {
    let subject = match &difference.path[..] {
        [repos, repo, part, number, rest @ ..] if repos == "repos" && part == "issues" => {
            [&[format!("{repo}#{number}")], rest].concat().join(" ")
        }
        [repos, rest @ ..] if repos == "repos" => rest.join(" "),
        path => path.join(" "),
    };
    let subject = printable(&subject);
    match (difference.before.as_ref().map(brief), difference.after.as_ref().map(brief)) {
        (None, Some(after)) => format!("{GOOD}+{GOOD:#} {subject}{after}"),
        (Some(before), None) => format!("{BAD}-{BAD:#} {subject}{before}"),
        (Some(before), Some(after)) => {
            format!("{WARN}~{WARN:#} {subject}{before} →{}", after.trim_start_matches(':'))
        }
        (None, None) => format!("{WARN}~{WARN:#} {subject} {DIM}in details{DIM:#}"),
    }
}

/// `: value` on one short line, or nothing for a whole repository.
fn brief(value: &Value) -> String {
    let text = match value.get("title").unwrap_or(value) {
        Value::Object(_) => return String::new(),
        Value::Null => "none".into(),
        Value::String(text) if text.is_empty() => "empty".into(),
        Value::String(sha)
            if sha.len() == 40 && sha.bytes().all(|byte| byte.is_ascii_hexdigit()) =>
        {
            sha[..7].into()
        }
        Value::String(text) => text.replace('\n', "\\n"),
        other => other.to_string(),
    };
    let text = printable(&text);
    match text.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => format!(": {}…", &text[..end]),
        None => format!(": {text}"),
    }
}
