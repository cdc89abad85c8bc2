use super::{Comment, Label, Milestone};
use crate::{Effect, Event, Id, Number, Result, Tx, posts::Emoji};

#[derive(Clone, Debug)]
pub struct IssueChange {
    pub number: Number,
    pub action: IssueAction,
}

#[derive(Clone, Debug)]
pub enum IssueAction {
    Opened,
    /// With the old values of what changed.
    Edited {
        title: Option<String>,
        body: Option<String>,
    },
    Closed,
    Reopened,
    Labeled(Label),
    Unlabeled(Label),
    Assigned(Id),
    Unassigned(Id),
    Milestoned(Milestone),
    Demilestoned(Milestone),
    Commented(Comment),
    CommentEdited {
        comment: Comment,
        before: String,
    },
    CommentDeleted(Comment),
    Reacted {
        comment: Option<Id>,
        content: Emoji,
    },
}

impl Tx {
    pub(crate) fn emit_issue(
        &mut self,
        repo: Id,
        number: Number,
        action: IssueAction,
    ) -> Result<()> {
        self.emit(repo, IssueChange { number, action })
    }
}

impl IssueChange {
    pub(crate) fn effect(&self, event: &Event) -> Effect {
        let world = &event.world;
        let repo = world.repo(event.repo).ok();
        let issue = repo.and_then(|repo| repo.issue(self.number).ok());
        let pull = repo.and_then(|repo| repo.pull(self.number).ok());
        let named = |event: &str, action: &str| {
            Effect::new(format!("{event}.{action}")).with("number", self.number)
        };
        let of_issue = |action| {
            named(if pull.is_some() { "pull_request" } else { "issues" }, action)
                .with("title", issue.map(|issue| &*issue.title))
        };
        let with_text =
            |effect: Effect| effect.with_body(world, issue.map_or("", |issue| &issue.post.body));
        let of_comment = |action, comment: &Comment| {
            named("issue_comment", action).with_body(world, &comment.post.body)
        };
        let login = |account: &Id| &*world.account(*account).login;

        match (&self.action, pull) {
            (IssueAction::Opened, Some(pull)) => with_text(of_issue("opened"))
                .with("head", &*pull.head.branch)
                .with("base", &*pull.base.branch)
                .with("draft", pull.draft),
            (IssueAction::Opened, None) => with_text(of_issue("opened")),
            (IssueAction::Edited { .. }, _) => with_text(of_issue("edited")),
            (IssueAction::Closed, Some(pull)) => {
                of_issue("closed").with("merged", pull.merged.is_some())
            }
            (IssueAction::Closed, None) => of_issue("closed")
                .with("state_reason", issue.and_then(|i| i.state_reason).map(<&str>::from)),
            (IssueAction::Reopened, _) => of_issue("reopened"),
            (IssueAction::Labeled(label), _) => of_issue("labeled").with("label", &*label.name),
            (IssueAction::Unlabeled(label), _) => of_issue("unlabeled").with("label", &*label.name),
            (IssueAction::Assigned(user), _) => of_issue("assigned").with("assignee", login(user)),
            (IssueAction::Unassigned(user), _) => {
                of_issue("unassigned").with("assignee", login(user))
            }
            (IssueAction::Milestoned(to), _) => {
                of_issue("milestoned").with("milestone", &*to.title)
            }
            (IssueAction::Demilestoned(from), _) => {
                of_issue("demilestoned").with("milestone", &*from.title)
            }
            (IssueAction::Commented(comment), _) => of_comment("created", comment),
            (IssueAction::CommentEdited { comment, .. }, _) => of_comment("edited", comment),
            (IssueAction::CommentDeleted(comment), _) => of_comment("deleted", comment),
            (IssueAction::Reacted { content, .. }, _) => {
                named("reaction", "created").with("reaction", <&str>::from(content))
            }
        }
    }
}
