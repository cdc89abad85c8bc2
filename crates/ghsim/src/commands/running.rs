//! What the commands that run scenarios share: their flags, their display and their reports.

use std::cell::RefCell;
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{env, fs, thread};

use anyhow::{Context, Result, bail};
use ghsim_harness::rate::Plan;
use ghsim_harness::{
    AgentOptions, Case, CaseResult, Error, Interrupt, Progress, RunOptions, Screen, Selection,
    Shard, Suite, Summary, report, write_atomically,
};
use ghsim_process::Exit::Code;
use indicatif::{ProgressBar, ProgressStyle};

use crate::exit::Exit;
use crate::{launch, terminal};

pub(crate) const INTERRUPTED: Exit = Exit(Code(130));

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
    pub(crate) fn selection(&self) -> Selection {
        Selection {
            paths: self.paths.clone(),
            filters: self.filter.clone(),
            settings: self.set.clone(),
            shard: self.shard,
            git_ref: self.git_ref.clone(),
            agents: AgentOptions {
                harnesses: self.harness.clone(),
                models: self.model.clone(),
                real_model: self.real_model,
                project: None,
            },
        }
    }
}

pub(crate) fn load(selection: &Selection) -> Result<Suite> {
    loaded(Suite::load(selection))
}

/// Shows every bad file: all but the last here, and that one as the error.
pub(crate) fn loaded(suite: ghsim_harness::Result<Suite>) -> Result<Suite> {
    let Err(Error::BadFiles(mut diagnostics)) = suite else { return Ok(suite?) };
    let last = diagnostics.pop().context("a scenario is bad")?;
    for diagnostic in diagnostics {
        terminal::say(format_args!("{}\n", diagnostic.render(true)));
    }
    Err(last.into())
}

/// The arguments that say how cases run, and where their results go.
#[derive(clap::Args)]
pub(crate) struct Running {
    /// How many cases run at once [default: the number of cores]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Run each subject in a network that holds only its world and the allowed hosts (Linux)
    #[arg(long)]
    isolate: bool,
    /// Keep the summary and the evidence here [default: .ghsim/runs/ID]
    #[arg(long, value_name = "DIR")]
    pub(crate) out: Option<PathBuf>,
    /// Print the summary as JSON, and the report to stderr
    #[arg(long)]
    json: bool,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

impl Running {
    pub(crate) fn jobs(&self) -> usize {
        self.jobs.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
    }

    pub(crate) fn options(&self) -> RunOptions {
        let server = ghsim_server::Options { isolate: self.isolate, ..launch::options() };
        RunOptions { server, ..RunOptions::default() }
    }

    /// Gives each case to `examine`, and shows the results and their problems.
    pub(crate) fn examine<F: Future<Output = CaseResult> + Send + 'static>(
        &self,
        suite: &Suite,
        jobs: usize,
        options: RunOptions,
        examine: impl Fn(Arc<Case>, RunOptions) -> F,
    ) -> Result<Summary> {
        if let Some(out) = self.out.as_deref().filter(|out| Plan::is_in(out)) {
            bail!("{} holds the draws of `ghsim rate`; name another folder", out.display());
        }
        let folder = ghsim_harness::create_run_folder(self.out.as_deref())?;
        let display = Display::new(suite.cases.len(), self.json);
        let summary = launch::runtime()?.block_on(async {
            raise_on_signals(&options.interrupt)?;
            anyhow::Ok(
                suite
                    .run(&folder, jobs, &options, examine, |progress| display.show(progress))
                    .await?,
            )
        })?;
        drop(display);
        self.show(|screen| screen.failures(&summary, &folder));
        Ok(summary)
    }

    /// Shows the tally, writes the other reports and gives the exit status.
    pub(crate) fn conclude(&self, summary: &Summary) -> Result<Exit> {
        self.show(|screen| screen.tally(summary));
        self.publish(summary, &summary.to_json(), &report::markdown(summary, &[]))?;
        Ok(if summary.interrupted { INTERRUPTED } else { Exit(Code(summary.exit_status())) })
    }

    pub(crate) fn show(&self, draw: impl FnOnce(&mut Screen)) {
        let mut screen = Screen::styled();
        draw(&mut screen);
        screen.finish().lines().for_each(|line| self.print(line));
    }

    pub(crate) fn print(&self, text: &str) {
        print(self.json, text);
    }

    /// The reports for machines. `page` is the job summary in GitHub Actions.
    pub(crate) fn publish(&self, summary: &Summary, json: &str, page: &str) -> Result<()> {
        if terminal::is_in_actions() {
            let root = env::var_os("GITHUB_WORKSPACE");
            for line in report::annotations(summary, root.as_deref().map(Path::new)).lines() {
                print_as_is(self.json, line);
            }
            add_to_job_summary(page);
        }
        if self.json {
            terminal::data(terminal::inert_json(json.trim_end()))?;
        }
        if let Some(file) = &self.junit {
            write_atomically(file, report::junit(summary)?.as_bytes())?;
        }
        Ok(())
    }
}

fn print(stdout_is_taken: bool, text: &str) {
    print_as_is(stdout_is_taken, &terminal::inert(text));
}

fn print_as_is(stdout_is_taken: bool, text: &str) {
    if stdout_is_taken || terminal::data(text).is_err() {
        terminal::say_as_is(text);
    }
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

fn add_to_job_summary(page: &str) {
    let Some(path) = env::var_os("GITHUB_STEP_SUMMARY") else { return };
    let file = fs::OpenOptions::new().create(true).append(true).open(&path);
    if let Err(error) = file.and_then(|mut file| writeln!(file, "{page}")) {
        terminal::warning(format_args!(
            "cannot write the job summary to {}: {error}",
            path.display()
        ));
    }
}

/// A line for each result and, on a terminal, a bar below them that names what is running.
pub(crate) struct Display {
    bar: ProgressBar,
    running: RefCell<Vec<String>>,
    stdout_is_taken: bool,
}

impl Display {
    pub(crate) fn new(cases: usize, stdout_is_taken: bool) -> Self {
        let style =
            ProgressStyle::with_template("{spinner:.cyan} {pos}/{len} {elapsed:.dim}  {wide_msg}");
        let bar = ProgressBar::new(cases as u64)
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        Self { bar, running: RefCell::default(), stdout_is_taken }
    }

    pub(crate) fn show(&self, progress: Progress) {
        let mut running = self.running.borrow_mut();
        match progress {
            Progress::SettingUp(command) => {
                let line = terminal::printable(command.lines().next().unwrap_or_default());
                self.bar.suspend(|| terminal::say(format_args!("setup    {line}")));
            }
            Progress::Started(case) => running.push(case.title()),
            Progress::Finished(result) => {
                if let Some(index) = running.iter().position(|title| *title == result.id.title()) {
                    running.remove(index);
                }
                self.count(report::result_line(result).trim_end());
            }
        }
        self.bar.set_message(terminal::printable(&running.join(" · ")));
    }

    pub(crate) fn warn(&self, message: &str) {
        self.bar.suspend(|| terminal::warning(message));
    }

    /// One more has ended, as `line` says.
    pub(crate) fn count(&self, line: &str) {
        self.bar.inc(1);
        self.bar.suspend(|| print(self.stdout_is_taken, line));
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
