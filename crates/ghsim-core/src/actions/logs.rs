use std::{fmt::Write, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{Job, RETENTION, Run};
use crate::{Clock, Error, ErrorKind, Id, Number, Result, Time, checks::Progress, repos::Repo};

/// What a step printed, and when.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Log(imbl::Vector<(Time, Arc<str>)>);

impl Log {
    pub(super) fn append(&mut self, at: Time, lines: &str) {
        self.0.push_back((at, lines.into()));
    }

    pub fn is_empty(&self) -> bool {
        self.lines().next().is_none()
    }

    /// Without timestamps.
    pub fn lines(&self) -> impl Iterator<Item = &str> {
        self.0.iter().flat_map(|(_, text)| text.lines())
    }
}

impl Run {
    /// Refuses the logs of an attempt or a job that has come this far, unless they are whole and still kept.
    pub fn check_logs(&self, progress: Progress, now: Time) -> Result<()> {
        if self.logs_deleted || !progress.is_completed() {
            Err(Error::not_found())
        } else if now.seconds_since(self.created) >= RETENTION {
            Err(Error::new(ErrorKind::Gone, "Server Error"))
        } else {
            Ok(())
        }
    }
}

impl Repo {
    /// The job, if its log can be had. One that was skipped has none.
    pub fn job_with_log(&self, id: Id, now: Time) -> Result<&Job> {
        let job = self.job(id)?;
        self.run(job.run)?.check_logs(self.check_run(id)?.progress, now)?;
        if job.ran { Ok(job) } else { Err(Error::not_found()) }
    }
}

impl Job {
    /// The log of one step, or of all, as GitHub writes it: a byte order mark, then a timestamp on each line.
    pub fn log_file(&self, clock: Clock, only: Option<Number>) -> String {
        let mut file = String::from('\u{feff}');
        // The world counts in seconds, so the fraction merely keeps the lines in order.
        let mut fraction = 0;
        for step in &self.steps {
            for (at, text) in &step.log.0 {
                let second = clock.report(*at).strftime("%Y-%m-%dT%H:%M:%S").to_string();
                for line in text.lines().map(without_timestamp) {
                    fraction = 9_999_999.min(fraction + 17);
                    if only.is_none_or(|number| number == step.number) {
                        // Writing to a `String` cannot fail.
                        let _ = writeln!(file, "{second}.{fraction:07}Z {line}");
                    }
                }
            }
        }
        file
    }
}

/// A seeded log may have been saved from GitHub, timestamps and all.
fn without_timestamp(line: &str) -> &str {
    const SHAPE: &[u8] = b"0000-00-00T00:00:00.0000000Z ";
    let line = line.trim_start_matches('\u{feff}');
    let fits =
        |(shape, byte): (&u8, u8)| *shape == byte || (*shape == b'0' && byte.is_ascii_digit());
    match line.get(SHAPE.len()..) {
        Some(rest) if SHAPE.iter().zip(line.bytes()).all(fits) => rest,
        _ => line,
    }
}
