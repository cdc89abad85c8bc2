//! Holds requests against the spec.

use ghsim_core::{Error, ErrorKind, Result};
use ghsim_spec::{ApiVersion, MAX_REPORTED, Operation, QueryParameter};
use serde_json::Value;

use super::Call;
use crate::{Finding, FindingKind, Request, excess_in};

pub(super) fn version(request: &Request) -> Result<ApiVersion> {
    let Some(text) = request.header("x-github-api-version") else {
        return Ok(ApiVersion::default());
    };
    ApiVersion::parse(text.trim()).ok_or_else(|| {
        let why = format!("The version you specified in the \"X-GitHub-API-Version\" request header, \"{text}\", is not a supported version.");
        Error::new(ErrorKind::Malformed, "Bad Request").with(ghsim_core::Detail::Text(why))
    })
}

/// Parses and validates the body, and notes what GitHub would pass over in silence.
pub(super) fn read_request(call: &mut Call<'_>, findings: &mut Vec<Finding>) -> Result<()> {
    call.body =
        examine(call.route.operation, call.version, &call.query, &call.request.body, findings)?;
    Ok(())
}

/// What [`read_request`] would note, for a request that no handler gets.
pub(crate) fn findings_of(operation: &Operation, request: &Request) -> Vec<Finding> {
    let mut findings = Vec::new();
    let version = version(request).unwrap_or_default();
    let _ = examine(operation, version, &request.query_pairs(), &request.body, &mut findings);
    findings
}

fn examine(
    operation: &Operation,
    version: ApiVersion,
    query: &[(String, String)],
    body: &[u8],
    findings: &mut Vec<Finding>,
) -> Result<Value> {
    findings.extend(deprecation(operation));
    findings.extend(query_findings(operation, query));
    if !operation.takes_json_body() {
        return Ok(Value::Null);
    } else if let Some(excess) = excess_in(body) {
        return Err(Error::unsupported(excess));
    }
    let body = parse_body(operation, body).inspect_err(|error| {
        let why = error.message.split_whitespace().collect::<Vec<_>>().join(" ");
        findings.push(Finding::new(
            FindingKind::InvalidRequest,
            format!("{} refuses this body: {why}", operation.id),
        ));
    })?;
    findings.extend(body_findings(operation, version, &body));
    Ok(body)
}

fn parse_body(operation: &Operation, bytes: &[u8]) -> Result<Value> {
    let malformed = |message| Error::new(ErrorKind::Malformed, message);
    let body = match bytes.trim_ascii() {
        [] => Value::Null,
        bytes => serde_json::from_slice(bytes).map_err(|_| malformed("Problems parsing JSON"))?,
    };
    if !(body.is_null() || body.is_object() || (body.is_array() && operation.takes_array_body())) {
        return Err(malformed("Body should be a JSON object"));
    }
    operation.check_body(&body).map_err(Error::invalid)?;
    Ok(body)
}

fn deprecation(operation: &Operation) -> Option<Finding> {
    let removal = operation.deprecation()?.removal.map(|date| format!(" and is removed on {date}"));
    let message = format!(
        "{} is deprecated{}; see {}",
        operation.id,
        removal.unwrap_or_default(),
        operation.docs_url
    );
    Some(Finding::new(FindingKind::Deprecated, message))
}

fn query_findings(operation: &Operation, query: &[(String, String)]) -> Vec<Finding> {
    if query.is_empty() {
        return Vec::new();
    }
    let known = operation.query_parameters();
    let finding = |name: &str, value: &str| match known.iter().find(|it| it.name == name) {
        Some(parameter) if parameter.deprecated => Some(deprecated(operation, name)),
        Some(parameter) => unlisted(operation, parameter, value),
        // SDKs add these to every list by themselves.
        None if matches!(name, "page" | "per_page") => None,
        None => Some(ignored(operation, name, operation.likely_parameter(name))),
    };
    query.iter().filter_map(|(name, value)| finding(name, value)).take(MAX_REPORTED).collect()
}

/// GitHub takes many a value that it does not know, such as `state=merged`, for the default.
fn unlisted(operation: &Operation, parameter: &QueryParameter, value: &str) -> Option<Finding> {
    let QueryParameter { name, values, .. } = parameter;
    let is_listed =
        |part: &str| part.is_empty() || values.iter().any(|it| it.eq_ignore_ascii_case(part));
    let message = || {
        format!(
            "`{name}` of {} cannot be `{value}`; use one of `{}`",
            operation.id,
            values.join("`, `")
        )
    };
    (!values.is_empty() && !value.split(',').all(is_listed))
        .then(|| Finding::new(FindingKind::InvalidRequest, message()))
}

fn body_findings(operation: &Operation, version: ApiVersion, body: &Value) -> Vec<Finding> {
    let unknown = operation
        .unknown_keys(body)
        .into_iter()
        .map(|key| ignored(operation, &key.path, key.likely));
    let removed =
        operation.removed_keys(version, body).into_iter().map(|key| ignored(operation, &key, None));
    let old = operation.deprecated_keys(body).into_iter().map(|key| deprecated(operation, &key));
    unknown.chain(removed).chain(old).take(MAX_REPORTED).collect()
}

fn ignored(operation: &Operation, key: &str, likely: Option<&str>) -> Finding {
    let cure = likely.map_or("remove it".into(), |likely| format!("did you mean `{likely}`?"));
    Finding::new(FindingKind::IgnoredKey, format!("`{key}` is ignored by {}; {cure}", operation.id))
}

fn deprecated(operation: &Operation, key: &str) -> Finding {
    Finding::new(
        FindingKind::Deprecated,
        format!("`{key}` of {} is deprecated; see {}", operation.id, operation.docs_url),
    )
}
