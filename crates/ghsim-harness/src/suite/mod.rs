//! Many cases, side by side.

mod git_ref;
mod select;

use std::{
    collections::VecDeque,
    path::{Path, PathBuf},
    sync::Arc,
    time::Instant,
};

use jiff::Timestamp;
use tokio::task::JoinSet;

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
    pub async fn run(
        &self,
        folder: &Path,
        jobs: usize,
        options: &RunOptions,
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
        self.set_up(options, &mut show).await;

        let mut waiting: VecDeque<usize> = (0..self.cases.len()).collect();
        let (mut running, mut tasks) = (Vec::new(), JoinSet::new());
        loop {
            while running.len() < jobs
                && !options.interrupt.is_raised()
                && let Some(index) = self.take_next(&mut waiting, &running)
            {
                let case = self.cases[index].clone();
                show(Progress::Started(&case.id));
                let options =
                    RunOptions { evidence: Some(folder.join(case.slug())), ..options.clone() };
                tasks.spawn(async move { (index, run_case(&case, &options).await.result) });
                running.push(index);
            }
            let Some(joined) = tasks.join_next().await else { break };
            let (index, result) =
                joined.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()));
            running.retain(|&other| other != index);
            show(Progress::Finished(&result));
            summary.results[index] = result;
        }

        waiting.into_iter().for_each(|index| summary.results[index].evidence = None);
        summary.interrupted = options.interrupt.is_raised();
        summary.duration_ms = millis(start.elapsed());
        write_atomically(&folder.join(SUMMARY_FILE), summary.to_json().as_bytes())?;
        Ok(summary)
    }

    /// The cases of one harness share its login and its rate limits, so they take turns.
    fn take_next(&self, waiting: &mut VecDeque<usize>, running: &[usize]) -> Option<usize> {
        let harness = |index: usize| self.cases[index].id.harness.as_ref();
        let is_free = |&index: &usize| {
            harness(index).is_none()
                || running.iter().all(|&other| harness(other) != harness(index))
        };
        waiting.remove(waiting.iter().position(is_free)?)
    }
}
