//! Who belongs where, and who may know of it. A membership is private unless a seed says otherwise.

use std::collections::BTreeSet;

use super::{Account, AccountKind, Grant, Level, OrgRole, Permission, Role, Team};
use crate::{Error, Id, Result, Tx, World, repos::Repo};

impl World {
    pub fn org_named(&self, login: &str) -> Option<&Account> {
        self.account_named(login).filter(|account| account.kind == AccountKind::Organization)
    }

    pub fn is_org_admin(&self, org: Id, user: Id) -> bool {
        self.account(org).members.get(&user) == Some(&OrgRole::Admin)
    }

    pub fn is_public_member(&self, org: Id, user: Id) -> bool {
        self.identities.public_members.contains(&(org, user))
    }

    pub fn teams_of(&self, org: Id) -> impl Iterator<Item = &Team> {
        self.identities.teams.values().filter(move |team| team.org == org)
    }

    /// All who have a role in the repository, by whichever way.
    pub fn collaborators(&self, repo: &Repo) -> Vec<(Id, Role)> {
        let owner = self.account(repo.owner);
        let own = (owner.kind == AccountKind::User).then_some(&owner.id);
        let users: BTreeSet<_> =
            owner.members.keys().chain(repo.collaborators.keys()).chain(own).collect();
        users.into_iter().filter_map(|user| Some((*user, self.role(*user, repo)?))).collect()
    }
}

impl Tx {
    pub fn has_scope(&self, any_of: &[&str]) -> bool {
        matches!(&*self.actor.grant, Grant::Classic { scopes } if scopes.iter().any(|own| any_of.contains(&&**own)))
    }

    /// Whether the credential has a permission that is about no one repository.
    pub fn token_holds(&self, permission: Permission, level: Level, scopes: &[&str]) -> bool {
        match &*self.actor.grant {
            Grant::Unchecked => true,
            Grant::FineGrained { permissions, .. } | Grant::Installation { permissions, .. } => {
                permissions.get(&permission) >= Some(&level)
            }
            _ => self.has_scope(scopes),
        }
    }

    /// Whether the caller is a member of the organization, or an App installed on it.
    pub fn is_inside(&self, org: Id) -> bool {
        match &*self.actor.grant {
            Grant::Unchecked => true,
            Grant::Installation { repos: Some(repos), .. } => {
                repos.iter().any(|repo| self.world.repo(*repo).is_ok_and(|repo| repo.owner == org))
            }
            Grant::Installation { app, installation, .. } => {
                self.world.identities.installations.values().any(|found| {
                    (found.app, found.account) == (*app, org)
                        && installation.is_none_or(|id| id == found.id)
                })
            }
            _ => self
                .actor
                .account
                .is_some_and(|me| self.world.account(org).members.contains_key(&me)),
        }
    }

    /// Whether the caller is an owner of the organization, or an App installed on it.
    pub(crate) fn administers(&self, org: Id) -> bool {
        self.actor.is_unchecked()
            || self.actor.account.is_some_and(|me| self.world.is_org_admin(org, me))
            || (self.actor.app().is_some() && self.is_inside(org))
    }

    /// Whether the user is a member, and the caller may know it.
    pub fn sees_member(&self, org: &Account, user: Id) -> bool {
        org.members.contains_key(&user)
            && (self.world.is_public_member(org.id, user) || self.can_see_members(org.id))
    }

    /// An outsider sees none. An insider whose token lacks the permission is refused.
    pub fn visible_teams(&self, org: Id) -> Result<impl Iterator<Item = &Team>> {
        let is_inside = self.is_inside(org);
        if is_inside {
            self.require_members(org)?;
        }
        Ok(self.world.teams_of(org).filter(move |_| is_inside))
    }

    /// The teams that have a role in the repository. Of outsiders, only its admins may know them.
    pub fn teams_on(&self, repo: &Repo) -> Result<Vec<(&Team, Role)>> {
        if !self.is_inside(repo.owner) && !self.has_role(repo, Role::Admin) {
            return Err(Error::not_found());
        }
        let teams = self.world.teams_of(repo.owner);
        Ok(teams.filter_map(|team| Some((team, *team.repos.get(&repo.id)?))).collect())
    }

    pub fn can_see_collaborators(&self, repo: &Repo) -> bool {
        self.has_role(repo, Role::Write)
    }

    pub fn can_see_members(&self, org: Id) -> bool {
        self.require_members(org).is_ok()
    }

    /// Requires the right to see an organization's members and teams.
    pub fn require_members(&self, org: Id) -> Result<()> {
        if !self.is_inside(org) {
            self.me()?;
            return Err(Error::not_found());
        }
        let scopes = ["admin:org", "write:org", "read:org", "repo"];
        if self.token_holds(Permission::Members, Level::Read, &scopes) {
            Ok(())
        } else {
            Err(self.token_refusal())
        }
    }
}
