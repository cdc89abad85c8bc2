//! What only a user can ask, with a token of their own or through an App that acts for them.

use super::{App, Installation, Level, Permission};
use crate::{Error, ErrorKind, Id, Result, Tx, repos::Repo};

impl Tx {
    /// The App for which the caller's user access token was made.
    pub fn authorized_app(&self) -> Option<Id> {
        self.world.token_named(self.actor.origin.token.as_deref()?)?.1.authorized_app
    }

    /// Requires a user, where an App has no "me".
    pub fn require_user(&self) -> Result<Id> {
        let me = self.me()?;
        if self.actor.app().is_some() { Err(self.token_refusal()) } else { Ok(me) }
    }

    pub fn own_email(&self) -> Result<String> {
        let me = self.require_user()?;
        if !self.token_holds(Permission::Emails, Level::Read, &["user", "user:email"]) {
            return Err(self.token_refusal());
        }
        Ok(self.world.account(me).commit_email())
    }

    /// The App that acts for the caller, and its installations in which the caller has a repository.
    pub fn users_installations(&self) -> Result<(&App, Vec<&Installation>)> {
        self.me()?;
        let message = "You must authenticate with an access token authorized to a GitHub App in order to list installations";
        let app = self.authorized_app().ok_or_else(|| Error::new(ErrorKind::Denied, message))?;
        let all = self.world.identities.installations.values();
        let found = all.filter(|found| self.users_repos(found.id).is_ok());
        Ok((self.world.app(app)?, found.collect()))
    }

    /// Those of an installation's repositories in which the caller has a role. There must be one.
    pub fn users_repos(&self, installation: Id) -> Result<Vec<&Repo>> {
        self.require_user()?;
        let found = self.world.identities.installations.get(&installation);
        let found = found.filter(|found| self.authorized_app().is_none_or(|app| app == found.app));
        let found = found.ok_or_else(Error::not_found)?;
        let is_theirs =
            |repo: &&Repo| found.covers(repo) && self.role(repo).is_some() && self.can_see(repo);
        let repos: Vec<_> = self.world.repos.all().filter(is_theirs).collect();
        if repos.is_empty() { Err(Error::not_found()) } else { Ok(repos) }
    }
}
