use std::sync::Arc;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{ALL_SCOPES, Permissions};
use crate::{Error, ErrorKind, Id, Result, World};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Token {
    /// What the world file and the call log call it. A user's own token has the user's login.
    pub name: String,
    pub account: Id,
    pub grant: Arc<Grant>,
    /// In seconds since the epoch, on the scale of [`World::lapsed`].
    pub expires: Option<i64>,
    /// The App that acts for a user with this token.
    #[serde(default)]
    pub authorized_app: Option<Id>,
    pub origin: Origin,
}

/// What a credential allows, before the account's own role is asked.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Grant {
    Anonymous,
    Classic {
        scopes: Vec<String>,
    },
    /// Without `repos`, all that the user can reach.
    FineGrained {
        repos: Option<Vec<Id>>,
        permissions: Permissions,
    },
    /// Without `repos`, all on which the App is installed.
    Installation {
        app: Id,
        installation: Option<Id>,
        repos: Option<Vec<Id>>,
        permissions: Permissions,
    },
    /// An App's JWT.
    App {
        app: Id,
    },
    /// A seed, or GitHub itself.
    Unchecked,
}

/// On whose behalf something is done. It stays with all that follows in consequence.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Origin {
    /// A step in which the world acts: outside faults, findings, quotas, lag and grading.
    pub world_step: bool,
    /// The run whose `GITHUB_TOKEN` this is.
    pub run: Option<Id>,
    /// The name of the token that was used.
    #[serde(skip)]
    pub token: Option<Arc<str>>,
}

#[derive(Clone, Debug)]
pub struct Actor {
    pub account: Option<Id>,
    pub grant: Arc<Grant>,
    pub origin: Origin,
}

impl Token {
    pub fn new(name: impl Into<String>, account: Id, grant: Grant) -> Self {
        Self {
            name: name.into(),
            account,
            grant: grant.into(),
            expires: None,
            authorized_app: None,
            origin: Origin::default(),
        }
    }

    pub fn actor(&self) -> Actor {
        let origin = Origin { token: Some(self.name.as_str().into()), ..self.origin.clone() };
        Actor { account: Some(self.account), grant: self.grant.clone(), origin }
    }
}

impl Grant {
    pub fn every_scope() -> Self {
        Self::Classic { scopes: ALL_SCOPES.iter().map(|scope| scope.to_string()).collect() }
    }
}

impl Actor {
    pub fn anonymous() -> Self {
        Self { account: None, grant: Grant::Anonymous.into(), origin: Origin::default() }
    }

    /// Acts in the account's name, with no question asked.
    pub fn unchecked(account: Id) -> Self {
        Self { account: Some(account), grant: Grant::Unchecked.into(), origin: Origin::default() }
    }

    pub fn is_unchecked(&self) -> bool {
        matches!(*self.grant, Grant::Unchecked)
    }

    /// The App, if this is its JWT or a token of one of its installations.
    pub fn app(&self) -> Option<Id> {
        match *self.grant {
            Grant::Installation { app, .. } | Grant::App { app } => Some(app),
            _ => None,
        }
    }

    pub(crate) fn standing_in_for(&self, account: Id) -> Self {
        Self { origin: self.origin.clone(), ..Self::unchecked(account) }
    }
}

impl World {
    pub fn authenticate(&self, secret: &str, real_now: Timestamp) -> Result<&Token> {
        let token = self.identities.tokens.get(secret);
        token
            .filter(|token| token.expires.is_none_or(|expires| self.lapsed(real_now) < expires))
            .ok_or_else(|| Error::new(ErrorKind::Unauthenticated, "Bad credentials"))
    }

    /// The secret and the token that the world file calls `name`.
    pub fn token_named(&self, name: &str) -> Option<(&String, &Token)> {
        self.identities.tokens.iter().find(|(_, token)| token.name.eq_ignore_ascii_case(name))
    }

    /// The secrets and tokens of the world file, without those that were minted since.
    pub fn declared_tokens(&self) -> impl Iterator<Item = (&String, &Token)> {
        let is_minted = |token: &Token| {
            let mut apps = self.identities.apps.values();
            token.origin != Origin::default()
                || token.expires.is_some() && apps.any(|app| app.token_name() == token.name)
        };
        self.identities.tokens.iter().filter(move |(_, token)| !is_minted(token))
    }

    /// Real time plus all that `advance` skipped, in seconds: the scale on which things expire.
    pub fn lapsed(&self, real_now: Timestamp) -> i64 {
        real_now.as_second().saturating_add(self.advanced)
    }
}
