use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// A moment in the world, in seconds. It has no text form: only [`Clock::report`] gives it one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Time(i64);

impl Time {
    pub fn plus(self, seconds: i64) -> Self {
        Self(self.0.saturating_add(seconds))
    }

    pub fn seconds_since(self, earlier: Self) -> i64 {
        self.0.saturating_sub(earlier.0)
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Clock {
    /// Moves by a second a write, and by `advance`.
    Fixed { now: Time },
    /// Follows real time. `advance` cannot move that, so it makes everything older instead.
    Real { aged: i64 },
}

impl Clock {
    pub const REAL: Self = Self::Real { aged: 0 };

    pub fn fixed(now: Timestamp) -> Self {
        Self::Fixed { now: Time(now.as_second()) }
    }

    pub fn now(self, real_now: Timestamp) -> Time {
        match self {
            Self::Fixed { now } => now,
            Self::Real { .. } => self.read(real_now),
        }
    }

    /// The one way out for a time.
    pub fn report(self, time: Time) -> Timestamp {
        let second = time.0.saturating_sub(self.aged());
        let nearest = if second < 0 { Timestamp::MIN } else { Timestamp::MAX };
        Timestamp::from_second(second).unwrap_or(nearest)
    }

    /// The one way in for a time.
    pub fn read(self, time: Timestamp) -> Time {
        Time(time.as_second()).plus(self.aged())
    }

    pub(crate) fn advance(&mut self, seconds: i64) {
        match self {
            Self::Fixed { now } => *now = now.plus(seconds),
            Self::Real { aged } => *aged = aged.saturating_add(seconds),
        }
    }

    /// Moves a fixed clock to the time of the next write.
    pub(crate) fn ticked(self) -> Self {
        match self {
            Self::Fixed { now } => Self::Fixed { now: now.plus(1) },
            real => real,
        }
    }

    fn aged(self) -> i64 {
        match self {
            Self::Fixed { .. } => 0,
            Self::Real { aged } => aged,
        }
    }
}
