//! Measurements, and the table that shows them.
#![expect(clippy::print_stdout, reason = "the table is this task's result")]

use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

#[derive(Default)]
pub(super) struct Sample {
    milliseconds: Vec<f64>,
}

impl Sample {
    pub(super) fn add_time(&mut self, time: Duration) {
        self.milliseconds.push(time.as_secs_f64() * 1e3);
    }

    pub(super) fn time<T>(&mut self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let start = Instant::now();
        let result = work()?;
        self.add_time(start.elapsed());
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

    pub(super) fn total(self) -> Self {
        Self { milliseconds: vec![self.milliseconds.iter().sum()] }
    }

    /// Prints the row, and gives the median in milliseconds.
    pub(super) fn print(mut self, name: &str) -> f64 {
        let times = &mut self.milliseconds;
        times.sort_by(f64::total_cmp);
        let at = |tenths: usize| {
            times.get(times.len().saturating_sub(1) * tenths / 10).copied().unwrap_or(f64::NAN)
        };
        let digits = if at(5) < 1.0 { 3 } else { 1 };
        println!(
            "{name:<48} {:>8.digits$} ms {:>8.digits$} ms {:>8.digits$} ms",
            at(5),
            at(1),
            at(9)
        );
        at(5)
    }
}

pub(super) fn print_heading() {
    println!("{:<48} {:>11} {:>11} {:>11}", "", "median", "10%", "90%");
}

pub(super) fn print_memory(name: &str, megabytes: f64) -> f64 {
    println!("{name:<48} {megabytes:>8.1} MB");
    megabytes
}

pub(super) fn print_ratio(name: &str, ratio: f64) {
    println!("{:<48} {ratio:>8.2} ×", format!("  {name}"));
}

pub(super) fn print_skipped(program: &str) {
    println!("  skipped: `{program}` is not on PATH");
}
