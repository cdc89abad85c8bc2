//! Who exists, how they prove it, and what they may do.

mod access;
mod accounts;
mod apps;
mod installation_tokens;
mod membership;
mod permissions;
mod quotas;
mod tokens;
mod users;

use serde::{Deserialize, Serialize};

pub use access::{Association, Role};
pub use accounts::{ACTIONS_BOT, Account, AccountKind, GHOST, OrgRole, Profile, Team, WEB_FLOW};
pub use apps::{ACTIONS_APP, App, Installation, NewApp};
pub use installation_tokens::Narrowing;
pub use permissions::{ALL_SCOPES, Level, Permission, Permissions};
pub use quotas::{Quota, Quotas, Resource};
pub use tokens::{Actor, Grant, Origin, Token};

use crate::{Id, Table};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Identities {
    pub accounts: Table<Id, Account>,
    pub teams: Table<Id, Team>,
    pub apps: Table<Id, App>,
    pub installations: Table<Id, Installation>,
    /// By their secret value.
    pub tokens: Table<String, Token>,
    pub quotas: Quotas,
    /// The memberships that anyone may know of, as organization and user.
    pub public_members: imbl::OrdSet<(Id, Id)>,
    /// Logins in lower case.
    logins: imbl::OrdMap<String, Id>,
}

impl Identities {
    pub(crate) fn built_in() -> Self {
        let mut identities = Self::default();
        for account in accounts::built_in() {
            identities.add(account);
        }
        identities.apps.insert(ACTIONS_APP, apps::github_actions());
        identities
    }

    fn add(&mut self, account: Account) {
        self.logins.insert(account.login.to_lowercase(), account.id);
        self.accounts.insert(account.id, account);
    }
}
