use serde::{Deserialize, Serialize};

use super::{Happening, Issue, IssueAction};
use crate::{
    Error, ErrorKind, Id, Number, Result, Tx,
    identity::Role,
    posts::{self, MAX_BODY, Post},
    repos::Repo,
};

const MAX_COMMENTS: usize = 2500;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Comment {
    pub issue: Number,
    pub post: Post,
}

impl Repo {
    pub fn comment(&self, id: Id) -> Result<&Comment> {
        self.issues.comments.get(&id).ok_or_else(Error::not_found)
    }

    /// Oldest first.
    pub fn comments_on<'a>(
        &'a self,
        issue: &'a Issue,
    ) -> impl DoubleEndedIterator<Item = &'a Comment> {
        issue.comments.iter().filter_map(|id| self.issues.comments.get(id))
    }
}

impl Tx {
    pub fn add_comment(&mut self, repo: Id, number: Number, body: String) -> Result<Id> {
        self.require_on_issue(repo, number, Role::Read)?;
        self.require_unlocked(repo, number)?;
        if !self.is_seeding() && self.issue(repo, number)?.comments.len() >= MAX_COMMENTS {
            let why =
                format!("Commenting is disabled on issues with more than {MAX_COMMENTS} comments");
            return Err(Error::new(ErrorKind::Forbidden, why));
        }
        check_body(&body)?;
        let comment = Comment { issue: number, post: self.new_post(body)? };
        let id = comment.post.id;
        self.issue_mut(repo, number)?.comments.push_back(id);
        self.repo_mut(repo)?.issues.comments.insert(id, comment.clone());
        self.emit_issue(repo, number, IssueAction::Commented(comment))?;
        Ok(id)
    }

    pub fn edit_comment(&mut self, repo: Id, id: Id, body: String) -> Result<()> {
        let number = self.require_on_comment(repo, id)?;
        check_body(&body)?;
        if self.world.repo(repo)?.comment(id)?.post.body == body {
            return Ok(());
        }
        let stamp = self.stamp()?;
        self.issue_mut(repo, number)?;
        let comment = self.comment_mut(repo, id)?;
        let before = comment.post.rewrite(body, stamp);
        let comment = comment.clone();
        self.emit_issue(repo, number, IssueAction::CommentEdited { comment, before })
    }

    pub fn delete_comment(&mut self, repo: Id, id: Id) -> Result<()> {
        let number = self.require_on_comment(repo, id)?;
        let issue = self.issue_mut(repo, number)?;
        issue.comments.retain(|other| *other != id);
        issue.pinned_comment.take_if(|pin| pin.post == id);
        let comment =
            self.repo_mut(repo)?.issues.comments.remove(&id).ok_or_else(Error::not_found)?;
        // Only moderation leaves a trace.
        if comment.post.author != self.me()? {
            self.record(repo, number, Happening::CommentDeleted { author: comment.post.author })?;
        }
        self.emit_issue(repo, number, IssueAction::CommentDeleted(comment))
    }

    pub(super) fn comment_mut(&mut self, repo: Id, id: Id) -> Result<&mut Comment> {
        self.repo_mut(repo)?.issues.comments.get_mut(&id).ok_or_else(Error::not_found)
    }

    /// Requires the right to change the comment, and returns its issue.
    fn require_on_comment(&self, repo: Id, id: Id) -> Result<Number> {
        let comment = self.visible_repo(repo)?.comment(id)?;
        self.require_on_issue(
            repo,
            comment.issue,
            self.role_to_change(&comment.post, Role::Write),
        )?;
        Ok(comment.issue)
    }
}

fn check_body(body: &str) -> Result<()> {
    let refusal =
        |message| Err(Error::field("IssueComment", "data", "unprocessable").saying(message));
    if body.trim().is_empty() {
        refusal("Body cannot be blank".to_owned())
    } else if posts::is_too_long(body) {
        refusal(format!("Body is too long (maximum is {MAX_BODY} characters)"))
    } else {
        Ok(())
    }
}
