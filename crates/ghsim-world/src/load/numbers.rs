//! The one sequence that issues, pull requests and discussions share.

use std::collections::HashMap;

use ghsim_core::{Number, Time};
use ghsim_yaml::{Located, Place, Result};

/// GraphQL's `Int` ends at 2³¹, and the subject needs room to add more.
const MAX_NUMBER: Number = 1_000_000_000;

pub(super) struct Numbers {
    /// All that will be taken, in order.
    all: Vec<Number>,
    free: std::vec::IntoIter<Number>,
    now: Time,
}

#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub(super) number: Number,
    /// When it was created if it has no dates: just before `now`, a second after the one before.
    pub(super) created: Time,
}

impl Numbers {
    /// Given numbers are reserved first, and the others get the lowest that are free.
    pub(super) fn reserve<'a>(
        wishes: impl Iterator<Item = &'a Option<Located<Number>>>,
        now: Time,
    ) -> Result<Self> {
        let (mut given, mut others) = (HashMap::<Number, &Place>::new(), 0);
        for wish in wishes {
            let Some(number) = wish else {
                others += 1;
                continue;
            };
            if !(1..=MAX_NUMBER).contains(&number.value) {
                return Err(number.error(format!("a number is from 1 to {MAX_NUMBER}")));
            } else if let Some(first) = given.insert(number.value, &number.place) {
                return Err(number
                    .error(format!("the number {number} is given twice"))
                    .with_related(first, "first given here")
                    .with_hint("issues, pull requests and discussions share one sequence; change or remove one"));
            }
        }
        let free: Vec<_> =
            (1..).filter(|number| !given.contains_key(number)).take(others).collect();
        let mut all: Vec<_> = given.into_keys().chain(free.iter().copied()).collect();
        all.sort_unstable();
        Ok(Self { all, free: free.into_iter(), now })
    }

    /// Called once for each wish that was reserved.
    pub(super) fn take(&mut self, wish: &Option<Located<Number>>) -> Slot {
        let number = wish.as_deref().copied().or_else(|| self.free.next()).unwrap_or_default();
        let from_end = self.all.len() - self.all.partition_point(|other| *other < number);
        Slot { number, created: self.now.plus(-(from_end as i64)) }
    }
}
