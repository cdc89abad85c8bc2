//! Where webhooks are sent, and what became of them.

mod audience;
mod deliveries;

use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr};

pub use deliveries::{Deliveries, Delivery, Message, Receipt};

use crate::{
    Effect, Error, ErrorKind, Event, Id, Result, Time, Tx, World,
    identity::{Level, Permission, Role},
};

const MAX_PER_EVENT: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum HookOwner {
    Repo(Id),
    Org(Id),
    App(Id),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hook {
    pub id: Id,
    pub owner: HookOwner,
    pub config: HookConfig,
    pub created: Time,
    pub updated: Time,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct HookConfig {
    pub url: String,
    pub secret: Option<String>,
    pub content_type: ContentType,
    pub insecure_ssl: bool,
    /// Event names, or `*`.
    pub events: Vec<String>,
    pub active: bool,
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    schemars::JsonSchema,
    EnumString,
    IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum ContentType {
    Json,
    Form,
}

/// The hook of an organization or an App is in no repository, so its event's `repo` names none.
#[derive(Clone, Debug)]
pub struct HookChange {
    /// As it is now, or was when it was deleted.
    pub hook: Box<Hook>,
    pub action: HookAction,
}

#[derive(Clone, Debug)]
pub enum HookAction {
    Created,
    Edited,
    Deleted,
    Pinged,
    /// It is to get the latest push.
    Tested,
    Redelivered(Box<Message>),
}

/// What the API assumes.
impl Default for HookConfig {
    fn default() -> Self {
        Self {
            url: String::new(),
            secret: None,
            content_type: ContentType::Form,
            insecure_ssl: false,
            events: vec!["push".into()],
            active: true,
        }
    }
}

impl HookOwner {
    pub fn id(self) -> Id {
        let (Self::Repo(id) | Self::Org(id) | Self::App(id)) = self;
        id
    }
}

impl World {
    pub fn hooks_of(&self, owner: HookOwner) -> impl Iterator<Item = &Hook> {
        self.hooks.values().filter(move |hook| hook.owner == owner)
    }
}

impl Tx {
    /// Requires the right to see or to change an owner's hooks.
    pub fn require_hooks(&self, owner: HookOwner, level: Level) -> Result<()> {
        if self.actor.is_unchecked() {
            return Ok(());
        }
        let (is_allowed, is_entitled) = match owner {
            HookOwner::App(app) => (true, self.own_app()?.id == app),
            HookOwner::Repo(repo) => {
                let repo = self.visible_repo(repo)?;
                let is_entitled = self.has_role(repo, Role::Admin) || self.actor.app().is_some();
                (self.token_allows(repo, Permission::RepositoryHooks, level), is_entitled)
            }
            HookOwner::Org(org) => (
                self.token_holds(Permission::OrganizationHooks, level, &["admin:org_hook"]),
                self.administers(org),
            ),
        };
        match (is_allowed, is_entitled) {
            (false, _) => Err(self.token_refusal()),
            (_, false) => Err(Error::new(ErrorKind::Concealed, "Not Found")),
            _ => Ok(()),
        }
    }

    pub fn hook(&self, owner: HookOwner, id: Id, level: Level) -> Result<&Hook> {
        self.require_hooks(owner, level)?;
        self.world.hooks.get(&id).filter(|hook| hook.owner == owner).ok_or_else(Error::not_found)
    }

    /// An active one is pinged at once.
    pub fn create_hook(&mut self, owner: HookOwner, config: HookConfig) -> Result<Id> {
        self.require_hooks(owner, Level::Write)?;
        let id = self.world.new_small_id();
        let hook = Hook { id, owner, config, created: self.now, updated: self.now };
        self.store_hook(&hook, HookAction::Created)?;
        if hook.config.active && !self.is_seeding() {
            self.in_consequence(self.me()?, |tx| tx.emit_hook(hook, HookAction::Pinged))?;
        }
        Ok(id)
    }

    pub fn edit_hook(&mut self, owner: HookOwner, id: Id, config: HookConfig) -> Result<()> {
        let before = self.hook(owner, id, Level::Write)?;
        if before.config == config {
            return Ok(());
        }
        self.store_hook(&Hook { config, updated: self.now, ..before.clone() }, HookAction::Edited)
    }

    pub fn delete_hook(&mut self, owner: HookOwner, id: Id) -> Result<()> {
        let hook = self.hook(owner, id, Level::Write)?.clone();
        self.world.hooks.remove(&id);
        self.world.deliveries.forget(id);
        self.emit_hook(hook, HookAction::Deleted)
    }

    pub fn ping_hook(&mut self, owner: HookOwner, id: Id) -> Result<()> {
        // Only in a repository is it enough to be able to read the hook.
        let level = if matches!(owner, HookOwner::Repo(_)) { Level::Read } else { Level::Write };
        self.emit_hook(self.hook(owner, id, level)?.clone(), HookAction::Pinged)
    }

    pub fn test_hook(&mut self, owner: HookOwner, id: Id) -> Result<()> {
        self.emit_hook(self.hook(owner, id, Level::Read)?.clone(), HookAction::Tested)
    }

    pub fn redeliver(&mut self, owner: HookOwner, id: Id, delivery: Id) -> Result<()> {
        let hook = self.hook(owner, id, Level::Write)?.clone();
        let message = self.delivery(id, delivery)?.message.clone();
        self.emit_hook(hook, HookAction::Redelivered(message.into()))
    }

    fn store_hook(&mut self, hook: &Hook, action: HookAction) -> Result<()> {
        let refusal = |why: String| Err(Error::custom("Hook", why));
        let HookConfig { url, events, .. } = &hook.config;
        let others = || self.world.hooks_of(hook.owner).filter(|other| other.id != hook.id);
        let is_twin = |other: &Hook| {
            other.config.url == *url
                && events.iter().any(|event| other.config.events.contains(event))
        };
        let is_crowded =
            |event: &&String| others().filter(|other| other.lists(event)).count() >= MAX_PER_EVENT;
        let host = url.strip_prefix("http://").or(url.strip_prefix("https://"));
        if url.is_empty() {
            return refusal("Config url cannot be blank".into());
        } else if host.is_none_or(|host| host.is_empty() || host.contains(char::is_whitespace)) {
            return refusal("Config url is not a valid http or https URL".into());
        } else if others().any(is_twin) {
            let place = if matches!(hook.owner, HookOwner::Repo(_)) {
                "repository"
            } else {
                "organization"
            };
            return refusal(format!("Hook already exists on this {place}"));
        } else if let Some(event) = events.iter().find(is_crowded) {
            return refusal(format!(
                "The \"{event}\" event cannot have more than {MAX_PER_EVENT} hooks"
            ));
        }
        self.world.hooks.insert(hook.id, hook.clone());
        self.emit_hook(hook.clone(), action)
    }

    fn emit_hook(&mut self, hook: Hook, action: HookAction) -> Result<()> {
        self.emit(hook.owner.id(), HookChange { hook: hook.into(), action })
    }
}

impl HookChange {
    pub(crate) fn effect(&self, _: &Event) -> Effect {
        let effect = match &self.action {
            HookAction::Created => Effect::new("hook.created"),
            HookAction::Edited => Effect::new("hook.edited"),
            HookAction::Deleted => Effect::new("meta.deleted"),
            HookAction::Pinged => Effect::new("ping"),
            HookAction::Tested => Effect::new("hook.tested"),
            HookAction::Redelivered(message) => {
                Effect::new("hook.redelivered").with("webhook", message.name())
            }
        };
        effect.with("hook", self.hook.id).with("events", self.hook.config.events.clone())
    }
}
