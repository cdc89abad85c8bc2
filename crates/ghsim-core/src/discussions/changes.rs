use super::{Category, Discussion, DiscussionComment};
use crate::{Effect, Event, issues::Label, posts::Emoji};

#[derive(Clone, Debug)]
pub struct DiscussionChange {
    /// As it is now, or was when it was deleted.
    pub discussion: Box<Discussion>,
    pub action: DiscussionAction,
}

#[derive(Clone, Debug)]
pub enum DiscussionAction {
    Created,
    /// Each text that changed, as it was.
    Edited {
        title: Option<String>,
        body: Option<String>,
    },
    CategoryChanged {
        from: Category,
    },
    Closed,
    Reopened,
    Deleted,
    Labeled(Label),
    Unlabeled(Label),
    Locked,
    Unlocked,
    Answered(DiscussionComment),
    Unanswered(DiscussionComment),
    Commented(DiscussionComment),
    CommentEdited {
        comment: DiscussionComment,
        before: String,
    },
    CommentDeleted(DiscussionComment),
    /// GitHub sends no webhook for this and those below.
    Minimized(DiscussionComment),
    Reacted {
        content: Emoji,
        given: bool,
    },
    Upvoted {
        given: bool,
    },
    Voted {
        option: String,
    },
}

impl DiscussionChange {
    pub(crate) fn effect(&self, event: &Event) -> Effect {
        use DiscussionAction::*;
        let (world, discussion) = (&event.world, &self.discussion);
        let category = world.repo(event.repo).and_then(|repo| repo.category(discussion.category));
        let named = |event: &str, action: &str| {
            Effect::new(format!("{event}.{action}")).with("number", discussion.number)
        };
        let own = |action| {
            named("discussion", action)
                .with("title", &*discussion.title)
                .with("category", category.as_ref().ok().map(|category| &*category.name))
        };
        let of_comment = |action, comment: &DiscussionComment| {
            named("discussion_comment", action)
                .with_body(world, &comment.post.body)
                .with("reply", comment.parent.is_some())
        };
        let given_or_taken = |given| if given { "created" } else { "deleted" };
        match &self.action {
            Created => own("created").with_body(world, &discussion.post.body),
            Edited { .. } => own("edited").with_body(world, &discussion.post.body),
            CategoryChanged { .. } => own("category_changed"),
            Closed => own("closed").with("state_reason", discussion.reason.map(<&str>::from)),
            Reopened => own("reopened"),
            Deleted => own("deleted"),
            Labeled(label) => own("labeled").with("label", &*label.name),
            Unlabeled(label) => own("unlabeled").with("label", &*label.name),
            Locked => own("locked"),
            Unlocked => own("unlocked"),
            Answered(answer) => own("answered").with("answer", &*answer.post.body),
            Unanswered(answer) => own("unanswered").with("answer", &*answer.post.body),
            Commented(comment) => of_comment("created", comment),
            CommentEdited { comment, .. } => of_comment("edited", comment),
            CommentDeleted(comment) => of_comment("deleted", comment),
            Minimized(comment) => match comment.post.minimized {
                Some(reason) => {
                    of_comment("minimized", comment).with("reason", <&str>::from(reason))
                }
                None => of_comment("unminimized", comment),
            },
            Reacted { content, given } => {
                named("reaction", given_or_taken(*given)).with("reaction", <&str>::from(content))
            }
            Upvoted { given } => named("upvote", given_or_taken(*given)),
            Voted { option } => named("poll_vote", "created").with("option", &**option),
        }
    }
}
