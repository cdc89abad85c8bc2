//! What a world is busy with, and how others hear of its changes.

use ghsim_core::{Event, Time};
use tokio::sync::{mpsc, watch};

use crate::Sim;
use crate::sim::State;

/// The world has not settled while one of these is alive.
#[derive(Debug)]
pub struct Work(watch::Sender<usize>);

impl Work {
    pub(crate) fn begin(busy: &watch::Sender<usize>) -> Self {
        busy.send_modify(|count| *count += 1);
        Self(busy.clone())
    }
}

impl Clone for Work {
    fn clone(&self) -> Self {
        Self::begin(&self.0)
    }
}

impl Drop for Work {
    fn drop(&mut self) {
        self.0.send_modify(|count| *count -= 1);
    }
}

/// Keep `work` until all that the news sets off is over, or holds work of its own.
#[derive(Debug)]
pub struct Notice {
    pub news: News,
    pub work: Work,
}

#[derive(Clone, Debug)]
pub enum News {
    /// The events of one transaction.
    Events(Vec<Event>),
    /// An `advance` step moved the clock.
    Advanced { from: Time, to: Time },
    /// The world is back at its seed, and every task of [`Sim::spawn_work`] has been cancelled.
    Reset,
}

impl Sim {
    pub fn work(&self) -> Work {
        Work::begin(&self.0.busy)
    }

    /// Waits until no request is in flight, no delivery is pending and no run can proceed.
    pub async fn settle(&self) {
        loop {
            // The sender is this world's own, so it outlives the wait.
            let _ = self.0.busy.subscribe().wait_for(|count| *count == 0).await;
            if !self.release_held_deliveries() {
                return;
            }
        }
    }

    /// All news from now on, in order. The stream ends with the world.
    pub fn subscribe(&self) -> mpsc::UnboundedReceiver<Notice> {
        let (sender, receiver) = mpsc::unbounded_channel();
        self.lock().subscribers.push(sender);
        receiver
    }

    /// Runs a task until it or the world ends.
    pub fn spawn(&self, task: impl Future + Send + 'static) {
        self.spawn_until(task, None);
    }

    /// Runs a task that settling waits for, and that a reset cancels.
    pub fn spawn_work(&self, task: impl Future + Send + 'static) {
        let (sim, work) = (self.clone(), self.work());
        let task = async move {
            // A panic must be in the log before the world counts as settled.
            sim.shield_background(task).await;
            drop(work);
        };
        self.spawn_until_reset(task);
    }

    /// Runs a task that a reset cancels. Settling waits only while it holds [`Work`].
    pub fn spawn_until_reset(&self, task: impl Future + Send + 'static) {
        self.spawn_until(task, Some(self.0.resets.subscribe()));
    }

    fn spawn_until(&self, task: impl Future + Send + 'static, resets: Option<watch::Receiver<()>>) {
        let (sim, mut ended) = (self.clone(), self.0.ended.subscribe());
        self.0.runtime.spawn(async move {
            tokio::select! {
                biased;
                _ = ended.wait_for(|ended| *ended) => {}
                Some(()) = async { resets?.changed().await.ok() } => {}
                _ = sim.shield_background(task) => {}
            }
        });
    }

    pub(crate) fn announce(&self, state: &mut State, news: &News) {
        let notice = || Notice { news: news.clone(), work: self.work() };
        state.subscribers.retain(|subscriber| subscriber.send(notice()).is_ok());
    }
}
