//! A bug in ghsim ends one piece of work, and leaves a finding that blocks the verdict.
//!
//! The world stays whole: each change is made to a copy, and the lock is not poisoned.

use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::pin;
use std::task::Poll;

use ghsim_api::{Finding, FindingKind};

use crate::{Call, Sim, Via};

pub(crate) fn finding(what: &str) -> Finding {
    Finding::new(FindingKind::Unsupported, format!("internal error in ghsim: {what} panicked"))
}

impl Sim {
    /// Runs `act`. If that panics, the log says so, in the words of the error.
    pub fn shield<T>(&self, what: &str, act: impl FnOnce() -> T) -> Result<T, String> {
        catch_unwind(AssertUnwindSafe(act)).map_err(|_| {
            let finding = finding(what);
            let message = finding.message.clone();
            self.record(Call { via: Via::Github, findings: vec![finding], ..Call::default() });
            message
        })
    }

    pub(crate) async fn shield_background(&self, task: impl Future) {
        let _ = self.shield_task("work in the background", task).await;
    }

    pub(crate) async fn shield_task<T>(
        &self,
        what: &str,
        task: impl Future<Output = T>,
    ) -> Result<T, String> {
        let mut task = pin!(task);
        poll_fn(|context| match self.shield(what, || task.as_mut().poll(context)) {
            Ok(progress) => progress.map(Ok),
            Err(message) => Poll::Ready(Err(message)),
        })
        .await
    }
}
