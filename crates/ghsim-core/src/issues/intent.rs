//! Why a label, an assignee, a type or a state was chosen. Agents say so, and timelines show it.

use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Intent {
    pub rationale: Option<String>,
    pub confidence: Option<Confidence>,
    /// The change is only proposed, and waits for a person.
    #[serde(skip)]
    pub suggest: bool,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema, IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "UPPERCASE")]
pub enum Confidence {
    Low,
    Medium,
    High,
}

#[derive(Clone, Debug, Default)]
pub struct Choice<T> {
    pub value: T,
    pub intent: Intent,
}

impl Intent {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl<T> Choice<T> {
    pub fn plain(value: T) -> Self {
        Self { value, intent: Intent::default() }
    }
}

impl<T: Clone> Choice<T> {
    pub(super) fn all_plain(values: &[T]) -> Vec<Self> {
        values.iter().cloned().map(Self::plain).collect()
    }
}
