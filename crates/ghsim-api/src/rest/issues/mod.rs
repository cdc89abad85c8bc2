mod labels;

use super::{Operation, op};

/// Most of these serve pull requests too, so either permission will do.
const READ: &str = "issues=read; pull_requests=read";
const WRITE: &str = "issues=write; pull_requests=write";

pub(super) const OPERATIONS: &[Operation] = &[
    op("issues/list-labels-for-repo", READ, labels::list),
    op("issues/get-label", READ, labels::get),
    op("issues/create-label", WRITE, labels::create),
    op("issues/update-label", WRITE, labels::update),
    op("issues/delete-label", WRITE, labels::delete),
];
