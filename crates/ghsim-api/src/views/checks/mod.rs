mod runs;
mod statuses;

pub(crate) use self::{runs::*, statuses::*};
