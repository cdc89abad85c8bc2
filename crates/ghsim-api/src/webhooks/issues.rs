use ghsim_core::{
    World,
    issues::{
        Comment, Issue, IssueAction, IssueChange, LabelChange, Link, MilestoneChange, Relation,
    },
    repos::Repo,
};

use super::{Webhook, former, former_if_changed, former_text, pulls};
use crate::views;

/// A pull request's own changes are `pull_request` events, but its comments are an issue's.
pub(super) fn of<'e>(
    world: &'e World,
    repo: &'e Repo,
    change: &'e IssueChange,
) -> Option<Webhook<'e>> {
    use IssueAction::*;
    let issue = match &change.action {
        Deleted(issue) | Transferred { issue, .. } => &**issue,
        _ => repo.issue(change.number).ok()?,
    };
    let of_issue = |name, action| {
        Webhook::new(name, action).with_object("issue", move |out| views::issue(out, repo, issue))
    };
    let own = |action| match repo.pull(change.number) {
        Ok(pull) => pulls::pull_request(repo, pull, action),
        Err(_) => of_issue("issues", action),
    };
    let of_comment = |action, comment: &'e Comment| {
        of_issue("issue_comment", action)
            .with_object("comment", move |out| views::issue_comment(out, repo, comment))
    };
    let of_label =
        |action, label| own(action).with_object("label", move |out| views::label(out, repo, label));
    let of_assignee = |action, user| {
        own(action).with_object("assignee", move |out| views::simple_user(out, user))
    };
    let of_milestone = |action, milestone| {
        own(action).with_object("milestone", move |out| views::milestone(out, repo, milestone))
    };
    let of_type =
        |action, kind| own(action).with_object("type", move |out| views::issue_type(out, kind));

    Some(match &change.action {
        Opened => own("opened"),
        Edited { title, body } => own("edited").with_former_texts(title, body),
        Closed => own("closed"),
        Reopened => own("reopened"),
        Deleted(_) => own("deleted"),
        Transferred { to, .. } => {
            let (home, moved) = world.issue_at(*to)?;
            own("transferred").with_object("changes", move |out| {
                out.object("new_issue", |out| views::issue(out, home, moved));
                out.object("new_repository", |out| views::repository(out, home));
            })
        }
        Labeled(label) => of_label("labeled", label),
        Unlabeled(label) => of_label("unlabeled", label),
        Assigned(user) => of_assignee("assigned", *user),
        Unassigned(user) => of_assignee("unassigned", *user),
        Milestoned(milestone) => of_milestone("milestoned", milestone),
        Demilestoned(milestone) => of_milestone("demilestoned", milestone),
        Typed(kind) => of_type("typed", kind),
        Untyped(kind) => of_type("untyped", kind),
        FieldSet { field, before } => {
            let now = issue.fields.get(&field.id);
            let entry = now.or(before.as_ref())?;
            own(if now.is_some() { "field_added" } else { "field_removed" }).with(move |out| {
                out.object("issue_field", |out| {
                    out.put("id", field.id);
                    out.put("name", &field.name);
                    out.put("field_type", <&str>::from(field.data_type));
                });
                out.object("issue_field_value", |out| views::issue_field_entry(out, field, entry));
                if let Some(before) = now.and(before.as_ref()) {
                    out.object("changes", |out| {
                        out.object("issue_field_value", |out| {
                            out.object("from", |out| views::issue_field_entry(out, field, before))
                        })
                    });
                }
            })
        }
        Locked => own("locked"),
        Unlocked => own("unlocked"),
        Pinned => own("pinned"),
        Unpinned => own("unpinned"),
        Linked { link, added } => linked(world, repo, issue, *link, *added)?,
        Commented(comment) => of_comment("created", comment),
        CommentEdited { comment, before } => of_comment("edited", comment).with_former_body(before),
        CommentDeleted(comment) => of_comment("deleted", comment),
        CommentPinned(comment) => of_comment("pinned", comment),
        CommentUnpinned(comment) => of_comment("unpinned", comment),
        Reprioritized(_)
        | Suggestion(_)
        | Duplicate { .. }
        | CrossReferenced(_)
        | Minimized { .. }
        | Reacted { .. }
        | BranchLinked { .. }
        | Unreacted { .. } => return None,
    })
}

pub(super) fn label<'e>(repo: &'e Repo, change: &'e LabelChange) -> Webhook<'e> {
    let named = |action, label| {
        Webhook::new("label", action)
            .with_object("label", move |out| views::label(out, repo, label))
    };
    match change {
        LabelChange::Created(label) => named("created", label),
        LabelChange::Edited { label, before } => {
            named("edited", label).with_object("changes", move |out| {
                former_if_changed(out, "name", &before.name, &label.name);
                former_if_changed(out, "color", &before.color, &label.color);
                former_text(out, "description", &before.description, &label.description);
            })
        }
        LabelChange::Deleted(label) => named("deleted", label),
    }
}

pub(super) fn milestone<'e>(repo: &'e Repo, change: &'e MilestoneChange) -> Webhook<'e> {
    let named = |action, milestone| {
        Webhook::new("milestone", action)
            .with_object("milestone", move |out| views::milestone(out, repo, milestone))
    };
    match change {
        MilestoneChange::Created(milestone) => named("created", milestone),
        MilestoneChange::Edited { milestone, before } => {
            named("edited", milestone).with_object("changes", move |out| {
                former_if_changed(out, "title", &before.title, &milestone.title);
                former_text(out, "description", &before.description, &milestone.description);
                if let Some(due) = before.due.filter(|_| before.due != milestone.due) {
                    former(out, "due_on", due);
                }
            })
        }
        MilestoneChange::Closed(milestone) => named("closed", milestone),
        MilestoneChange::Opened(milestone) => named("opened", milestone),
        MilestoneChange::Deleted(milestone) => named("deleted", milestone),
    }
}

/// Each end of a link has an event, which also names the other end's repository.
fn linked<'e>(
    world: &'e World,
    repo: &'e Repo,
    issue: &'e Issue,
    link: Link,
    added: bool,
) -> Option<Webhook<'e>> {
    let (name, actions, own_key, other_key) = match link.relation {
        Relation::SubIssue => {
            ("sub_issues", ["sub_issue_removed", "sub_issue_added"], "parent_issue", "sub_issue")
        }
        Relation::ParentIssue => (
            "sub_issues",
            ["parent_issue_removed", "parent_issue_added"],
            "sub_issue",
            "parent_issue",
        ),
        Relation::BlockedBy => (
            "issue_dependencies",
            ["blocked_by_removed", "blocked_by_added"],
            "blocked_issue",
            "blocking_issue",
        ),
        Relation::Blocking => (
            "issue_dependencies",
            ["blocking_removed", "blocking_added"],
            "blocking_issue",
            "blocked_issue",
        ),
        Relation::RelatesTo => return None,
    };
    let (home, other) = world.issue_at(link.other)?;
    Some(Webhook::new(name, actions[usize::from(added)]).with(move |out| {
        for (key, repo, issue) in [(own_key, repo, issue), (other_key, home, other)] {
            out.put_named(&format!("{key}_id"), issue.post.id);
            out.object(key, |out| views::issue(out, repo, issue));
        }
        out.object_named(&format!("{other_key}_repo"), |out| views::repository(out, home));
    }))
}
