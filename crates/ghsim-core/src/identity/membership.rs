//! Who belongs where, and who may know of it. A membership is private unless a seed says otherwise.

use std::collections::BTreeSet;

use super::{Account, AccountKind, Grant, Level, Permission, Role, Team};
use crate::{Error, Id, Result, Tx, World, repos::Repo};

impl World {
    pub fn org_named(&self, login: &str) -> Option<&Account> {
        self.account_named(login).filter(|account| account.kind == AccountKind::Organization)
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

    /// The App for which the caller's user access token was made.
    pub fn authorized_app(&self) -> Option<Id> {
        self.world.token_named(self.actor.origin.token.as_deref()?)?.1.authorized_app
    }

    /// Requires a user, where an App has no "me".
    pub fn require_user(&self) -> Result<Id> {
        let me = self.me()?;
        if self.actor.app().is_some() { Err(self.token_refusal()) } else { Ok(me) }
    }
}
