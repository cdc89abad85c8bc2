mod activity;
mod gists;
mod keys;

pub(crate) use self::{activity::*, gists::*, keys::*};
