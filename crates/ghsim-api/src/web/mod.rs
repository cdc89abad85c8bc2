//! The door for all that is not the API: git, raw files, archives and signed downloads.

mod git;

use std::sync::Arc;

use ghsim_core::{Error, Result, Tx};
use ghsim_git::transport::Backend;

use crate::{
    Finding, Host, Response,
    api::Visit,
    exchange::response,
    rest::{error_response, status_of},
};

pub(crate) fn answer(git: &Arc<Backend>, tx: Result<Tx>, visit: Visit<'_>) -> Option<Tx> {
    if let Some(route) =
        git::Route::of(visit.request, visit.path).filter(|_| visit.host == Host::Web)
    {
        return git::answer(git, tx, &route, visit);
    }
    let error = Error::unsupported(format_args!("{:?} {}", visit.host, visit.path));
    visit.answer.findings.extend(Finding::of_refusal(&error, "", false, ""));
    visit.answer.response = error_response(&error, None);
    None
}

/// A refusal for a client that reads no JSON.
fn plain(error: &Error) -> Response {
    response(status_of(error.kind), "text/plain; charset=utf-8", error.summary())
}
