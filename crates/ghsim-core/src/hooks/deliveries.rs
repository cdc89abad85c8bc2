//! The record of what was sent to each hook.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Error, Id, Result, Table, Time, Tx};

/// GitHub keeps deliveries for three days.
const KEPT_SECONDS: i64 = 3 * 24 * 60 * 60;
/// Bounds the memory of a world that is served for long.
const MAX_KEPT: usize = 1000;
/// Past 32 bits, as on GitHub, and clear of the world's other ids.
const FIRST_ID: Id = 100_000_000_000;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Deliveries {
    /// Newest first.
    by_hook: Table<Id, imbl::Vector<Arc<Delivery>>>,
    /// They are numbered apart, so that the pace of a receiver changes no other id.
    count: Id,
}

/// An event as one hook is to get it. A redelivery sends the same again.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Message {
    /// The same for all hooks that get the event.
    pub guid: String,
    pub event: String,
    pub action: Option<String>,
    pub repo: Option<Id>,
    pub installation: Option<Id>,
    /// JSON.
    pub payload: Arc<str>,
}

/// One attempt.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Delivery {
    pub id: Id,
    pub at: Time,
    pub message: Message,
    pub redelivery: bool,
    pub url: String,
    pub headers: Vec<(String, String)>,
    pub receipt: Receipt,
}

/// What the receiver answered, or what GitHub reports where it did not.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Receipt {
    pub code: u16,
    /// `OK`, or what went wrong.
    pub status: String,
    pub headers: Vec<(String, String)>,
    pub body: String,
    pub seconds: f64,
}

impl Message {
    /// Such as `issues.opened` or `push`.
    pub fn name(&self) -> String {
        match &self.action {
            Some(action) => format!("{}.{action}", self.event),
            None => self.event.clone(),
        }
    }
}

impl Deliveries {
    pub fn next_id(&self) -> Id {
        FIRST_ID + self.count
    }

    pub fn add(&mut self, hook: Id, delivery: Delivery) {
        let mut kept = self.by_hook.remove(&hook).unwrap_or_default();
        kept.push_front(delivery.into());
        if kept.len() > MAX_KEPT {
            kept.pop_back();
        }
        self.by_hook.insert(hook, kept);
        self.count += 1;
    }

    /// Newest first.
    pub fn of(&self, hook: Id) -> impl Iterator<Item = &Delivery> {
        self.by_hook.get(&hook).into_iter().flatten().map(Arc::as_ref)
    }

    pub(super) fn forget(&mut self, hook: Id) {
        self.by_hook.remove(&hook);
    }
}

impl Tx {
    /// Newest first.
    pub fn recent_deliveries(&self, hook: Id) -> impl Iterator<Item = &Delivery> {
        self.world
            .deliveries
            .of(hook)
            .take_while(|delivery| self.now.seconds_since(delivery.at) <= KEPT_SECONDS)
    }

    pub fn delivery(&self, hook: Id, id: Id) -> Result<&Delivery> {
        self.recent_deliveries(hook).find(|delivery| delivery.id == id).ok_or_else(Error::not_found)
    }
}
