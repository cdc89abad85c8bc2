mod commits;
mod repository;

pub(crate) use self::{commits::*, repository::*};
