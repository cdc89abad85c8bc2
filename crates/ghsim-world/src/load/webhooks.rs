//! The webhooks of repositories, organizations and Apps.

use ghsim_core::hooks::{ContentType, HookConfig, HookOwner};
use ghsim_yaml::{Located, Result, Shorthand};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Seeder;
use crate::blame::Blame;
use crate::fault::check_event;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Webhook {
    /// Where deliveries go, such as `http://localhost:3000/hook`.
    url: Located<String>,
    /// The key that signs its deliveries.
    secret: Option<String>,
    /// Default: all.
    events: Option<Vec<Located<String>>>,
    /// Default: `json`.
    content_type: Option<ContentType>,
}

impl Shorthand for Webhook {
    const KEY: &str = "url";
}

impl Webhook {
    pub(super) fn seed(&self, seeder: &mut Seeder, owner: HookOwner) -> Result<()> {
        if !self.url.starts_with("http://") && !self.url.starts_with("https://") {
            let error = self.url.error(format!("`{}` is not a URL", self.url));
            return Err(error.with_hint("write one such as `http://localhost:3000/hook`"));
        }
        for event in self.events.iter().flatten() {
            if let Some((name, _)) = event.split_once('.') {
                let error = event.error("a webhook gets all actions of an event");
                return Err(error.with_hint(format!("write just `{name}`")));
            }
            check_event(event).map_err(|error| error.at(&event.place))?;
        }
        let events = match &self.events {
            Some(events) => events.iter().map(|event| event.value.clone()).collect(),
            None => vec!["*".into()],
        };
        let config = HookConfig {
            url: self.url.value.clone(),
            secret: self.secret.clone(),
            content_type: self.content_type.unwrap_or(ContentType::Json),
            events,
            ..HookConfig::default()
        };
        seeder.tx.create_hook(owner, config).at(&self.url.place)?;
        Ok(())
    }
}
