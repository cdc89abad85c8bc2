use ghsim_core::{
    Event,
    pulls::{MergeGroup, Pull, PullAction, PullChange, Review, ReviewComment, Thread},
    repos::{Repo, branch_ref},
};

use super::{Webhook, former};
use crate::{node_id::Kind, views};

pub(super) fn of<'e>(
    event: &'e Event,
    repo: &'e Repo,
    change: &'e PullChange,
) -> Option<Webhook<'e>> {
    use PullAction::*;
    let pull = repo.pull(change.number).ok()?;
    let own = |action| pull_request(repo, pull, action);
    let of_reviewer =
        |action, reviewer| own(action).with(move |out| views::requested_reviewer(out, reviewer));
    // These carry the short form, without `merged`, `mergeable` and the counts.
    let of_part = |name, action| {
        Webhook::new(name, action)
            .with_object("pull_request", move |out| views::pull_request_simple(out, repo, pull))
    };
    let of_review = |action, review: &'e Review| {
        of_part("pull_request_review", action)
            .with_object("review", move |out| views::event_review(out, repo, pull, review))
    };
    let of_comment = |action, thread: &'e Thread, comment: &'e ReviewComment| {
        of_part("pull_request_review_comment", action).with_object("comment", move |out| {
            views::pull_request_review_comment(out, repo, pull, thread, comment);
        })
    };
    let of_thread = |action, thread: &'e Thread| {
        of_part("pull_request_review_thread", action).with(move |out| {
            out.object("thread", |out| {
                out.put("node_id", Kind::PullRequestReviewThread.id_in(repo.id, thread.id));
                let comments = pull.published_comments().filter(|(own, _)| own.id == thread.id);
                out.list("comments", comments, |out, (thread, comment)| {
                    views::pull_request_review_comment(out, repo, pull, thread, comment);
                });
            });
            out.put("updated_at", event.at);
        })
    };

    let of_group = |action, group: &'e MergeGroup| {
        Webhook::new("merge_group", action).with_object("merge_group", move |out| {
            out.put("head_sha", group.sha);
            out.put("head_ref", branch_ref(&group.branch));
            out.put("base_sha", group.base_sha);
            out.put("base_ref", branch_ref(&group.base));
            out.object("head_commit", |out| views::simple_commit(out, repo, group.sha));
        })
    };
    Some(match &change.action {
        Synchronized { before, after } => own("synchronize").with(move |out| {
            out.put("before", before);
            out.put("after", after);
        }),
        Retargeted { from } => own("edited").with_object("changes", move |out| {
            out.object("base", |out| {
                former(out, "ref", &from.branch);
                former(out, "sha", from.sha);
            });
        }),
        MaintainerEditsChanged => own("edited").with_object("changes", |_| {}),
        ReadyForReview => own("ready_for_review"),
        ConvertedToDraft => own("converted_to_draft"),
        AutoMergeEnabled(_) => own("auto_merge_enabled"),
        AutoMergeDisabled { reason } => {
            own("auto_merge_disabled").with(move |out| out.put("reason", reason))
        }
        ReviewRequested(reviewer) => of_reviewer("review_requested", *reviewer),
        ReviewRequestRemoved(reviewer) => of_reviewer("review_request_removed", *reviewer),
        Enqueued => own("enqueued"),
        Dequeued(reason) => {
            own("dequeued").with(move |out| out.put("reason", <&str>::from(reason)))
        }
        GroupRequested(group) => of_group("checks_requested", group),
        GroupDestroyed { group, reason } => {
            of_group("destroyed", group).with(move |out| out.put("reason", reason))
        }
        ReviewDrafted { .. } => return None,
        Reviewed(review) => of_review("submitted", review),
        ReviewEdited { review, before } => of_review("edited", review).with_former_body(before),
        ReviewDismissed(review) => of_review("dismissed", review),
        ReviewCommented { thread, comment } => of_comment("created", thread, comment),
        ReviewCommentEdited { thread, comment, before } => {
            of_comment("edited", thread, comment).with_former_body(before)
        }
        ReviewCommentDeleted { thread, comment } => of_comment("deleted", thread, comment),
        ThreadResolved(thread) => of_thread("resolved", thread),
        ThreadUnresolved(thread) => of_thread("unresolved", thread),
    })
}

pub(super) fn pull_request<'e>(repo: &'e Repo, pull: &'e Pull, action: &'e str) -> Webhook<'e> {
    Webhook::new("pull_request", action).with(move |out| {
        out.put("number", pull.number);
        out.object("pull_request", |out| views::pull_request(out, repo, pull));
    })
}
