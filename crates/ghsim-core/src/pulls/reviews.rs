use ghsim_git::Oid;
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::{PullAction, PullHappening};
use crate::{Error, Id, Number, Result, Tx, World, identity::Role, issues::Happening, posts::Post};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reviewer {
    User(Id),
    Team(Id),
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema, IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ReviewState {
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
}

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
#[serde(rename_all = "UPPERCASE")]
#[strum(serialize_all = "UPPERCASE")]
pub enum Side {
    Left,
    #[default]
    Right,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Thread {
    pub id: Id,
    pub path: String,
    /// In `commit`. None for a thread on the whole file.
    pub line: Option<u32>,
    pub side: Side,
    pub commit: Oid,
    pub resolved_by: Option<Id>,
    pub comments: Vec<ReviewComment>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ReviewComment {
    pub post: Post,
    pub review: Id,
}

#[derive(Clone, Debug)]
pub struct NewReview {
    pub state: ReviewState,
    pub body: String,
    pub threads: Vec<NewThread>,
}

#[derive(Clone, Debug, Default)]
pub struct NewThread {
    pub path: String,
    pub line: Option<u32>,
    pub side: Side,
    pub body: String,
}

impl Reviewer {
    /// A user's login or a team's slug.
    pub fn name(self, world: &World) -> &str {
        match self {
            Self::User(id) => &world.account(id).login,
            Self::Team(id) => world.identities.teams.get(&id).map_or("", |team| &team.slug),
        }
    }
}

impl Tx {
    pub fn request_review(&mut self, repo: Id, number: Number, reviewer: Reviewer) -> Result<()> {
        self.require_on_issue(repo, number, Role::Triage)?;
        if reviewer == Reviewer::User(self.issue(repo, number)?.post.author) {
            return Err(Error::invalid("Review cannot be requested from pull request author."));
        }
        if self.pull(repo, number)?.requested.contains(&reviewer) {
            return Ok(());
        }
        self.pull_mut(repo, number)?.requested.push(reviewer);
        self.record(repo, number, Happening::Pull(PullHappening::ReviewRequested(reviewer)))?;
        self.emit_pull(repo, number, PullAction::ReviewRequested(reviewer))
    }

    pub fn add_review(&mut self, repo: Id, number: Number, new: NewReview) -> Result<Id> {
        self.require_on_issue(repo, number, Role::Read)?;
        let is_own = self.issue(repo, number)?.post.author == self.me()?;
        match new.state {
            ReviewState::Approved if is_own => {
                return Err(Error::unprocessable("Can not approve your own pull request"));
            }
            ReviewState::ChangesRequested if is_own => {
                return Err(Error::unprocessable(
                    "Can not request changes on your own pull request",
                ));
            }
            _ => {}
        }
        let commit = self.pull(repo, number)?.head.sha;
        let review = Review { post: self.new_post(new.body)?, state: new.state, commit };
        let (id, author) = (review.post.id, review.post.author);
        self.issue_mut(repo, number)?;
        self.repo_mut(repo)?.issues.holders.insert(id, number);
        let pull = self.pull_mut(repo, number)?;
        pull.reviews.push(review.clone());
        pull.requested.retain(|reviewer| *reviewer != Reviewer::User(author));
        self.emit_pull(repo, number, PullAction::Reviewed(review))?;

        for NewThread { path, line, side, body } in new.threads {
            let thread = Thread {
                id: self.world.new_id(),
                path,
                line,
                side,
                commit,
                resolved_by: None,
                comments: Vec::new(),
            };
            let thread_id = thread.id;
            self.repo_mut(repo)?.issues.holders.insert(thread_id, number);
            self.pull_mut(repo, number)?.threads.push(thread);
            self.add_to_thread(repo, number, thread_id, id, body)?;
        }
        Ok(id)
    }

    /// On GitHub a lone reply is a review of its own.
    pub fn reply_to_thread(
        &mut self,
        repo: Id,
        number: Number,
        thread: Id,
        body: String,
    ) -> Result<Id> {
        let review =
            NewReview { state: ReviewState::Commented, body: String::new(), threads: Vec::new() };
        let review = self.add_review(repo, number, review)?;
        self.add_to_thread(repo, number, thread, review, body)
    }

    pub fn resolve_thread(
        &mut self,
        repo: Id,
        number: Number,
        thread: Id,
        resolved: bool,
    ) -> Result<()> {
        self.require_on_issue(
            repo,
            number,
            self.role_to_change(&self.issue(repo, number)?.post, Role::Write),
        )?;
        let resolver = self.me()?;
        self.thread_mut(repo, number, thread)?.resolved_by = resolved.then_some(resolver);
        Ok(())
    }

    fn add_to_thread(
        &mut self,
        repo: Id,
        number: Number,
        thread: Id,
        review: Id,
        body: String,
    ) -> Result<Id> {
        let comment = ReviewComment { post: self.new_post(body)?, review };
        let id = comment.post.id;
        self.repo_mut(repo)?.issues.holders.insert(id, number);
        self.thread_mut(repo, number, thread)?.comments.push(comment.clone());
        self.emit_pull(repo, number, PullAction::ReviewCommented(comment))?;
        Ok(id)
    }

    fn thread_mut(&mut self, repo: Id, number: Number, id: Id) -> Result<&mut Thread> {
        self.pull_mut(repo, number)?
            .threads
            .iter_mut()
            .find(|thread| thread.id == id)
            .ok_or_else(Error::not_found)
    }
}
