//! Comments, replies and answers.

use super::{Answer, DiscussionAction, DiscussionComment, lifecycle::check_body};
use crate::{Error, Id, Number, Result, Tx, identity::Role};

impl Tx {
    /// With a `parent` it is a reply.
    pub fn comment_on_discussion(
        &mut self,
        repo: Id,
        number: Number,
        parent: Option<Id>,
        body: String,
    ) -> Result<Id> {
        self.require_to_join_discussion(repo, number)?;
        check_body(&body)?;
        if let Some(parent) = parent {
            let parent = self.world.repo(repo)?.discussion_comment(parent)?;
            if parent.discussion != number {
                return Err(Error::invalid("Parent comment must belong to the same discussion"));
            } else if parent.parent.is_some() {
                let why = "Parent comment is already in a thread, cannot reply to it";
                return Err(Error::invalid(why));
            }
        }
        let (post, replies) = (self.new_post(body)?, imbl::Vector::new());
        let (id, author) = (post.id, post.author);
        let comment =
            DiscussionComment { discussion: number, post, parent, replies, deleted: None };
        self.siblings_mut(repo, &comment)?.push_back(id);
        let forum = &mut self.repo_mut(repo)?.discussions;
        forum.comments.insert(id, comment.clone());
        if parent.is_none() {
            forum.upvotes.insert(id, vec![author]);
        }
        self.emit_discussion(repo, number, DiscussionAction::Commented(comment))?;
        Ok(id)
    }

    pub fn edit_discussion_comment(&mut self, repo: Id, id: Id, body: String) -> Result<()> {
        self.require_on_discussion_post(repo, id, Role::Triage)?;
        let comment = self.standing_comment(repo, id)?;
        check_body(&body)?;
        if comment.post.body == body {
            return Ok(());
        }
        let stamp = self.stamp()?;
        let comment = self.discussion_comment_mut(repo, id)?;
        let before = comment.post.rewrite(body, stamp);
        let (number, comment) = (comment.discussion, comment.clone());
        self.emit_discussion(repo, number, DiscussionAction::CommentEdited { comment, before })
    }

    /// One that has replies stays, without its text.
    pub fn delete_discussion_comment(&mut self, repo: Id, id: Id) -> Result<()> {
        self.require_on_discussion_post(repo, id, Role::Triage)?;
        let (comment, now) = (self.standing_comment(repo, id)?.clone(), self.now);
        let number = comment.discussion;
        self.discussion_mut(repo, number)?.answer.take_if(|answer| answer.comment == id);
        if comment.replies.is_empty() {
            self.siblings_mut(repo, &comment)?.retain(|other| *other != id);
            self.repo_mut(repo)?.discussions.comments.remove(&id);
        } else {
            let wiped = self.discussion_comment_mut(repo, id)?;
            wiped.deleted = Some(now);
            wiped.post.body.clear();
            wiped.post.edits.clear();
        }
        self.emit_discussion(repo, number, DiscussionAction::CommentDeleted(comment))
    }

    /// Makes the comment the answer, in place of any other, or takes that back.
    pub fn mark_answer(&mut self, repo: Id, id: Id, is_answer: bool) -> Result<()> {
        self.require_to_choose_answer(repo, id)?;
        let comment = self.standing_comment(repo, id)?.clone();
        let number = comment.discussion;
        let former = self.discussion(repo, number)?.answer.map(|answer| answer.comment);
        if (former == Some(id)) == is_answer {
            return Ok(());
        }
        if let Some(former) = former {
            self.discussion_mut(repo, number)?.answer = None;
            let action = DiscussionAction::Unanswered(self.standing_comment(repo, former)?.clone());
            if !is_answer {
                return self.emit_discussion(repo, number, action);
            }
            self.in_consequence(self.me()?, |tx| tx.emit_discussion(repo, number, action))?;
        }
        let answer = Answer { comment: id, by: self.me()?, at: self.now };
        self.discussion_mut(repo, number)?.answer = Some(answer);
        self.emit_discussion(repo, number, DiscussionAction::Answered(comment))
    }

    /// Who asked may choose, and so may whoever triages.
    pub fn require_to_choose_answer(&self, repo: Id, comment: Id) -> Result<()> {
        let stored = self.visible_repo(repo)?;
        let discussion = stored.discussion_holding(comment)?;
        self.require_on_discussion_post(repo, discussion.post.id, Role::Triage)?;
        let refusal = || Error::invalid("The discussion's category does not accept answers");
        stored.is_answered(discussion).map(drop).ok_or_else(refusal)
    }

    fn standing_comment(&self, repo: Id, id: Id) -> Result<&DiscussionComment> {
        let comment = self.world.repo(repo)?.discussion_comment(id)?;
        match comment.deleted {
            None => Ok(comment),
            Some(_) => Err(Error::invalid("Comment has been deleted")),
        }
    }

    /// The list that holds the comment. Its discussion counts as updated.
    fn siblings_mut(
        &mut self,
        repo: Id,
        comment: &DiscussionComment,
    ) -> Result<&mut imbl::Vector<Id>> {
        self.discussion_mut(repo, comment.discussion)?;
        Ok(match comment.parent {
            Some(parent) => &mut self.discussion_comment_mut(repo, parent)?.replies,
            None => &mut self.discussion_mut(repo, comment.discussion)?.comments,
        })
    }
}
