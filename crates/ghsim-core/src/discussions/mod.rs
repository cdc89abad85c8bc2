//! Discussions, with their categories, comments, replies and answers.

mod categories;
mod changes;
mod comments;
mod lifecycle;
mod moderation;
mod votes;

use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

pub use categories::{Category, Format};
pub use changes::{DiscussionAction, DiscussionChange};
pub use lifecycle::{DiscussionEdit, NewDiscussion};
pub use votes::{Poll, PollOption};

use crate::{
    Change, Error, Id, Number, Result, Table, Time, Tx,
    identity::{Level, Permission, Role},
    issues::{Label, Lock, Pin},
    posts::Post,
    repos::Repo,
};

/// A repository's forum.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Discussions {
    pub categories: Table<Id, Category>,
    pub by_number: Table<Number, Discussion>,
    /// Replies too.
    pub comments: Table<Id, DiscussionComment>,
    pub pinned: Vec<Pin>,
    /// The discussion to which an id belongs: its own, or that of its poll or an option.
    holders: imbl::OrdMap<Id, Number>,
    /// Who has upvoted each post.
    upvotes: Table<Id, Vec<Id>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Discussion {
    pub number: Number,
    pub title: String,
    pub post: Post,
    pub category: Id,
    pub closed: Option<Time>,
    pub reason: Option<Reason>,
    pub labels: Vec<Id>,
    pub lock: Option<Lock>,
    pub answer: Option<Answer>,
    pub poll: Option<Poll>,
    /// Without their replies.
    pub comments: imbl::Vector<Id>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DiscussionComment {
    pub discussion: Number,
    pub post: Post,
    pub parent: Option<Id>,
    pub replies: imbl::Vector<Id>,
    /// A comment that has replies is only wiped.
    pub deleted: Option<Time>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Answer {
    pub comment: Id,
    pub by: Id,
    pub at: Time,
}

/// Why a discussion is in its state.
#[derive(
    Clone, Copy, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema, IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Reason {
    Resolved,
    Outdated,
    Duplicate,
    Reopened,
}

impl Discussion {
    pub fn web_path(&self, repo: &Repo) -> String {
        format!("/{}/discussions/{}", repo.full_name, self.number)
    }

    pub fn comment_path(&self, repo: &Repo, comment: Id) -> String {
        format!("{}#discussioncomment-{comment}", self.web_path(repo))
    }

    pub fn is_answered_by(&self, comment: Id) -> bool {
        self.answer.is_some_and(|answer| answer.comment == comment)
    }
}

impl Repo {
    pub fn discussion(&self, number: Number) -> Result<&Discussion> {
        self.discussions.by_number.get(&number).ok_or_else(Error::not_found)
    }

    pub fn discussion_comment(&self, id: Id) -> Result<&DiscussionComment> {
        self.discussions.comments.get(&id).ok_or_else(Error::not_found)
    }

    /// The discussion to which the id of a post, a poll or an option belongs.
    pub fn discussion_holding(&self, id: Id) -> Result<&Discussion> {
        let of_comment = || self.discussion_comment(id).map(|comment| comment.discussion);
        self.discussion(self.discussions.holders.get(&id).copied().map_or_else(of_comment, Ok)?)
    }

    /// The body of a discussion, or a comment on one.
    pub fn discussion_post(&self, id: Id) -> Result<&Post> {
        match self.discussion_comment(id) {
            Ok(comment) => Ok(&comment.post),
            Err(missing) => {
                let post = &self.discussion_holding(id)?.post;
                if post.id == id { Ok(post) } else { Err(missing) }
            }
        }
    }

    pub fn discussion_comments<'a>(
        &'a self,
        ids: &'a imbl::Vector<Id>,
    ) -> impl Iterator<Item = &'a DiscussionComment> {
        ids.iter().filter_map(|id| self.discussions.comments.get(id))
    }

    /// Each comment, followed by its replies.
    pub fn thread_of<'a>(
        &'a self,
        discussion: &'a Discussion,
    ) -> impl Iterator<Item = &'a DiscussionComment> {
        self.discussion_comments(&discussion.comments).flat_map(|comment| {
            [comment].into_iter().chain(self.discussion_comments(&comment.replies))
        })
    }

    pub fn discussion_labels<'a>(
        &'a self,
        discussion: &'a Discussion,
    ) -> impl Iterator<Item = &'a Label> {
        discussion.labels.iter().filter_map(|id| self.issues.labels.get(id))
    }
}

impl Tx {
    pub fn discussion(&self, repo: Id, number: Number) -> Result<&Discussion> {
        self.world.repo(repo)?.discussion(number)
    }

    /// Turning discussions off hides them.
    pub fn can_read_discussions(&self, repo: &Repo) -> bool {
        repo.settings.has_discussions
            && self.can_see(repo)
            && self.token_allows(repo, Permission::Discussions, Level::Read)
    }

    /// Requires a token that may write discussions here, and the role.
    pub fn require_on_discussions(&self, repo: Id, role: Role) -> Result<()> {
        self.require_write(repo, Permission::Discussions, role)
    }

    /// As [`Self::require_on_discussions`], where the post's author needs no role.
    pub fn require_on_discussion_post(&self, repo: Id, post: Id, role: Role) -> Result<()> {
        let post = self.visible_repo(repo)?.discussion_post(post)?;
        self.require_on_discussions(repo, self.role_to_change(post, role))
    }

    /// The discussion, to be changed: it counts as updated.
    fn discussion_mut(&mut self, repo: Id, number: Number) -> Result<&mut Discussion> {
        let now = self.now;
        let discussion = self.discussion_mut_quietly(repo, number)?;
        discussion.post.updated = discussion.post.updated.max(now);
        Ok(discussion)
    }

    fn discussion_mut_quietly(&mut self, repo: Id, number: Number) -> Result<&mut Discussion> {
        self.repo_mut(repo)?.discussions.by_number.get_mut(&number).ok_or_else(Error::not_found)
    }

    fn discussion_comment_mut(&mut self, repo: Id, id: Id) -> Result<&mut DiscussionComment> {
        self.repo_mut(repo)?.discussions.comments.get_mut(&id).ok_or_else(Error::not_found)
    }

    fn discussion_post_mut(&mut self, repo: Id, id: Id) -> Result<&mut Post> {
        let discussion = self.world.repo(repo)?.discussion_holding(id)?;
        if discussion.post.id == id {
            let number = discussion.number;
            return Ok(&mut self.discussion_mut_quietly(repo, number)?.post);
        }
        Ok(&mut self.discussion_comment_mut(repo, id)?.post)
    }

    fn emit_discussion(
        &mut self,
        repo: Id,
        number: Number,
        action: DiscussionAction,
    ) -> Result<()> {
        let discussion = self.discussion(repo, number)?.clone().into();
        self.emit(repo, DiscussionChange { discussion, action })
    }
}

/// A repository gets GitHub's categories when its discussions are first turned on.
pub(crate) fn follow(tx: &mut Tx, repo: Id, change: &Change) -> Result<()> {
    let is_new =
        |repo: &Repo| repo.settings.has_discussions && repo.discussions.categories.is_empty();
    if matches!(change, Change::Repo(_)) && tx.world.repo(repo).is_ok_and(is_new) {
        tx.create_default_categories(repo)?;
    }
    Ok(())
}
