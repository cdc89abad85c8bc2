use super::{Choice, Happening, Issue, IssueAction, IssueRef, Proposal};
use crate::{
    Error, Id, Number, Result, Tx, World,
    identity::{AccountKind, Role},
    repos::Repo,
};

const MAX_ASSIGNEES: usize = 10;

impl World {
    pub fn is_assignable(&self, repo: &Repo, user: Id) -> bool {
        self.account(user).kind == AccountKind::User && self.role(user, repo).is_some()
    }

    /// An outsider can be assigned where they take part.
    pub fn is_assignable_to(&self, repo: &Repo, issue: &Issue, user: Id) -> bool {
        let takes_part = || {
            issue.post.author == user
                || repo.comments_on(issue).any(|comment| comment.post.author == user)
        };
        self.is_assignable(repo, user)
            || (self.account(user).kind == AccountKind::User && takes_part())
    }

    /// By login.
    pub fn assignable_users(&self, repo: &Repo) -> Vec<Id> {
        let mut users: Vec<_> =
            self.collaborators(repo).into_iter().map(|(user, _)| user).collect();
        users.retain(|user| self.is_assignable(repo, *user));
        users.sort_by_cached_key(|user| self.account(*user).login.to_lowercase());
        users
    }

    /// Whom a login in `assignees` names.
    pub fn assignee_named(&self, login: &str) -> Result<Id> {
        self.account_named(login).map(|account| account.id).ok_or_else(unassignable)
    }
}

impl Tx {
    pub fn add_assignees(&mut self, repo: Id, number: Number, users: &[Id]) -> Result<()> {
        self.choose_assignees(repo, number, &Choice::all_plain(users))
    }

    pub fn choose_assignees(
        &mut self,
        repo: Id,
        number: Number,
        users: &[Choice<Id>],
    ) -> Result<()> {
        self.require_on_issue(repo, number, Role::Triage)?;
        let actions = self.attach_assignees(repo, number, users)?;
        self.emit_issue_all(repo, number, actions)
    }

    /// Passes in silence over whoever cannot be assigned, and over an actor who may not assign.
    pub fn try_assignees(&mut self, repo: Id, number: Number, users: &[Choice<Id>]) -> Result<()> {
        self.require_on_issue(repo, number, Role::Read)?;
        if !self.may_on_issue(repo, number, Role::Triage) {
            return Ok(());
        }
        let (stored, issue) = (self.world.repo(repo)?, self.issue(repo, number)?);
        let fit = users.iter().filter(|user| {
            !issue.assignees.contains(&user.value)
                && self.world.is_assignable_to(stored, issue, user.value)
        });
        let room = MAX_ASSIGNEES.saturating_sub(issue.assignees.len());
        self.choose_assignees(repo, number, &fit.take(room).cloned().collect::<Vec<_>>())
    }

    pub fn remove_assignees(&mut self, repo: Id, number: Number, users: &[Id]) -> Result<()> {
        self.require_on_issue(repo, number, Role::Triage)?;
        for &user in users {
            if self.issue(repo, number)?.assignees.contains(&user) {
                self.issue_mut(repo, number)?.assignees.retain(|other| *other != user);
                self.record(repo, number, Happening::Unassigned { user })?;
                self.emit_issue(repo, number, IssueAction::Unassigned(user))?;
            }
        }
        Ok(())
    }

    /// Passes in silence over an actor who may not assign.
    pub fn try_removing_assignees(&mut self, repo: Id, number: Number, users: &[Id]) -> Result<()> {
        self.require_on_issue(repo, number, Role::Read)?;
        if !self.may_on_issue(repo, number, Role::Triage) {
            return Ok(());
        }
        self.remove_assignees(repo, number, users)
    }

    pub fn set_assignees(&mut self, repo: Id, number: Number, users: &[Choice<Id>]) -> Result<()> {
        let mut dropped = self.issue(repo, number)?.assignees.clone();
        dropped.retain(|assignee| users.iter().all(|user| user.value != *assignee));
        self.remove_assignees(repo, number, &dropped)?;
        self.choose_assignees(repo, number, users)
    }

    pub(super) fn attach_assignees(
        &mut self,
        repo: Id,
        number: Number,
        users: &[Choice<Id>],
    ) -> Result<Vec<IssueAction>> {
        let mut actions = Vec::new();
        for &Choice { value: user, ref intent } in users {
            let issue = self.issue(repo, number)?;
            if issue.assignees.contains(&user) {
                continue;
            }
            let may_be = self.is_seeding()
                || self.world.is_assignable_to(self.world.repo(repo)?, issue, user);
            if !may_be || issue.assignees.len() == MAX_ASSIGNEES {
                return Err(unassignable());
            }
            if intent.suggest {
                self.suggest(IssueRef { repo, number }, Proposal::Assignee(user), intent)?;
                continue;
            }
            self.issue_mut(repo, number)?.assignees.push(user);
            self.record_with(repo, number, Happening::Assigned { user }, intent)?;
            actions.push(IssueAction::Assigned(user));
        }
        Ok(actions)
    }
}

fn unassignable() -> Error {
    Error::field("Issue", "assignees", "invalid")
}
