mod runs;
mod stores;

pub(crate) use self::{runs::*, stores::*};
