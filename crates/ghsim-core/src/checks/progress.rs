use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr};

use super::StatusState;
use crate::Effect;

/// From the best to the worst, since the worst of its parts is the conclusion of a whole.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    schemars::JsonSchema,
    EnumString,
    IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Conclusion {
    Skipped,
    Neutral,
    Success,
    Stale,
    Cancelled,
    TimedOut,
    Failure,
    StartupFailure,
    ActionRequired,
}

/// GitHub's `status` and `conclusion` as one, since only a completed run has a conclusion.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Progress {
    Requested,
    /// For an environment's protection rules.
    Waiting,
    /// For its turn in a concurrency group.
    Pending,
    #[default]
    Queued,
    InProgress,
    Completed(Conclusion),
}

impl Conclusion {
    /// Whether it lets a required check pass.
    pub fn passes(self) -> bool {
        self <= Self::Success
    }
}

impl Progress {
    /// The progress that a `status` other than `completed` names, in either case.
    pub fn unfinished(status: &str) -> Option<Self> {
        [Self::Requested, Self::Waiting, Self::Pending, Self::Queued, Self::InProgress]
            .into_iter()
            .find(|progress| progress.status().eq_ignore_ascii_case(status))
    }

    /// The progress of a whole that has these parts. With none it is queued.
    pub fn of_all(parts: impl IntoIterator<Item = Self>) -> Self {
        let both = |one, other| match (one, other) {
            (Self::Completed(one), Self::Completed(other)) => Self::Completed(one.max(other)),
            _ if one == other => one,
            (Self::Completed(_) | Self::InProgress, _)
            | (_, Self::Completed(_) | Self::InProgress) => Self::InProgress,
            _ => Self::Queued,
        };
        parts.into_iter().reduce(both).unwrap_or_default()
    }

    pub fn status(self) -> &'static str {
        self.into()
    }

    pub fn conclusion(self) -> Option<Conclusion> {
        match self {
            Self::Completed(conclusion) => Some(conclusion),
            _ => None,
        }
    }

    pub fn is_completed(self) -> bool {
        self.conclusion().is_some()
    }

    /// What it counts as beside commit statuses.
    pub fn state(self) -> StatusState {
        match self.conclusion() {
            None => StatusState::Pending,
            Some(conclusion) if conclusion.passes() => StatusState::Success,
            Some(_) => StatusState::Failure,
        }
    }

    pub(crate) fn effect(self, event: &str) -> Effect {
        let conclusion = self.conclusion().map(<&str>::from);
        Effect::new(event).with("status", self.status()).with("conclusion", conclusion)
    }
}
