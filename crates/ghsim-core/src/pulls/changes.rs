use ghsim_git::Oid;
use serde::{Deserialize, Serialize};

use super::{Review, ReviewComment, Reviewer};
use crate::{Effect, Event, Id, Number, Result, Tx};

/// What only a pull request can do. Opening, closing and the rest are changes of its issue.
#[derive(Clone, Debug)]
pub struct PullChange {
    pub number: Number,
    pub action: PullAction,
}

#[derive(Clone, Debug)]
pub enum PullAction {
    Synchronized { before: Oid, after: Oid },
    ReviewRequested(Reviewer),
    Reviewed(Review),
    ReviewCommented(ReviewComment),
}

/// Timeline entries that only a pull request has.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PullHappening {
    Merged { commit: Oid },
    HeadForcePushed { before: Oid, after: Oid },
    ReviewRequested(Reviewer),
}

impl Tx {
    pub(super) fn emit_pull(&mut self, repo: Id, number: Number, action: PullAction) -> Result<()> {
        self.emit(repo, PullChange { number, action })
    }
}

impl PullChange {
    pub(crate) fn effect(&self, event: &Event) -> Effect {
        let named = |name| Effect::new(name).with("number", self.number);
        match &self.action {
            PullAction::Synchronized { .. } => named("pull_request.synchronize"),
            PullAction::ReviewRequested(reviewer) => {
                named("pull_request.review_requested").with("reviewer", reviewer.name(&event.world))
            }
            PullAction::Reviewed(review) => named("pull_request_review.submitted")
                .with("state", <&str>::from(review.state))
                .with_body(&event.world, &review.post.body),
            PullAction::ReviewCommented(comment) => named("pull_request_review_comment.created")
                .with_body(&event.world, &comment.post.body),
        }
    }
}
