//! A run that waits for a person or for the clock must not keep the world from settling.
//!
//! So each task of a run holds [`Work`] of its own only while it can go on, and whoever wakes it
//! hands it new work. That leaves no moment at which the world looks settled and is not.

use std::{cell::Cell, sync::Arc};

use ghsim_server::{Sim, Work};
use parking_lot::Mutex;
use tokio::{sync::oneshot, task::JoinSet};

tokio::task_local! {
    static WORK: Cell<Option<Work>>;
}

/// Starts the first task of a run.
pub(crate) fn spawn(sim: &Sim, task: impl Future<Output = ()> + Send + 'static) {
    sim.spawn_until_reset(WORK.scope(Cell::new(Some(sim.work())), task));
}

/// Tasks that their parent waits for. Each passes its work on when it ends.
pub(crate) struct Crew<T> {
    sim: Sim,
    tasks: JoinSet<(T, Option<Work>)>,
}

impl<T: Send + 'static> Crew<T> {
    pub(crate) fn new(sim: &Sim) -> Self {
        Self { sim: sim.clone(), tasks: JoinSet::new() }
    }

    pub(crate) fn len(&self) -> usize {
        self.tasks.len()
    }

    pub(crate) fn spawn(&mut self, task: impl Future<Output = T> + Send + 'static) {
        let task = async { (task.await, WORK.with(Cell::take)) };
        self.tasks.spawn(WORK.scope(Cell::new(Some(self.sim.work())), task));
    }

    /// What the next task to end gave. There is nothing if none is left, or if it panicked.
    pub(crate) async fn next(&mut self) -> Option<T> {
        if self.tasks.is_empty() {
            return None;
        }
        drop(WORK.with(Cell::take));
        let (value, passed_on) = self.tasks.join_next().await?.ok().unzip();
        WORK.with(|own| own.set(Some(self.sim.work())));
        drop(passed_on);
        value
    }
}

/// The tasks that can do nothing until something changes.
#[derive(Clone)]
pub(crate) struct Lobby {
    sim: Sim,
    guests: Arc<Mutex<Vec<oneshot::Sender<Work>>>>,
}

impl Lobby {
    pub(crate) fn new(sim: &Sim) -> Self {
        Self { sim: sim.clone(), guests: Arc::default() }
    }

    /// Waits until `answer` has one. It is asked again at each [`Lobby::wake`].
    pub(crate) async fn wait_for<T>(&self, mut answer: impl FnMut() -> Option<T>) -> T {
        loop {
            // Entered before the question, so that no change slips between the two.
            let (sender, woken) = oneshot::channel();
            self.guests.lock().push(sender);
            if let Some(answer) = answer() {
                return answer;
            }
            drop(WORK.with(Cell::take));
            let work = woken.await.ok();
            WORK.with(|own| own.set(work));
        }
    }

    /// To be called after a change, by one who still holds work.
    pub(crate) fn wake(&self) {
        for guest in std::mem::take(&mut *self.guests.lock()) {
            drop(guest.send(self.sim.work()));
        }
    }
}
