use std::path::{Path, PathBuf};

use anyhow::Result;
use ghsim_harness::{Screen, Summary, report, write_atomically};
use ghsim_process::Exit::Code;

use crate::exit::Exit;
use crate::terminal;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Folders that `ghsim test` wrote. Of a case that several hold, the newest result counts
    #[arg(value_name = "RUN", required = true)]
    runs: Vec<PathBuf>,
    /// Print the merged summary as JSON
    #[arg(long, conflicts_with = "markdown")]
    json: bool,
    /// Print the report as Markdown
    #[arg(long)]
    markdown: bool,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// A document whose lines start with requirement ids, to find those that nothing covers
    #[arg(long, value_name = "FILE")]
    requirements: Option<PathBuf>,
    /// Write results, versions, durations and hashes, with no transcript: Markdown to a .md, else JSON
    #[arg(long, value_name = "FILE")]
    publish: Option<PathBuf>,
    /// Keep one comment on a pull request up to date with the report, through your own gh
    #[arg(long)]
    comment: bool,
    /// The pull request for --comment [default: that of the Actions event, else of the current branch]
    #[arg(long, value_name = "NUMBER", requires = "comment")]
    pull: Option<u64>,
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    let runs = args.runs.iter().map(|run| Summary::read(run));
    let summary = Summary::merge(runs.collect::<Result<_, _>>()?);
    let list = args.requirements.as_deref().map(ghsim_yaml::read_text).transpose()?;
    let requirements = report::trace(&summary, list.as_deref().unwrap_or_default());

    let text = if args.json {
        summary.to_json()
    } else if args.markdown {
        report::markdown(&summary, &requirements)
    } else {
        let mut screen = Screen::styled();
        summary.results.iter().for_each(|result| screen.result(result));
        screen.failures(&summary, Path::new(""));
        screen.trace(&requirements);
        screen.tally(&summary);
        screen.finish()
    };
    terminal::data(text.trim_end())?;

    if let Some(file) = &args.junit {
        write_atomically(file, report::junit(&summary)?.as_bytes())?;
    }
    if let Some(file) = &args.publish {
        let as_markdown = file.extension().is_some_and(|ending| ending == "md");
        write_atomically(file, report::snapshot(&summary, &requirements, as_markdown).as_bytes())?;
    }
    if args.comment {
        let url = report::comment(&report::markdown(&summary, &requirements), args.pull)?;
        terminal::say(format_args!("the report is at {url}"));
    }
    Ok(Exit(Code(summary.exit_status())))
}
