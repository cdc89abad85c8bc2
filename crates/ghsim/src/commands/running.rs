//! What the commands that run scenarios share: their flags, their display and their reports.

mod cases;
mod display;

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs, thread};

use anyhow::{Result, bail};
use ghsim_harness::rate::Plan;
use ghsim_harness::{
    Case, CaseResult, Interrupt, RunOptions, Screen, Suite, Summary, report, write_atomically,
};

pub(crate) use self::cases::{Cases, load, loaded};
pub(crate) use self::display::Display;
use self::display::{print, print_as_is};
use super::positive;
use crate::exit::Exit;
use crate::{launch, terminal};

/// The arguments that say how cases run, and where their results go.
#[derive(clap::Args)]
pub(crate) struct Running {
    /// Run this many cases at once [default: the number of cores]
    #[arg(long, short, value_name = "N", value_parser = positive)]
    jobs: Option<NonZeroUsize>,
    /// Run each subject in a network that holds only its world and the allowed hosts (Linux)
    #[arg(long)]
    isolate: bool,
    /// Keep the summary and the evidence in this folder [default: .ghsim/runs/ID]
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
        Ok(Exit::of(summary))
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
