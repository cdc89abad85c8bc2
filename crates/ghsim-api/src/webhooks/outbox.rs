//! From the events of a transaction to a message for each hook that gets one.

use ghsim_core::{
    Change, Event,
    hooks::{Hook, HookAction, HookChange, Message},
    repos::RefChange,
};
use serde_json::{Value, json};

use super::{Audience, Webhook};
use crate::{Finding, FindingKind, audit, node_id};

const MAX_PAYLOAD: usize = 25 << 20;
const MAX_TAGS: usize = 3;

#[derive(Default)]
pub struct Outbox {
    pub letters: Vec<Letter>,
    /// Under the audit, the payloads that break GitHub's schemas.
    pub findings: Vec<Finding>,
}

#[derive(Clone)]
pub struct Letter {
    pub hook: Hook,
    pub message: Message,
    pub redelivery: bool,
}

impl Outbox {
    pub fn of(events: &[Event], new_guid: &dyn Fn() -> String) -> Self {
        let mut outbox = Self::default();
        for event in announced(events) {
            if let Change::Hook(HookChange { hook, action: HookAction::Redelivered(message) }) =
                &event.change
            {
                outbox.letters.push(Letter {
                    hook: (**hook).clone(),
                    message: (**message).clone(),
                    redelivery: true,
                });
            }
            Webhook::all_of(event).iter().for_each(|webhook| outbox.add(event, webhook, new_guid));
        }
        outbox
    }

    fn add(&mut self, event: &Event, webhook: &Webhook, new_guid: &dyn Fn() -> String) {
        let (world, repo) = (&event.world, event.world.repo(event.repo).ok());
        let hooks = match webhook.audience {
            Audience::Subscribers => world.subscribers(event.repo, webhook.name),
            Audience::App(app) => world.hook_of_app(app).into_iter().collect(),
            Audience::Hook(hook) => vec![hook],
        };
        // The audit looks at every event, since a workflow may be given one that no hook gets.
        if hooks.is_empty() && !audit::is_on() {
            return;
        }
        let (payload, guid) = (webhook.payload(event), new_guid());
        self.audit(webhook, &payload);
        for hook in hooks {
            let mut payload = payload.clone();
            let installation = world.installation_behind(hook, event.repo).map(|found| found.id);
            if let Some(id) = installation {
                let node_id = node_id::legacy("IntegrationInstallation", id);
                payload["installation"] = json!({"id": id, "node_id": node_id});
            }
            let message = Message {
                guid: guid.clone(),
                event: webhook.name.into(),
                action: webhook.action.map(String::from),
                repo: repo.map(|repo| repo.id),
                installation,
                payload: payload.to_string().into(),
            };
            if message.payload.len() <= MAX_PAYLOAD {
                self.letters.push(Letter { hook: hook.clone(), message, redelivery: false });
            }
        }
    }

    fn audit(&mut self, webhook: &Webhook, payload: &Value) {
        if !audit::is_on() {
            return;
        }
        // The action of a dispatch is whatever its sender chose.
        let action = webhook.action.filter(|_| webhook.name != "repository_dispatch");
        let name =
            action.map_or(webhook.name.into(), |action| format!("{}.{action}", webhook.name));
        match ghsim_spec::check_webhook(webhook.name, payload) {
            Ok(()) => audit::note("event", &name),
            Err(faults) => {
                let message =
                    format!("the payload of {name} breaks GitHub's schema: {}", faults.join("; "));
                self.findings.push(Finding::new(FindingKind::Unsupported, message));
            }
        }
    }
}

/// Those of a transaction's events that GitHub tells of: none for tags, if more than three are pushed.
pub fn announced(events: &[Event]) -> impl Iterator<Item = &Event> {
    let is_tag_push = |event: &&Event| matches!(&event.change, Change::Ref(RefChange::Pushed(update)) if update.tag().is_some());
    let is_about_tag = move |event: &&Event| match &event.change {
        Change::Ref(RefChange::Created { name } | RefChange::Deleted { name }) => {
            name.starts_with("refs/tags/")
        }
        _ => is_tag_push(event),
    };
    let are_too_many = events.iter().filter(is_tag_push).count() > MAX_TAGS;
    events.iter().filter(move |event| !(are_too_many && is_about_tag(event)))
}
