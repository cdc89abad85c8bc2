//! What is shown while cases run.

use std::cell::RefCell;
use std::time::Duration;

use ghsim_harness::{Progress, report};
use indicatif::{ProgressBar, ProgressStyle};

use crate::terminal;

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

pub(super) fn print(stdout_is_taken: bool, text: &str) {
    print_as_is(stdout_is_taken, &terminal::inert(text));
}

pub(super) fn print_as_is(stdout_is_taken: bool, text: &str) {
    if stdout_is_taken || terminal::data(text).is_err() {
        terminal::say_as_is(text);
    }
}
