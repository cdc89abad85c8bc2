mod users;

use super::{Operation, op};

pub(super) const OPERATIONS: &[Operation] = &[
    op("users/get-authenticated", "", users::get_authenticated),
    op("users/get-by-username", "", users::get_by_username),
];
