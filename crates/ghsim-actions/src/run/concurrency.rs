//! Concurrency groups, which runs and jobs of one repository share.

use std::{collections::HashMap, sync::Arc};

use ghsim_core::{Id, actions::Cancel};
use ghsim_workflow::{Concurrency, Queue};
use tokio::sync::watch;

use crate::stop::Stop;

type Key = (Id, String);

/// The first member of a group runs, and the others wait.
#[derive(Clone, Default)]
pub(crate) struct Groups(watch::Sender<HashMap<Key, Vec<Arc<Stop>>>>);

/// A membership, which ends on drop.
pub(crate) struct Place {
    groups: Groups,
    key: Key,
    member: Arc<Stop>,
}

impl Groups {
    /// Whether the group is held by what `member` is a part of, so that it would wait for ever.
    pub(crate) fn is_held_around(&self, repo: Id, group: &str, member: &Stop) -> bool {
        let groups = self.0.borrow();
        groups
            .get(&(repo, group.to_lowercase()))
            .is_some_and(|members| members.iter().any(|other| member.descends_from(other)))
    }

    pub(crate) fn join(
        &self,
        repo: Id,
        concurrency: Option<Concurrency>,
        member: &Arc<Stop>,
    ) -> Option<Place> {
        let Concurrency { group, cancel_in_progress, queue } =
            concurrency.filter(|found| !found.group.is_empty())?;
        let key = (repo, group.to_lowercase());
        let spared = match queue {
            _ if cancel_in_progress => 0,
            Queue::Single => 1,
            Queue::Max => usize::MAX,
        };
        self.0.send_modify(|groups| {
            let members = groups.entry(key.clone()).or_default();
            for other in members.iter().skip(spared) {
                other.request(
                    Cancel::Normal,
                    format!("Canceling since a higher priority waiting request for {group} exists"),
                );
            }
            members.push(member.clone());
        });
        Some(Place { groups: self.clone(), key, member: member.clone() })
    }
}

impl Place {
    pub(crate) fn is_first(&self) -> bool {
        self.leads(&self.groups.0.borrow())
    }

    /// Waits until it is first, and says no if it is cancelled before.
    pub(crate) async fn turn(&self) -> bool {
        let mut groups = self.groups.0.subscribe();
        tokio::select! {
            biased;
            () = self.member.wait(false) => false,
            is_first = async { groups.wait_for(|groups| self.leads(groups)).await.is_ok() } => is_first,
        }
    }

    fn leads(&self, groups: &HashMap<Key, Vec<Arc<Stop>>>) -> bool {
        groups
            .get(&self.key)
            .and_then(|members| members.first())
            .is_some_and(|first| Arc::ptr_eq(first, &self.member))
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        self.groups.0.send_modify(|groups| {
            groups
                .values_mut()
                .for_each(|members| members.retain(|other| !Arc::ptr_eq(other, &self.member)));
            groups.retain(|_, members| !members.is_empty());
        });
    }
}
