mod runs;
mod statuses;
mod suites;

use ghsim_core::{Result, checks::no_commit};
use ghsim_git::Oid;

use super::{Call, Operation, op};

const READ: &str = "checks=read";
const WRITE: &str = "checks=write";

pub(super) const OPERATIONS: &[Operation] = &[
    op("checks/create", WRITE, runs::create),
    op("checks/get", READ, runs::get),
    op("checks/update", WRITE, runs::update),
    op("checks/rerequest-run", WRITE, runs::rerequest),
    op("checks/list-annotations", READ, runs::list_annotations),
    op("checks/list-for-ref", READ, runs::list_for_ref),
    op("checks/list-for-suite", READ, runs::list_for_suite),
    op("checks/create-suite", WRITE, suites::create),
    op("checks/get-suite", READ, suites::get),
    op("checks/list-suites-for-ref", READ, suites::list_for_ref),
    op("checks/rerequest-suite", WRITE, suites::rerequest),
    op("checks/set-suites-preferences", WRITE, suites::set_preferences),
    op("repos/create-commit-status", "statuses=write", statuses::create),
    op("repos/get-combined-status-for-ref", "statuses=read", statuses::combined),
    op("repos/list-commit-statuses-for-ref", "statuses=read", statuses::list),
    op("repos/list-statuses", "statuses=read", statuses::list),
];

/// The commit that the path's `ref` names.
fn commit_of_ref(call: &Call) -> Result<Oid> {
    let name = call.param("ref");
    call.tx.world.resolve_commit(call.repo()?, name).ok_or_else(|| no_commit(name))
}

/// Whether a value passes the query's filter of this name, if it has one.
pub(super) fn passes(call: &Call, filter: &'static str) -> impl Fn(&dyn ToString) -> bool + use<> {
    let wanted = call.query(filter).map(String::from);
    move |value| wanted.as_ref().is_none_or(|wanted| *wanted == value.to_string())
}
