//! Issues pinned to their repository, and comments pinned to their issue.

use serde::{Deserialize, Serialize};

use super::{Happening, Issue, IssueAction};
use crate::{Error, Id, Number, Result, Time, Tx, identity::Role, posts::Stamp, repos::Repo};

const MAX_PINNED: usize = 3;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Pin {
    pub id: Id,
    /// The id of the issue or comment.
    pub post: Id,
    pub by: Id,
    pub at: Time,
}

impl Issue {
    pub fn pin_of(&self, comment: Id) -> Option<Pin> {
        self.pinned_comment.filter(|pin| pin.post == comment)
    }
}

impl Repo {
    pub fn is_pinned(&self, issue: &Issue) -> bool {
        self.issues.pinned.iter().any(|pin| pin.post == issue.post.id)
    }
}

impl Tx {
    pub fn pin_issue(&mut self, repo: Id, number: Number, pinned: bool) -> Result<()> {
        self.require_on_issue(repo, number, Role::Write)?;
        let (stored, issue) = (self.world.repo(repo)?, self.issue(repo, number)?);
        if stored.is_pinned(issue) == pinned {
            return Ok(());
        }
        if pinned && stored.issues.pinned.len() == MAX_PINNED {
            return Err(Error::invalid(format!(
                "Maximum {MAX_PINNED} pinned issues per repository"
            )));
        }
        let pin = self.new_pin(issue.post.id)?;
        let pins = &mut self.repo_mut(repo)?.issues.pinned;
        pins.retain(|other| other.post != pin.post);
        pins.extend(pinned.then_some(pin));
        self.record(repo, number, if pinned { Happening::Pinned } else { Happening::Unpinned })?;
        self.emit_issue(
            repo,
            number,
            if pinned { IssueAction::Pinned } else { IssueAction::Unpinned },
        )
    }

    /// An issue has one pinned comment, so this replaces any other.
    pub fn pin_comment(&mut self, repo: Id, id: Id, pinned: bool) -> Result<()> {
        let comment = self.visible_repo(repo)?.comment(id)?.clone();
        let number = comment.issue;
        self.require_on_issue(repo, number, Role::Triage)?;
        let issue = self.issue(repo, number)?;
        if issue.is_pull {
            return Err(Error::custom("IssueComment", "Only comments on issues can be pinned"));
        }
        if issue.pin_of(id).is_some() == pinned {
            return Ok(());
        }
        let pin = self.new_pin(id)?;
        self.issue_mut(repo, number)?.pinned_comment = pinned.then_some(pin);
        let (happening, action) = if pinned {
            (Happening::CommentPinned { comment: id }, IssueAction::CommentPinned(comment))
        } else {
            (Happening::CommentUnpinned { comment: id }, IssueAction::CommentUnpinned(comment))
        };
        self.record(repo, number, happening)?;
        self.emit_issue(repo, number, action)
    }

    fn new_pin(&mut self, post: Id) -> Result<Pin> {
        let Stamp { id, by, at } = self.stamp()?;
        Ok(Pin { id, post, by, at })
    }
}
