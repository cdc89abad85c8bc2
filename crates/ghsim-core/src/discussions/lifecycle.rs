//! Starting, editing, closing and deleting.

use super::{Category, Discussion, DiscussionAction, DiscussionChange, Format, Reason};
use crate::{
    Error, ErrorKind, Id, Number, Result, Tx,
    identity::Role,
    issues::{check_body_length, checked_title},
    lag::Work,
    repos::Repo,
};

#[derive(Clone, Debug, Default)]
pub struct NewDiscussion {
    /// Only a seed chooses.
    pub number: Option<Number>,
    pub category: Id,
    pub title: String,
    pub body: String,
}

/// What is `None` stays as it is.
#[derive(Clone, Debug, Default)]
pub struct DiscussionEdit {
    pub title: Option<String>,
    pub body: Option<String>,
    pub category: Option<Id>,
}

impl Tx {
    pub fn start_discussion(&mut self, repo: Id, new: NewDiscussion) -> Result<Number> {
        self.require_on_discussions(repo, Role::Read)?;
        if !self.world.repo(repo)?.settings.has_discussions {
            return Err(Error::invalid("Discussions are disabled for this repository"));
        }
        self.require_category(repo, new.category)?;
        let title = checked_title(&new.title)?;
        check_body(&new.body)?;

        let post = self.new_post(new.body)?;
        let (id, author, stored) = (post.id, post.author, self.repo_mut(repo)?);
        let number = stored.take_number(new.number);
        let discussion = Discussion {
            number,
            title,
            post,
            category: new.category,
            closed: None,
            reason: None,
            labels: Vec::new(),
            lock: None,
            answer: None,
            poll: None,
            comments: imbl::Vector::new(),
        };
        stored.discussions.by_number.insert(number, discussion);
        stored.discussions.holders.insert(id, number);
        // GitHub counts the author's own upvote.
        stored.discussions.upvotes.insert(id, vec![author]);
        self.start_work(Work::Search(id));
        self.emit_discussion(repo, number, DiscussionAction::Created)?;
        Ok(number)
    }

    pub fn edit_discussion(
        &mut self,
        repo: Id,
        number: Number,
        edit: DiscussionEdit,
    ) -> Result<()> {
        let before = self.discussion(repo, number)?.clone();
        self.require_on_discussion_post(repo, before.post.id, Role::Triage)?;
        let title = edit.title.as_deref().map(checked_title).transpose()?;
        let title = title.filter(|title| *title != before.title);
        let body = edit.body.filter(|body| *body != before.post.body);
        if title.is_some() || body.is_some() {
            body.as_deref().map_or(Ok(()), check_body)?;
            let stamp = self.stamp()?;
            let discussion = self.discussion_mut(repo, number)?;
            let title = title.map(|title| std::mem::replace(&mut discussion.title, title));
            let body = body.map(|body| discussion.post.rewrite(body, stamp));
            self.emit_discussion(repo, number, DiscussionAction::Edited { title, body })?;
        }
        match edit.category.filter(|category| *category != before.category) {
            Some(category) => self.move_discussion(repo, &before, category),
            None => Ok(()),
        }
    }

    /// Closes it for a reason, or with [`Reason::Reopened`] opens it again.
    pub fn set_discussion_state(&mut self, repo: Id, number: Number, reason: Reason) -> Result<()> {
        let discussion = self.discussion(repo, number)?;
        self.require_on_discussion_post(repo, discussion.post.id, Role::Triage)?;
        let closes = reason != Reason::Reopened;
        if discussion.reason == Some(reason) || !(closes || discussion.closed.is_some()) {
            return Ok(());
        }
        let now = self.now;
        let discussion = self.discussion_mut(repo, number)?;
        (discussion.closed, discussion.reason) = (closes.then_some(now), Some(reason));
        let action = if closes { DiscussionAction::Closed } else { DiscussionAction::Reopened };
        self.emit_discussion(repo, number, action)
    }

    pub fn delete_discussion(&mut self, repo: Id, number: Number) -> Result<()> {
        let discussion = self.discussion(repo, number)?.clone();
        let id = discussion.post.id;
        self.require_on_discussion_post(repo, id, Role::Triage)?;
        let stored = self.repo_mut(repo)?;
        let comments: Vec<_> = stored.thread_of(&discussion).map(|own| own.post.id).collect();
        let forum = &mut stored.discussions;
        for post in comments.into_iter().chain([id]) {
            forum.comments.remove(&post);
            forum.upvotes.remove(&post);
        }
        forum.by_number.remove(&number);
        forum.pinned.retain(|pin| pin.post != id);
        let action = DiscussionAction::Deleted;
        self.emit(repo, DiscussionChange { discussion: discussion.into(), action })
    }

    /// Whether the actor may start a discussion in the category, or move one there.
    pub fn may_use_category(&self, repo: &Repo, category: &Category) -> bool {
        category.format != Format::Announcement
            || self.actor.app().is_some()
            || self.has_role(repo, Role::Maintain)
    }

    fn move_discussion(&mut self, repo: Id, discussion: &Discussion, to: Id) -> Result<()> {
        let from = self.world.repo(repo)?.category(discussion.category)?.clone();
        let target = self.require_category(repo, to)?;
        if (from.format == Format::Poll) != (target.format == Format::Poll) {
            return Err(Error::invalid("A discussion cannot be moved to or from a poll category"));
        }
        let keeps_answer = target.is_answerable();
        let moved = self.discussion_mut(repo, discussion.number)?;
        moved.category = to;
        moved.answer.take_if(|_| !keeps_answer);
        self.emit_discussion(repo, discussion.number, DiscussionAction::CategoryChanged { from })
    }

    fn require_category(&self, repo: Id, id: Id) -> Result<&Category> {
        let repo = self.world.repo(repo)?;
        let category = repo.category(id)?;
        if !self.may_use_category(repo, category) {
            return Err(Error::new(ErrorKind::Concealed, "Not Found"));
        }
        Ok(category)
    }
}

pub(super) fn check_body(body: &str) -> Result<()> {
    if body.trim().is_empty() {
        return Err(Error::invalid("Body can't be blank"));
    }
    check_body_length(body)
}
