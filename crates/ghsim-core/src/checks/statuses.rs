use ghsim_git::Oid;
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::CheckChange;
use crate::{
    Error, Id, Result, Time, Tx,
    identity::{Permission, Role},
    repos::Repo,
};

const MAX_DESCRIPTION: usize = 140;
const MAX_PER_CONTEXT: usize = 1000;

/// From the best to the worst.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    schemars::JsonSchema,
    IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum StatusState {
    Success,
    Pending,
    Error,
    Failure,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Status {
    pub id: Id,
    pub context: String,
    pub state: StatusState,
    pub description: Option<String>,
    pub target_url: Option<String>,
    pub creator: Id,
    /// The App whose bot the creator is.
    pub app: Option<Id>,
    pub created: Time,
}

#[derive(Clone, Debug)]
pub struct NewStatus {
    pub context: String,
    pub state: StatusState,
    pub description: Option<String>,
    pub target_url: Option<String>,
}

impl Status {
    pub fn has_context(&self, context: &str) -> bool {
        self.context.eq_ignore_ascii_case(context)
    }
}

impl Repo {
    /// Oldest first.
    pub fn statuses_on(&self, sha: Oid) -> &[Status] {
        self.checks.statuses.get(&sha).map_or(&[], Vec::as_slice)
    }

    /// The newest status of each context, oldest first.
    pub fn latest_statuses(&self, sha: Oid) -> Vec<&Status> {
        let mut latest: Vec<&Status> = Vec::new();
        for status in self.statuses_on(sha) {
            latest.retain(|earlier| !earlier.has_context(&status.context));
            latest.push(status);
        }
        latest
    }

    /// The state of the combined status. It knows nothing of check runs, and is pending without statuses.
    pub fn combined_state(&self, sha: Oid) -> StatusState {
        match self.latest_statuses(sha).iter().map(|status| status.state).max() {
            Some(StatusState::Error) => StatusState::Failure,
            state => state.unwrap_or(StatusState::Pending),
        }
    }
}

impl Tx {
    pub fn create_status(&mut self, repo: Id, sha: Oid, new: NewStatus) -> Result<Id> {
        self.require_write(repo, Permission::Statuses, Role::Write)?;
        self.require_commit(repo, sha)?;
        new.check(self.world.repo(repo)?.statuses_on(sha))?;
        let NewStatus { context, state, description, target_url } = new;
        let (id, creator, created) = (self.world.new_id(), self.me()?, self.now);
        let app = self.world.app_of(creator).map(|app| app.id);
        let status = Status { id, context, state, description, target_url, creator, app, created };
        let statuses = &mut self.repo_mut(repo)?.checks.statuses;
        match statuses.get_mut(&sha) {
            Some(earlier) => earlier.push(status.clone()),
            None => statuses.insert(sha, vec![status.clone()]),
        }
        self.emit(repo, CheckChange::Status { sha, status })?;
        Ok(id)
    }
}

impl NewStatus {
    fn check(&self, earlier: &[Status]) -> Result<()> {
        let refusal =
            |field, message: &str| Error::field("Status", field, "custom").saying(message);
        let is_web = |url: &str| url.starts_with("http://") || url.starts_with("https://");
        if self.description.as_ref().is_some_and(|text| text.chars().count() > MAX_DESCRIPTION) {
            Err(refusal("description", "description is too long (maximum is 140 characters)"))
        } else if self.target_url.as_deref().is_some_and(|url| !url.is_empty() && !is_web(url)) {
            Err(refusal("target_url", "target_url must use http(s) scheme"))
        } else if earlier.iter().filter(|s| s.has_context(&self.context)).count() >= MAX_PER_CONTEXT
        {
            let message = "This SHA and context has reached the maximum number of statuses.";
            Err(Error::custom("Status", message))
        } else {
            Ok(())
        }
    }
}
