//! What a job tells the world of itself. Every text is masked on its way.

use std::sync::Arc;

use ghsim_core::{
    Id, Number,
    actions::{NewJob, Resolution},
    checks::{Annotation, AnnotationLevel, Conclusion},
};
use ghsim_workflow::Masker;
use parking_lot::Mutex;

use crate::{
    error::{Result, Trouble},
    run::{Outcome, Run},
};

/// A job that prints more is cut off in its log, and runs on.
pub(super) const MAX_LOG_BYTES: usize = 16 << 20;
/// GitHub keeps so many of each level for a step.
const MAX_ANNOTATIONS: usize = 10;

#[derive(Clone)]
pub(crate) struct Log {
    pub run: Arc<Run>,
    pub job: Id,
    /// As `owner/repo: workflow.yml, job name`.
    pub place: Arc<str>,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    masker: Masker,
    /// The step that is in progress.
    step: Option<Number>,
    annotations: Vec<AnnotationLevel>,
    bytes: usize,
}

impl Log {
    pub(super) fn queue(run: &Arc<Run>, entry: NewJob) -> Result<Self> {
        let place = format!(
            "{} of {}, job `{}`",
            run.path,
            run.world.repo(run.repo)?.full_name,
            entry.name
        )
        .into();
        // A run that is resumed has the jobs that were waiting.
        let repo = run.world.repo(run.repo)?;
        let known = repo.jobs_of(&run.record.attempt).find(|job| {
            job.key == entry.key && repo.check_run(job.id).is_ok_and(|it| it.name == entry.name)
        });
        let job = match known {
            Some(job) => job.id,
            None => run.act(|tx, repo| tx.queue_job(repo, run.record.id, entry))?,
        };
        Ok(Self { run: run.clone(), job, place, state: Arc::default() })
    }

    pub(super) fn end(self, ending: Result<Outcome>) -> Outcome {
        let outcome = ending.unwrap_or_else(|trouble| Outcome::of(self.trouble(&trouble)));
        self.run.report(|tx, repo| {
            tx.set_job_outputs(repo, self.job, outcome.outputs.clone().into_iter().collect())?;
            tx.finish_job(repo, self.job, outcome.conclusion)
        });
        outcome
    }

    pub(super) fn begin_step(&self, name: &str) {
        let name = self.masked(name);
        let step = self.run.act(|tx, repo| tx.add_step(repo, self.job, &name)).ok();
        let mut state = self.state.lock();
        (state.step, state.annotations) = (step, Vec::new());
    }

    pub(super) fn end_step(&self, conclusion: Conclusion) {
        if let Some(step) = self.state.lock().step.take() {
            self.run.report(|tx, repo| tx.finish_step(repo, self.job, step, conclusion));
        }
    }

    pub(crate) fn line(&self, text: &str) {
        let mut state = self.state.lock();
        let Some(step) = state.step.filter(|_| state.bytes <= MAX_LOG_BYTES) else { return };
        let mut text = state.masker.mask(text) + "\n";
        state.bytes += text.len();
        if state.bytes > MAX_LOG_BYTES {
            text = format!(
                "##[warning]ghsim keeps the first {} MiB of a job's log.\n",
                MAX_LOG_BYTES >> 20
            );
        }
        self.run.report(|tx, repo| tx.append_log(repo, self.job, step, &text));
    }

    /// Says why a step or the job ends, and gives the conclusion that follows.
    pub(super) fn trouble(&self, trouble: &Trouble) -> Conclusion {
        self.run.runner.note_gap(self.run.record.id, &self.place, trouble);
        self.annotate_failure(&trouble.to_string());
        if matches!(trouble, Trouble::Cancelled) {
            Conclusion::Cancelled
        } else {
            Conclusion::Failure
        }
    }

    pub(super) fn annotate_failure(&self, message: &str) {
        self.annotate(Annotation::general(AnnotationLevel::Failure, message));
    }

    pub(crate) fn warn(&self, message: &str) {
        self.annotate(Annotation::general(AnnotationLevel::Warning, message));
    }

    pub(super) fn annotate(&self, annotation: Annotation) {
        self.annotate_line(&annotation.message.clone(), annotation);
    }

    /// The log shows `line` for it.
    pub(super) fn annotate_line(&self, line: &str, mut annotation: Annotation) {
        let word = if annotation.level == AnnotationLevel::Failure {
            "error"
        } else {
            annotation.level.into()
        };
        self.line(&format!("##[{word}]{line}"));
        annotation.message = self.masked(&annotation.message);
        annotation.title = annotation.title.map(|title| self.masked(&title));
        let mut state = self.state.lock();
        if state.annotations.iter().filter(|level| **level == annotation.level).count()
            < MAX_ANNOTATIONS
        {
            state.annotations.push(annotation.level);
            self.run.report(|tx, repo| tx.annotate_job(repo, self.job, annotation));
        }
    }

    pub(super) fn summarize(&self, markdown: &str) {
        let markdown = self.masked(markdown);
        self.run.report(|tx, repo| tx.append_summary(repo, self.job, &markdown));
    }

    pub(super) fn resolved(&self, resolution: Resolution) {
        self.line(&format!("Using '{}' from {}", resolution.uses, resolution.source));
        self.run.report(|tx, repo| tx.record_resolution(repo, self.job, resolution));
    }

    pub(crate) fn mask(&self, secret: &str) {
        self.state.lock().masker.add(secret);
    }

    pub(super) fn masked(&self, text: &str) -> String {
        self.state.lock().masker.mask(text)
    }
}
