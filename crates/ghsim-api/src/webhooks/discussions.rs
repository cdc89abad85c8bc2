use ghsim_core::{
    discussions::{DiscussionAction, DiscussionChange, DiscussionComment},
    repos::Repo,
};

use super::Webhook;
use crate::views;

pub(super) fn of<'e>(repo: &'e Repo, change: &'e DiscussionChange) -> Option<Webhook<'e>> {
    use DiscussionAction::*;
    let discussion = &*change.discussion;
    let named = |name, action| {
        Webhook::new(name, action)
            .with_object("discussion", move |out| views::discussion(out, repo, discussion))
    };
    let own = |action| named("discussion", action);
    let showing = |webhook: Webhook<'e>, key, comment: &'e DiscussionComment| {
        webhook
            .with_object(key, move |out| views::discussion_comment(out, repo, discussion, comment))
    };
    let of_comment =
        |action, comment| showing(named("discussion_comment", action), "comment", comment);
    let of_label =
        |action, label| own(action).with_object("label", move |out| views::label(out, repo, label));

    Some(match &change.action {
        Created => own("created"),
        Edited { title, body } => own("edited").with_former_texts(title, body),
        CategoryChanged { from } => own("category_changed").with_object("changes", move |out| {
            out.object("category", |out| {
                out.object("from", |out| views::discussion_category(out, repo, from))
            })
        }),
        Closed => own("closed"),
        Reopened => own("reopened"),
        Deleted => own("deleted"),
        Labeled(label) => of_label("labeled", label),
        Unlabeled(label) => of_label("unlabeled", label),
        Locked => own("locked"),
        Unlocked => own("unlocked"),
        Answered(comment) => showing(own("answered"), "answer", comment),
        Unanswered(comment) => showing(own("unanswered"), "old_answer", comment),
        Commented(comment) => of_comment("created", comment),
        CommentEdited { comment, before } => of_comment("edited", comment).with_former_body(before),
        CommentDeleted(comment) => of_comment("deleted", comment),
        Minimized(_) | Reacted { .. } | Upvoted { .. } | Voted { .. } => return None,
    })
}
