use std::{collections::BTreeMap, sync::LazyLock};

use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::Role;
use crate::{Error, Id, Result, Time, Tx, World, actions::OrgVaults};

// These have the ids that they have on GitHub, since scripts hard-code them in email addresses.
/// Stands in for a deleted account.
pub const GHOST: Id = 10_137;
/// Commits what is merged or edited on the site.
pub const WEB_FLOW: Id = 19_864_447;
pub const ACTIONS_BOT: Id = 41_898_282;
pub(super) const GITHUB_ORG: Id = 9_919;

static GHOST_ACCOUNT: LazyLock<Account> = LazyLock::new(|| {
    let profile = Profile { name: Some("Deleted user".into()), ..Profile::default() };
    Account { profile, ..Account::new(GHOST, "ghost", AccountKind::User, Time::default()) }
});

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Account {
    pub id: Id,
    /// A bot's ends in `[bot]`.
    pub login: String,
    pub kind: AccountKind,
    pub profile: Profile,
    pub created: Time,
    /// An organization's.
    pub members: BTreeMap<Id, OrgRole>,
    #[serde(default)]
    pub vaults: OrgVaults,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr)]
pub enum AccountKind {
    User,
    Organization,
    Bot,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Profile {
    pub name: Option<String>,
    pub email: Option<String>,
    pub bio: Option<String>,
    pub company: Option<String>,
    pub location: Option<String>,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema, IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum OrgRole {
    Member,
    Admin,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Team {
    pub id: Id,
    pub org: Id,
    pub name: String,
    pub slug: String,
    pub members: Vec<Id>,
    pub repos: BTreeMap<Id, Role>,
    pub created: Time,
}

impl Account {
    pub(super) fn new(id: Id, login: &str, kind: AccountKind, created: Time) -> Self {
        let (profile, members, vaults) = Default::default();
        Self { id, login: login.into(), kind, profile, created, members, vaults }
    }

    /// The name in its commits.
    pub fn commit_name(&self) -> &str {
        self.profile.name.as_deref().unwrap_or(&self.login)
    }

    /// The address in its commits.
    pub fn commit_email(&self) -> String {
        let private = || format!("{}+{}@users.noreply.github.com", self.id, self.login);
        self.profile.email.clone().unwrap_or_else(private)
    }
}

pub(super) fn built_in() -> [Account; 4] {
    let account = |id, login, kind| Account::new(id, login, kind, Time::default());
    let (name, email) = (Some("GitHub".into()), Some("noreply@github.com".into()));
    let profile = Profile { name, email, ..Profile::default() };
    [
        GHOST_ACCOUNT.clone(),
        Account { profile, ..account(WEB_FLOW, "web-flow", AccountKind::User) },
        account(ACTIONS_BOT, "github-actions[bot]", AccountKind::Bot),
        account(GITHUB_ORG, "github", AccountKind::Organization),
    ]
}

impl World {
    /// The account, or the ghost if it is gone.
    pub fn account(&self, id: Id) -> &Account {
        self.identities.accounts.get(&id).unwrap_or(&GHOST_ACCOUNT)
    }

    pub fn account_named(&self, login: &str) -> Option<&Account> {
        self.identities.logins.get(&login.to_lowercase()).map(|id| self.account(*id))
    }

    /// Whom GitHub credits with a commit that bears this address.
    pub fn account_with_email(&self, email: &str) -> Option<&Account> {
        if let Some(user) = email.strip_suffix("@users.noreply.github.com") {
            return self.account_named(user.split_once('+').map_or(user, |(_, login)| login));
        }
        let has_it = |own: &String| own.eq_ignore_ascii_case(email);
        self.identities.accounts.values().find(|a| a.profile.email.as_ref().is_some_and(has_it))
    }

    pub fn team_named(&self, org: Id, slug: &str) -> Option<&Team> {
        self.identities.teams.values().find(|t| t.org == org && t.slug.eq_ignore_ascii_case(slug))
    }
}

/// Accounts have no API that makes them, so only a seed calls these.
impl Tx {
    pub fn create_account(
        &mut self,
        login: &str,
        kind: AccountKind,
        profile: Profile,
    ) -> Result<Id> {
        let name = if kind == AccountKind::Bot { login.trim_end_matches("[bot]") } else { login };
        if !is_valid_login(name) {
            let rule =
                "A login has at most 39 letters, digits and hyphens, and starts with no hyphen";
            return Err(Error::field("User", "login", "invalid").saying(rule));
        }
        if self.world.account_named(login).is_some() {
            return Err(Error::field("User", "login", "already_exists"));
        }
        let id = self.world.new_small_id();
        self.world.identities.add(Account { profile, ..Account::new(id, login, kind, self.now) });
        if kind == AccountKind::Organization {
            self.create_default_issue_types(id)?;
        }
        Ok(id)
    }

    pub fn add_member(&mut self, org: Id, user: Id, role: OrgRole) -> Result<()> {
        let org = self.world.identities.accounts.get_mut(&org).ok_or_else(Error::not_found)?;
        org.members.insert(user, role);
        Ok(())
    }

    /// Those of `members` who are not in the organization join it.
    pub fn create_team(&mut self, org: Id, name: &str, members: Vec<Id>) -> Result<Id> {
        let slug = slug_of(name);
        if self.world.team_named(org, &slug).is_some() {
            return Err(Error::field("Team", "name", "already_exists"));
        }
        for member in &members {
            if !self.world.account(org).members.contains_key(member) {
                self.add_member(org, *member, OrgRole::Member)?;
            }
        }
        let (id, name, created) = (self.world.new_small_id(), name.into(), self.now);
        let team = Team { id, org, name, slug, members, repos: BTreeMap::new(), created };
        self.world.identities.teams.insert(id, team);
        Ok(id)
    }

    pub fn grant_team(&mut self, team: Id, repo: Id, role: Role) -> Result<()> {
        let team = self.world.identities.teams.get_mut(&team).ok_or_else(Error::not_found)?;
        team.repos.insert(repo, role);
        Ok(())
    }
}

/// Each run of other characters between words is one hyphen.
fn slug_of(name: &str) -> String {
    let words = name.split(|c: char| !c.is_alphanumeric() && c != '_');
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-").to_lowercase()
}

fn is_valid_login(login: &str) -> bool {
    (1..=39).contains(&login.len())
        && !login.starts_with('-')
        && login.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
}
