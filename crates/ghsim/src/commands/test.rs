use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs, thread};

use anyhow::{Context, Result};
use ghsim_harness::{
    AgentOptions, Error, Interrupt, Progress, RunOptions, Screen, Selection, Shard, Suite, Summary,
    report, write_atomically,
};
use ghsim_process::Exit::Code;
use indicatif::{ProgressBar, ProgressStyle};

use crate::exit::Exit;
use crate::{launch, terminal};

pub(crate) const INTERRUPTED: Exit = Exit(Code(130));

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    cases: Cases,
    /// How many cases run at once [default: the number of cores]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Write golden files from what the subject did
    #[arg(long)]
    update: bool,
    /// Run each subject in a network that holds only its world and the allowed hosts (Linux)
    #[arg(long)]
    isolate: bool,
    /// Keep the summary and the evidence here [default: .ghsim/runs/ID]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print the summary as JSON, and the report to stderr
    #[arg(long)]
    json: bool,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

/// The arguments that choose cases.
#[derive(clap::Args)]
pub(crate) struct Cases {
    /// Scenario files, or folders to search for *.scenario.yaml, .yml and .json [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Run only the cases with this text in their name or path; may be repeated
    #[arg(long, short, value_name = "TEXT")]
    filter: Vec<String>,
    /// Give a key of the matrix just this value, listed there or not; may be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = setting)]
    set: Vec<(String, String)>,
    /// Run the Ith of N equal shares of the cases
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Take the subject from this git ref, and the scenarios as they are now
    #[arg(long = "ref", value_name = "REF")]
    git_ref: Option<String>,
    /// Run each `agent` step with these: claude, codex, copilot, gemini or one of ghsim.yaml
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    harness: Vec<String>,
    /// The model that agents ask for; may be repeated
    #[arg(long, value_name = "[HARNESS=]MODEL")]
    model: Vec<String>,
    /// Ignore the scenarios' scripted `model`, and use the real provider with your own login
    #[arg(long)]
    real_model: bool,
}

fn setting(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("write KEY=VALUE, such as lang=fa")?;
    Ok((key.to_owned(), value.to_owned()))
}

impl Cases {
    /// Shows every bad file: all but the last here, and that one as the error.
    pub(crate) fn load(self) -> Result<Suite> {
        let Self { paths, filter: filters, set: settings, shard, git_ref, .. } = self;
        let agents = AgentOptions {
            harnesses: self.harness,
            models: self.model,
            real_model: self.real_model,
            project: None,
        };
        match Suite::load(&Selection { paths, filters, settings, shard, git_ref, agents }) {
            Err(Error::BadFiles(mut diagnostics)) => {
                let last = diagnostics.pop().context("a scenario is bad")?;
                for diagnostic in diagnostics {
                    terminal::say(format_args!("{}\n", diagnostic.render(true)));
                }
                Err(last.into())
            }
            loaded => Ok(loaded?),
        }
    }
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    thread::spawn(ghsim_api::Api::warm_up);
    let suite = args.cases.load()?;
    let folder = ghsim_harness::create_run_folder(args.out.as_deref())?;
    let jobs =
        args.jobs.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    let server = ghsim_server::Options { isolate: args.isolate, ..launch::options() };
    let options = RunOptions { server, update: args.update, ..RunOptions::default() };
    let mut display = Display::new(suite.cases.len(), args.json);
    let summary = launch::runtime()?.block_on(async {
        raise_on_signals(&options.interrupt)?;
        anyhow::Ok(suite.run(&folder, jobs, &options, |progress| display.show(progress)).await?)
    });
    display.bar.finish_and_clear();
    let summary = summary?;

    let mut screen = Screen::styled();
    screen.failures(&summary, &folder);
    screen.tally(&summary);
    display.print(screen.finish().trim_end());
    if env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true") {
        tell_actions(&summary, &display);
    }
    if args.json {
        terminal::data(summary.to_json().trim_end())?;
    }
    if let Some(file) = &args.junit {
        write_atomically(file, report::junit(&summary)?.as_bytes())?;
    }
    Ok(if summary.interrupted { INTERRUPTED } else { Exit(Code(summary.exit_status())) })
}

/// Subjects have process groups of their own, so no signal reaches them but through us.
pub(crate) fn raise_on_signals(interrupt: &Interrupt) -> Result<()> {
    let (interruption, interrupt) = (launch::interruption()?, interrupt.clone());
    tokio::spawn(async move {
        interruption.await;
        interrupt.raise();
    });
    Ok(())
}

fn tell_actions(summary: &Summary, display: &Display) {
    let root = env::var_os("GITHUB_WORKSPACE");
    report::annotations(summary, root.as_deref().map(Path::new))
        .lines()
        .for_each(|line| display.print(line));
    let Some(path) = env::var_os("GITHUB_STEP_SUMMARY") else { return };
    let page = report::markdown(summary, &[]);
    let file = fs::OpenOptions::new().create(true).append(true).open(&path);
    if let Err(error) = file.and_then(|mut file| writeln!(file, "{page}")) {
        terminal::warning(format_args!(
            "cannot write the job summary to {}: {error}",
            path.display()
        ));
    }
}

/// A line for each result and, on a terminal, a bar below them that names what is running.
struct Display {
    bar: ProgressBar,
    running: Vec<String>,
    stdout_is_taken: bool,
}

impl Display {
    fn new(cases: usize, stdout_is_taken: bool) -> Self {
        let style =
            ProgressStyle::with_template("{spinner:.cyan} {pos}/{len} {elapsed:.dim}  {wide_msg}");
        let bar = ProgressBar::new(cases as u64)
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        Self { bar, running: vec![], stdout_is_taken }
    }

    fn show(&mut self, progress: Progress) {
        match progress {
            Progress::SettingUp(command) => {
                let line = command.lines().next().unwrap_or_default();
                self.bar.suspend(|| terminal::say(format_args!("setup    {line}")));
            }
            Progress::Started(case) => self.running.push(case.title()),
            Progress::Finished(result) => {
                if let Some(index) =
                    self.running.iter().position(|title| *title == result.id.title())
                {
                    self.running.remove(index);
                }
                self.bar.inc(1);
                self.bar.suspend(|| self.print(report::result_line(result).trim_end()));
            }
        }
        self.bar.set_message(self.running.join(" · "));
    }

    fn print(&self, text: &str) {
        if self.stdout_is_taken || terminal::data(text).is_err() {
            terminal::say(text);
        }
    }
}
