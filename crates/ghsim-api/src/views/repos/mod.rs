mod commits;
mod contents;
mod git;
mod releases;
mod repository;

pub(crate) use self::{commits::*, contents::*, git::*, releases::*, repository::*};
