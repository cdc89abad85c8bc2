use super::{
    Comment, FieldEntry, Happening, Issue, IssueField, IssueRef, IssueType, Label, Link, Milestone,
    PostKind, Proposal, Relation, Suggestion, SuggestionState,
};
use crate::{
    Effect, Event, Id, Number, Result, Tx,
    posts::{Classifier, Emoji},
};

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
    Deleted(Box<Issue>),
    /// With the issue as it was before.
    Transferred {
        issue: Box<Issue>,
        to: IssueRef,
    },
    Labeled(Label),
    Unlabeled(Label),
    Assigned(Id),
    Unassigned(Id),
    Milestoned(Milestone),
    Demilestoned(Milestone),
    Typed(IssueType),
    Untyped(IssueType),
    /// It was filled, changed or emptied.
    FieldSet {
        field: Box<IssueField>,
        before: Option<FieldEntry>,
    },
    Locked,
    Unlocked,
    Pinned,
    Unpinned,
    Linked {
        link: Link,
        added: bool,
    },
    Commented(Comment),
    CommentEdited {
        comment: Comment,
        before: String,
    },
    CommentDeleted(Comment),
    CommentPinned(Comment),
    CommentUnpinned(Comment),
    // GitHub sends no webhook for the rest.
    /// It was made, approved or dismissed.
    Suggestion(Box<Suggestion>),
    Reprioritized(IssueRef),
    BranchLinked {
        name: String,
        linked: bool,
    },
    Duplicate {
        canonical: IssueRef,
        marked: bool,
    },
    CrossReferenced(IssueRef),
    Minimized {
        post: Id,
        kind: PostKind,
        reason: Option<Classifier>,
    },
    Reacted {
        post: Id,
        content: Emoji,
    },
    Unreacted {
        post: Id,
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

    pub(crate) fn emit_issue_all(
        &mut self,
        repo: Id,
        number: Number,
        actions: Vec<IssueAction>,
    ) -> Result<()> {
        actions.into_iter().try_for_each(|action| self.emit_issue(repo, number, action))
    }
}

impl IssueChange {
    pub(crate) fn effect(&self, event: &Event) -> Effect {
        use IssueAction::*;
        let world = &event.world;
        let repo = world.repo(event.repo).ok();
        let issue = match &self.action {
            Deleted(issue) | Transferred { issue, .. } => Some(&**issue),
            _ => repo.and_then(|repo| repo.issue(self.number).ok()),
        };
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
        let name_of = |other: &IssueRef| match world.repo(other.repo) {
            Ok(repo) if other.repo != event.repo => {
                format!("{}#{}", repo.full_name, other.number).into()
            }
            _ => serde_json::Value::from(other.number),
        };

        let effect = match &self.action {
            Opened => match pull {
                Some(pull) => with_text(of_issue("opened"))
                    .with("head", &*pull.head.branch)
                    .with("base", &*pull.base.branch)
                    .with("draft", pull.draft),
                None => with_text(of_issue("opened")),
            },
            Edited { .. } => with_text(of_issue("edited")),
            Closed => match pull {
                Some(pull) => of_issue("closed").with("merged", pull.merged.is_some()),
                None => of_issue("closed")
                    .with("state_reason", issue.and_then(|i| i.state_reason).map(<&str>::from)),
            },
            Reopened => of_issue("reopened"),
            Deleted(_) => of_issue("deleted"),
            Transferred { to, .. } => of_issue("transferred").with("to", name_of(to)),
            Labeled(label) => of_issue("labeled").with("label", &*label.name),
            Unlabeled(label) => of_issue("unlabeled").with("label", &*label.name),
            Assigned(user) => of_issue("assigned").with("assignee", login(user)),
            Unassigned(user) => of_issue("unassigned").with("assignee", login(user)),
            Milestoned(to) => of_issue("milestoned").with("milestone", &*to.title),
            Demilestoned(from) => of_issue("demilestoned").with("milestone", &*from.title),
            Typed(to) => of_issue("typed").with("type", &*to.name),
            Untyped(from) => of_issue("untyped").with("type", &*from.name),
            FieldSet { field, .. } => {
                let value = issue.and_then(|issue| issue.fields.get(&field.id));
                of_issue(if value.is_some() { "field_added" } else { "field_removed" })
                    .with("field", &*field.name)
                    .with("value", value.map(|entry| entry.value.to_string()))
            }
            IssueAction::Suggestion(own) => {
                let action = if own.state == SuggestionState::Pending {
                    "created"
                } else {
                    own.state.into()
                };
                let fact = match own.proposal {
                    Proposal::Type(_) => "type",
                    Proposal::Label(_) => "label",
                    Proposal::Field(..) => "field",
                    Proposal::Assignee(_) => "assignee",
                    Proposal::Close { .. } => "state_reason",
                };
                named("issue_suggestion", action)
                    .with(fact, repo.and_then(|repo| own.proposal.subject(world, repo)))
                    .with("rationale", own.intent.rationale.as_deref())
            }
            Locked => of_issue("locked").with("reason", issue.and_then(Issue::lock_reason)),
            Unlocked => of_issue("unlocked"),
            Pinned => of_issue("pinned"),
            Unpinned => of_issue("unpinned"),
            Linked { link: Link { relation, other }, added } => {
                let family = match relation {
                    Relation::ParentIssue | Relation::SubIssue => "sub_issues",
                    Relation::BlockedBy | Relation::Blocking => "issue_dependencies",
                    Relation::RelatesTo => "issue_relates_to",
                };
                named(family, relation.event_name(*added)).with(relation.into(), name_of(other))
            }
            Reprioritized(child) => {
                named("sub_issues", "reprioritized").with("sub_issue", name_of(child))
            }
            Duplicate { canonical, marked } => {
                of_issue(if *marked { "marked_as_duplicate" } else { "unmarked_as_duplicate" })
                    .with("duplicate_of", name_of(canonical))
            }
            BranchLinked { name, linked } => {
                of_issue(if *linked { "branch_linked" } else { "branch_unlinked" })
                    .with("branch", &**name)
            }
            CrossReferenced(source) => of_issue("cross_referenced").with("source", name_of(source)),
            Commented(comment) => of_comment("created", comment),
            CommentEdited { comment, .. } => of_comment("edited", comment),
            CommentDeleted(comment) => of_comment("deleted", comment),
            CommentPinned(comment) => of_comment("pinned", comment),
            CommentUnpinned(comment) => of_comment("unpinned", comment),
            Minimized { post, kind, reason } => {
                let family = match kind {
                    PostKind::Issue | PostKind::Comment => "issue_comment",
                    PostKind::Review => "pull_request_review",
                    PostKind::ReviewComment => "pull_request_review_comment",
                };
                let place = repo.and_then(|repo| repo.place_of(*post).ok());
                named(family, if reason.is_some() { "minimized" } else { "unminimized" })
                    .with("reason", reason.map(<&str>::from))
                    .with_body(world, place.map_or("", |place| &place.post.body))
            }
            Reacted { content, .. } => {
                named("reaction", "created").with("reaction", <&str>::from(content))
            }
            Unreacted { content, .. } => {
                named("reaction", "deleted").with("reaction", <&str>::from(content))
            }
        };
        match issue.and_then(|issue| self.rationale(issue)) {
            Some(rationale) => effect.with("rationale", rationale),
            None => effect,
        }
    }

    /// From the timeline entry that this change left.
    fn rationale<'w>(&self, issue: &'w Issue) -> Option<&'w str> {
        use IssueAction::*;
        if !matches!(self.action, Labeled(_) | Assigned(_) | Typed(_) | Untyped(_) | Closed) {
            return None;
        }
        let entry = issue.timeline.iter().rfind(|entry| match (&self.action, &entry.what) {
            (Labeled(own), Happening::Labeled { label, .. }) => own.id == *label,
            (Assigned(own), Happening::Assigned { user }) => own == user,
            (Typed(_) | Untyped(_), Happening::Typed { .. })
            | (Closed, Happening::Closed { .. }) => true,
            _ => false,
        });
        entry?.intent.rationale.as_deref()
    }
}
