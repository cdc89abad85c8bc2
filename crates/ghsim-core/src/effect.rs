use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::World;

/// An event as the call log shows it and as scenarios match it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Effect {
    /// The webhook's `event.action`, or a name in that style where GitHub sends none.
    pub event: String,
    pub actor: String,
    pub repo: String,
    /// `number`, `title`, `body`, `label` and so on, as fit.
    #[serde(flatten)]
    pub facts: Map<String, Value>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub derived: bool,
}

impl Effect {
    pub(crate) fn new(event: impl Into<String>) -> Self {
        Self { event: event.into(), ..Self::default() }
    }

    pub(crate) fn with(mut self, fact: &str, value: impl Into<Value>) -> Self {
        self.facts.insert(fact.into(), value.into());
        self
    }

    /// Adds `body`, and `marker` if the text holds any of the world's.
    pub(crate) fn with_body(self, world: &World, body: &str) -> Self {
        let found =
            world.markers.iter().filter_map(|m| Some((m.name.clone(), m.value_in(body)?.into())));
        let markers: Map<_, _> = found.collect();
        let effect = self.with("body", body);
        if markers.is_empty() { effect } else { effect.with("marker", markers) }
    }
}
