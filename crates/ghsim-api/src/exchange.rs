//! What goes into the API and what comes out.

use bytes::Bytes;
use ghsim_core::{Event, identity::Origin};
use ghsim_graphql::{InjectedError, Page, Prepared};
use http::{HeaderMap, HeaderValue, Method, StatusCode, header};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::Finding;

pub type Response = http::Response<Bytes>;

/// Slow work that changes nothing, to be run once the world is unlocked. It gives the response.
pub type Deferred = Box<dyn FnOnce() -> Response + Send>;

#[derive(Clone, Debug)]
pub struct Request {
    pub method: Method,
    /// Whom the client addressed: `https://api.github.com`, or a base URL like `http://127.0.0.1:80`.
    pub origin: String,
    /// Still percent-encoded.
    pub path: String,
    /// Without the `?`.
    pub query: String,
    pub headers: HeaderMap,
    pub body: Bytes,
    pub real_now: Timestamp,
    pub distortion: Distortion,
}

/// The faults that only the API itself can stage.
#[derive(Clone, Debug, Default)]
pub struct Distortion {
    pub page_size: Option<usize>,
    pub field_errors: Vec<InjectedError>,
    /// Redirects to downloads lead to `http://`.
    pub insecure_redirect: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Via {
    #[default]
    Rest,
    Graphql,
    Git,
}

#[derive(Default)]
pub struct Answer {
    pub response: Response,
    /// Replaces `response`.
    pub deferred: Option<Deferred>,
    pub via: Via,
    /// `issues/create`, `mutation.addComment`, `query.repository`, `git/push` or `git/fetch`.
    pub op: Option<String>,
    /// Whether the request asks for a change, granted or not.
    pub is_write: bool,
    /// The caller's login.
    pub actor: Option<String>,
    /// The name of the caller's token.
    pub token: Option<String>,
    pub origin: Origin,
    pub events: Vec<Event>,
    pub findings: Vec<Finding>,
    /// The GraphQL operation, and the pages of connections that it was served.
    pub operation: Option<Prepared>,
    pub pages: Vec<Page>,
}

impl Request {
    pub fn header(&self, name: &str) -> Option<&str> {
        str::from_utf8(self.headers.get(name)?.as_bytes()).ok()
    }

    /// Decoded, in the order in which they were sent.
    pub(crate) fn query_pairs(&self) -> Vec<(String, String)> {
        form_urlencoded::parse(self.query.as_bytes()).into_owned().collect()
    }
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

pub(crate) fn json_response(status: StatusCode, body: impl Into<Bytes>) -> Response {
    response(status, "application/json; charset=utf-8", body)
}

pub(crate) fn no_content() -> Response {
    let mut response = Response::default();
    *response.status_mut() = StatusCode::NO_CONTENT;
    response
}

/// Without a body.
pub(crate) fn redirect(status: StatusCode, location: String) -> Response {
    let mut response = Response::default();
    *response.status_mut() = status;
    set_header(&mut response, "location", location);
    response
}

pub(crate) fn set_header(response: &mut Response, name: &'static str, value: impl ToString) {
    if let Ok(value) = HeaderValue::try_from(value.to_string()) {
        response.headers_mut().insert(http::HeaderName::from_static(name), value);
    }
}
