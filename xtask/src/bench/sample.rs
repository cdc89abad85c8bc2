//! Timings, and the table that shows them.
#![expect(clippy::print_stdout, reason = "the table is this task's result")]

use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

#[derive(Default)]
pub(super) struct Sample(Vec<Duration>);

impl Sample {
    pub(super) fn time<T>(&mut self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let start = Instant::now();
        let result = work()?;
        self.0.push(start.elapsed());
        Ok(result)
    }

    pub(super) fn time_command(&mut self, command: &mut Command) -> Result<()> {
        let output = self.time(|| Ok(command.output()?))?;
        ensure!(
            output.status.success(),
            "{command:?} failed: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        Ok(())
    }

    /// Prints the row, and gives the median in milliseconds.
    pub(super) fn print(mut self, name: &str) -> f64 {
        self.0.sort();
        let at = |tenths: usize| {
            self.0
                .get((self.0.len() - 1) * tenths / 10)
                .map_or(f64::NAN, |time| time.as_secs_f64() * 1e3)
        };
        println!("{name:<48} {:>8.1} ms {:>8.1} ms {:>8.1} ms", at(5), at(1), at(9));
        at(5)
    }
}

pub(super) fn print_heading(rounds: u32) {
    println!("{:<48} {:>11} {:>11} {:>11}", format!("{rounds} rounds"), "median", "10%", "90%");
}

pub(super) fn print_ratio(name: &str, ratio: f64) {
    println!("{:<48} {ratio:>8.2} ×", format!("  {name}"));
}

pub(super) fn print_skipped(program: &str) {
    println!("  skipped: `{program}` is not on PATH");
}
