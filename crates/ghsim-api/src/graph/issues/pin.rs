use ghsim_core::{
    issues::{Issue, Pin},
    repos::Repo,
};
use ghsim_graphql::{Record, Value};

use crate::{graph::Graph, node_id::Kind};

impl<'w> Graph<'w> {
    /// `None` for an issue that the caller may not read.
    pub(super) fn pinned_issue(self, repo: &'w Repo, pin: Pin) -> Option<Value<'w>> {
        let issue = repo.holder_of(pin.post).filter(|own| self.tx.can_read_issue(repo, own))?;
        let record = self.pin_record("PinnedIssue", repo, issue, pin);
        Some(record.with("repository", self.repository(repo)).into())
    }

    pub(super) fn pinned_comment(self, repo: &'w Repo, issue: &'w Issue) -> Option<Value<'w>> {
        let pin = issue.pinned_comment?;
        let comment = self.comment(repo, issue, repo.comment(pin.post).ok()?);
        let record = self.pin_record("PinnedIssueComment", repo, issue, pin);
        Some(record.with("issueComment", comment).with("pinnedAt", self.time(pin.at)).into())
    }

    fn pin_record(
        self,
        name: &'static str,
        repo: &'w Repo,
        issue: &'w Issue,
        pin: Pin,
    ) -> Record<'w> {
        Record::new(name)
            .with("id", Kind::Pin.id_in(repo.id, pin.id))
            .with("databaseId", pin.id)
            .with("fullDatabaseId", pin.id.to_string())
            .with("issue", self.issue(repo, issue))
            .with("pinnedBy", self.account(pin.by))
    }
}
