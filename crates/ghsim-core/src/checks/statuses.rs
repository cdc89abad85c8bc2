use ghsim_git::Oid;
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::CheckChange;
use crate::{
    Error, Id, Result, Time, Tx,
    identity::{Permission, Role},
    posts::Stamp,
};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema, IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum StatusState {
    Success,
    Pending,
    Failure,
    Error,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Status {
    pub id: Id,
    pub context: String,
    pub state: StatusState,
    pub description: Option<String>,
    pub target_url: Option<String>,
    pub creator: Id,
    pub created: Time,
}

#[derive(Clone, Debug)]
pub struct NewStatus {
    pub context: String,
    pub state: StatusState,
    pub description: Option<String>,
    pub target_url: Option<String>,
}

impl Tx {
    pub fn create_status(&mut self, repo: Id, sha: Oid, new: NewStatus) -> Result<Id> {
        self.require_write(repo, Permission::Statuses, Role::Write)?;
        self.world
            .objects(repo)?
            .commit(sha)
            .map_err(|_| Error::invalid(format!("No commit found for SHA: {sha}")))?;
        let NewStatus { context, state, description, target_url } = new;
        let Stamp { id, by, at } = self.stamp()?;
        let status =
            Status { id, context, state, description, target_url, creator: by, created: at };
        let statuses = &mut self.repo_mut(repo)?.checks.statuses;
        match statuses.get_mut(&sha) {
            Some(earlier) => earlier.push(status.clone()),
            None => statuses.insert(sha, vec![status.clone()]),
        }
        self.emit(repo, CheckChange::Status { sha, status })?;
        Ok(id)
    }
}
