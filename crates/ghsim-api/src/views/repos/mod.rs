mod commits;
mod contents;
mod deployments;
mod fittings;
mod git;
mod releases;
mod repository;

pub(crate) use self::{
    commits::*, contents::*, deployments::*, fittings::*, git::*, releases::*, repository::*,
};
