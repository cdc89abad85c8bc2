//! `early-retry`: the same request again, before the time that its refusal named.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use ghsim_api::{Finding, FindingKind, Request, Response};
use ghsim_core::World;

use super::header;

/// Timers fire a little early in some runtimes.
const SLACK_MS: i64 = 50;

/// Only a repeat counts: other requests may have been on their way when the refusal came.
#[derive(Default)]
pub(crate) struct Retries(HashMap<u64, Wait>);

struct Wait {
    /// In milliseconds, on the scale of [`World::lapsed`].
    until: i64,
    /// The header that announced it.
    header: &'static str,
}

impl Retries {
    pub(crate) fn check(&mut self, world: &World, request: &Request, op: &str) -> Option<Finding> {
        if self.0.is_empty() {
            return None;
        }
        let now = now_ms(world, request);
        self.0.retain(|_, wait| wait.until > now.saturating_add(SLACK_MS));
        let header = self.0.get(&identity(request))?.header;
        let message =
            format!("{op} was retried too early; wait for as long as the `{header}` header says");
        Some(Finding::new(FindingKind::EarlyRetry, message))
    }

    /// Remembers the wait that an answer announces. `failed` covers GraphQL's errors too.
    pub(crate) fn note(
        &mut self,
        world: &World,
        request: &Request,
        response: &Response,
        failed: bool,
    ) {
        if !failed {
            return;
        }
        let number = |name| header(response, name)?.parse::<i64>().ok();
        let is_limited = matches!(response.status().as_u16(), 200 | 403 | 429)
            && number("x-ratelimit-remaining") == Some(0);
        let (wait_ms, header) = match (number("retry-after"), number("x-ratelimit-reset")) {
            (Some(seconds), _) => (seconds.saturating_mul(1000), "retry-after"),
            (None, Some(reset)) if is_limited => (
                reset.saturating_mul(1000).saturating_sub(request.real_now.as_millisecond()),
                "x-ratelimit-reset",
            ),
            _ => return,
        };
        self.0.insert(
            identity(request),
            Wait { until: now_ms(world, request).saturating_add(wait_ms), header },
        );
    }
}

fn now_ms(world: &World, request: &Request) -> i64 {
    request.real_now.as_millisecond().saturating_add(world.advanced.saturating_mul(1000))
}

fn identity(request: &Request) -> u64 {
    let mut hasher = DefaultHasher::new();
    let Request { method, path, query, body, .. } = request;
    (method, path, query, body, request.header("authorization")).hash(&mut hasher);
    hasher.finish()
}
