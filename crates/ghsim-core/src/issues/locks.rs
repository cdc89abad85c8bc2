use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::{Happening, Issue, IssueAction};
use crate::{Error, ErrorKind, Id, Number, Result, Tx, identity::Role};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lock {
    pub reason: Option<LockReason>,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema, IntoStaticStr,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum LockReason {
    OffTopic,
    #[serde(rename = "too heated")]
    #[strum(serialize = "too heated")]
    TooHeated,
    Resolved,
    Spam,
}

impl Issue {
    pub fn lock_reason(&self) -> Option<&'static str> {
        self.lock?.reason.map(Into::into)
    }
}

impl Tx {
    /// Locks the conversation, or with `None` unlocks it. A second lock changes nothing.
    pub fn set_lock(&mut self, repo: Id, number: Number, lock: Option<Lock>) -> Result<()> {
        self.require_on_issue(repo, number, Role::Write)?;
        if self.issue(repo, number)?.lock.is_some() == lock.is_some() {
            return Ok(());
        }
        self.issue_mut(repo, number)?.lock = lock;
        let (happening, action) = match lock {
            Some(Lock { reason }) => (Happening::Locked { reason }, IssueAction::Locked),
            None => (Happening::Unlocked, IssueAction::Unlocked),
        };
        self.record(repo, number, happening)?;
        self.emit_issue(repo, number, action)
    }

    /// A lock keeps out all but the people who may push. An App is not one of them.
    pub(crate) fn require_unlocked(&self, repo: Id, number: Number) -> Result<()> {
        let stored = self.world.repo(repo)?;
        if stored.issue(number)?.lock.is_none()
            || (self.has_role(stored, Role::Write) && self.actor.app().is_none())
        {
            return Ok(());
        }
        Err(Error::new(ErrorKind::Forbidden, "Unable to create comment because issue is locked."))
    }
}
