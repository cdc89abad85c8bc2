use super::{Happening, IssueAction};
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
}

impl Tx {
    pub fn add_assignees(&mut self, repo: Id, number: Number, users: &[Id]) -> Result<()> {
        self.require_on_issue(repo, number, Role::Triage)?;
        let actions = self.attach_assignees(repo, number, users)?;
        self.emit_issue_all(repo, number, actions)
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

    pub fn set_assignees(&mut self, repo: Id, number: Number, users: &[Id]) -> Result<()> {
        let current = self.issue(repo, number)?.assignees.iter().copied();
        self.remove_assignees(
            repo,
            number,
            &current.filter(|user| !users.contains(user)).collect::<Vec<_>>(),
        )?;
        self.add_assignees(repo, number, users)
    }

    pub(super) fn attach_assignees(
        &mut self,
        repo: Id,
        number: Number,
        users: &[Id],
    ) -> Result<Vec<IssueAction>> {
        let mut actions = Vec::new();
        for &user in users {
            let assignees = &self.issue(repo, number)?.assignees;
            if assignees.contains(&user) {
                continue;
            }
            let may_be =
                self.is_seeding() || self.world.is_assignable(self.world.repo(repo)?, user);
            if !may_be || assignees.len() == MAX_ASSIGNEES {
                return Err(Error::field("Issue", "assignees", "invalid"));
            }
            self.issue_mut(repo, number)?.assignees.push(user);
            self.record(repo, number, Happening::Assigned { user })?;
            actions.push(IssueAction::Assigned(user));
        }
        Ok(actions)
    }
}
