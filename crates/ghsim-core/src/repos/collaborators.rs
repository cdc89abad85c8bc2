//! Who is let into a repository: at once, or by an invitation that they must accept.

use serde::{Deserialize, Serialize};

use super::{Repo, RepoChange};
use crate::{
    Error, ErrorKind, Id, Result, Time, Tx,
    identity::{AccountKind, Level, Permission, Role},
};

const INVITATION_LIFETIME: i64 = 7 * 24 * 60 * 60;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Invitation {
    pub id: Id,
    pub invitee: Id,
    pub inviter: Id,
    pub role: Role,
    pub created: Time,
}

impl Invitation {
    pub fn is_expired(&self, now: Time) -> bool {
        now.seconds_since(self.created) >= INVITATION_LIFETIME
    }
}

impl Repo {
    pub fn invitation(&self, id: Id) -> Result<&Invitation> {
        self.invitations.get(&id).ok_or_else(Error::not_found)
    }
}

impl Tx {
    /// Gives the role without asking the user.
    pub fn add_collaborator(&mut self, repo: Id, user: Id, role: Role) -> Result<()> {
        self.require_write(repo, Permission::Administration, Role::Admin)?;
        self.admit(repo, user, role)
    }

    /// Returns the invitation, unless the user already has access and so needs none.
    pub fn invite_collaborator(&mut self, repo: Id, user: Id, role: Role) -> Result<Option<Id>> {
        self.require_write(repo, Permission::Administration, Role::Admin)?;
        let stored = self.world.repo(repo)?;
        if user == stored.owner {
            return Err(Error::custom("Repository", "Repository owner cannot be a collaborator"));
        } else if self.world.account(user).kind != AccountKind::User {
            return Err(Error::custom("Repository", "Only users can be collaborators"));
        }
        let role = self.grantable(stored, role);
        if self.world.role(user, stored).is_some() {
            return self.admit(repo, user, role).map(|()| None);
        }
        let known = stored.invitations.values().find(|known| known.invitee == user);
        if let Some(known) = known {
            let id = known.id;
            if !known.is_expired(self.now) {
                return self.edit_invitation(repo, id, role).map(|()| Some(id));
            }
            self.repo_mut(repo)?.invitations.remove(&id);
        }
        let (id, inviter) = (self.world.new_small_id(), self.me()?);
        let invitation = Invitation { id, invitee: user, inviter, role, created: self.now };
        self.repo_mut(repo)?.invitations.insert(id, invitation.clone());
        self.emit(repo, RepoChange::Invitation { action: "created", invitation })?;
        Ok(Some(id))
    }

    pub fn edit_invitation(&mut self, repo: Id, id: Id, role: Role) -> Result<()> {
        self.require_write(repo, Permission::Administration, Role::Admin)?;
        let stored = self.world.repo(repo)?;
        let (known, role) = (stored.invitation(id)?, self.grantable(stored, role));
        if known.role == role {
            return Ok(());
        }
        let invitation = Invitation { role, ..known.clone() };
        self.repo_mut(repo)?.invitations.insert(id, invitation.clone());
        self.emit(repo, RepoChange::Invitation { action: "edited", invitation })
    }

    pub fn delete_invitation(&mut self, repo: Id, id: Id) -> Result<()> {
        self.require_write(repo, Permission::Administration, Role::Admin)?;
        self.end_invitation(repo, id, "deleted")
    }

    /// The actor's, with their repositories, which the actor may not see otherwise.
    pub fn own_invitations(&self, level: Level) -> Result<Vec<(&Repo, &Invitation)>> {
        let me = self.require_user()?;
        if !self.token_holds(
            Permission::Administration,
            level,
            &["repo", "public_repo", "repo:invite"],
        ) {
            return Err(self.token_refusal());
        }
        let all = self
            .world
            .repos
            .all()
            .flat_map(|repo| repo.invitations.values().map(move |one| (repo, one)));
        Ok(all.filter(|(_, invitation)| invitation.invitee == me).collect())
    }

    /// One that the actor has got, or may read as an admin.
    pub fn visible_invitation<'w>(&self, repo: &'w Repo, id: Id) -> Option<&'w Invitation> {
        let is_own = || {
            self.own_invitations(Level::Read)
                .is_ok_and(|all| all.iter().any(|(_, own)| own.id == id))
        };
        repo.invitations.get(&id).filter(|_| self.may_read_administration(repo) || is_own())
    }

    pub fn answer_invitation(&mut self, id: Id, accepts: bool) -> Result<()> {
        let own = self.own_invitations(Level::Write)?.into_iter().find(|(_, own)| own.id == id);
        let (repo, invitation) =
            own.map(|(repo, own)| (repo.id, own.clone())).ok_or_else(Error::not_found)?;
        if !accepts {
            return self.end_invitation(repo, id, "declined");
        } else if invitation.is_expired(self.now) {
            return Err(Error::new(ErrorKind::Conflict, "This invitation has expired"));
        }
        self.repo_mut(repo)?.invitations.remove(&id);
        self.admit(repo, invitation.invitee, invitation.role)
    }

    /// Anyone may leave. Who has no access left loses their assignments and private forks.
    pub fn remove_collaborator(&mut self, repo: Id, user: Id) -> Result<()> {
        let me = self.me()?;
        self.require_write(
            repo,
            Permission::Administration,
            if me == user { Role::Read } else { Role::Admin },
        )?;
        if self.repo_mut(repo)?.collaborators.remove(&user).is_none() {
            return Ok(());
        }
        self.emit(repo, RepoChange::MemberRemoved { user })?;
        self.in_consequence(me, |tx| tx.clear_up_after(repo, user))
    }

    fn clear_up_after(&mut self, repo: Id, user: Id) -> Result<()> {
        let stored = self.world.repo(repo)?.clone();
        for sent in stored.invitations.values().filter(|sent| sent.inviter == user) {
            self.end_invitation(repo, sent.id, "deleted")?;
        }
        if self.world.role(user, &stored).is_some() {
            return Ok(());
        }
        for number in &stored.issues.open {
            self.remove_assignees(repo, *number, &[user])?;
        }
        let forks =
            self.world.forks(repo).filter(|fork| fork.owner == user && stored.settings.private);
        forks
            .map(|fork| fork.id)
            .collect::<Vec<_>>()
            .into_iter()
            .try_for_each(|fork| self.delete_repo(fork))
    }

    fn admit(&mut self, repo: Id, user: Id, role: Role) -> Result<()> {
        match self.repo_mut(repo)?.collaborators.insert(user, role) {
            None => self.emit(repo, RepoChange::MemberAdded { user, role }),
            Some(before) if before == role => Ok(()),
            Some(before) => self.emit(repo, RepoChange::MemberEdited { user, before, role }),
        }
    }

    fn end_invitation(&mut self, repo: Id, id: Id, action: &'static str) -> Result<()> {
        let invitation =
            self.repo_mut(repo)?.invitations.remove(&id).ok_or_else(Error::not_found)?;
        self.emit(repo, RepoChange::Invitation { action, invitation })
    }

    /// A user's repository has only one kind of collaborator.
    fn grantable(&self, repo: &Repo, wanted: Role) -> Role {
        if self.world.account(repo.owner).kind == AccountKind::Organization {
            wanted
        } else {
            Role::Write
        }
    }
}
