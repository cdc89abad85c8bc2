//! The webhooks of repositories, organizations and Apps.

use ghsim_core::hooks::{HookConfig, HookOwner};
use ghsim_yaml::{Located, Result, Shorthand};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Seeder;
use crate::fault::check_event;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Webhook {
    url: Located<String>,
    secret: Option<String>,
    /// Default: all.
    events: Option<Vec<Located<String>>>,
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
        seeder.tx.create_hook(
            owner,
            HookConfig { url: self.url.value.clone(), secret: self.secret.clone(), events },
        );
        Ok(())
    }
}
