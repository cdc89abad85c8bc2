//! GitHub's error shapes.

use ghsim_core::{Detail, Error, ErrorKind};
use http::StatusCode;
use serde_json::{Map, Value, json};

use crate::{Response, exchange::json_response};

const GENERAL_DOCS: &str = "https://docs.github.com/rest";

pub(crate) fn error_response(error: &Error, docs_url: Option<&str>) -> Response {
    let status = status_of(error.kind);
    let mut body = Map::from_iter([("message".into(), json!(error.message))]);
    if !error.details.is_empty() {
        body.insert("errors".into(), error.details.iter().map(detail).collect());
    }
    body.insert("documentation_url".into(), docs_url.unwrap_or(GENERAL_DOCS).into());
    body.insert("status".into(), status.as_str().into());
    json_response(status, Value::Object(body).to_string())
}

pub(crate) fn status_of(kind: ErrorKind) -> StatusCode {
    match kind {
        ErrorKind::Malformed => StatusCode::BAD_REQUEST,
        ErrorKind::Unauthenticated => StatusCode::UNAUTHORIZED,
        ErrorKind::Denied | ErrorKind::Forbidden => StatusCode::FORBIDDEN,
        ErrorKind::Concealed | ErrorKind::NotFound => StatusCode::NOT_FOUND,
        ErrorKind::NotAllowed => StatusCode::METHOD_NOT_ALLOWED,
        ErrorKind::TooLarge => StatusCode::NOT_ACCEPTABLE,
        ErrorKind::Conflict => StatusCode::CONFLICT,
        ErrorKind::Gone => StatusCode::GONE,
        ErrorKind::Invalid => StatusCode::UNPROCESSABLE_ENTITY,
        ErrorKind::Unsupported => StatusCode::NOT_IMPLEMENTED,
    }
}

fn detail(detail: &Detail) -> Value {
    match detail {
        Detail::Text(text) => json!(text),
        Detail::Field { resource, field, code, message } => {
            let keys = [
                ("resource", Some(*resource)),
                ("code", Some(code)),
                ("field", *field),
                ("message", message.as_deref()),
            ];
            keys.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
        }
    }
}
