use ghsim_git::Oid;
use serde::{Deserialize, Serialize};

use super::{
    End, MergeGroup, MergeMethod, Removal, Review, ReviewComment, ReviewState, Reviewer, Thread,
};
use crate::{Effect, Event, Id, Number, Result, Tx, issues::Happening, repos::branch_ref};

/// What only a pull request can do. Opening, closing and the rest are changes of its issue.
#[derive(Clone, Debug)]
pub struct PullChange {
    pub number: Number,
    pub action: PullAction,
}

#[derive(Clone, Debug)]
pub enum PullAction {
    Synchronized {
        before: Oid,
        after: Oid,
    },
    Retargeted {
        from: End,
    },
    MaintainerEditsChanged,
    ReadyForReview,
    ConvertedToDraft,
    AutoMergeEnabled(MergeMethod),
    AutoMergeDisabled {
        reason: &'static str,
    },
    Enqueued,
    Dequeued(Removal),
    GroupRequested(MergeGroup),
    GroupDestroyed {
        group: MergeGroup,
        reason: &'static str,
    },
    ReviewRequested(Reviewer),
    ReviewRequestRemoved(Reviewer),
    /// A pending review was begun, changed or deleted. GitHub sends no webhook for that.
    ReviewDrafted {
        discarded: bool,
    },
    Reviewed(Review),
    ReviewEdited {
        review: Review,
        before: String,
    },
    ReviewDismissed(Review),
    ReviewCommented {
        thread: Box<Thread>,
        comment: ReviewComment,
    },
    ReviewCommentEdited {
        thread: Box<Thread>,
        comment: ReviewComment,
        before: String,
    },
    /// With the thread as it was.
    ReviewCommentDeleted {
        thread: Box<Thread>,
        comment: ReviewComment,
    },
    ThreadResolved(Box<Thread>),
    ThreadUnresolved(Box<Thread>),
}

/// Timeline entries that only a pull request has.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PullHappening {
    Merged {
        commit: Oid,
    },
    HeadForcePushed {
        before: Oid,
        after: Oid,
    },
    BaseForcePushed {
        before: Oid,
        after: Oid,
    },
    HeadDeleted,
    HeadRestored,
    BaseDeleted,
    BaseChanged {
        from: String,
        to: String,
        automatic: bool,
    },
    ReadyForReview,
    ConvertedToDraft,
    AutoMergeEnabled(MergeMethod),
    AutoMergeDisabled {
        reason: String,
    },
    Enqueued,
    Deployed {
        deployment: Id,
    },
    /// With the commit of its merge group, if it had one.
    Dequeued {
        reason: Removal,
        enqueuer: Id,
        commit: Option<Oid>,
    },
    ReviewRequested(Reviewer),
    ReviewRequestRemoved(Reviewer),
    /// A push that made the review stale leaves its commit in place of a message.
    ReviewDismissed {
        review: Id,
        was: ReviewState,
        message: Option<String>,
        commit: Option<Oid>,
    },
}

impl PullHappening {
    /// The `event` of the REST timeline.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Merged { .. } => "merged",
            Self::HeadForcePushed { .. } => "head_ref_force_pushed",
            Self::BaseForcePushed { .. } => "base_ref_force_pushed",
            Self::HeadDeleted => "head_ref_deleted",
            Self::HeadRestored => "head_ref_restored",
            Self::BaseDeleted => "base_ref_deleted",
            Self::BaseChanged { automatic: false, .. } => "base_ref_changed",
            Self::BaseChanged { automatic: true, .. } => "automatic_base_change_succeeded",
            Self::ReadyForReview => "ready_for_review",
            Self::ConvertedToDraft => "convert_to_draft",
            Self::AutoMergeEnabled(MergeMethod::Merge) => "auto_merge_enabled",
            Self::AutoMergeEnabled(MergeMethod::Squash) => "auto_squash_enabled",
            Self::AutoMergeEnabled(MergeMethod::Rebase) => "auto_rebase_enabled",
            Self::AutoMergeDisabled { .. } => "auto_merge_disabled",
            Self::Deployed { .. } => "deployed",
            Self::Enqueued => "added_to_merge_queue",
            Self::Dequeued { .. } => "removed_from_merge_queue",
            Self::ReviewRequested(_) => "review_requested",
            Self::ReviewRequestRemoved(_) => "review_request_removed",
            Self::ReviewDismissed { .. } => "review_dismissed",
        }
    }

    pub fn commit(&self) -> Option<Oid> {
        match *self {
            Self::Merged { commit } => Some(commit),
            Self::HeadForcePushed { after, .. } | Self::BaseForcePushed { after, .. } => {
                Some(after)
            }
            _ => None,
        }
    }
}

impl Tx {
    pub(super) fn emit_pull(&mut self, repo: Id, number: Number, action: PullAction) -> Result<()> {
        self.emit(repo, PullChange { number, action })
    }

    pub(super) fn record_pull(
        &mut self,
        repo: Id,
        number: Number,
        what: PullHappening,
    ) -> Result<()> {
        self.record(repo, number, Happening::Pull(what))
    }
}

impl PullChange {
    pub(crate) fn effect(&self, event: &Event) -> Effect {
        let world = &event.world;
        let repo = world.repo(event.repo).ok();
        let pull = repo.and_then(|repo| repo.pull(self.number).ok());
        let title = repo.and_then(|repo| repo.issue(self.number).ok()).map(|issue| &*issue.title);
        let named = |event: &str, action: &str| {
            Effect::new(format!("{event}.{action}")).with("number", self.number)
        };
        let of_pull = |action| named("pull_request", action).with("title", title);
        let of_group = |action, group: &MergeGroup| {
            named("merge_group", action)
                .with("ref", branch_ref(&group.branch))
                .with("sha", group.sha.to_string())
        };
        let of_review = |action, review: &Review| {
            named("pull_request_review", action)
                .with("state", <&str>::from(review.state))
                .with_body(world, &review.post.body)
        };
        let of_thread = |event, action, thread: &Thread| {
            let line = (!thread.is_on_file).then_some(thread.original.line);
            named(event, action).with("path", &*thread.path).with("line", line)
        };
        let of_comment = |action, thread, comment: &ReviewComment| {
            of_thread("pull_request_review_comment", action, thread)
                .with_body(world, &comment.post.body)
        };

        match &self.action {
            PullAction::Synchronized { .. } => of_pull("synchronize"),
            PullAction::Retargeted { .. } => {
                of_pull("edited").with("base", pull.map(|pull| &*pull.base.branch))
            }
            PullAction::MaintainerEditsChanged => of_pull("edited")
                .with("maintainer_can_modify", pull.map(|pull| pull.maintainer_can_modify)),
            PullAction::ReadyForReview => of_pull("ready_for_review"),
            PullAction::ConvertedToDraft => of_pull("converted_to_draft"),
            PullAction::AutoMergeEnabled(method) => {
                of_pull("auto_merge_enabled").with("merge_method", <&str>::from(method))
            }
            PullAction::AutoMergeDisabled { .. } => of_pull("auto_merge_disabled"),
            PullAction::Enqueued => of_pull("enqueued"),
            PullAction::Dequeued(reason) => {
                of_pull("dequeued").with("reason", <&str>::from(reason))
            }
            PullAction::GroupRequested(group) => of_group("checks_requested", group),
            PullAction::GroupDestroyed { group, reason } => {
                of_group("destroyed", group).with("reason", *reason)
            }
            PullAction::ReviewRequested(reviewer) => {
                of_pull("review_requested").with("reviewer", reviewer.name(world))
            }
            PullAction::ReviewRequestRemoved(reviewer) => {
                of_pull("review_request_removed").with("reviewer", reviewer.name(world))
            }
            PullAction::ReviewDrafted { discarded } => {
                named("pull_request_review", if *discarded { "discarded" } else { "drafted" })
            }
            PullAction::Reviewed(review) => of_review("submitted", review),
            PullAction::ReviewEdited { review, .. } => of_review("edited", review),
            PullAction::ReviewDismissed(review) => of_review("dismissed", review),
            PullAction::ReviewCommented { thread, comment } => {
                of_comment("created", thread, comment)
            }
            PullAction::ReviewCommentEdited { thread, comment, .. } => {
                of_comment("edited", thread, comment)
            }
            PullAction::ReviewCommentDeleted { thread, comment } => {
                of_comment("deleted", thread, comment)
            }
            PullAction::ThreadResolved(thread) => {
                of_thread("pull_request_review_thread", "resolved", thread)
            }
            PullAction::ThreadUnresolved(thread) => {
                of_thread("pull_request_review_thread", "unresolved", thread)
            }
        }
    }
}
