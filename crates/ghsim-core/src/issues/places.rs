//! Any post of a conversation, by its id alone.

use super::{Issue, IssueAction};
use crate::{
    Error, Id, Result, Tx,
    identity::{Level, Permission, Role},
    posts::{Classifier, Post},
    repos::Repo,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PostKind {
    /// The body of an issue or a pull request.
    Issue,
    Comment,
    Review,
    ReviewComment,
}

#[derive(Clone, Copy)]
pub struct Place<'w> {
    pub kind: PostKind,
    pub issue: &'w Issue,
    pub post: &'w Post,
}

impl Repo {
    pub fn place_of(&self, id: Id) -> Result<Place<'_>> {
        if let Ok(comment) = self.comment(id) {
            let issue = self.issue(comment.issue)?;
            return Ok(Place { kind: PostKind::Comment, issue, post: &comment.post });
        }
        let issue = self.holder_of(id).ok_or_else(Error::not_found)?;
        if issue.post.id == id {
            return Ok(Place { kind: PostKind::Issue, issue, post: &issue.post });
        }
        let pull = self.pull(issue.number)?;
        let is_review = pull.reviews.iter().any(|review| review.post.id == id);
        let kind = if is_review { PostKind::Review } else { PostKind::ReviewComment };
        Ok(Place { kind, issue, post: pull.post(id).ok_or_else(Error::not_found)? })
    }
}

impl Tx {
    /// [`Repo::place_of`], but for what is hidden: a disabled issue, or another's pending review.
    pub fn shown_place<'w>(&self, repo: &'w Repo, id: Id) -> Result<Place<'w>> {
        let place = repo.place_of(id)?;
        self.require_enabled(repo, place.issue)?;
        if repo.pull(place.issue.number).is_ok_and(|pull| self.is_others_draft(pull, id)) {
            return Err(Error::not_found());
        }
        Ok(place)
    }

    /// Of an issue, a pull request, a discussion or a commit.
    pub fn readable_post<'w>(&self, repo: &'w Repo, id: Id) -> Option<&'w Post> {
        if let Ok(place) = self.shown_place(repo, id) {
            self.can_read_issue(repo, place.issue).then_some(place.post)
        } else if let Ok(comment) = repo.commit_comment(id) {
            let may =
                self.can_see(repo) && self.token_allows(repo, Permission::Contents, Level::Read);
            may.then_some(&comment.post)
        } else {
            repo.discussion_post(id).ok().filter(|_| self.can_read_discussions(repo))
        }
    }

    /// Hides a comment or a review for a reason, or with `None` shows it again.
    pub fn minimize(&mut self, repo: Id, id: Id, reason: Option<Classifier>) -> Result<()> {
        let Place { kind, issue, post } = self.visible_repo(repo)?.place_of(id)?;
        let number = issue.number;
        self.require_on_issue(repo, number, self.role_to_change(post, Role::Triage))?;
        if post.minimized == reason {
            return Ok(());
        }
        self.post_mut(repo, id)?.minimized = reason;
        self.emit_issue(repo, number, IssueAction::Minimized { post: id, kind, reason })
    }

    pub(super) fn post_mut(&mut self, repo: Id, id: Id) -> Result<&mut Post> {
        let Place { kind, issue, .. } = self.world.repo(repo)?.place_of(id)?;
        let number = issue.number;
        match kind {
            PostKind::Issue => Ok(&mut self.issue_mut_quietly(repo, number)?.post),
            PostKind::Comment => Ok(&mut self.comment_mut(repo, id)?.post),
            PostKind::Review | PostKind::ReviewComment => self.pull_post_mut(repo, number, id),
        }
    }
}
