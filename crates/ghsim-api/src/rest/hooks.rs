//! The hooks of repositories, organizations and Apps, which share their handlers.

use ghsim_core::{
    Error, Id, Result,
    hooks::{Delivery, Hook, HookConfig, HookOwner},
    identity::Level,
};
use http::StatusCode;
use serde::Deserialize;
use serde_json::Value;

use super::{Call, Operation, Reply, op};
use crate::{exchange::no_content, views};

const READ: &str = "repository_hooks=read";
const WRITE: &str = "repository_hooks=write";
const ORG_READ: &str = "organization_hooks=read";
const ORG_WRITE: &str = "organization_hooks=write";

pub(super) const OPERATIONS: &[Operation] = &[
    op("repos/list-webhooks", READ, list),
    op("repos/create-webhook", WRITE, create),
    op("repos/get-webhook", READ, get),
    op("repos/update-webhook", WRITE, update),
    op("repos/delete-webhook", WRITE, delete),
    op("repos/ping-webhook", READ, ping),
    op("repos/test-push-webhook", READ, test_push),
    op("repos/get-webhook-config-for-repo", READ, get_config),
    op("repos/update-webhook-config-for-repo", WRITE, update_config),
    op("repos/list-webhook-deliveries", READ, list_deliveries),
    op("repos/get-webhook-delivery", READ, get_delivery),
    op("repos/redeliver-webhook-delivery", WRITE, redeliver),
    op("orgs/list-webhooks", ORG_READ, list),
    op("orgs/create-webhook", ORG_WRITE, create),
    op("orgs/get-webhook", ORG_READ, get),
    op("orgs/update-webhook", ORG_WRITE, update),
    op("orgs/delete-webhook", ORG_WRITE, delete),
    op("orgs/ping-webhook", ORG_WRITE, ping),
    op("orgs/get-webhook-config-for-org", ORG_READ, get_config),
    op("orgs/update-webhook-config-for-org", ORG_WRITE, update_config),
    op("orgs/list-webhook-deliveries", ORG_READ, list_deliveries),
    op("orgs/get-webhook-delivery", ORG_READ, get_delivery),
    op("orgs/redeliver-webhook-delivery", ORG_WRITE, redeliver),
    op("apps/get-webhook-config-for-app", "", get_config),
    op("apps/update-webhook-config-for-app", "", update_config),
    op("apps/list-webhook-deliveries", "", list_deliveries),
    op("apps/get-webhook-delivery", "", get_delivery),
    op("apps/redeliver-webhook-delivery", "", redeliver),
];

#[derive(Deserialize)]
struct HookBody {
    name: Option<String>,
    config: Option<ConfigBody>,
    events: Option<Vec<String>>,
    #[serde(default)]
    add_events: Vec<String>,
    #[serde(default)]
    remove_events: Vec<String>,
    active: Option<bool>,
}

#[derive(Deserialize)]
struct ConfigBody {
    url: Option<String>,
    content_type: Option<String>,
    secret: Option<String>,
    /// `0` or `1`, as a number or as text.
    insecure_ssl: Option<Value>,
}

fn list(call: &mut Call) -> Reply {
    let owner = owner(call)?;
    call.tx.require_hooks(owner, Level::Read)?;
    call.list(call.tx.world.hooks_of(owner), views::hook)
}

fn create(call: &mut Call) -> Reply {
    let owner = owner(call)?;
    call.tx.require_hooks(owner, Level::Write)?;
    let config = call.body::<HookBody>()?.over(HookConfig::default())?;
    let id = call.tx.create_hook(owner, config)?;
    let hook = call.tx.hook(owner, id, Level::Read)?;
    call.created(|out| views::hook(out, hook))
}

fn get(call: &mut Call) -> Reply {
    let hook = hook(call)?;
    call.ok(|out| views::hook(out, hook))
}

fn update(call: &mut Call) -> Reply {
    let Hook { owner, id, config, .. } = hook(call)?.clone();
    call.tx.edit_hook(owner, id, call.body::<HookBody>()?.over(config)?)?;
    get(call)
}

fn delete(call: &mut Call) -> Reply {
    let &Hook { owner, id, .. } = hook(call)?;
    call.tx.delete_hook(owner, id).map(|()| no_content())
}

fn ping(call: &mut Call) -> Reply {
    let &Hook { owner, id, .. } = hook(call)?;
    call.tx.ping_hook(owner, id).map(|()| no_content())
}

fn test_push(call: &mut Call) -> Reply {
    let &Hook { owner, id, .. } = hook(call)?;
    call.tx.test_hook(owner, id).map(|()| no_content())
}

fn get_config(call: &mut Call) -> Reply {
    let hook = hook(call)?;
    call.ok(|out| views::webhook_config(out, &hook.config))
}

fn update_config(call: &mut Call) -> Reply {
    let Hook { owner, id, config, .. } = hook(call)?.clone();
    call.tx.edit_hook(owner, id, call.body::<ConfigBody>()?.over(config)?)?;
    get_config(call)
}

fn list_deliveries(call: &mut Call) -> Reply {
    let (hook, status) = (hook(call)?, call.query("status"));
    let fits = |delivery: &&Delivery| {
        status.is_none_or(|status| (status == "success") == (delivery.receipt.code < 400))
    };
    let found = call.tx.recent_deliveries(hook.id).filter(fits);
    call.list_by_cursor(found.map(|delivery| (delivery.id, delivery)), views::hook_delivery_item)
}

fn get_delivery(call: &mut Call) -> Reply {
    let delivery = call.tx.delivery(hook(call)?.id, call.parsed("delivery_id")?)?;
    call.ok(|out| views::hook_delivery(out, delivery))
}

fn redeliver(call: &mut Call) -> Reply {
    let &Hook { owner, id, .. } = hook(call)?;
    call.tx.redeliver(owner, id, call.parsed("delivery_id")?)?;
    call.reply(StatusCode::ACCEPTED, |_| {})
}

fn owner(call: &Call) -> Result<HookOwner> {
    Ok(match call.route.operation.id.split('/').next() {
        Some("repos") => HookOwner::Repo(call.repo()?.id),
        Some("orgs") => HookOwner::Org(call.org()?.id),
        _ => HookOwner::App(call.tx.own_app()?.id),
    })
}

/// The hook of the path. An App has only one.
fn hook<'c>(call: &'c Call) -> Result<&'c Hook> {
    let owner = owner(call)?;
    let id: Id = match owner {
        HookOwner::App(app) => call.tx.world.hook_of_app(app).ok_or_else(Error::not_found)?.id,
        _ => call.parsed("hook_id")?,
    };
    call.tx.hook(owner, id, Level::Read)
}

impl HookBody {
    fn over(self, mut config: HookConfig) -> Result<HookConfig> {
        if self.name.is_some_and(|name| name != "web") {
            return Err(Error::field("Hook", "name", "invalid"));
        }
        if let Some(given) = self.config {
            // As documented, a secret that is not sent again is lost.
            config = given.over(HookConfig { secret: None, ..config })?;
        }
        let mut events = self.events.unwrap_or(config.events);
        events.extend(self.add_events);
        events.retain(|event| !self.remove_events.contains(event));
        events.sort_unstable();
        events.dedup();
        let is_known = |event: &&String| {
            *event == "*" || ghsim_spec::webhook_events().contains(&event.as_str())
        };
        if let Some(unknown) = events.iter().find(|event| !is_known(event)) {
            return Err(Error::custom("Hook", format!("Invalid event: {unknown}")));
        }
        Ok(HookConfig { events, active: self.active.unwrap_or(config.active), ..config })
    }
}

impl ConfigBody {
    fn over(self, config: HookConfig) -> Result<HookConfig> {
        let content_type = self.content_type.map_or(Ok(config.content_type), |name| name.parse());
        Ok(HookConfig {
            url: self.url.unwrap_or(config.url),
            secret: self.secret.or(config.secret).filter(|secret| !secret.is_empty()),
            content_type: content_type
                .map_err(|_| Error::custom("Hook", "Config content_type must be json or form"))?,
            insecure_ssl: self
                .insecure_ssl
                .map_or(config.insecure_ssl, |value| value == 1 || value == "1"),
            ..config
        })
    }
}
