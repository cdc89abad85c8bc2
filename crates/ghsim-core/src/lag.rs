//! Work that GitHub does in the background. It is counted in reads, not in seconds, so that a run
//! is repeatable.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::{Id, Tx};

/// Background work on the entity with this id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Work {
    Mergeable(Id),
    Search(Id),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Lag {
    pub mergeable: Backlog,
    pub search: Backlog,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Backlog {
    /// How many reads miss a piece of work.
    pub reads: u32,
    reads_left: imbl::OrdMap<Id, u32>,
}

impl Default for Lag {
    fn default() -> Self {
        let backlog = |reads| Backlog { reads, reads_left: imbl::OrdMap::new() };
        Self { mergeable: backlog(1), search: backlog(0) }
    }
}

impl Lag {
    pub(crate) fn count_read(&mut self, awaited: &BTreeSet<Work>) {
        for work in awaited {
            let (backlog, id) = self.backlog_mut(*work);
            if let Some(left @ 2..) = backlog.reads_left.remove(&id) {
                backlog.reads_left.insert(id, left - 1);
            }
        }
    }

    /// Leaves the work undone for the usual number of reads, and for at least one.
    pub fn hold(&mut self, work: Work) {
        let (backlog, id) = self.backlog_mut(work);
        backlog.reads_left.insert(id, backlog.reads.max(1));
    }

    pub fn is_pending(&self, work: Work) -> bool {
        match work {
            Work::Mergeable(id) => self.mergeable.reads_left.contains_key(&id),
            Work::Search(id) => self.search.reads_left.contains_key(&id),
        }
    }

    fn backlog_mut(&mut self, work: Work) -> (&mut Backlog, Id) {
        match work {
            Work::Mergeable(id) => (&mut self.mergeable, id),
            Work::Search(id) => (&mut self.search, id),
        }
    }
}

impl Tx {
    /// Whether this read misses the work's result. If so it counts as one of those that must.
    pub fn awaits(&self, work: Work) -> bool {
        let pending = !self.actor.origin.world_step && self.world.lag.is_pending(work);
        if pending {
            self.awaited.borrow_mut().insert(work);
        }
        pending
    }

    pub(crate) fn start_work(&mut self, work: Work) {
        let settled = self.is_seeding();
        let (backlog, id) = self.world.lag.backlog_mut(work);
        if !settled && backlog.reads > 0 {
            backlog.reads_left.insert(id, backlog.reads);
        }
    }
}
