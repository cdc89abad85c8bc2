//! Holds answers against the spec, while the [audit](crate::audit) is on.

use ghsim_spec::{ApiVersion, Operation};
use serde_json::Value;

use crate::{Finding, FindingKind, Request, Response, audit};

/// The finding that an answer breaks GitHub's contract.
pub(super) fn check(
    operation: &Operation,
    version: ApiVersion,
    request: &Request,
    response: &Response,
) -> Option<Finding> {
    if !audit::is_on() {
        return None;
    }
    let status = response.status();
    let is_json = response
        .headers()
        .get("content-type")
        .is_none_or(|kind| kind.as_bytes().starts_with(b"application/json"));
    let checked = match (is_json, &response.body()[..]) {
        (false, _) => Ok(()),
        (true, []) => operation.check_response(version, status.as_u16(), &Value::Null),
        (true, body) => serde_json::from_slice(body)
            .map_err(|error| vec![error.to_string()])
            .and_then(|body| operation.check_response(version, status.as_u16(), &body)),
    };
    if checked.is_ok() && (status.is_success() || status.as_u16() == 302) {
        audit::note("rest", operation.id);
        let twins = ghsim_spec::operations().iter().filter(|it| it.routed_as == Some(operation.id));
        twins.for_each(|twin| audit::note("rest", twin.id));
    }
    let problems = checked.err()?.join("; ");
    let message = format!(
        "internal error in ghsim: the answer to {} {} breaks GitHub's contract: {problems}",
        request.method, request.path
    );
    Some(Finding::new(FindingKind::Unsupported, message))
}
