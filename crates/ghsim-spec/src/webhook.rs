use std::sync::LazyLock;

use serde_json::Value;

use crate::{ApiVersion, catalog::WEBHOOKS, validate::violations, wording};

/// Holds a payload against the schema of its event and its `action`.
pub fn check_webhook(event: &str, payload: &Value) -> Result<(), Vec<String>> {
    let schemas = WEBHOOKS.at(ApiVersion::default());
    let action = payload["action"].as_str().unwrap_or_default();
    for record in [format!("{event}:{action}"), format!("{event}:")] {
        if let Some(schema) = schemas.get(&record) {
            return wording::report(&violations(schemas, &record, schema, payload));
        }
    }
    Err(vec![match &webhook_actions(event)[..] {
        [] => format!("there is no `{event}` event"),
        actions => format!("/action: `{action}` is not one of {}", actions.join(", ")),
    }])
}

/// The values of the `X-GitHub-Event` header, sorted.
pub fn webhook_events() -> &'static [&'static str] {
    static EVENTS: LazyLock<Vec<&str>> = LazyLock::new(|| {
        let mut events: Vec<_> = events_and_actions().iter().map(|(event, _)| *event).collect();
        events.sort_unstable();
        events.dedup();
        events
    });
    &EVENTS
}

/// Empty for an event that has no list of actions.
pub fn webhook_actions(event: &str) -> Vec<&'static str> {
    let own = events_and_actions().iter().filter(|(name, _)| *name == event);
    own.map(|(_, action)| *action).filter(|action| !action.is_empty()).collect()
}

fn events_and_actions() -> &'static [(&'static str, &'static str)] {
    static PAIRS: LazyLock<Vec<(&str, &str)>> =
        LazyLock::new(|| WEBHOOKS.names().filter_map(|name| name.split_once(':')).collect());
    &PAIRS
}
