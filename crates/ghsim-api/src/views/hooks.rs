use ghsim_core::hooks::{Delivery, Hook, HookConfig, HookOwner};
use serde_json::Value;

use crate::json::{Json, Null};

/// A repository's, an organization's or an App's.
pub(crate) fn hook(out: &mut Json, hook: &Hook) {
    let (world, api, id) = (out.world(), &out.site().api, hook.id);
    let (kind, url) = match hook.owner {
        HookOwner::Repo(repo) => {
            let name = world.repo(repo).map_or("", |repo| &repo.full_name);
            ("Repository", format!("{api}/repos/{name}/hooks/{id}"))
        }
        HookOwner::Org(org) => {
            ("Organization", format!("{api}/orgs/{}/hooks/{id}", world.account(org).login))
        }
        HookOwner::App(_) => ("App", format!("{api}/app/hook")),
    };
    out.put("type", kind);
    out.put("id", id);
    out.put("name", "web");
    out.put("active", hook.config.active);
    out.values("events", &hook.config.events);
    out.object("config", |out| webhook_config(out, &hook.config));
    out.put("updated_at", hook.updated);
    out.put("created_at", hook.created);
    out.put("url", &url);
    out.put("ping_url", format_args!("{url}/pings"));
    out.put("deliveries_url", format_args!("{url}/deliveries"));
    if let HookOwner::Repo(_) = hook.owner {
        out.put("test_url", format_args!("{url}/test"));
        out.object("last_response", |out| hook_response(out, world.deliveries.of(id).next()));
    }
}

pub(crate) fn webhook_config(out: &mut Json, config: &HookConfig) {
    out.put("content_type", <&str>::from(config.content_type));
    out.put("insecure_ssl", if config.insecure_ssl { "1" } else { "0" });
    if config.secret.is_some() {
        out.put("secret", "********");
    }
    out.put("url", &config.url);
}

pub(crate) fn hook_delivery_item(out: &mut Json, delivery: &Delivery) {
    let Delivery { message, receipt, .. } = delivery;
    out.put("id", delivery.id);
    out.put("guid", &message.guid);
    out.put("delivered_at", delivery.at);
    out.put("redelivery", delivery.redelivery);
    out.put("duration", receipt.seconds);
    out.put("status", &receipt.status);
    out.put("status_code", u32::from(receipt.code));
    out.put("event", &message.event);
    out.put("action", &message.action);
    out.put("installation_id", message.installation);
    out.put("repository_id", message.repo);
    out.put("throttled_at", Null);
}

pub(crate) fn hook_delivery(out: &mut Json, delivery: &Delivery) {
    let headers = |out: &mut Json, headers: &[(String, String)]| {
        out.object("headers", |out| {
            headers.iter().for_each(|(name, value)| out.put_named(name, value))
        });
    };
    hook_delivery_item(out, delivery);
    out.put("url", &delivery.url);
    out.object("request", |out| {
        headers(out, &delivery.headers);
        out.put("payload", serde_json::from_str::<Value>(&delivery.message.payload).ok());
    });
    out.object("response", |out| {
        headers(out, &delivery.receipt.headers);
        out.put("payload", &delivery.receipt.body);
    });
}

fn hook_response(out: &mut Json, last: Option<&Delivery>) {
    let receipt = last.map(|delivery| &delivery.receipt);
    let status = match receipt.map(|receipt| receipt.code) {
        None => "unused",
        Some(200..300) => "active",
        Some(404) => "missing",
        Some(502) => "connection_error",
        Some(504) => "timeout",
        Some(_) => "misconfigured",
    };
    out.put("code", receipt.map(|receipt| u32::from(receipt.code)));
    out.put("status", status);
    out.put("message", receipt.map(|receipt| &receipt.status));
}
