use super::IssueAction;
use crate::{Id, Number, Result, Tx, identity::Role, posts::Emoji};

impl Tx {
    /// Reacts to an issue, or to one of its comments. Returns the reaction, and whether it is new.
    pub fn react(
        &mut self,
        repo: Id,
        number: Number,
        comment: Option<Id>,
        content: Emoji,
    ) -> Result<(Id, bool)> {
        self.require_on_issue(repo, number, Role::Read)?;
        let stamp = self.stamp()?;
        let (id, is_new) = match comment {
            Some(comment) => self.comment_mut(repo, comment)?.post.react(content, stamp),
            None => self.issue_mut(repo, number)?.post.react(content, stamp),
        };
        if is_new {
            self.emit_issue(repo, number, IssueAction::Reacted { comment, content })?;
        }
        Ok((id, is_new))
    }
}
