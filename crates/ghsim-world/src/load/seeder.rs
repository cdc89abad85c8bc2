//! What every section works with: the transaction, and names and times turned into core's.

use std::collections::{BTreeMap, HashSet};

use ghsim_core::identity::{AccountKind, GHOST, Grant, NewApp, Profile, Token};
use ghsim_core::repos::Repo;
use ghsim_core::{Clock, Id, Time, Tx, World};
use ghsim_git::Oid;
use ghsim_yaml::{Located, Place, Result, closest};
use jiff::Timestamp;

use super::random_token;
use crate::When;
use crate::blame::Blame;
use crate::lookup::repo_named;

/// 2020-01-01. Undated accounts, repositories and commits start here, whatever the day.
pub(super) const DAWN: Timestamp = Timestamp::constant(1_577_836_800, 0);

pub(super) struct Seeder {
    pub(super) tx: Tx,
    /// The world's `now`.
    pub(super) now: Time,
    /// When things that have no date of their own were set up.
    pub(super) dawn: Time,
    /// The viewer's user, who did whatever names no author.
    pub(super) viewer: Id,
    /// The logins under `users`.
    pub(super) declared: Vec<String>,
    /// The names of users and tokens, as they appear in `GH_SIM_TOKEN_<NAME>`.
    token_names: HashSet<String>,
    pub(super) shas: BTreeMap<String, Oid>,
    /// What `{{sha.ID}}` was filled with in this round.
    pub(super) earlier_shas: BTreeMap<String, Oid>,
    pub(super) imported_workflows: bool,
}

impl Seeder {
    pub(super) fn new(
        now: Option<&Located<When>>,
        real_now: Timestamp,
        earlier_shas: BTreeMap<String, Oid>,
    ) -> Result<Self> {
        if let Some(now) = now.filter(|now| now.seconds(real_now.as_second()) < 0) {
            return Err(now.error("this time is before 1970"));
        }
        let fixed =
            now.map(|now| Timestamp::from_second(now.seconds(real_now.as_second())).at(&now.place));
        let clock = fixed.transpose()?.map_or(Clock::REAL, Clock::fixed);
        let tx = Tx::seed(&World::new(clock), real_now);
        Ok(Self {
            now: tx.now,
            dawn: clock.read(DAWN).min(tx.now),
            tx,
            viewer: GHOST,
            declared: Vec::new(),
            token_names: HashSet::new(),
            shas: BTreeMap::new(),
            earlier_shas,
            imported_workflows: false,
        })
    }

    /// A time that may lie ahead, such as a due date.
    pub(super) fn time(&self, when: When) -> Time {
        let now = self.tx.world.clock.report(self.now).as_second();
        self.now.plus(when.seconds(now) - now)
    }

    /// The time at which something happened, if one is given.
    pub(super) fn past(&self, when: &Option<Located<When>>) -> Result<Option<Time>> {
        let Some(when) = when else { return Ok(None) };
        let time = self.time(when.value);
        if time > self.now {
            let error = when.error(format!(
                "this time is after the world's `now`, {}",
                self.tx.world.clock.report(self.now)
            ));
            return Err(error.with_hint("use an earlier time, such as `-2d`, or set a later `now`"));
        } else if time < Time::default() {
            return Err(when.error("this time is before 1970"));
        }
        Ok(Some(time))
    }

    /// What follows is done by `author`, by default the viewer's user.
    pub(super) fn act(&mut self, author: &Option<Located<String>>, at: Time) -> Result<Id> {
        let account = author.as_ref().map_or(Ok(self.viewer), |login| self.account(login))?;
        self.tx.act_as(account, at);
        Ok(account)
    }

    /// What follows is part of setting things up.
    pub(super) fn act_at_dawn(&mut self) {
        self.tx.act_as(self.viewer, self.dawn);
    }

    /// The user or bot of this name. An undeclared one is made, as an outsider.
    pub(super) fn account(&mut self, login: &Located<String>) -> Result<Id> {
        let (name, world) = (login.strip_prefix('@').unwrap_or(login), &self.tx.world);
        if let Some(account) = world.account_named(name) {
            if account.kind == AccountKind::Organization {
                return Err(
                    login.error(format!("`{name}` is an organization, where a user is needed"))
                );
            }
            return Ok(account.id);
        } else if let Some(app) = world.app_named(name) {
            return Ok(app.bot);
        }
        let (actor, now) = (self.tx.actor.clone(), self.tx.now);
        self.act_at_dawn();
        let made = match name.strip_suffix("[bot]") {
            Some(slug) => self.add_bot(slug, &login.place),
            None => self.add_user(&Located::new(name.into(), &login.place), Profile::default()),
        };
        (self.tx.actor, self.tx.now) = (actor, now);
        made
    }

    /// Like [`Seeder::account`], for one who is given rights: a slip would silently take them away.
    pub(super) fn grantee(&mut self, login: &Located<String>) -> Result<Id> {
        let is_new = self.tx.world.account_named(login).is_none() && !login.starts_with('@');
        let is_numbered = login.ends_with(|c: char| c.is_ascii_digit());
        if is_new
            && !is_numbered
            && let Some(likely) = closest(login, self.declared.iter().map(String::as_str))
        {
            let hint = format!("did you mean `{likely}`? If not, declare `{login}` under `users`");
            return Err(login.error(format!("unknown user `{login}`")).with_hint(hint));
        }
        self.account(login)
    }

    /// The user or organization of this name. An undeclared one is an organization of the viewer's.
    pub(super) fn owner(&mut self, login: &Located<String>) -> Result<Id> {
        if let Some(account) = self.tx.world.account_named(login) {
            return Ok(account.id);
        }
        super::accounts::Org::default().seed(self, login)
    }

    pub(super) fn add_user(&mut self, login: &Located<String>, profile: Profile) -> Result<Id> {
        let id = self.tx.create_account(login, AccountKind::User, profile).at(&login.place)?;
        self.add_token(
            random_token("ghp_"),
            Token::new(&login.value, id, Grant::every_scope()),
            &login.place,
        )?;
        Ok(id)
    }

    fn add_bot(&mut self, slug: &str, place: &Place) -> Result<Id> {
        let app = NewApp {
            slug: slug.into(),
            owner: GHOST,
            permissions: BTreeMap::new(),
            public_key: None,
        };
        let app = self.tx.create_app(app).at(place)?;
        Ok(self.tx.world.app(app).at(place)?.bot)
    }

    pub(super) fn add_token(&mut self, secret: String, token: Token, place: &Place) -> Result<()> {
        if !self.token_names.insert(token.name.to_uppercase().replace('-', "_")) {
            let error =
                place.error(format!("the name `{}` is taken by a user or token", token.name));
            return Err(error.with_hint("users and tokens share one namespace, so rename one"));
        }
        self.tx.world.identities.tokens.insert(secret, token);
        Ok(())
    }

    pub(super) fn repo(&self, id: Id) -> Result<&Repo> {
        self.tx.world.repo(id).at(&Place::default())
    }

    pub(super) fn repo_named(&self, name: &Located<String>) -> Result<&Repo> {
        repo_named(&self.tx.world, name)
    }

    /// Under an organization, a repository may go without its owner.
    pub(super) fn repo_of(&self, org: Id, name: &Located<String>) -> Result<Id> {
        let owner = &self.tx.world.account(org).login;
        let full = if name.contains('/') { name.value.clone() } else { format!("{owner}/{name}") };
        self.repo_named(&Located::new(full, &name.place)).map(|repo| repo.id)
    }
}
