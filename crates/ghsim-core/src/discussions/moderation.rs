//! Labels, locks, pins and hidden comments.

use super::DiscussionAction;
use crate::{
    Error, ErrorKind, Id, Number, Result, Tx,
    identity::Role,
    issues::{Choice, Lock, Pin},
    posts::Classifier,
};

const MAX_PINNED: usize = 4;

impl Tx {
    /// Adds the label, or takes it off.
    pub fn label_discussion(&mut self, repo: Id, number: Number, id: Id, on: bool) -> Result<()> {
        self.require_on_discussions(repo, Role::Triage)?;
        let label = self.world.repo(repo)?.label(id)?.clone();
        let action = match (self.discussion(repo, number)?.labels.binary_search(&id), on) {
            (Err(_), true) if label.archived.is_some() => {
                return Err(Error::invalid(format!("The label {} is archived", label.name)));
            }
            (Err(place), true) => {
                self.discussion_mut(repo, number)?.labels.insert(place, id);
                DiscussionAction::Labeled(label)
            }
            (Ok(place), false) => {
                self.discussion_mut(repo, number)?.labels.remove(place);
                DiscussionAction::Unlabeled(label)
            }
            _ => return Ok(()),
        };
        self.emit_discussion(repo, number, action)
    }

    pub fn choose_discussion_labels(
        &mut self,
        repo: Id,
        number: Number,
        names: &[Choice<String>],
    ) -> Result<()> {
        self.require_on_discussions(repo, Role::Triage)?;
        for Choice { value: name, intent } in names {
            if intent.suggest {
                return Err(Error::invalid("Suggestions are not supported for discussions"));
            }
            let label = self.world.repo(repo)?.label_named(name).ok_or_else(Error::not_found)?.id;
            self.label_discussion(repo, number, label, true)?;
        }
        Ok(())
    }

    pub fn clear_discussion_labels(&mut self, repo: Id, number: Number) -> Result<()> {
        self.require_on_discussions(repo, Role::Triage)?;
        let stored = self.world.repo(repo)?;
        let labels = stored.discussion_labels(stored.discussion(number)?);
        let labels: Vec<_> = labels.map(|label| label.id).collect();
        labels.into_iter().try_for_each(|label| self.label_discussion(repo, number, label, false))
    }

    /// Locks it, or with `None` unlocks it. A second lock changes nothing.
    pub fn lock_discussion(&mut self, repo: Id, number: Number, lock: Option<Lock>) -> Result<()> {
        self.require_on_discussions(repo, Role::Triage)?;
        if self.discussion(repo, number)?.lock.is_some() == lock.is_some() {
            return Ok(());
        }
        self.discussion_mut(repo, number)?.lock = lock;
        let action = lock.map_or(DiscussionAction::Unlocked, |_| DiscussionAction::Locked);
        self.emit_discussion(repo, number, action)
    }

    /// Hides a comment for a reason, or with `None` shows it again.
    pub fn minimize_in_discussion(
        &mut self,
        repo: Id,
        id: Id,
        reason: Option<Classifier>,
    ) -> Result<()> {
        self.require_on_discussion_post(repo, id, Role::Triage)?;
        let comment = self.discussion_comment_mut(repo, id)?;
        if std::mem::replace(&mut comment.post.minimized, reason) == reason {
            return Ok(());
        }
        let (number, comment) = (comment.discussion, comment.clone());
        self.emit_discussion(repo, number, DiscussionAction::Minimized(comment))
    }

    /// GitHub has no API for this.
    pub fn pin_discussion(&mut self, repo: Id, number: Number) -> Result<()> {
        let (post, stamp) = (self.discussion(repo, number)?.post.id, self.stamp()?);
        let pinned = &mut self.repo_mut(repo)?.discussions.pinned;
        if pinned.len() == MAX_PINNED {
            return Err(Error::invalid(format!("At most {MAX_PINNED} discussions can be pinned")));
        }
        pinned.push(Pin { id: stamp.id, post, by: stamp.by, at: stamp.at });
        Ok(())
    }

    /// Requires the right to comment, react and vote. A lock keeps out all who may not push.
    pub fn require_to_join_discussion(&self, repo: Id, number: Number) -> Result<()> {
        self.require_on_discussions(repo, Role::Read)?;
        let stored = self.world.repo(repo)?;
        if stored.discussion(number)?.lock.is_some() && !self.has_role(stored, Role::Write) {
            return Err(Error::new(ErrorKind::Forbidden, "Discussion is locked"));
        }
        Ok(())
    }
}
