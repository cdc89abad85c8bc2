//! Conversations on the lines of a diff.

use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::{
    Placement, Pull, PullAction, ReviewState, Target, placement::Misplaced, reviews::check_length,
};
use crate::{Error, Id, Number, Result, Tx, identity::Role, posts::Post};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Thread {
    pub id: Id,
    pub path: String,
    pub is_on_file: bool,
    /// The diff from the hunk's header down to the line, as it was.
    pub hunk: String,
    pub original: Placement,
    /// Its place in the diff as it is now. An outdated thread has none.
    pub current: Option<Placement>,
    pub resolved_by: Option<Id>,
    pub resolution_reason: Option<ResolutionReason>,
    /// Oldest first, and never none.
    pub comments: Vec<ReviewComment>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, IntoStaticStr)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum ResolutionReason {
    Addressed,
    Invalid,
    WontFix,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ReviewComment {
    pub post: Post,
    pub review: Id,
}

#[derive(Clone, Debug, Default)]
pub struct NewThread {
    pub path: String,
    pub target: Target,
    pub body: String,
}

impl Thread {
    /// The thread's first comment, for each of the others.
    pub fn parent_of(&self, comment: &ReviewComment) -> Option<&ReviewComment> {
        self.comments.first().filter(|first| first.post.id != comment.post.id)
    }
}

impl Pull {
    pub fn thread(&self, id: Id) -> Result<&Thread> {
        self.threads.iter().find(|thread| thread.id == id).ok_or_else(Error::not_found)
    }

    /// Thread by thread, pending ones included.
    pub fn comments(&self) -> impl Iterator<Item = (&Thread, &ReviewComment)> {
        self.threads
            .iter()
            .flat_map(|thread| thread.comments.iter().map(move |comment| (thread, comment)))
    }

    pub fn comment(&self, id: Id) -> Result<(&Thread, &ReviewComment)> {
        self.comments().find(|(_, comment)| comment.post.id == id).ok_or_else(Error::not_found)
    }

    pub fn comments_of(&self, review: Id) -> impl Iterator<Item = (&Thread, &ReviewComment)> {
        self.comments().filter(move |(_, comment)| comment.review == review)
    }

    pub fn is_published(&self, comment: &ReviewComment) -> bool {
        self.review(comment.review).is_ok_and(|review| !review.is_pending())
    }

    pub fn published_comments(&self) -> impl Iterator<Item = (&Thread, &ReviewComment)> {
        self.comments().filter(|(_, comment)| self.is_published(comment))
    }

    pub(super) fn remove_comments(&mut self, doomed: impl Fn(&ReviewComment) -> bool) {
        self.threads.retain_mut(|thread| {
            thread.comments.retain(|comment| !doomed(comment));
            !thread.comments.is_empty()
        });
    }

    fn thread_mut(&mut self, id: Id) -> Result<&mut Thread> {
        self.threads.iter_mut().find(|thread| thread.id == id).ok_or_else(Error::not_found)
    }
}

impl Tx {
    pub fn sees_comment(&self, pull: &Pull, comment: &ReviewComment) -> bool {
        self.visible_review(pull, comment.review).is_ok()
    }

    pub fn sees_thread(&self, pull: &Pull, thread: &Thread) -> bool {
        thread.comments.iter().any(|comment| self.sees_comment(pull, comment))
    }

    pub fn visible_review_comment<'p>(
        &self,
        pull: &'p Pull,
        id: Id,
    ) -> Result<(&'p Thread, &'p ReviewComment)> {
        let found = pull.comment(id).ok().filter(|(_, comment)| self.sees_comment(pull, comment));
        found.ok_or_else(Error::not_found)
    }

    /// Starts a thread at once, and returns its comment.
    pub fn comment_on_diff(
        &mut self,
        repo: Id,
        number: Number,
        commit: Option<&str>,
        new: NewThread,
    ) -> Result<Id> {
        let review = self.begin_review(repo, number, commit, String::new())?;
        let comment = self.add_thread(repo, number, review, new)?.map_err(Misplaced::in_comment)?;
        self.publish_alone(repo, number, review)?;
        Ok(comment)
    }

    pub fn reply_to_thread(
        &mut self,
        repo: Id,
        number: Number,
        thread: Id,
        body: String,
    ) -> Result<Id> {
        let review = self.begin_review(repo, number, None, String::new())?;
        let comment = self.add_to_thread(repo, number, thread, review, body)?;
        self.publish_alone(repo, number, review)?;
        Ok(comment)
    }

    /// Starts a thread in a pending review: the given one, the actor's own, or a new one. Returns
    /// its comment, or nothing if there is no such place in the diff, which GitHub lets pass.
    pub fn draft_thread(
        &mut self,
        repo: Id,
        number: Number,
        review: Option<Id>,
        new: NewThread,
    ) -> Result<Option<Id>> {
        let mut draft = self.clone();
        let review = draft.pending_review(repo, number, review)?;
        let Ok(comment) = draft.add_thread(repo, number, review, new)? else { return Ok(None) };
        *self = draft;
        self.emit_pull(repo, number, PullAction::ReviewDrafted { discarded: false })?;
        Ok(Some(comment))
    }

    pub fn draft_reply(
        &mut self,
        repo: Id,
        number: Number,
        review: Option<Id>,
        thread: Id,
        body: String,
    ) -> Result<Id> {
        let review = self.pending_review(repo, number, review)?;
        let comment = self.add_to_thread(repo, number, thread, review, body)?;
        self.emit_pull(repo, number, PullAction::ReviewDrafted { discarded: false })?;
        Ok(comment)
    }

    /// While the actor has a pending review, the reply joins that, and nobody else sees it yet.
    pub fn reply_or_draft(
        &mut self,
        repo: Id,
        number: Number,
        review: Option<Id>,
        thread: Id,
        body: String,
    ) -> Result<Id> {
        match review.or(self.own_pending_review(self.pull(repo, number)?)) {
            None => self.reply_to_thread(repo, number, thread, body),
            review => self.draft_reply(repo, number, review, thread, body),
        }
    }

    pub fn edit_review_comment(&mut self, repo: Id, id: Id, body: String) -> Result<()> {
        let number = self.require_on_review_comment(repo, id)?;
        check_body(&body)?;
        if self.pull(repo, number)?.comment(id)?.1.post.body == body {
            return Ok(());
        }
        let stamp = self.stamp()?;
        let before = self.pull_post_mut(repo, number, id)?.rewrite(body, stamp);
        let action = self.change_of_comment(repo, number, id, |thread, comment| {
            PullAction::ReviewCommentEdited { thread, comment, before }
        })?;
        self.emit_pull(repo, number, action)
    }

    pub fn delete_review_comment(&mut self, repo: Id, id: Id) -> Result<()> {
        let number = self.require_on_review_comment(repo, id)?;
        let action = self.change_of_comment(repo, number, id, |thread, comment| {
            PullAction::ReviewCommentDeleted { thread, comment }
        })?;
        let pull = self.pull_mut(repo, number)?;
        let review = pull.comment(id)?.1.review;
        pull.remove_comments(|comment| comment.post.id == id);
        // A review that only carried comments goes with the last of them.
        if pull.comments_of(review).next().is_none() {
            pull.reviews.retain(|other| {
                other.post.id != review
                    || other.state != ReviewState::Commented
                    || !other.post.body.is_empty()
            });
        }
        self.emit_pull(repo, number, action)
    }

    pub fn resolve_thread(
        &mut self,
        repo: Id,
        number: Number,
        id: Id,
        reason: Option<ResolutionReason>,
    ) -> Result<()> {
        if self.require_on_pull(repo, number)?.thread(id)?.resolved_by.is_some() {
            return Ok(());
        }
        let resolver = self.me()?;
        let thread = self.pull_mut(repo, number)?.thread_mut(id)?;
        (thread.resolved_by, thread.resolution_reason) = (Some(resolver), reason);
        let action = PullAction::ThreadResolved(thread.clone().into());
        self.emit_pull(repo, number, action)
    }

    pub fn unresolve_thread(&mut self, repo: Id, number: Number, id: Id) -> Result<()> {
        if self.require_on_pull(repo, number)?.thread(id)?.resolved_by.is_none() {
            return Ok(());
        }
        let thread = self.pull_mut(repo, number)?.thread_mut(id)?;
        (thread.resolved_by, thread.resolution_reason) = (None, None);
        let action = PullAction::ThreadUnresolved(thread.clone().into());
        self.emit_pull(repo, number, action)
    }

    /// A review or a review comment, to be changed.
    pub(crate) fn pull_post_mut(&mut self, repo: Id, number: Number, id: Id) -> Result<&mut Post> {
        let pull = self.pull_mut(repo, number)?;
        let comments = pull.threads.iter_mut().flat_map(|thread| &mut thread.comments);
        let reviews = pull.reviews.iter_mut().map(|review| &mut review.post);
        let mut posts = reviews.chain(comments.map(|comment| &mut comment.post));
        posts.find(|post| post.id == id).ok_or_else(Error::not_found)
    }

    /// Stores a thread in a review, and returns its comment.
    pub(super) fn add_thread(
        &mut self,
        repo: Id,
        number: Number,
        review: Id,
        NewThread { path, target, body }: NewThread,
    ) -> Result<std::result::Result<Id, Misplaced>> {
        let (pull, objects) = (self.pull(repo, number)?, self.world.objects(repo)?);
        let commit = pull.review(review)?.commit;
        let base = objects.merge_base(pull.merge_base, commit)?.unwrap_or(pull.merge_base);
        let (original, hunk) =
            match target.place(&objects.diff(Some(base), commit)?, &path, (base, commit)) {
                Ok(placed) => placed,
                Err(why) => return Ok(Err(why)),
            };
        let id = self.world.new_id();
        self.repo_mut(repo)?.issues.holders.insert(id, number);
        self.pull_mut(repo, number)?.threads.push(Thread {
            id,
            path,
            is_on_file: matches!(target, Target::File),
            hunk,
            original,
            current: Some(original),
            resolved_by: None,
            resolution_reason: None,
            comments: Vec::new(),
        });
        self.move_threads(repo, number)?;
        self.add_to_thread(repo, number, id, review, body).map(Ok)
    }

    /// Lets each thread follow its lines into the diff as it is now, or become outdated.
    pub(super) fn move_threads(&mut self, repo: Id, number: Number) -> Result<()> {
        let (pull, objects) = (self.pull(repo, number)?, self.world.objects(repo)?);
        let ends = (pull.merge_base, pull.head.sha);
        let is_in_place =
            |thread: &Thread| thread.current.is_some_and(|at| (at.base, at.commit) == ends);
        if pull.threads.iter().all(is_in_place) {
            return Ok(());
        }
        let files = pull.diff(objects)?;
        let places = pull.threads.iter().map(|thread| {
            let target = if thread.is_on_file {
                Some(Target::File)
            } else {
                thread.original.carried(objects, &thread.path, ends)?
            };
            Ok(target
                .and_then(|target| target.place(&files, &thread.path, ends).ok())
                .map(|(at, _)| at))
        });
        let places = places.collect::<Result<Vec<_>>>()?;
        for (thread, place) in self.pull_mut(repo, number)?.threads.iter_mut().zip(places) {
            thread.current = place;
        }
        Ok(())
    }

    pub(super) fn announce_comments(&mut self, repo: Id, number: Number, review: Id) -> Result<()> {
        let comments = self.pull(repo, number)?.comments_of(review).map(|(thread, comment)| {
            PullAction::ReviewCommented { thread: thread.clone().into(), comment: comment.clone() }
        });
        let actions: Vec<_> = comments.collect();
        actions.into_iter().try_for_each(|action| self.emit_pull(repo, number, action))
    }

    /// On GitHub a lone comment has a review of its own, which nobody asked for.
    fn publish_alone(&mut self, repo: Id, number: Number, id: Id) -> Result<()> {
        let review = self.publish_review(repo, number, id, ReviewState::Commented)?;
        self.in_consequence(self.me()?, |tx| {
            tx.emit_pull(repo, number, PullAction::Reviewed(review))
        })?;
        self.announce_comments(repo, number, id)
    }

    fn pending_review(&mut self, repo: Id, number: Number, given: Option<Id>) -> Result<Id> {
        self.require_to_review(repo, number)?;
        match (given, self.own_pending_review(self.pull(repo, number)?)) {
            (None, None) => self.begin_review(repo, number, None, String::new()),
            (_, Some(own)) if given.is_none_or(|given| given == own) => Ok(own),
            _ => Err(Error::unprocessable("Review must be pending")),
        }
    }

    fn add_to_thread(
        &mut self,
        repo: Id,
        number: Number,
        thread: Id,
        review: Id,
        body: String,
    ) -> Result<Id> {
        check_body(&body)?;
        let comment = ReviewComment { post: self.new_post(body)?, review };
        let id = comment.post.id;
        self.repo_mut(repo)?.issues.holders.insert(id, number);
        self.pull_mut(repo, number)?.thread_mut(thread)?.comments.push(comment);
        Ok(id)
    }

    /// Requires the right to change the comment, and returns its pull request.
    fn require_on_review_comment(&self, repo: Id, id: Id) -> Result<Number> {
        let pull = self.visible_repo(repo)?.pull_holding(id)?;
        let (_, comment) = self.visible_review_comment(pull, id)?;
        self.require_on_issue(repo, pull.number, self.role_to_change(&comment.post, Role::Write))?;
        Ok(pull.number)
    }

    /// What `action` makes of the comment, unless that is pending and so no news to anyone.
    fn change_of_comment(
        &self,
        repo: Id,
        number: Number,
        id: Id,
        action: impl FnOnce(Box<Thread>, ReviewComment) -> PullAction,
    ) -> Result<PullAction> {
        let pull = self.pull(repo, number)?;
        let (thread, comment) = pull.comment(id)?;
        Ok(if pull.is_published(comment) {
            action(thread.clone().into(), comment.clone())
        } else {
            PullAction::ReviewDrafted { discarded: false }
        })
    }
}

fn check_body(body: &str) -> Result<()> {
    if body.trim().is_empty() {
        return Err(Error::field("PullRequestReviewComment", "body", "missing_field"));
    }
    check_length(body)
}
