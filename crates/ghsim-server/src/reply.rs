//! Answers that the server gives by itself.

use bytes::Bytes;
use ghsim_api::Response;
use ghsim_net::Reply;
use http::{HeaderValue, StatusCode, header};
use serde::Serialize;
use serde_json::json;

use crate::Via;

pub fn json_reply(status: StatusCode, body: &impl Serialize) -> Reply {
    Reply::Whole(json_response(status, body))
}

/// `{"message": …}`, as GitHub's errors are.
pub fn problem_reply(status: StatusCode, message: &str) -> Reply {
    json_reply(status, &json!({"message": message}))
}

pub(crate) fn response(
    status: StatusCode,
    content_type: &'static str,
    body: impl Into<Bytes>,
) -> Response {
    let mut response = Response::new(body.into());
    *response.status_mut() = status;
    response.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static(content_type));
    response
}

pub(crate) fn json_response(status: StatusCode, body: &impl Serialize) -> Response {
    response(
        status,
        "application/json; charset=utf-8",
        serde_json::to_vec(body).unwrap_or_default(),
    )
}

pub(crate) fn rest_error(status: StatusCode, message: &str) -> Response {
    let docs = "https://docs.github.com/rest";
    json_response(
        status,
        &json!({"message": message, "documentation_url": docs, "status": status.as_str()}),
    )
}

/// A refusal in the form of its door, for which GraphQL has an error's `kind` instead of a status.
pub(crate) fn refusal(via: Via, status: StatusCode, kind: &str, message: &str) -> Response {
    if via == Via::Graphql { graphql_error(kind, message) } else { rest_error(status, message) }
}

pub(crate) fn graphql_error(kind: &str, message: &str) -> Response {
    json_response(StatusCode::OK, &json!({"errors": [{"type": kind, "message": message}]}))
}
