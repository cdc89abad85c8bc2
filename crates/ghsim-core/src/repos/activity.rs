//! The record of who moved which branch, and how.

use ghsim_git::Oid;
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::RefUpdate;
use crate::{Id, Result, Time, Tx};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Activity {
    /// Counts from 1 in each repository.
    pub id: Id,
    pub kind: ActivityKind,
    /// A full ref name.
    pub name: String,
    pub before: Option<Oid>,
    pub after: Option<Oid>,
    pub actor: Id,
    pub at: Time,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ActivityKind {
    Push,
    ForcePush,
    BranchCreation,
    BranchDeletion,
    PrMerge,
    MergeQueueMerge,
}

impl Tx {
    pub(super) fn note_activity(&mut self, repo: Id, update: &RefUpdate) -> Result<()> {
        let RefUpdate { name, before, after, forced } = update.clone();
        let kind = match (before, after) {
            _ if update.branch().is_none() => return Ok(()),
            (None, _) => ActivityKind::BranchCreation,
            (_, None) => ActivityKind::BranchDeletion,
            _ if forced => ActivityKind::ForcePush,
            _ => ActivityKind::Push,
        };
        let (actor, at) = (self.me()?, self.now);
        let activity = &mut self.repo_mut(repo)?.activity;
        let id = activity.len() as Id + 1;
        activity.insert(id, Activity { id, kind, name, before, after, actor, at });
        Ok(())
    }

    /// Moves a branch to the commit that a merge has made, and records it as that merge.
    pub(crate) fn push_merge(
        &mut self,
        repo: Id,
        name: &str,
        tip: Oid,
        kind: ActivityKind,
    ) -> Result<()> {
        let id = self.world.repo(repo)?.activity.len() as Id + 1;
        self.update_ref(repo, name, Some(tip), false)?;
        if let Some(activity) = self.repo_mut(repo)?.activity.get_mut(&id) {
            activity.kind = kind;
        }
        Ok(())
    }
}
