//! Opening, editing, closing and reopening.

use super::{Closed, Closer, Happening, Issue, IssueAction, StateReason};
use crate::{
    Error, ErrorKind, Id, Number, Result, Tx,
    identity::{Permission, Role},
    posts::{self, MAX_BODY},
};

const MAX_TITLE: usize = 256;

#[derive(Clone, Debug, Default)]
pub struct NewIssue {
    /// Only a seed chooses.
    pub number: Option<Number>,
    pub title: String,
    pub body: String,
    pub labels: Vec<String>,
    pub assignees: Vec<Id>,
    pub milestone: Option<Number>,
}

impl Tx {
    pub fn open_issue(&mut self, repo: Id, new: NewIssue) -> Result<Number> {
        self.require_write(repo, Permission::Issues, Role::Read)?;
        if !self.is_seeding() && !self.world.repo(repo)?.settings.has_issues {
            return Err(Error::new(
                ErrorKind::Gone,
                "Issues has been disabled in this repository.",
            ));
        }
        let number = self.add_issue(repo, new.number, new.title, new.body, false)?;
        // GitHub silently drops these for whoever may not triage.
        if !self.has_role(self.world.repo(repo)?, Role::Triage) {
            self.emit_issue(repo, number, IssueAction::Opened)?;
            return Ok(number);
        }
        // The payload of `opened` already has them, though their own events come after it.
        let mut actions = vec![IssueAction::Opened];
        actions.extend(self.attach_labels(repo, number, &new.labels)?);
        actions.extend(self.attach_assignees(repo, number, &new.assignees)?);
        actions.extend(self.attach_milestone(repo, number, new.milestone)?);
        self.emit_issue_all(repo, number, actions)?;
        Ok(number)
    }

    pub fn edit_issue(
        &mut self,
        repo: Id,
        number: Number,
        title: Option<String>,
        body: Option<String>,
    ) -> Result<()> {
        let issue = self.issue(repo, number)?;
        let title =
            title.map(|title| title.trim().to_owned()).filter(|title| *title != issue.title);
        let body = body.filter(|body| *body != issue.post.body);
        if title.is_none() && body.is_none() {
            return Ok(());
        }
        self.require_on_issue(repo, number, self.role_to_change(&issue.post, Role::Triage))?;
        check_text(title.as_deref(), body.as_deref())?;

        let stamp = self.stamp()?;
        let issue = self.issue_mut(repo, number)?;
        let body = body.map(|body| issue.post.rewrite(body, stamp));
        let renamed = title.map(|to| (std::mem::replace(&mut issue.title, to.clone()), to));
        if let Some((from, to)) = renamed.clone() {
            self.record(repo, number, Happening::Renamed { from, to })?;
        }
        self.emit_issue(
            repo,
            number,
            IssueAction::Edited { title: renamed.map(|(from, _)| from), body },
        )
    }

    /// Closing what is closed changes at most the reason.
    pub fn close_issue(
        &mut self,
        repo: Id,
        number: Number,
        reason: Option<StateReason>,
    ) -> Result<()> {
        let issue = self.issue(repo, number)?;
        self.require_on_issue(repo, number, self.role_to_change(&issue.post, Role::Triage))?;
        if issue.is_open() || (!issue.is_pull && reason.is_some() && reason != issue.state_reason) {
            self.mark_closed(repo, number, reason, None)?;
        }
        Ok(())
    }

    pub fn reopen_issue(&mut self, repo: Id, number: Number) -> Result<()> {
        let issue = self.issue(repo, number)?;
        let Some(closed) = issue.closed else { return Ok(()) };
        // An author may undo their own closing, and nobody else's.
        let role = if self.actor.account == Some(closed.by) {
            self.role_to_change(&issue.post, Role::Triage)
        } else {
            Role::Triage
        };
        self.require_on_issue(repo, number, role)?;
        if issue.is_pull {
            self.revive_pull(repo, number)?;
        }
        let issue = self.issue_mut(repo, number)?;
        issue.closed = None;
        issue.state_reason = (!issue.is_pull).then_some(StateReason::Reopened);
        self.repo_mut(repo)?.issues.open.insert(number);
        self.record(repo, number, Happening::Reopened)?;
        self.emit_issue(repo, number, IssueAction::Reopened)
    }

    /// Stores a new issue, or the issue half of a pull request, and emits nothing.
    pub(crate) fn add_issue(
        &mut self,
        repo: Id,
        number: Option<Number>,
        title: String,
        body: String,
        is_pull: bool,
    ) -> Result<Number> {
        let title = title.trim().to_owned();
        check_text(Some(&title), Some(&body))?;
        let post = self.new_post(body)?;
        let repo = self.repo_mut(repo)?;
        let number = repo.take_number(number);
        if repo.issue(number).is_ok() {
            return Err(Error::field("Issue", "number", "already_exists"));
        }
        repo.issues.holders.insert(post.id, number);
        repo.issues.open.insert(number);
        let issue = Issue {
            number,
            title,
            post,
            is_pull,
            closed: None,
            state_reason: None,
            labels: Vec::new(),
            assignees: Vec::new(),
            milestone: None,
            comments: imbl::Vector::new(),
            timeline: imbl::Vector::new(),
        };
        repo.issues.by_number.insert(number, issue);
        Ok(number)
    }

    pub(crate) fn mark_closed(
        &mut self,
        repo: Id,
        number: Number,
        reason: Option<StateReason>,
        closer: Option<Closer>,
    ) -> Result<()> {
        let closed = Closed { by: self.me()?, at: self.now };
        let issue = self.issue_mut(repo, number)?;
        let reason = (!issue.is_pull).then(|| reason.unwrap_or(StateReason::Completed));
        (issue.closed, issue.state_reason) = (Some(closed), reason);
        self.repo_mut(repo)?.issues.open.remove(&number);
        self.record(repo, number, Happening::Closed { reason, closer })?;
        self.emit_issue(repo, number, IssueAction::Closed)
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

fn check_text(title: Option<&str>, body: Option<&str>) -> Result<()> {
    let too_long = |field, most| {
        Error::field("Issue", field, "custom")
            .saying(format!("{field} is too long (maximum is {most} characters)"))
    };
    match (title, body) {
        (Some(""), _) => Err(Error::field("Issue", "title", "missing_field")),
        (Some(title), _) if title.chars().count() > MAX_TITLE => Err(too_long("title", MAX_TITLE)),
        (_, Some(body)) if posts::is_too_long(body) => Err(too_long("body", MAX_BODY)),
        _ => Ok(()),
    }
}
