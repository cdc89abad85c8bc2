//! Reviews. Each starts pending, gathers its comments, and is then submitted.

use ghsim_git::Oid;
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::{NewThread, Pull, PullAction, PullHappening, Reviewer, Rule};
use crate::{
    Error, Id, Number, Result, Time, Tx,
    identity::Role,
    issues::Happening,
    posts::{self, MAX_BODY, Post},
};

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    schemars::JsonSchema,
    IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ReviewState {
    #[default]
    Pending,
    Commented,
    Approved,
    ChangesRequested,
    Dismissed,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Review {
    pub post: Post,
    pub state: ReviewState,
    pub commit: Oid,
    pub submitted: Option<Time>,
    /// The teams whose requests it answered.
    pub on_behalf_of: Vec<Id>,
}

#[derive(Clone, Debug, Default)]
pub struct NewReview {
    pub state: ReviewState,
    pub body: String,
    /// As the client wrote it. Without one, the head.
    pub commit: Option<String>,
    pub threads: Vec<NewThread>,
}

impl ReviewState {
    /// The state in which the API's `event` leaves a review.
    pub fn after(event: Option<&str>) -> Self {
        match event {
            Some("APPROVE") => Self::Approved,
            Some("REQUEST_CHANGES") => Self::ChangesRequested,
            Some("COMMENT") => Self::Commented,
            Some("DISMISS") => Self::Dismissed,
            _ => Self::Pending,
        }
    }
}

impl Review {
    pub fn is_pending(&self) -> bool {
        self.state == ReviewState::Pending
    }
}

impl Pull {
    pub fn review(&self, id: Id) -> Result<&Review> {
        self.reviews.iter().find(|review| review.post.id == id).ok_or_else(Error::not_found)
    }

    pub fn submitted_reviews(&self) -> impl DoubleEndedIterator<Item = &Review> {
        self.reviews.iter().filter(|review| !review.is_pending())
    }

    /// Each reviewer's last review of those that `counts` picks, oldest first.
    pub fn latest_reviews(&self, counts: impl Fn(&Review) -> bool) -> Vec<&Review> {
        let mut latest = Vec::<&Review>::new();
        for review in self.submitted_reviews().filter(|review| counts(review)) {
            latest.retain(|earlier| earlier.post.author != review.post.author);
            latest.push(review);
        }
        latest
    }

    /// The approvals and requests for changes that stand: a later comment does not undo one.
    pub fn opinions(&self) -> Vec<&Review> {
        let mut opinions = self.latest_reviews(|review| review.state != ReviewState::Commented);
        opinions.retain(|review| review.state != ReviewState::Dismissed);
        opinions
    }

    pub(super) fn review_mut(&mut self, id: Id) -> Result<&mut Review> {
        self.reviews.iter_mut().find(|review| review.post.id == id).ok_or_else(Error::not_found)
    }
}

impl Tx {
    pub fn sees_review(&self, review: &Review) -> bool {
        !review.is_pending() || self.actor.account == Some(review.post.author)
    }

    pub fn visible_review<'p>(&self, pull: &'p Pull, id: Id) -> Result<&'p Review> {
        pull.review(id).ok().filter(|review| self.sees_review(review)).ok_or_else(Error::not_found)
    }

    /// Whether the id is that of someone else's pending review, or of a comment in one.
    pub fn is_others_draft(&self, pull: &Pull, id: Id) -> bool {
        let review = pull.comment(id).map_or(id, |(_, comment)| comment.review);
        pull.review(review).is_ok_and(|review| !self.sees_review(review))
    }

    pub fn own_pending_review(&self, pull: &Pull) -> Option<Id> {
        let mut pending = pull.reviews.iter().filter(|review| review.is_pending());
        pending.find(|review| self.sees_review(review)).map(|review| review.post.id)
    }

    pub fn may_review(&self, pull: &Pull) -> bool {
        self.require_to_review(pull.base.repo, pull.number).is_ok()
    }

    pub(super) fn require_to_review(&self, repo: Id, number: Number) -> Result<()> {
        self.require_on_issue(repo, number, Role::Read)?;
        self.require_unlocked(repo, number)
            .map_err(|_| Error::unprocessable("lock prevents review"))
    }

    pub fn add_review(&mut self, repo: Id, number: Number, new: NewReview) -> Result<Id> {
        let id = self.begin_review(repo, number, new.commit.as_deref(), new.body)?;
        for thread in new.threads {
            self.add_thread(repo, number, id, thread)?.map_err(|why| why.in_review())?;
        }
        if new.state == ReviewState::Pending {
            self.emit_pull(repo, number, PullAction::ReviewDrafted { discarded: false })?;
        } else {
            self.submit_review(repo, number, id, new.state, None)?;
        }
        Ok(id)
    }

    pub fn submit_review(
        &mut self,
        repo: Id,
        number: Number,
        id: Id,
        state: ReviewState,
        body: Option<String>,
    ) -> Result<()> {
        self.require_to_review(repo, number)?;
        let pull = self.pull(repo, number)?;
        let review = self.visible_review(pull, id)?;
        let body = body.unwrap_or_else(|| review.post.body.clone());
        let is_own = self.issue(repo, number)?.post.author == review.post.author;
        let is_blank =
            body.trim().is_empty() && pull.comments_of(id).next().is_none() && !self.is_seeding();
        let complaint = match state {
            _ if !review.is_pending() => Some("Can not submit a non-pending pull request review"),
            ReviewState::Dismissed if !self.is_seeding() => {
                Some("Can not dismiss a pending pull request review")
            }
            ReviewState::Approved if is_own => Some("Can not approve your own pull request"),
            ReviewState::Approved if self.is_barred_workflow(repo)? => {
                Some("GitHub Actions is not permitted to approve pull requests.")
            }
            ReviewState::ChangesRequested if is_own => {
                Some("Can not request changes on your own pull request")
            }
            ReviewState::ChangesRequested if is_blank => {
                Some("You need to leave a comment indicating the requested changes.")
            }
            ReviewState::Commented if is_blank => Some("Body can't be blank"),
            _ => None,
        };
        complaint.map_or(Ok(()), |complaint| Err(Error::unprocessable(complaint)))?;
        check_length(&body)?;
        self.pull_mut(repo, number)?.review_mut(id)?.post.body = body;
        let review = self.publish_review(repo, number, id, state)?;
        self.emit_pull(repo, number, PullAction::Reviewed(review))?;
        self.announce_comments(repo, number, id)
    }

    pub fn edit_review(&mut self, repo: Id, number: Number, id: Id, body: String) -> Result<()> {
        let review = self.visible_review(self.pull(repo, number)?, id)?;
        self.require_on_issue(repo, number, self.role_to_change(&review.post, Role::Write))?;
        check_length(&body)?;
        if review.post.body == body {
            return Ok(());
        }
        let stamp = self.stamp()?;
        let review = self.pull_mut(repo, number)?.review_mut(id)?;
        let before = review.post.rewrite(body, stamp);
        let action = if review.is_pending() {
            PullAction::ReviewDrafted { discarded: false }
        } else {
            PullAction::ReviewEdited { review: review.clone(), before }
        };
        self.emit_pull(repo, number, action)
    }

    /// Deletes a pending review with its comments.
    pub fn discard_review(&mut self, repo: Id, number: Number, id: Id) -> Result<()> {
        self.require_on_issue(repo, number, Role::Read)?;
        if !self.visible_review(self.pull(repo, number)?, id)?.is_pending() {
            return Err(Error::unprocessable("Can not delete a non-pending pull request review"));
        }
        let pull = self.pull_mut(repo, number)?;
        pull.reviews.retain(|review| review.post.id != id);
        pull.remove_comments(|comment| comment.review == id);
        self.emit_pull(repo, number, PullAction::ReviewDrafted { discarded: true })
    }

    pub fn dismiss_review(
        &mut self,
        repo: Id,
        number: Number,
        id: Id,
        message: String,
    ) -> Result<()> {
        self.require_on_issue(repo, number, Role::Write)?;
        let pull = self.pull(repo, number)?;
        let state = self.visible_review(pull, id)?.state;
        if !matches!(state, ReviewState::Approved | ReviewState::ChangesRequested) {
            let state = <&str>::from(state);
            return Err(Error::unprocessable(format!(
                "Can not dismiss a {state} pull request review"
            )));
        }
        if message.trim().is_empty() {
            return Err(Error::unprocessable("A message is required to dismiss a review."));
        }
        if !self.may_dismiss_reviews(self.world.repo(repo)?, &pull.base.branch) {
            return Err(Error::unprocessable(
                "You are not allowed to dismiss reviews on this branch.",
            ));
        }
        let action = self.void_review(repo, number, id, Some(message))?;
        self.emit_pull(repo, number, action)
    }

    /// After a push, where the base's rules ask for it. The caller emits what is returned.
    pub(super) fn void_stale_approvals(
        &mut self,
        repo: Id,
        number: Number,
    ) -> Result<Vec<PullAction>> {
        let pull = self.pull(repo, number)?;
        let dismisses = |rule: &Rule| matches!(rule, Rule::PullRequest(rule) if rule.dismiss_stale_reviews_on_push);
        if !self.world.repo(repo)?.rules_on(&pull.base.branch).iter().any(dismisses) {
            return Ok(Vec::new());
        }
        let stale = pull.reviews.iter().filter(|review| review.state == ReviewState::Approved);
        let stale: Vec<_> = stale.map(|review| review.post.id).collect();
        stale.into_iter().map(|id| self.void_review(repo, number, id, None)).collect()
    }

    /// Stores a pending review, and emits nothing.
    pub(super) fn begin_review(
        &mut self,
        repo: Id,
        number: Number,
        commit: Option<&str>,
        body: String,
    ) -> Result<Id> {
        self.require_to_review(repo, number)?;
        let pull = self.pull(repo, number)?;
        if self.own_pending_review(pull).is_some() {
            return Err(Error::unprocessable(
                "User can only have one pending review per pull request",
            ));
        }
        check_length(&body)?;
        let commit = commit.map_or(Ok(pull.head.sha), |text| self.commit_of(pull, text))?;
        let (post, state) = (self.new_post(body)?, ReviewState::Pending);
        let id = post.id;
        self.repo_mut(repo)?.issues.holders.insert(id, number);
        let review = Review { post, state, commit, submitted: None, on_behalf_of: Vec::new() };
        self.pull_mut(repo, number)?.reviews.push(review);
        Ok(id)
    }

    /// Shows a pending review to all, as the newest, and takes it for the answer to its requests.
    pub(super) fn publish_review(
        &mut self,
        repo: Id,
        number: Number,
        id: Id,
        state: ReviewState,
    ) -> Result<Review> {
        let pull = self.pull(repo, number)?;
        let mut review = Review { state, submitted: Some(self.now), ..pull.review(id)?.clone() };
        let is_own = self.issue(repo, number)?.post.author == review.post.author;
        let (answered, waiting): (Vec<_>, _) =
            pull.requested.iter().cloned().partition(|request| {
                !is_own && request.reviewer.includes(&self.world, review.post.author)
            });
        review.on_behalf_of.extend(answered.iter().filter_map(|request| match request.reviewer {
            Reviewer::Team(team) => Some(team),
            Reviewer::User(_) => None,
        }));
        let pull = self.touch_pull(repo, number)?;
        pull.requested = waiting;
        pull.reviews.retain(|other| other.post.id != id);
        pull.reviews.push(review.clone());
        Ok(review)
    }

    fn void_review(
        &mut self,
        repo: Id,
        number: Number,
        id: Id,
        message: Option<String>,
    ) -> Result<PullAction> {
        let pull = self.pull_mut(repo, number)?;
        let commit = message.is_none().then_some(pull.head.sha);
        let review = pull.review_mut(id)?;
        let was = std::mem::replace(&mut review.state, ReviewState::Dismissed);
        let action = PullAction::ReviewDismissed(review.clone());
        self.record_pull(
            repo,
            number,
            PullHappening::ReviewDismissed { review: id, was, message, commit },
        )?;
        Ok(action)
    }

    /// One of the pull request's commits, or a head that a forced push replaced.
    fn commit_of(&self, pull: &Pull, text: &str) -> Result<Oid> {
        let (repo, objects) = (pull.base.repo, self.world.objects(pull.base.repo)?);
        let commits = pull.commits(objects)?;
        let timeline = &self.issue(repo, pull.number)?.timeline;
        let is_part = |oid: &Oid| {
            commits.iter().any(|(own, _)| own == oid)
                || timeline.iter().any(|event| {
                    matches!(event.what, Happening::Pull(PullHappening::HeadForcePushed { before, .. }) if before == *oid)
                })
        };
        let foreign = || {
            Error::field("PullRequestReviewComment", "commit_id", "custom")
                .saying("commit_id is not part of the pull request")
        };
        text.parse().ok().filter(is_part).ok_or_else(foreign)
    }
}

pub(super) fn check_length(body: &str) -> Result<()> {
    if posts::is_too_long(body) {
        return Err(Error::unprocessable(format!(
            "Body is too long (maximum is {MAX_BODY} characters)"
        )));
    }
    Ok(())
}
