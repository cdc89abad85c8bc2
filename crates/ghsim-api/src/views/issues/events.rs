use ghsim_core::{
    Id,
    issues::{Happening, Issue, TimelineEvent, TimelineItem},
    repos::Repo,
};

use super::issue::{linked, performed_via, state};
use crate::{
    json::Json,
    node_id::Kind,
    views::{self, simple_user},
};

pub(crate) fn timeline_item(out: &mut Json, repo: &Repo, issue: &Issue, item: TimelineItem) {
    match item {
        TimelineItem::Comment(comment) => {
            views::issue_comment(out, repo, comment);
            out.put("event", "commented");
            out.object("actor", |out| simple_user(out, comment.post.author));
        }
        TimelineItem::Event(event) => event_keys(out, repo, event),
        TimelineItem::Pull(entry) => {
            if let Ok(pull) = repo.pull(issue.number) {
                views::pull_entry(out, repo, pull, entry);
            }
        }
    }
}

/// Unlike a timeline, a list of events names who assigned.
pub(crate) fn issue_event(out: &mut Json, repo: &Repo, event: &TimelineEvent) {
    event_keys(out, repo, event);
    if matches!(event.what, Happening::Assigned { .. } | Happening::Unassigned { .. }) {
        out.object("assigner", |out| simple_user(out, event.actor));
    }
}

fn event_keys(out: &mut Json, repo: &Repo, event: &TimelineEvent) {
    let (api, world) = (&out.site().api, out.world());
    out.object("actor", |out| simple_user(out, event.actor));
    out.put("event", event.what.name());
    out.put("created_at", event.at);
    if let Happening::CrossReferenced { source } = event.what {
        out.put("updated_at", event.at);
        return out.object("source", |out| {
            out.put("type", "issue");
            out.object_or_null("issue", linked(out, source), issue_with_repository);
        });
    }
    let commit = match &event.what {
        Happening::Pull(happening) => happening.commit().map(|sha| (repo, sha)),
        other => other.commit().and_then(|(home, sha)| Some((world.repo(home).ok()?, sha))),
    };
    out.put("id", event.id);
    out.put("node_id", Kind::TimelineEvent.id_in(repo.id, event.id));
    out.put("url", format_args!("{api}/repos/{}/issues/events/{}", repo.full_name, event.id));
    out.put("commit_id", commit.map(|(_, sha)| sha));
    out.put(
        "commit_url",
        commit.map(|(home, sha)| format!("{api}/repos/{}/commits/{sha}", home.full_name)),
    );
    details(out, repo, event);
    if !event.intent.is_empty() {
        out.object("intent", |out| {
            out.put("rationale", &event.intent.rationale);
            out.put("confidence", event.intent.confidence.map(<&str>::from));
        });
    }
    performed_via(out, event.actor);
}

/// As lists across repositories have it.
pub(crate) fn issue_with_repository(out: &mut Json, (repo, issue): (&Repo, &Issue)) {
    views::issue(out, repo, issue);
    out.object("repository", |out| views::repository(out, repo));
}

fn details(out: &mut Json, repo: &Repo, event: &TimelineEvent) {
    match &event.what {
        Happening::Closed { reason, .. } => out.put("state_reason", reason.map(<&str>::from)),
        Happening::Reopened => {
            let is_issue = repo.holder_of(event.id).is_some_and(|issue| !issue.is_pull);
            out.put("state_reason", is_issue.then_some("reopened"));
        }
        Happening::Renamed { from, to } => out.object("rename", |out| {
            out.put("from", from);
            out.put("to", to);
        }),
        Happening::Labeled { name, color, .. } | Happening::Unlabeled { name, color, .. } => {
            out.object("label", |out| {
                out.put("name", name);
                out.put("color", color);
            });
        }
        Happening::Assigned { user } | Happening::Unassigned { user } => {
            out.object("assignee", |out| simple_user(out, *user));
        }
        Happening::Milestoned { title } | Happening::Demilestoned { title } => {
            out.object("milestone", |out| out.put("title", title));
        }
        Happening::Typed { before, after } => {
            type_key(out, "issue_type", repo, *after);
            type_key(out, "prev_issue_type", repo, *before);
        }
        Happening::Locked { reason } => out.put("lock_reason", reason.map(<&str>::from)),
        Happening::Linked { link, .. } => {
            out.object_or_null(link.relation.into(), linked(out, link.other), issue_reference);
        }
        Happening::Pull(happening) => views::pull_happening(out, event, happening),
        _ => {}
    }
}

fn type_key(out: &mut Json, key: &'static str, repo: &Repo, id: Option<Id>) {
    let Some(id) = id else { return };
    out.object_or_null(key, out.world().issue_type(repo.owner, id), |out, issue_type| {
        out.put("id", issue_type.id);
        out.put("name", &issue_type.name);
        out.put("color", issue_type.color.map(<&str>::from));
    });
}

fn issue_reference(out: &mut Json, (repo, issue): (&Repo, &Issue)) {
    out.put("number", issue.number);
    out.put("title", &issue.title);
    out.put("state", state(issue));
    out.put("state_reason", issue.state_reason.map(<&str>::from));
    out.object("repository", |out| views::minimal_repository(out, repo));
    out.object_or_null("issue_type", out.world().type_of(repo, issue), views::issue_type);
}
