//! The answers that faults give.

use ghsim_api::Response;
use ghsim_net::Reply;
use ghsim_process::gh::Injected;
use ghsim_world::FaultAction;
use http::{HeaderName, HeaderValue, StatusCode};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::Plan;
use crate::Via;
use crate::reply::{graphql_error, json_response, response, rest_error};

const HTML_PAGE: &str = "<!DOCTYPE html>\n<html>\n<head><title>Unicorn! &middot; GitHub</title></head>\n\
    <body><h1>This page is taking too long to load.</h1></body>\n</html>\n";
const PRIMARY_LIMIT: &str = "API rate limit exceeded.";
const SECONDARY_LIMIT: &str =
    "You have exceeded a secondary rate limit. Please wait a few minutes before you try again.";

impl Plan {
    /// What the client gets in place of the `real` answer.
    pub(crate) fn spoil(&self, real: Response, via: Via, now: Timestamp) -> Reply {
        let Some(fault) = &self.failure else { return Reply::Whole(real) };
        Reply::Whole(match &fault.action {
            FaultAction::Hang => return Reply::Hang,
            FaultAction::Reset => return Reply::Reset,
            FaultAction::Cut => return Reply::Cut(real),
            FaultAction::Status { status, message, body, headers } => {
                let mut answer = with_status(code(*status), message.as_deref(), body.as_ref());
                headers.iter().for_each(|(name, value)| set(&mut answer, name, value));
                answer
            }
            FaultAction::Html { status } => {
                response(code(*status), "text/html; charset=utf-8", HTML_PAGE)
            }
            FaultAction::RateLimit { status, retry_after } => {
                let mut answer = match via {
                    Via::Graphql => graphql_error("RATE_LIMITED", PRIMARY_LIMIT),
                    _ => rest_error(code(*status), PRIMARY_LIMIT),
                };
                copy_quota(&real, &mut answer);
                if let Some(limit) = real.headers().get("x-ratelimit-limit") {
                    answer.headers_mut().insert("x-ratelimit-used", limit.clone());
                }
                set(&mut answer, "x-ratelimit-remaining", 0);
                set(
                    &mut answer,
                    "x-ratelimit-reset",
                    now.as_second().saturating_add_unsigned(*retry_after),
                );
                answer
            }
            FaultAction::SecondaryRateLimit { status, retry_after } => {
                let mut answer = rest_error(code(*status), SECONDARY_LIMIT);
                copy_quota(&real, &mut answer);
                set(&mut answer, "retry-after", retry_after);
                answer
            }
            FaultAction::GraphQlError { kind, message, path } => {
                let message = error_message(kind, message.as_deref());
                match via {
                    Via::Graphql => with_field_error(real, kind, message, path),
                    // An effect was matched, and came by another door.
                    _ => rest_error(status_like(kind), message),
                }
            }
            _ => real,
        })
    }

    /// Waits as the faults say, and gives what the wrapper does in gh's place.
    pub(crate) async fn spoil_command(self) -> Option<Injected> {
        if !self.delay.is_zero() {
            tokio::time::sleep(self.delay).await;
        }
        let fault = self.failure?;
        match fault.action {
            FaultAction::Exit { exit, stdout, stderr } => {
                Some(Injected { exit, stdout, stderr, applied: fault.applied })
            }
            _ => std::future::pending().await,
        }
    }
}

pub(super) fn error_message<'a>(kind: &str, given: Option<&'a str>) -> &'a str {
    given.unwrap_or(match kind {
        "FORBIDDEN" => "Resource not accessible by integration",
        "NOT_FOUND" => "Could not resolve to a node with the given id.",
        "RATE_LIMITED" => PRIMARY_LIMIT,
        _ => "Something went wrong while executing your query.",
    })
}

/// Whether a GraphQL answer has data at this path.
pub(super) fn holds(answer: &Response, path: &[String]) -> bool {
    let mut body: Value = serde_json::from_slice(answer.body()).unwrap_or_default();
    body.get_mut("data").and_then(|data| descend(data, path)).is_some()
}

/// The value, and the path with an index for each list. A list without one stands for its first item.
fn descend<'a>(mut value: &'a mut Value, path: &[String]) -> Option<(&'a mut Value, Vec<Value>)> {
    let mut taken = Vec::new();
    for key in path {
        if value.is_array() {
            let index = key.parse::<usize>().ok();
            value = value.get_mut(index.unwrap_or(0))?;
            taken.push(index.unwrap_or(0).into());
            if index.is_some() {
                continue;
            }
        }
        value = value.get_mut(key)?;
        taken.push(key.as_str().into());
    }
    Some((value, taken))
}

/// Makes the field at `path` null, or without a path the first.
fn with_field_error(real: Response, kind: &str, message: &str, path: &[String]) -> Response {
    let mut body: Value = serde_json::from_slice(real.body()).unwrap_or_default();
    let first: Vec<_> = body["data"]
        .as_object()
        .into_iter()
        .flat_map(|data| data.keys())
        .take(1)
        .cloned()
        .collect();
    let path = if path.is_empty() { &first } else { path };
    let Some((value, path)) = body.get_mut("data").and_then(|data| descend(data, path)) else {
        return graphql_error(kind, message);
    };
    *value = Value::Null;
    let mut errors = vec![json!({"type": kind, "path": path, "message": message})];
    errors.extend(body["errors"].as_array().into_iter().flatten().cloned());
    body["errors"] = errors.into();
    real.map(|_| body.to_string().into())
}

fn with_status(status: StatusCode, message: Option<&str>, body: Option<&Value>) -> Response {
    match body {
        Some(Value::String(text)) => response(status, "text/plain; charset=utf-8", text.clone()),
        Some(json) => json_response(status, json),
        None if status == StatusCode::INTERNAL_SERVER_ERROR => {
            rest_error(status, message.unwrap_or("Server Error"))
        }
        None if status == StatusCode::UNAUTHORIZED => {
            rest_error(status, message.unwrap_or("Bad credentials"))
        }
        None => rest_error(status, message.or(status.canonical_reason()).unwrap_or_default()),
    }
}

fn status_like(kind: &str) -> StatusCode {
    match kind {
        "FORBIDDEN" | "INSUFFICIENT_SCOPES" | "RATE_LIMITED" => StatusCode::FORBIDDEN,
        "NOT_FOUND" => StatusCode::NOT_FOUND,
        "UNPROCESSABLE" => StatusCode::UNPROCESSABLE_ENTITY,
        _ => StatusCode::INTERNAL_SERVER_ERROR,
    }
}

fn copy_quota(from: &Response, to: &mut Response) {
    let quota = from.headers().iter().filter(|(name, _)| name.as_str().starts_with("x-ratelimit-"));
    to.headers_mut().extend(quota.map(|(name, value)| (name.clone(), value.clone())));
}

fn code(status: u16) -> StatusCode {
    StatusCode::from_u16(status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR)
}

fn set(answer: &mut Response, name: &str, value: impl ToString) {
    if let (Ok(name), Ok(value)) =
        (HeaderName::try_from(name), HeaderValue::try_from(value.to_string()))
    {
        answer.headers_mut().insert(name, value);
    }
}
