use serde::{Deserialize, Serialize};

use super::{
    ACTIONS_BOT, AccountKind, Level, Permission, Permissions, Profile, accounts::GITHUB_ORG,
};
use crate::{Error, Id, Result, Time, Tx, World, repos::Repo};

/// The App behind `GITHUB_TOKEN` and the check runs of workflows. It has GitHub's own id.
pub const ACTIONS_APP: Id = 15_368;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct App {
    pub id: Id,
    pub slug: String,
    pub name: String,
    pub owner: Id,
    /// The account in whose name its installations act.
    pub bot: Id,
    pub permissions: Permissions,
    /// PKCS#1 DER, against which its JWTs are checked.
    pub public_key: Option<Vec<u8>>,
    pub created: Time,
}

pub struct NewApp {
    pub slug: String,
    pub owner: Id,
    pub permissions: Permissions,
    pub public_key: Option<Vec<u8>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Installation {
    pub id: Id,
    pub app: Id,
    pub account: Id,
    /// `None` is all of the account's.
    pub repos: Option<Vec<Id>>,
    pub created: Time,
}

impl App {
    /// What the call log calls the tokens of its installations.
    pub fn token_name(&self) -> String {
        format!("{}-installation", self.slug)
    }
}

impl Installation {
    pub fn covers(&self, repo: &Repo) -> bool {
        self.account == repo.owner && self.repos.as_ref().is_none_or(|ids| ids.contains(&repo.id))
    }
}

pub(super) fn github_actions() -> App {
    App {
        id: ACTIONS_APP,
        slug: "github-actions".into(),
        name: "GitHub Actions".into(),
        owner: GITHUB_ORG,
        bot: ACTIONS_BOT,
        permissions: Permission::OF_JOBS.iter().map(|name| (*name, Level::Write)).collect(),
        public_key: None,
        created: Time::default(),
    }
}

impl World {
    pub fn app(&self, id: Id) -> Result<&App> {
        self.identities.apps.get(&id).ok_or_else(Error::not_found)
    }

    pub fn app_named(&self, slug: &str) -> Option<&App> {
        self.identities.apps.values().find(|app| app.slug.eq_ignore_ascii_case(slug))
    }

    /// The App that acts as this account.
    pub fn app_of(&self, bot: Id) -> Option<&App> {
        self.identities.apps.values().find(|app| app.bot == bot)
    }

    pub fn installation_on(&self, app: Id, repo: &Repo) -> Option<&Installation> {
        self.identities.installations.values().find(|found| found.app == app && found.covers(repo))
    }
}

/// Apps are registered and installed on the site, so only a seed calls these.
impl Tx {
    pub fn create_app(&mut self, new: NewApp) -> Result<Id> {
        let NewApp { slug, owner, permissions, public_key } = new;
        let bot =
            self.create_account(&format!("{slug}[bot]"), AccountKind::Bot, Profile::default())?;
        let (id, name, created) = (self.world.new_small_id(), slug.clone(), self.now);
        let app = App { id, slug, name, owner, bot, permissions, public_key, created };
        self.world.identities.apps.insert(id, app);
        Ok(id)
    }

    pub fn install_app(&mut self, app: Id, account: Id, repos: Option<Vec<Id>>) -> Id {
        let id = self.world.new_small_id();
        let installation = Installation { id, app, account, repos, created: self.now };
        self.world.identities.installations.insert(id, installation);
        id
    }
}
