//! The timeline items that only a pull request has.

use ghsim_core::{
    issues::TimelineEvent,
    pulls::{MergeMethod, Pull, PullEntry, PullHappening, Removal},
    repos::Repo,
};
use ghsim_graphql::{Record, Value};

use super::{At, queue::queue, review::reviewer};
use crate::{
    graph::{Graph, Node},
    markdown,
    node_id::Kind,
};

fn happening_type(what: &PullHappening) -> &'static str {
    match what {
        PullHappening::Merged { .. } => "MergedEvent",
        PullHappening::HeadForcePushed { .. } => "HeadRefForcePushedEvent",
        PullHappening::BaseForcePushed { .. } => "BaseRefForcePushedEvent",
        PullHappening::HeadDeleted => "HeadRefDeletedEvent",
        PullHappening::HeadRestored => "HeadRefRestoredEvent",
        PullHappening::BaseDeleted => "BaseRefDeletedEvent",
        PullHappening::BaseChanged { automatic: false, .. } => "BaseRefChangedEvent",
        PullHappening::BaseChanged { automatic: true, .. } => "AutomaticBaseChangeSucceededEvent",
        PullHappening::ReadyForReview => "ReadyForReviewEvent",
        PullHappening::ConvertedToDraft => "ConvertToDraftEvent",
        PullHappening::AutoMergeEnabled(MergeMethod::Merge) => "AutoMergeEnabledEvent",
        PullHappening::AutoMergeEnabled(MergeMethod::Squash) => "AutoSquashEnabledEvent",
        PullHappening::AutoMergeEnabled(MergeMethod::Rebase) => "AutoRebaseEnabledEvent",
        PullHappening::AutoMergeDisabled { .. } => "AutoMergeDisabledEvent",
        PullHappening::Deployed { .. } => "DeployedEvent",
        PullHappening::Enqueued => "AddedToMergeQueueEvent",
        PullHappening::Dequeued { .. } => "RemovedFromMergeQueueEvent",
        PullHappening::ReviewRequested(_) => "ReviewRequestedEvent",
        PullHappening::ReviewRequestRemoved(_) => "ReviewRequestRemovedEvent",
        PullHappening::ReviewDismissed { .. } => "ReviewDismissedEvent",
    }
}

impl<'w> Graph<'w> {
    pub(in crate::graph) fn pull_entry(
        self,
        repo: &'w Repo,
        pull: &'w Pull,
        entry: PullEntry<'w>,
    ) -> Value<'w> {
        let at = At { graph: self, repo, pull };
        match entry {
            PullEntry::Commit(oid) => at.commit(oid),
            PullEntry::Review(review) => at.review(review),
        }
    }

    pub(in crate::graph) fn pull_happening(
        self,
        repo: &'w Repo,
        pull: &'w Pull,
        event: &TimelineEvent,
        what: &'w PullHappening,
    ) -> Value<'w> {
        let at = At { graph: self, repo, pull };
        let path = format!("/{}/pull/{}#event-{}", repo.full_name, pull.number, event.id);
        let item = Record::new(happening_type(what))
            .with("id", Kind::TimelineEvent.id_in(repo.id, event.id))
            .with("databaseId", event.id)
            .with("actor", self.account(event.actor))
            .with("createdAt", self.time(event.at))
            .with("pullRequest", at.value())
            .with("url", format!("{}{path}", self.site.web))
            .with("resourcePath", path);
        let forced = |item: Record<'w>, end, before, after| {
            item.with("ref", at.branch(end))
                .with("beforeCommit", self.commit(repo, before))
                .with("afterCommit", self.commit(repo, after))
        };
        match what {
            PullHappening::Merged { commit } => item
                .with("commit", self.commit(repo, *commit))
                .with("mergeRef", at.branch(&pull.base))
                .with("mergeRefName", &pull.base.branch),
            PullHappening::HeadForcePushed { before, after } => {
                forced(item, &pull.head, *before, *after)
            }
            PullHappening::BaseForcePushed { before, after } => {
                forced(item, &pull.base, *before, *after)
            }
            PullHappening::HeadDeleted => {
                item.with("headRef", at.branch(&pull.head)).with("headRefName", &pull.head.branch)
            }
            PullHappening::BaseDeleted => item.with("baseRefName", &pull.base.branch),
            PullHappening::BaseChanged { from, to, automatic: false } => {
                item.with("previousRefName", from).with("currentRefName", to)
            }
            PullHappening::BaseChanged { from, to, automatic: true } => {
                item.with("oldBase", from).with("newBase", to)
            }
            PullHappening::AutoMergeEnabled(_) => item.with("enabler", self.user(event.actor)),
            PullHappening::AutoMergeDisabled { reason } => item
                .with("disabler", self.user(event.actor))
                .with("reason", reason)
                .with("reasonCode", reason_code(reason)),
            PullHappening::Deployed { deployment } => item.with("ref", at.branch(&pull.head)).with(
                "deployment",
                repo.deployment(*deployment).ok().map(|found| self.deployment(repo, found)),
            ),
            PullHappening::Enqueued => item
                .with("enqueuer", self.user(event.actor))
                .with("mergeQueue", queue(self, repo, &pull.base.branch)),
            PullHappening::Dequeued { reason, enqueuer, commit } => item
                .with("enqueuer", self.user(*enqueuer))
                .with("mergeQueue", queue(self, repo, &pull.base.branch))
                .with("beforeCommit", commit.map(|oid| self.commit(repo, oid)))
                .with("reason", removal_code(*reason)),
            PullHappening::ReviewRequested(who) | PullHappening::ReviewRequestRemoved(who) => {
                item.with("requestedReviewer", reviewer(self, *who))
            }
            PullHappening::ReviewDismissed { review, was, message, commit } => item
                .with("review", pull.review(*review).ok().map(|review| at.review(review)))
                .with("previousReviewState", <&str>::from(was).to_uppercase())
                .with("dismissalMessage", message.as_ref())
                .with("dismissalMessageHTML", message.as_deref().map(markdown::html))
                .with("pullRequestCommit", commit.map(|oid| at.commit(oid))),
            PullHappening::HeadRestored
            | PullHappening::ReadyForReview
            | PullHappening::ConvertedToDraft => item,
        }
        .into()
    }
}

fn reason_code(reason: &str) -> String {
    reason
        .trim_start_matches("Pull request was ")
        .trim_end_matches(" by user")
        .to_lowercase()
        .replace(' ', "_")
}

/// The timeline has other words for it than the webhook.
fn removal_code(reason: Removal) -> String {
    match reason {
        Removal::Merge => "merged".into(),
        Removal::CiFailure => "failed_checks".into(),
        Removal::CiTimeout => "checks_timed_out".into(),
        other => <&str>::from(other).to_lowercase(),
    }
}
