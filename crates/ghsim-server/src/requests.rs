//! A request in its three forms: as the port has it, as the API takes it, and as the log tells it.

use ghsim_api::{Distortion, Request, Response, excess_in};
use http::Method;
use jiff::Timestamp;
use serde_json::{Map, Value, json};

use crate::{Call, Via};

/// A larger body is logged by its size alone.
const MAX_LOGGED_BODY: usize = 1 << 20;

/// A request for api.github.com that no client sent. `None` if the path is not one.
pub(crate) fn api_request(
    method: Method,
    path: &str,
    secret: &str,
    body: Option<&Value>,
) -> Option<ghsim_net::Request> {
    let path = path.trim_start_matches("https://api.github.com").trim_start_matches('/');
    let path = percent_encoding::utf8_percent_encode(
        path,
        const { &percent_encoding::CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>') },
    );
    let request = http::Request::builder().uri(format!("/{path}")).header("user-agent", "ghsim");
    let (head, ()) =
        request.header("authorization", format!("Bearer {secret}")).body(()).ok()?.into_parts();
    Some(ghsim_net::Request {
        origin: ghsim_net::Origin { secure: true, host: "api.github.com".into(), port: 443 },
        method,
        uri: head.uri,
        headers: head.headers,
        body: body.map(Value::to_string).unwrap_or_default().into(),
        oversized: false,
        mark: None,
        peer: None,
    })
}

pub(crate) fn convert(incoming: ghsim_net::Request) -> Request {
    Request {
        method: incoming.method,
        origin: incoming.origin.to_string(),
        path: incoming.uri.path().to_owned(),
        query: incoming.uri.query().unwrap_or_default().to_owned(),
        headers: incoming.headers,
        body: incoming.body,
        real_now: Timestamp::now(),
        distortion: Distortion::default(),
    }
}

pub(crate) fn describe(incoming: &ghsim_net::Request) -> Call {
    let query = form_urlencoded::parse(incoming.uri.query().unwrap_or_default().as_bytes());
    let by_size = || json!({"bytes": incoming.body.len()});
    let body = match incoming.body.len() {
        0 => Map::new().into(),
        1..=MAX_LOGGED_BODY if excess_in(&incoming.body).is_none() => {
            serde_json::from_slice(&incoming.body).unwrap_or_else(|_| by_size())
        }
        _ => by_size(),
    };
    Call {
        host: Some(incoming.origin.authority()),
        method: Some(incoming.method.to_string()),
        path: Some(incoming.uri.path().to_owned()),
        query: query.map(|(name, value)| (name.into_owned(), value.into())).collect(),
        request: Some(body),
        ..Call::default()
    }
}

pub(crate) fn error_in(response: &Response, via: Via) -> Option<String> {
    let status = response.status();
    let is_failure = status.is_client_error() || status.is_server_error();
    // GraphQL's `errors` come last, so most answers need no parsing.
    if !(is_failure || via == Via::Graphql && response.body().ends_with(b"]}")) {
        return None;
    }
    let body: Value = serde_json::from_slice(response.body()).unwrap_or_default();
    let first = &body["errors"][0];
    let told = [&first["message"], first, &body["message"]].into_iter().find_map(Value::as_str);
    told.or(status.canonical_reason().filter(|_| is_failure)).map(str::to_owned)
}
