//! The door for all that is not the API: git, raw files, archives and signed downloads.

use ghsim_core::{Error, Result, Tx};

use crate::{Finding, api::Visit, rest::error_response};

pub(crate) fn answer(_: Result<Tx>, visit: Visit<'_>) -> Option<Tx> {
    let error = Error::unsupported(format_args!("{:?} {}", visit.host, visit.path));
    visit.answer.findings.extend(Finding::of_refusal(&error, "", false, ""));
    visit.answer.response = error_response(&error, None);
    None
}
