use std::collections::BTreeMap;

use anyhow::Result;
use ghsim_api::coverage::{Entry, Kind};

use crate::exit::Exit;
use crate::terminal::{self, BOLD, DIM, GOOD};

const PREFACE: &str = "\
# Coverage

<!-- Written by `scripts/coverage --update`. -->

Something counts as served only if one of ghsim's own tests uses it successfully, which CI checks.
What is not modelled answers `unsupported` and blocks a verdict. `ghsim coverage TEXT` looks up a name,
and `ghsim coverage --json` prints the whole table.
";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A part of the names to list, such as `issues/`, `PullRequest.merge` or `pr merge`
    text: Option<String>,
    /// Print each name and whether it is served, as JSON
    #[arg(long)]
    json: bool,
    /// Print the whole table as Markdown
    #[arg(long, conflicts_with_all = ["json", "text"])]
    markdown: bool,
}

struct Section {
    kind: Kind,
    entries: Vec<Entry>,
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    let text = args.text.as_deref().unwrap_or_default().to_lowercase();
    let sections = Kind::ALL.map(|kind| {
        let mut entries = kind.entries();
        entries.retain(|entry| entry.name.to_lowercase().contains(&text));
        Section { kind, entries }
    });
    anyhow::ensure!(
        sections.iter().any(|section| !section.entries.is_empty()),
        "GitHub has nothing with `{text}` in its name; try a shorter text"
    );
    terminal::data(if args.json {
        json(&sections)?
    } else if args.markdown {
        page(&sections)
    } else {
        screen(&sections, args.text.is_some())
    })?;
    Ok(Exit::GOOD)
}

fn json(sections: &[Section]) -> Result<String> {
    let mut table = serde_json::json!({"schema": "ghsim-coverage/1"});
    for Section { kind, entries } in sections {
        table[<&str>::from(kind)] = serde_json::to_value(entries)?;
    }
    Ok(serde_json::to_string_pretty(&table)?)
}

fn screen(sections: &[Section], with_names: bool) -> String {
    let mut lines = Vec::new();
    for section in sections.iter().filter(|section| !section.entries.is_empty()) {
        let (title, served, all) = (section.title(), section.served(), section.entries.len());
        lines.push(format!("{BOLD}{title:<16}{BOLD:#} {served:>5} of {all} served"));
        lines.extend(section.entries.iter().filter(|_| with_names).map(|entry| {
            let reason = entry.left_out.map(|why| format!("  {DIM}{why}{DIM:#}"));
            let (style, mark) = if entry.served { (GOOD, "yes") } else { (DIM, "no") };
            format!("  {style}{mark:<3}{style:#}  {}{}", entry.name, reason.unwrap_or_default())
        }));
    }
    lines.join("\n")
}

fn page(sections: &[Section]) -> String {
    let mut lines = vec![PREFACE.to_owned(), "| | Served | Of |\n|---|--:|--:|".to_owned()];
    lines.extend(
        sections
            .iter()
            .map(|it| format!("| {} | {} | {} |", it.title(), it.served(), it.entries.len())),
    );
    for section in sections {
        lines.push(format!(
            "\n## {}\n\n| Group | Served | Not served |\n|---|---|---|",
            section.title()
        ));
        let mut untouched = Vec::new();
        for (group, members) in section.groups() {
            let list = |served| {
                let chosen = members.iter().filter(|(_, entry)| entry.served == served);
                chosen.map(|(name, _)| *name).collect::<Vec<_>>().join(", ")
            };
            if members.iter().any(|(_, entry)| entry.served) {
                lines.push(format!("| `{group}` | {} | {} |", list(true), list(false)));
            } else {
                untouched.push(group);
            }
        }
        lines.push(format!("\nNot served at all: {}.", untouched.join(", ")));
        let reasons = section.entries.iter().filter_map(|it| Some((&it.name, it.left_out?)));
        let rows: Vec<_> = reasons.map(|(name, why)| format!("| `{name}` | {why} |")).collect();
        if !rows.is_empty() {
            lines.push(format!("\n| Left out | Reason |\n|---|---|\n{}", rows.join("\n")));
        }
    }
    lines.join("\n")
}

impl Section {
    fn title(&self) -> &'static str {
        match self.kind {
            Kind::Rest => "REST operations",
            Kind::Graphql => "GraphQL fields",
            Kind::Gh => "gh commands",
            Kind::Event => "Webhook events",
        }
    }

    fn served(&self) -> usize {
        self.entries.iter().filter(|entry| entry.served).count()
    }

    /// The entries by the first part of their names, each with the rest of its name.
    fn groups(&self) -> BTreeMap<&str, Vec<(&str, &Entry)>> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for entry in &self.entries {
            let name = entry.name.as_str();
            let (group, member) = name.split_once(['/', '.', ' ']).unwrap_or((name, name));
            groups.entry(group).or_default().push((member, entry));
        }
        groups
    }
}
