//! Opening and editing.

use super::{
    Choice, Closing, FieldChoice, Happening, Issue, IssueAction, IssueRef, Issues, text::MAX_TITLE,
};
use crate::{
    Error, ErrorKind, Id, Number, Result, Tx,
    identity::{Permission, Role},
    posts::{self, MAX_BODY},
};

#[derive(Clone, Debug, Default)]
pub struct NewIssue {
    /// Only a seed chooses.
    pub number: Option<Number>,
    pub title: String,
    pub body: String,
    pub labels: Vec<String>,
    pub assignees: Vec<Id>,
    pub milestone: Option<Number>,
    pub issue_type: Option<String>,
    pub fields: Vec<FieldChoice>,
    pub parent: Option<IssueRef>,
    pub preset: Preset,
}

/// What a template gives to an issue, whatever the role of who opens it.
#[derive(Clone, Debug, Default)]
pub struct Preset {
    pub labels: Vec<String>,
    pub assignees: Vec<Id>,
}

/// What is `None` stays as it is.
#[derive(Clone, Debug, Default)]
pub struct IssueEdit {
    pub title: Option<String>,
    pub body: Option<String>,
    pub state: Option<NewState>,
    pub labels: Option<Vec<Choice<String>>>,
    pub assignees: Option<Vec<Choice<Id>>>,
    pub milestone: Option<Option<Number>>,
    pub issue_type: Option<Choice<Option<String>>>,
    /// The fields that it does not name stay as they are.
    pub fields: Vec<FieldChoice>,
}

#[derive(Clone, Debug)]
pub enum NewState {
    Open,
    Closed(Closing),
}

impl Issues {
    pub(super) fn insert(&mut self, issue: Issue) {
        let (lower, higher) = self.by_number.neighbours(&issue.number);
        self.out_of_order |= lower.is_some_and(|lower| lower.post.created > issue.post.created)
            || higher.is_some_and(|higher| higher.post.created < issue.post.created);
        self.holders.insert(issue.post.id, issue.number);
        if issue.is_open() {
            self.open.insert(issue.number);
        }
        self.by_number.insert(issue.number, issue);
    }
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
        // The payload of `opened` already has these, though their own events come after it.
        let mut actions = vec![IssueAction::Opened];
        // GitHub silently drops them for whoever may not triage.
        if self.has_role(self.world.repo(repo)?, Role::Triage) {
            actions.extend(self.attach_labels(repo, number, &Choice::all_plain(&new.labels))?);
            actions.extend(self.attach_assignees(
                repo,
                number,
                &Choice::all_plain(&new.assignees),
            )?);
            actions.extend(self.attach_milestone(repo, number, new.milestone)?);
            actions.extend(self.attach_type(repo, number, &Choice::plain(new.issue_type))?);
        }
        let Preset { labels, assignees } = &new.preset;
        actions.extend(self.attach_labels(repo, number, &Choice::all_plain(labels))?);
        actions.extend(self.attach_assignees(repo, number, &Choice::all_plain(assignees))?);
        self.emit_issue_all(repo, number, actions)?;
        self.try_issue_fields(IssueRef { repo, number }, &new.fields)?;
        if let Some(parent) = new.parent {
            self.add_sub_issue(parent, IssueRef { repo, number }, false)?;
        }
        Ok(number)
    }

    /// An author who may not triage changes text and state, and the rest is silently dropped.
    pub fn update_issue(&mut self, repo: Id, number: Number, edit: IssueEdit) -> Result<()> {
        let role = self.role_to_change(&self.visible_repo(repo)?.issue(number)?.post, Role::Triage);
        self.require_on_issue(repo, number, role)?;
        self.edit_issue(repo, number, edit.title, edit.body)?;
        if self.may_on_issue(repo, number, Role::Triage) {
            if let Some(labels) = edit.labels {
                self.set_labels(repo, number, &labels)?;
            }
            if let Some(users) = edit.assignees {
                self.set_assignees(repo, number, &users)?;
            }
            if let Some(milestone) = edit.milestone {
                self.set_milestone(repo, number, milestone)?;
            }
            if let Some(issue_type) = edit.issue_type {
                self.set_issue_type(repo, number, &issue_type)?;
            }
        }
        self.try_issue_fields(IssueRef { repo, number }, &edit.fields)?;
        match edit.state {
            Some(NewState::Open) => self.reopen_issue(repo, number),
            Some(NewState::Closed(closing)) => self.close_issue_as(repo, number, closing),
            None => Ok(()),
        }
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
        let issue = Issue {
            number,
            title,
            post,
            is_pull,
            closed: None,
            state_reason: None,
            duplicate_of: None,
            issue_type: None,
            fields: Default::default(),
            suggestions: Vec::new(),
            lock: None,
            links: Vec::new(),
            pinned_comment: None,
            labels: Vec::new(),
            assignees: Vec::new(),
            milestone: None,
            comments: imbl::Vector::new(),
            timeline: Vec::new(),
        };
        repo.issues.insert(issue);
        Ok(number)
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
