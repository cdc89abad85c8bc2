use std::cmp::Reverse;

use ghsim_core::{
    Error,
    issues::{Happening, Issue, TimelineEvent},
    repos::Repo,
};

use super::addressed;
use crate::{
    json::Json,
    rest::{Call, Reply},
    views,
};

pub(super) fn list(call: &mut Call) -> Reply {
    let (repo, issue) = addressed(call)?;
    let events = issue.timeline.iter().filter(|event| is_listed(call, event));
    call.list(events, |out, event| views::issue_event(out, repo, event))
}

pub(super) fn list_for_repo(call: &mut Call) -> Reply {
    let repo = call.repo()?;
    let issues = call.tx.readable_issues(repo);
    let events = issues.flat_map(|issue| issue.timeline.iter().map(move |event| (issue, event)));
    let mut events: Vec<_> = events.filter(|(_, event)| is_listed(call, event)).collect();
    events.sort_by_key(|(_, event)| Reverse((event.at, event.id)));
    call.list(events, |out, found| with_issue(out, repo, found))
}

pub(super) fn get(call: &mut Call) -> Reply {
    let repo = call.repo()?;
    let found =
        repo.timeline_event(call.parsed("event_id")?).filter(|(_, event)| is_listed(call, event));
    let found = found.ok_or_else(Error::not_found)?;
    call.tx.require_readable(repo, found.0)?;
    call.ok(|out| with_issue(out, repo, found))
}

pub(super) fn timeline(call: &mut Call) -> Reply {
    let (repo, issue) = addressed(call)?;
    let excluded: Vec<_> =
        call.query("exclude").unwrap_or_default().split(',').map(str::trim).collect();
    let items = call
        .tx
        .timeline(repo, issue)
        .into_iter()
        .filter(|(_, item)| !excluded.contains(&item.name()));
    call.list(items, |out, (_, item)| views::timeline_item(out, repo, issue, item))
}

/// Cross-references are in the timeline only.
fn is_listed(call: &Call, event: &TimelineEvent) -> bool {
    !matches!(event.what, Happening::CrossReferenced { .. }) && call.tx.can_see_event(event)
}

fn with_issue(out: &mut Json, repo: &Repo, (issue, event): (&Issue, &TimelineEvent)) {
    views::issue_event(out, repo, event);
    out.object("issue", |out| views::issue(out, repo, issue));
}
