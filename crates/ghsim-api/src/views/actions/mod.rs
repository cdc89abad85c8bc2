mod runs;
mod stores;
mod usage;

pub(crate) use self::{runs::*, stores::*, usage::*};
