//! The two things that end a run from outside: its deadline, and Ctrl-C.

use std::time::Duration;

use tokio::{sync::watch, time::Instant};

use crate::{Problem, ProblemKind};

/// Asks all runs that share it to stop. Each still keeps its evidence.
#[derive(Clone, Debug, Default)]
pub struct Interrupt(watch::Sender<bool>);

impl Interrupt {
    pub fn raise(&self) {
        self.0.send_replace(true);
    }

    pub fn is_raised(&self) -> bool {
        *self.0.borrow()
    }

    pub async fn raised(&self) {
        // The wait fails only once every sender is gone, and `self` is one.
        let _ = self.0.subscribe().wait_for(|&raised| raised).await;
    }

    pub(crate) fn problem() -> Problem {
        Problem::new(ProblemKind::Interrupted, "interrupted before it finished")
    }
}

#[derive(Clone)]
pub(super) struct Limit {
    deadline: Instant,
    interrupt: Interrupt,
}

/// Why something was not awaited to its end.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cut {
    Deadline,
    Interrupt,
}

impl Limit {
    pub(super) fn new(time: Duration, interrupt: &Interrupt) -> Self {
        Self { deadline: Instant::now() + time, interrupt: interrupt.clone() }
    }

    pub(super) async fn within<T>(&self, work: impl Future<Output = T>) -> Result<T, Cut> {
        tokio::select! {
            biased;
            () = self.interrupt.raised() => Err(Cut::Interrupt),
            done = work => Ok(done),
            () = tokio::time::sleep_until(self.deadline) => Err(Cut::Deadline),
        }
    }
}
