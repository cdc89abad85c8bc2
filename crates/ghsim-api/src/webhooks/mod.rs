//! Events as GitHub's webhook payloads, rendered from the world that each event carries.
//!
//! Every change is matched by name, so that a new one has to say what GitHub sends for it.

mod alerts;
mod ci;
mod deployments;
mod discussions;
mod hooks;
mod issues;
mod outbox;
mod projects;
mod protection;
mod pulls;
mod refs;
mod repos;
mod stars;

use ghsim_core::{Change, Event, Id, World, hooks::Hook, identity::AccountKind, repos::Repo};
use ghsim_spec::ApiVersion;
use serde_json::Value;

pub use outbox::{Letter, Outbox, announced};

use crate::{
    Site,
    json::{Formats, Json, Scalar, Scene},
    views,
};

/// What GitHub sends for an event. Nothing is rendered until the payload is asked for.
struct Webhook<'e> {
    /// The `X-GitHub-Event` header.
    name: &'static str,
    action: Option<&'e str>,
    audience: Audience<'e>,
    /// Puts the keys that are its own.
    keys: Box<dyn Fn(&mut Json) + 'e>,
}

#[derive(Clone, Copy)]
enum Audience<'e> {
    Subscribers,
    /// It asks this App to run its checks, whether or not the App has subscribed.
    App(Id),
    Hook(&'e Hook),
}

/// What `github.event` holds. It is null where GitHub has no webhook.
pub fn payload_for_workflows(event: &Event) -> Value {
    let Some(webhook) = Webhook::all_of(event).into_iter().next() else { return Value::Null };
    let mut payload = webhook.payload(event);
    if webhook.name == "push" {
        refs::drop_file_lists(&mut payload);
    }
    payload
}

/// `repository`, and `organization` if one owns it.
pub fn surroundings(world: &World, repo: &Repo) -> Value {
    render(world, &|out| place(out, repo))
}

impl<'e> Webhook<'e> {
    /// Most events have one, and those that GitHub keeps to itself have none.
    fn all_of(event: &'e Event) -> Vec<Self> {
        let Ok(repo) = event.world.repo(event.repo) else {
            return match &event.change {
                Change::Hook(change) => hooks::of(event, change).into_iter().collect(),
                Change::Project(change) => projects::of(event, change).into_iter().collect(),
                _ => Vec::new(),
            };
        };
        let one = match &event.change {
            Change::Repo(change) => return repos::repository(repo, change),
            Change::Personal(change) => return stars::of(event, change),
            Change::Ref(change) => refs::of(event, repo, change),
            Change::Release(change) => repos::release(repo, change),
            Change::Issue(change) => issues::of(&event.world, repo, change),
            Change::Label(change) => Some(issues::label(repo, change)),
            Change::Milestone(change) => Some(issues::milestone(repo, change)),
            Change::Discussion(change) => discussions::of(repo, change),
            Change::Alert(change) => alerts::of(repo, change),
            Change::Project(change) => projects::of(event, change),
            Change::Pull(change) => pulls::of(event, repo, change),
            Change::Protection(change) => protection::of(repo, change),
            Change::Check(change) => ci::check(repo, change),
            Change::Run(change) => ci::run(repo, change),
            Change::Deployment(change) => deployments::of(repo, change),
            Change::Hook(change) => hooks::of(event, change),
            Change::Store(_) => None,
        };
        one.into_iter().collect()
    }

    /// Without `installation`, which depends on who receives it.
    fn payload(&self, event: &Event) -> Value {
        let mut payload = render(&event.world, &|out| {
            if let Some(action) = self.action {
                out.put("action", action);
            }
            (self.keys)(out);
            match event.world.repo(event.repo) {
                Ok(repo) => place(out, repo),
                Err(_) => organization(out, event.repo),
            }
            out.object("sender", |out| views::simple_user(out, event.actor));
        });
        if self.name == "push" {
            refs::restyle_repository(event, &mut payload);
        }
        payload
    }

    fn new(name: &'static str, action: &'e str) -> Self {
        Self { action: Some(action), ..Self::without_action(name) }
    }

    fn without_action(name: &'static str) -> Self {
        Self { name, action: None, audience: Audience::Subscribers, keys: Box::new(|_| {}) }
    }

    fn with(self, more: impl Fn(&mut Json) + 'e) -> Self {
        let earlier = self.keys;
        let keys = move |out: &mut Json| {
            earlier(out);
            more(out);
        };
        Self { keys: Box::new(keys), ..self }
    }

    fn with_object(self, key: &'static str, view: impl Fn(&mut Json) + 'e) -> Self {
        self.with(move |out| out.object(key, &view))
    }

    /// A text that is given has changed.
    fn with_former_texts(self, title: &'e Option<String>, body: &'e Option<String>) -> Self {
        self.with_object("changes", move |out| {
            for (key, before) in [("title", title), ("body", body)] {
                if let Some(before) = before {
                    former(out, key, before);
                }
            }
        })
    }

    fn with_former_body(self, body: &'e str) -> Self {
        self.with_object("changes", move |out| former(out, "body", body))
    }
}

/// Webhooks have no API version, and keep the shapes of the oldest.
fn render(world: &World, view: &dyn Fn(&mut Json)) -> Value {
    let (site, version) = (&Site::github(), ApiVersion::default());
    let scene = Scene { world, site, version, viewer: None, formats: Formats::Raw };
    serde_json::from_slice(&scene.object(view)).unwrap_or_default()
}

fn place(out: &mut Json, repo: &Repo) {
    out.object("repository", |out| views::repository(out, repo));
    organization(out, repo.owner);
}

fn organization(out: &mut Json, owner: Id) {
    let owner = out.world().account(owner);
    if owner.kind == AccountKind::Organization {
        out.object("organization", |out| views::organization_simple(out, owner));
    }
}

/// An entry of `changes`.
fn former(out: &mut Json, key: &'static str, value: impl Scalar) {
    out.object(key, |out| out.put("from", value));
}

fn former_if_changed<T: Scalar + PartialEq>(out: &mut Json, key: &'static str, before: T, now: T) {
    if before != now {
        former(out, key, before);
    }
}

/// For a text whose absence is reported as an empty one.
fn former_text(out: &mut Json, key: &'static str, before: &Option<String>, now: &Option<String>) {
    let [before, now] = [before, now].map(|text| text.as_deref().unwrap_or_default());
    former_if_changed(out, key, before, now);
}
