//! Closing, reopening and duplicates.

use super::{
    Closed, Closer, Happening, Intent, Issue, IssueAction, IssueRef, Proposal, StateReason,
};
use crate::{Error, Id, Number, Result, Tx, identity::Role};

#[derive(Clone, Debug, Default)]
pub struct Closing {
    pub reason: Option<StateReason>,
    /// Counts only where the reason is that it is a duplicate.
    pub duplicate_of: Option<IssueRef>,
    pub intent: Intent,
}

impl Tx {
    pub fn close_issue(
        &mut self,
        repo: Id,
        number: Number,
        reason: Option<StateReason>,
    ) -> Result<()> {
        self.close_issue_as(repo, number, Closing { reason, ..Closing::default() })
    }

    /// Closing what is closed changes at most the reason.
    pub fn close_issue_as(&mut self, repo: Id, number: Number, mut closing: Closing) -> Result<()> {
        let issue = self.issue(repo, number)?;
        self.require_on_issue(repo, number, self.role_to_change(&issue.post, Role::Triage))?;
        closing.reason =
            closing.reason.filter(|reason| !issue.is_pull && *reason != StateReason::Reopened);
        closing.duplicate_of =
            closing.duplicate_of.filter(|_| closing.reason == Some(StateReason::Duplicate));
        let at = IssueRef { repo, number };
        if closing.duplicate_of == Some(at) {
            return Err(Error::custom("Issue", "An issue cannot be a duplicate of itself"));
        }
        if closing.intent.suggest {
            let reason = closing.reason.unwrap_or(StateReason::Completed);
            let proposal = Proposal::Close { reason, duplicate_of: closing.duplicate_of };
            return self.suggest(at, proposal, &closing.intent);
        }
        let is_news = closing.reason.is_some_and(|reason| Some(reason) != issue.state_reason)
            || closing.duplicate_of.is_some_and(|other| Some(other) != issue.duplicate_of);
        if !issue.is_open() && !is_news {
            return Ok(());
        }
        if let Some(canonical) = closing.duplicate_of {
            self.in_consequence(self.me()?, |tx| tx.mark_duplicate(at, canonical))?;
        }
        self.store_closed(repo, number, &closing, None)
    }

    pub fn reopen_issue(&mut self, repo: Id, number: Number) -> Result<()> {
        let issue = self.issue(repo, number)?;
        self.require_on_issue(repo, number, self.role_to_reopen(issue))?;
        if issue.is_open() {
            return Ok(());
        }
        let milestone = issue.milestone;
        if issue.is_pull {
            self.revive_pull(repo, number)?;
        }
        let issue = self.issue_mut(repo, number)?;
        (issue.closed, issue.duplicate_of) = (None, None);
        issue.state_reason = (!issue.is_pull).then_some(StateReason::Reopened);
        self.repo_mut(repo)?.issues.open.insert(number);
        self.tally(repo, (milestone, false), (milestone, true))?;
        self.record(repo, number, Happening::Reopened)?;
        self.emit_issue(repo, number, IssueAction::Reopened)
    }

    /// An author may undo their own closing, and nobody else's.
    pub fn role_to_reopen(&self, issue: &Issue) -> Role {
        if issue.closed.is_none_or(|closed| self.actor.account == Some(closed.by)) {
            self.role_to_change(&issue.post, Role::Triage)
        } else {
            Role::Triage
        }
    }

    pub fn unmark_duplicate(&mut self, at: IssueRef, canonical: IssueRef) -> Result<()> {
        self.require_on_issue(at.repo, at.number, Role::Triage)?;
        if !self.is_duplicate_of(at, canonical)? {
            return Ok(());
        }
        self.store_duplicate(at, canonical, false)
    }

    pub(super) fn mark_duplicate(&mut self, at: IssueRef, canonical: IssueRef) -> Result<()> {
        if self.is_duplicate_of(at, canonical)? {
            return Ok(());
        }
        self.store_duplicate(at, canonical, true)
    }

    pub(crate) fn mark_closed(
        &mut self,
        repo: Id,
        number: Number,
        reason: Option<StateReason>,
        closer: Option<Closer>,
    ) -> Result<()> {
        self.store_closed(repo, number, &Closing { reason, ..Closing::default() }, closer)
    }

    pub(super) fn store_closed(
        &mut self,
        repo: Id,
        number: Number,
        closing: &Closing,
        closer: Option<Closer>,
    ) -> Result<()> {
        let closed = Closed { by: self.me()?, at: self.now };
        let issue = self.issue_mut(repo, number)?;
        let (milestone, was_open) = (issue.milestone, issue.is_open());
        let reason = (!issue.is_pull).then(|| closing.reason.unwrap_or(StateReason::Completed));
        (issue.closed, issue.state_reason) = (Some(closed), reason);
        self.repo_mut(repo)?.issues.open.remove(&number);
        self.tally(repo, (milestone, was_open), (milestone, false))?;
        let happening = Happening::Closed { reason, closer, duplicate_of: closing.duplicate_of };
        self.record_with(repo, number, happening, &closing.intent)?;
        self.emit_issue(repo, number, IssueAction::Closed)
    }

    fn is_duplicate_of(&self, at: IssueRef, canonical: IssueRef) -> Result<bool> {
        let marked = self.issue(at.repo, at.number)?.duplicate_of;
        Ok(marked.and_then(|other| self.world.whereabouts(other)) == Some(canonical))
    }

    fn store_duplicate(&mut self, at: IssueRef, canonical: IssueRef, marked: bool) -> Result<()> {
        let IssueRef { repo, number } = at;
        self.issue_mut(repo, number)?.duplicate_of = marked.then_some(canonical);
        self.record(repo, number, Happening::Duplicate { canonical, marked })?;
        self.emit_issue(repo, number, IssueAction::Duplicate { canonical, marked })
    }
}
