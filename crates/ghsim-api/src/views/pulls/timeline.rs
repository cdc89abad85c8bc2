use ghsim_core::{
    issues::TimelineEvent,
    pulls::{Pull, PullEntry, PullHappening},
    repos::Repo,
};

use crate::{
    json::Json,
    views::{self, simple_user},
};

/// A whole `committed` or `reviewed` item.
pub(crate) fn pull_entry(out: &mut Json, repo: &Repo, pull: &Pull, entry: PullEntry) {
    match entry {
        PullEntry::Commit(oid) => {
            views::git_commit(out, repo, oid);
            out.put("event", "committed");
        }
        PullEntry::Review(review) => {
            views::event_review(out, repo, pull, review);
            out.put("event", "reviewed");
        }
    }
}

/// The keys that an event of a pull request has beyond those of all events.
pub(crate) fn pull_happening(out: &mut Json, event: &TimelineEvent, what: &PullHappening) {
    match what {
        PullHappening::ReviewRequested(reviewer)
        | PullHappening::ReviewRequestRemoved(reviewer) => {
            out.object("review_requester", |out| simple_user(out, event.actor));
            views::requested_reviewer(out, *reviewer);
        }
        PullHappening::ReviewDismissed { review, was, message, commit } => {
            out.object("dismissed_review", |out| {
                out.put("state", <&str>::from(was));
                out.put("review_id", review);
                out.put("dismissal_message", message);
                if let Some(commit) = commit {
                    out.put("dismissal_commit_id", commit);
                }
            });
        }
        _ => {}
    }
}
