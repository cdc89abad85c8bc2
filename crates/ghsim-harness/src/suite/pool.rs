use std::collections::VecDeque;

use ghsim_net::BoxFuture;
use tokio::task::JoinSet;

/// Work that runs a few pieces at a time, in the order given.
pub(crate) struct Pool<K, R> {
    jobs: usize,
    waiting: VecDeque<(K, Lane, BoxFuture<R>)>,
    lanes: Vec<Lane>,
    tasks: JoinSet<(K, Lane, R)>,
}

/// The cases of one harness share its login and its rate limits, so they take turns.
type Lane = Option<String>;

impl<K: Send + 'static, R: Send + 'static> Pool<K, R> {
    pub(crate) fn new(jobs: usize) -> Self {
        Self { jobs, waiting: VecDeque::new(), lanes: vec![], tasks: JoinSet::new() }
    }

    pub(crate) fn push(
        &mut self,
        key: K,
        harness: &Lane,
        work: impl Future<Output = R> + Send + 'static,
    ) {
        self.waiting.push_back((key, harness.clone(), Box::pin(work)));
    }

    /// Starts as much as there is room for.
    pub(crate) fn fill(&mut self, mut on_start: impl FnMut(&K)) {
        while self.lanes.len() < self.jobs
            && let Some(index) = self
                .waiting
                .iter()
                .position(|(_, lane, _)| lane.is_none() || !self.lanes.contains(lane))
            && let Some((key, lane, work)) = self.waiting.remove(index)
        {
            on_start(&key);
            self.lanes.push(lane.clone());
            self.tasks.spawn(async move { (key, lane, work.await) });
        }
    }

    /// The next piece to end, if any is running.
    pub(crate) async fn next(&mut self) -> Option<(K, R)> {
        let joined = self.tasks.join_next().await?;
        let (key, lane, result) =
            joined.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()));
        self.lanes.swap_remove(self.lanes.iter().position(|other| *other == lane)?);
        Some((key, result))
    }
}
