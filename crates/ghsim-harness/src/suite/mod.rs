//! Many cases, side by side.

mod git_ref;
mod pool;
mod select;

use std::{
    collections::{HashMap, hash_map::Entry},
    path::Path,
    sync::Arc,
    time::Instant,
};

use jiff::Timestamp;

pub(crate) use git_ref::git;
pub(crate) use pool::Pool;
pub use select::{Selection, Shard};

use crate::{
    Case, CaseId, CaseResult, Problem, ProblemKind, Result, RunOptions, Summary, Verdict,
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
        let mut done = HashMap::new();
        for case in &self.cases {
            let command = case.scenario.setup.as_ref();
            let Some(command) = command.filter(|_| case.missing_programs().is_empty()) else {
                continue;
            };
            let outcome = match done.entry((command.as_str(), case.subject_folder())) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    show(Progress::SettingUp(command));
                    let outcome = set_up(command, &new.key().1, &options.interrupt).await;
                    new.insert(outcome)
                }
            };
            if let Err(problem) = outcome {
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
            let work = examine(case.clone(), options);
            pool.push(index, &case.id.harness, guarded(case.id.clone(), work));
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

/// A panic blocks its own case, and the others go on.
async fn guarded(
    id: CaseId,
    work: impl Future<Output = CaseResult> + Send + 'static,
) -> CaseResult {
    tokio::spawn(work).await.unwrap_or_else(|panic| {
        let reason = format!("internal error in ghsim: {panic}");
        let problem = Problem::new(ProblemKind::Infrastructure, &reason).help("please report it");
        CaseResult {
            verdict: Verdict::Blocked,
            reason,
            problems: vec![problem],
            finished: Some(Timestamp::now()),
            ..CaseResult::not_run(id)
        }
    })
}

/// What `ghsim test` does with a case.
pub async fn test_case(case: Arc<Case>, options: RunOptions) -> CaseResult {
    run_case(&case, &options).await.result
}
