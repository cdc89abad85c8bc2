use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use ghsim_harness::rate::{Plan, Rates};
use ghsim_harness::{Screen, Summary, report, write_atomically};

use crate::exit::Exit;
use crate::terminal;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Folders that `ghsim test`, `rate`, `sweep` or `mutate` wrote; of each case, the newest result counts
    #[arg(value_name = "RUN", required = true)]
    runs: Vec<PathBuf>,
    /// Print the merged summary as JSON
    #[arg(long, conflicts_with = "markdown")]
    json: bool,
    /// Print the report as Markdown
    #[arg(long)]
    markdown: bool,
    /// Also write the report as one page, with each case's timeline
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Find the requirements that nothing covers, in a document whose lines start with their ids
    #[arg(long, value_name = "FILE")]
    requirements: Option<PathBuf>,
    /// Also write results, versions, durations and hashes, and no transcript: as Markdown to a .md file, else as JSON
    #[arg(long, value_name = "FILE")]
    publish: Option<PathBuf>,
    /// Keep one comment on a pull request up to date with the report, through your own gh
    #[arg(long)]
    comment: bool,
    /// With --comment, use this pull request [default: that of the Actions event, else of the current branch]
    #[arg(long, value_name = "NUMBER", requires = "comment")]
    pull: Option<u64>,
}

/// One report in each of its forms.
struct Forms {
    summary: Summary,
    json: String,
    markdown: String,
    screen: String,
    exit: Exit,
    rates: Option<Rates>,
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    let list =
        args.requirements.as_deref().map(ghsim_yaml::read_text).transpose()?.unwrap_or_default();
    let forms = match args.runs.iter().filter(|run| Plan::is_in(run)).count() {
        0 => of_tests(&args.runs, &list)?,
        all if all == args.runs.len() => of_rates(&args.runs, &list)?,
        _ => bail!("runs of `ghsim rate` cannot be merged with others; report them apart"),
    };
    let text = match (args.json, args.markdown) {
        (true, _) => terminal::inert_json(&forms.json),
        (_, true) => terminal::inert(&forms.markdown),
        _ => terminal::inert(&forms.screen),
    };
    terminal::data(text.trim_end())?;

    let summary = &forms.summary;
    if let Some(file) = &args.html {
        let requirements = report::trace(summary, &list);
        let page = ghsim_pages::report(summary, &requirements, forms.rates.as_ref());
        write_atomically(file, page.as_bytes())?;
    }
    if let Some(file) = &args.junit {
        write_atomically(file, report::junit(summary)?.as_bytes())?;
    }
    if let Some(file) = &args.publish {
        let as_markdown = file.extension().is_some_and(|ending| ending == "md");
        let snapshot = report::snapshot(summary, &report::trace(summary, &list), as_markdown);
        write_atomically(file, snapshot.as_bytes())?;
    }
    if args.comment {
        let url = report::comment(&forms.markdown, args.pull)?;
        terminal::say(format_args!("the report is at {url}"));
    }
    Ok(forms.exit)
}

fn of_tests(runs: &[PathBuf], list: &str) -> Result<Forms> {
    let summary =
        Summary::merge(runs.iter().map(|run| Summary::read(run)).collect::<Result<_, _>>()?);
    let requirements = report::trace(&summary, list);
    let mut screen = Screen::styled();
    summary.results.iter().for_each(|result| screen.result(result));
    screen.failures(&summary, Path::new(""));
    screen.trace(&requirements);
    screen.tally(&summary);
    Ok(Forms {
        json: summary.to_json(),
        markdown: report::markdown(&summary, &requirements),
        screen: screen.finish(),
        exit: Exit::of(&summary),
        rates: None,
        summary,
    })
}

fn of_rates(runs: &[PathBuf], list: &str) -> Result<Forms> {
    let rates = Rates::merge(runs.iter().map(|run| Rates::read(run)).collect::<Result<_, _>>()?)
        .context("there is no run to report; name one")?;
    let (summary, mut trace) = (rates.summary(Path::new("")), Screen::styled());
    let requirements = report::trace(&summary, list);
    trace.trace(&requirements);
    let markdown = rates.markdown(&requirements);
    Ok(Forms {
        summary,
        json: rates.to_json(),
        markdown,
        screen: rates.screen(Path::new("")) + &trace.finish(),
        exit: if rates.are_ok() { Exit::GOOD } else { Exit::FAILED },
        rates: Some(rates),
    })
}
