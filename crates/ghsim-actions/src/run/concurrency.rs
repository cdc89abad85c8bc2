//! Concurrency groups, which runs and jobs of one repository share.

use std::{collections::HashMap, sync::Arc};

use ghsim_core::{Id, actions::Cancel};
use ghsim_workflow::{Concurrency, Queue};
use parking_lot::Mutex;

use super::Lobby;
use crate::stop::Stop;

type Key = (Id, String);

/// The first member of a group runs, and the others wait.
#[derive(Clone)]
pub(crate) struct Groups {
    members: Arc<Mutex<HashMap<Key, Vec<Arc<Stop>>>>>,
    lobby: Lobby,
}

/// It ends on drop.
pub(crate) struct Membership {
    groups: Groups,
    key: Key,
    member: Arc<Stop>,
}

impl Groups {
    pub(crate) fn new(lobby: Lobby) -> Self {
        Self { members: Arc::default(), lobby }
    }

    /// Whether the group is held by what `member` is a part of, so that it would wait for ever.
    pub(crate) fn is_held_around(&self, repo: Id, group: &str, member: &Stop) -> bool {
        let groups = self.members.lock();
        groups
            .get(&(repo, group.to_lowercase()))
            .is_some_and(|members| members.iter().any(|other| member.descends_from(other)))
    }

    pub(crate) fn join(
        &self,
        repo: Id,
        concurrency: Option<Concurrency>,
        member: &Arc<Stop>,
    ) -> Option<Membership> {
        let Concurrency { group, cancel_in_progress, queue } =
            concurrency.filter(|found| !found.group.is_empty())?;
        let key = (repo, group.to_lowercase());
        let spared = match queue {
            _ if cancel_in_progress => 0,
            Queue::Single => 1,
            Queue::Max => usize::MAX,
        };
        let mut groups = self.members.lock();
        let members = groups.entry(key.clone()).or_default();
        for other in members.iter().skip(spared) {
            other.request(
                Cancel::Normal,
                format!("Canceling since a higher priority waiting request for {group} exists"),
            );
        }
        members.push(member.clone());
        self.lobby.wake();
        Some(Membership { groups: self.clone(), key, member: member.clone() })
    }
}

impl Membership {
    pub(crate) fn is_first(&self) -> bool {
        let groups = self.groups.members.lock();
        let first = groups.get(&self.key).and_then(|members| members.first());
        first.is_some_and(|first| Arc::ptr_eq(first, &self.member))
    }

    /// Waits until it is first, and says no if it is cancelled before.
    pub(crate) async fn turn(&self) -> bool {
        let answer = || match self.member.requested() {
            Some(_) => Some(false),
            None => self.is_first().then_some(true),
        };
        self.groups.lobby.wait_for(answer).await
    }
}

impl Drop for Membership {
    fn drop(&mut self) {
        self.groups.members.lock().retain(|_, members| {
            members.retain(|other| !Arc::ptr_eq(other, &self.member));
            !members.is_empty()
        });
        self.groups.lobby.wake();
    }
}
