//! Many cases, side by side.

mod git_ref;
mod pool;
mod select;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::Instant,
};

use jiff::Timestamp;

pub(crate) use git_ref::git;
pub(crate) use pool::Pool;
pub use select::{Selection, Shard};

use crate::{
    Case, CaseId, CaseResult, Result, RunOptions, Summary,
    evidence::write_atomically,
    report::SUMMARY_FILE,
    run::{millis, run_case, set_up},
};

#[derive(Default)]
pub struct Suite {
    pub cases: Vec<Arc<Case>>,
    /// The cases of the other shards.
    pub elsewhere: Vec<CaseId>,
    /// The cases are those of a kept run, and need no setup.
    pub(crate) is_kept: bool,
}

/// What a display may show while a suite runs.
pub enum Progress<'a> {
    SettingUp(&'a str),
    Started(&'a CaseId),
    Finished(&'a CaseResult),
}

impl Suite {
    /// Runs each distinct `setup` command once. One that fails blocks its cases.
    pub async fn set_up(&self, options: &RunOptions, mut show: impl FnMut(Progress)) {
        let mut done: Vec<(&str, PathBuf, _)> = Vec::new();
        for case in self.cases.iter().filter(|case| case.missing_programs().is_empty()) {
            let Some(command) = &case.scenario.setup else { continue };
            let folder = case.subject_folder();
            if !done.iter().any(|(text, at, _)| *text == command.as_str() && *at == folder) {
                show(Progress::SettingUp(command));
                done.push((
                    command,
                    folder.clone(),
                    set_up(command, &folder, &options.interrupt).await,
                ));
            }
            let outcome =
                done.iter().find(|(text, at, _)| *text == command.as_str() && *at == folder);
            if let Some((_, _, Err(problem))) = outcome {
                case.setup_problem.get_or_init(|| problem.clone().at(&command.place));
            }
        }
    }

    /// Sets up, runs at most `jobs` cases at a time, and keeps the summary and evidence in `folder`.
    /// `examine` gives a case its result, as [`crate::test_case`] does.
    pub async fn run<F: Future<Output = CaseResult> + Send + 'static>(
        &self,
        folder: &Path,
        jobs: usize,
        options: &RunOptions,
        examine: impl Fn(Arc<Case>, RunOptions) -> F,
        mut show: impl FnMut(Progress),
    ) -> Result<Summary> {
        let start = Instant::now();
        let planned = self.cases.iter().map(|case| CaseResult {
            evidence: Some(case.slug()),
            ..CaseResult::not_run(case.id.clone())
        });
        let mut summary = Summary::new(Timestamp::now(), planned.collect());
        summary.elsewhere.clone_from(&self.elsewhere);
        // Should this process be killed, the plan stands, and in it nothing has passed.
        write_atomically(&folder.join(SUMMARY_FILE), summary.to_json().as_bytes())?;
        if !self.is_kept {
            self.set_up(options, &mut show).await;
        }

        let mut pool = Pool::new(jobs);
        for (index, case) in self.cases.iter().enumerate() {
            let options =
                RunOptions { evidence: Some(folder.join(case.slug())), ..options.clone() };
            pool.push(index, &case.id.harness, examine(case.clone(), options));
        }
        loop {
            if !options.interrupt.is_raised() {
                pool.fill(|&index| show(Progress::Started(&self.cases[index].id)));
            }
            let Some((index, result)) = pool.next().await else { break };
            show(Progress::Finished(&result));
            summary.results[index] = result;
        }

        let unstarted = summary.results.iter_mut().filter(|result| result.finished.is_none());
        unstarted.for_each(|result| result.evidence = None);
        summary.interrupted = options.interrupt.is_raised();
        summary.duration_ms = millis(start.elapsed());
        write_atomically(&folder.join(SUMMARY_FILE), summary.to_json().as_bytes())?;
        Ok(summary)
    }
}

/// What `ghsim test` does with a case.
pub async fn test_case(case: Arc<Case>, options: RunOptions) -> CaseResult {
    run_case(&case, &options).await.result
}
