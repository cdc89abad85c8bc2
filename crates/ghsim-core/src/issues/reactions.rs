use super::IssueAction;
use crate::{
    Error, ErrorKind, Id, Number, Result, Tx,
    identity::{Permission, Role},
    posts::{Emoji, Reaction},
};

impl Tx {
    /// Reacts to an issue, or to a comment or review on it. Returns the reaction, and whether it is new.
    pub fn react(
        &mut self,
        repo: Id,
        number: Number,
        comment: Option<Id>,
        content: Emoji,
    ) -> Result<(Id, bool)> {
        self.require_to_react(repo, number)?;
        let (post, stamp) = (comment.unwrap_or(self.issue(repo, number)?.post.id), self.stamp()?);
        let (id, is_new) = self.post_mut(repo, post)?.reactions.add(content, stamp);
        if is_new {
            self.repo_mut(repo)?.issues.reacted_to.insert(id, post);
            self.emit_issue(repo, number, IssueAction::Reacted { post, content })?;
        }
        Ok((id, is_new))
    }

    /// Takes back one of the actor's own reactions.
    pub fn unreact(&mut self, repo: Id, post: Id, reaction: Id) -> Result<Reaction> {
        let (number, me) = (self.visible_repo(repo)?.place_of(post)?.issue.number, self.me()?);
        self.require_to_react(repo, number)?;
        let found = self.post_mut(repo, post)?.reactions.take_back(reaction, me)?;
        self.emit_issue(repo, number, IssueAction::Unreacted { post, content: found.content })?;
        Ok(found)
    }

    /// GitHub names `issues` for reactions in a pull request's conversation too.
    pub fn require_to_react(&self, repo: Id, number: Number) -> Result<()> {
        let own = self.visible_repo(repo)?.issue(number)?.permission();
        self.require_write_with_any(repo, &[Permission::Issues, own], Role::Read)?;
        self.require_unlocked(repo, number).map_err(|_| {
            Error::new(ErrorKind::Forbidden, "Unable to react because issue is locked.")
        })
    }
}
