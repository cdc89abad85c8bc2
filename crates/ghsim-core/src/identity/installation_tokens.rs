//! What an App does with its JWT.

use super::{App, Grant, Installation, Level, Permission, Permissions, Token};
use crate::{Error, ErrorKind, Id, Result, Tx};

const LIFETIME_SECONDS: i64 = 3600;

/// `None` asks for all that the installation has.
#[derive(Clone, Debug, Default)]
pub struct Narrowing {
    pub repos: Option<Vec<Id>>,
    pub permissions: Option<Permissions>,
}

impl Tx {
    /// The App whose JWT the caller holds.
    pub fn own_app(&self) -> Result<&App> {
        match *self.actor.grant {
            Grant::App { app } => self.world.app(app),
            _ => {
                Err(Error::new(ErrorKind::Unauthenticated, "A JSON web token could not be decoded"))
            }
        }
    }

    pub fn own_installations(&self) -> Result<impl Iterator<Item = &Installation>> {
        let app = self.own_app()?.id;
        Ok(self.world.identities.installations.values().filter(move |found| found.app == app))
    }

    pub fn own_installation(
        &self,
        wanted: impl Fn(&Installation) -> bool,
    ) -> Result<&Installation> {
        self.own_installations()?.find(|found| wanted(found)).ok_or_else(Error::not_found)
    }

    pub fn mint_installation_token(
        &mut self,
        installation: Id,
        narrowing: Narrowing,
        secret: String,
    ) -> Result<Token> {
        let (app, installation) =
            (self.own_app()?, self.own_installation(|found| found.id == installation)?);
        let is_covered =
            |repo: &Id| self.world.repo(*repo).is_ok_and(|repo| installation.covers(repo));
        if !narrowing.repos.iter().flatten().all(is_covered) {
            return Err(Error::inaccessible_repository());
        }
        let mut held = app.permissions.clone();
        held.entry(Permission::Metadata).or_insert(Level::Read);
        let mut permissions =
            narrowing.permissions.filter(|asked| !asked.is_empty()).unwrap_or_else(|| held.clone());
        if permissions.iter().any(|(permission, level)| held.get(permission) < Some(level)) {
            return Err(Error::ungranted_permission());
        }
        permissions.entry(Permission::Metadata).or_insert(Level::Read);

        let grant = Grant::Installation {
            app: app.id,
            installation: Some(installation.id),
            repos: narrowing.repos,
            permissions,
        };
        let expires = Some(self.world.lapsed(self.real_now).saturating_add(LIFETIME_SECONDS));
        let token = Token { expires, ..Token::new(app.token_name(), app.bot, grant) };
        self.world.identities.tokens.insert(secret, token.clone());
        Ok(token)
    }

    pub fn revoke_installation_token(&mut self, secret: &str) -> Result<()> {
        self.require_installation()?;
        self.world.identities.tokens.remove(secret);
        Ok(())
    }

    pub fn require_installation(&self) -> Result<()> {
        self.me()?;
        match *self.actor.grant {
            Grant::Installation { .. } => Ok(()),
            _ => Err(Error::new(
                ErrorKind::Forbidden,
                "This endpoint requires an installation access token.",
            )),
        }
    }
}

impl Error {
    pub fn inaccessible_repository() -> Self {
        Self::invalid(
            "There is at least one repository that does not exist or is not accessible to the parent installation.",
        )
    }

    pub fn ungranted_permission() -> Self {
        Self::invalid("The permissions requested are not granted to this installation.")
    }
}
