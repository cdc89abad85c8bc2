mod repository;

use super::{Operation, op};

pub(super) const OPERATIONS: &[Operation] = &[op("repos/get", "metadata=read", repository::get)];
