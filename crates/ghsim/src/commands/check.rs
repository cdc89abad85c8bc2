use std::{env, path::PathBuf};

use anyhow::Result;
use clap::{
    ValueEnum,
    builder::{PossibleValuesParser, TypedValueParser},
};
use ghsim_check::{Downloads, Level, Options, Part};
use ghsim_harness::write_atomically;

use crate::exit::Exit;
use crate::terminal::{self, DIM};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Files and folders; ghsim.yaml is looked for from the first [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Run only these parts
    #[arg(
        long,
        value_name = "PART",
        value_delimiter = ',',
        value_parser = PossibleValuesParser::new(Part::NAMES).try_map(|name| name.parse::<Part>()),
    )]
    only: Vec<Part>,
    /// Check GraphQL against this schema, and say how the built-in one differs from it
    #[arg(long, value_name = "FILE")]
    schema: Option<PathBuf>,
    /// Also report the GraphQL operations that this run never sent: an --out folder or a call log; may be repeated
    #[arg(long, value_name = "RUN")]
    calls: Vec<PathBuf>,
    /// Download the actions that are not on this machine, and pin them in ghsim.lock
    #[arg(long)]
    fetch: bool,
    /// With --fetch, move each pin to what its ref means today
    #[arg(long, requires = "fetch")]
    update: bool,
    /// Print in this format; under GitHub Actions, text comes with annotations
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Print the findings as JSON, like --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Also write the findings as SARIF, for code scanning
    #[arg(long, value_name = "FILE")]
    sarif: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Sarif,
    Github,
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    let downloads = match (args.fetch, args.update) {
        (false, _) => Downloads::Nothing,
        (true, false) => Downloads::Missing,
        (true, true) => Downloads::Newest,
    };
    let Args { paths, only, schema, calls, .. } = args;
    let options = Options { paths, only, schema, calls, downloads };
    let report =
        ghsim_check::check(&options, &|step| terminal::say(format_args!("{DIM}{step}{DIM:#}")))?;

    let root = env::var_os("GITHUB_WORKSPACE").map_or_else(|| ".".into(), PathBuf::from);
    let printed = match if args.json { Format::Json } else { args.format } {
        Format::Text if terminal::is_in_actions() => {
            report.annotations(&root) + &terminal::inert(&report.text())
        }
        Format::Text => report.text(),
        Format::Json => terminal::inert_json(&format!("{:#}", report.json())),
        Format::Sarif => terminal::inert_json(&format!("{:#}", report.sarif(&root))),
        Format::Github => report.annotations(&root),
    };
    if !printed.is_empty() {
        terminal::data(printed.trim_end())?;
    }
    if let Some(file) = &args.sarif {
        write_atomically(file, format!("{:#}\n", report.sarif(&root)).as_bytes())?;
    }
    Ok(match report.level() {
        Some(Level::Failed) => Exit::FAILED,
        Some(Level::Blocked) => Exit::BLOCKED,
        Some(Level::Note) | None => Exit::GOOD,
    })
}
