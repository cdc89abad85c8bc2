//! What the protocols' writers share.

use bytes::Bytes;
use http::{HeaderValue, Response, StatusCode, header};
use serde_json::{Value, json};

use crate::{Protocol, Question, ToolCall};

/// A model's turn: text, a call of a tool, or both.
#[derive(Clone, Debug, Default)]
pub struct Answer {
    pub text: Option<String>,
    pub call: Option<ToolCall>,
}

/// A provider's error.
#[derive(Clone, Debug)]
pub struct Refusal {
    pub status: StatusCode,
    pub message: String,
    /// In seconds.
    pub retry_after: Option<u32>,
}

pub(crate) struct Turn<'a> {
    pub question: &'a Question,
    pub answer: &'a Answer,
    pub number: u64,
}

pub(crate) enum Body {
    Whole(Value),
    /// Server-sent events, each named by its `type` if it has one.
    Events(Vec<Value>),
    /// The same, ended by `[DONE]`.
    Chunks(Vec<Value>),
}

impl Turn<'_> {
    pub(crate) fn id(&self, prefix: &str) -> String {
        format!("{prefix}scripted{:04}", self.number)
    }

    /// The tokens in and out, at four bytes each.
    pub(crate) fn tokens(&self) -> (usize, usize) {
        let said = self.answer.text.as_ref().map_or(0, String::len);
        let called = self.answer.call.as_ref().map_or(0, |call| call.input.to_string().len());
        (self.question.text.len().div_ceil(4), (said + called).div_ceil(4))
    }
}

/// Text in the parts that a stream sends. There are several, so that a client must join them.
pub(crate) fn pieces(text: &str) -> Vec<&str> {
    let middle = text.floor_char_boundary(text.len() / 2);
    if middle == 0 { vec![text] } else { vec![&text[..middle], &text[middle..]] }
}

impl From<Body> for Response<Bytes> {
    fn from(body: Body) -> Self {
        let stream = |events: Vec<Value>| -> String {
            let frames = events.iter().map(|event| match event["type"].as_str() {
                Some(name) => format!("event: {name}\ndata: {event}\n\n"),
                None => format!("data: {event}\n\n"),
            });
            frames.collect()
        };
        let (kind, text) = match body {
            Body::Whole(value) => ("application/json", value.to_string()),
            Body::Events(events) => ("text/event-stream", stream(events)),
            Body::Chunks(chunks) => ("text/event-stream", stream(chunks) + "data: [DONE]\n\n"),
        };
        let mut response = Self::new(text.into());
        response.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static(kind));
        response
    }
}

impl Refusal {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self { status, message: message.into(), retry_after: None }
    }

    /// In the shape, and with the name, that this protocol's provider gives the status.
    pub fn write(&self, protocol: Protocol) -> Response<Bytes> {
        let (message, status) = (&self.message, self.status.as_u16());
        let (anthropic, openai, google) = match status {
            401 => ("authentication_error", "invalid_api_key", "UNAUTHENTICATED"),
            403 => ("permission_error", "permission_denied", "PERMISSION_DENIED"),
            404 => ("not_found_error", "not_found", "NOT_FOUND"),
            429 => ("rate_limit_error", "rate_limit_exceeded", "RESOURCE_EXHAUSTED"),
            503 | 529 => ("overloaded_error", "server_error", "UNAVAILABLE"),
            500.. => ("api_error", "server_error", "INTERNAL"),
            _ => ("invalid_request_error", "invalid_request", "INVALID_ARGUMENT"),
        };
        let kind = if status < 500 { "invalid_request_error" } else { "server_error" };
        let mut response = Response::from(Body::Whole(match protocol {
            Protocol::Anthropic => {
                json!({"type": "error", "error": {"type": anthropic, "message": message}})
            }
            Protocol::Responses | Protocol::Chat => {
                json!({"error": {"message": message, "type": kind, "param": null, "code": openai}})
            }
            Protocol::Gemini => {
                json!({"error": {"code": status, "message": message, "status": google}})
            }
        }));
        *response.status_mut() = self.status;
        let wait =
            self.retry_after.map(|seconds| (header::RETRY_AFTER, HeaderValue::from(seconds)));
        response.headers_mut().extend(wait);
        response
    }
}
