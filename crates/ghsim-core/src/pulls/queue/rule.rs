//! The parameters of the `merge_queue` rule.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use crate::pulls::MergeMethod;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct QueueRule {
    /// A required check that has not ended by then has failed.
    pub check_response_timeout_minutes: u32,
    /// With `HEADGREEN`, an entry that passes takes failed ones ahead of it along.
    pub grouping_strategy: Grouping,
    /// How many entries are tested at once.
    pub max_entries_to_build: usize,
    /// How many entries are merged in one push.
    pub max_entries_to_merge: usize,
    pub merge_method: QueueMethod,
    /// Fewer entries merge only after the wait.
    pub min_entries_to_merge: usize,
    /// How long to wait for the minimum.
    pub min_entries_to_merge_wait_minutes: u32,
}

/// Whose checks must pass: those of each pull request that merges, or only those of the last.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema, IntoStaticStr)]
#[serde(rename_all = "UPPERCASE")]
#[strum(serialize_all = "UPPERCASE")]
pub enum Grouping {
    AllGreen,
    HeadGreen,
}

/// A [`MergeMethod`], in the capitals that only this rule gives it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema, IntoStaticStr)]
#[serde(rename_all = "UPPERCASE")]
#[strum(serialize_all = "UPPERCASE")]
pub enum QueueMethod {
    Merge,
    Squash,
    Rebase,
}

impl Default for QueueRule {
    fn default() -> Self {
        Self {
            check_response_timeout_minutes: 60,
            grouping_strategy: Grouping::AllGreen,
            max_entries_to_build: 5,
            max_entries_to_merge: 5,
            merge_method: QueueMethod::Merge,
            min_entries_to_merge: 1,
            min_entries_to_merge_wait_minutes: 5,
        }
    }
}

impl From<QueueMethod> for MergeMethod {
    fn from(method: QueueMethod) -> Self {
        match method {
            QueueMethod::Merge => Self::Merge,
            QueueMethod::Squash => Self::Squash,
            QueueMethod::Rebase => Self::Rebase,
        }
    }
}
