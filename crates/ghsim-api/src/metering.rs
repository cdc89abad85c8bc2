//! Primary rate limits, as the API applies and announces them.

use ghsim_core::{
    Error, ErrorKind, World,
    identity::{Actor, Grant, Resource},
};
use http::StatusCode;
use serde_json::json;

use crate::{
    Answer, Request, Response,
    exchange::{json_response, set_header},
    rest::error_response,
};

const DOCS: &str = "https://docs.github.com/rest/overview/rate-limits-for-the-rest-api";

/// One request's account with a quota.
pub(crate) struct Meter<'a> {
    actor: Actor,
    resource: Resource,
    is_free: bool,
    request: &'a Request,
}

impl<'a> Meter<'a> {
    pub(crate) fn new(actor: Actor, request: &'a Request, path: &str) -> Self {
        let resource = match path {
            "/graphql" => Resource::Graphql,
            "/search/code" => Resource::CodeSearch,
            _ if path.starts_with("/search/") => Resource::Search,
            _ => Resource::Core,
        };
        let is_free =
            path == "/rate_limit" || (resource == Resource::Graphql && actor.account.is_none());
        Self { actor, resource, is_free, request }
    }

    /// GitHub's answer, if the quota is used up.
    pub(crate) fn refusal(&self, world: &World) -> Option<Response> {
        let remaining = world.quota(&self.actor, self.resource, self.request.real_now).remaining();
        if remaining > 0 || self.is_free || !world.is_metered(&self.actor) {
            return None;
        }
        let caller = match (&*self.actor.grant, self.actor.account) {
            (Grant::Installation { app, installation, .. }, _) => {
                format!("installation ID {}", installation.unwrap_or(*app))
            }
            (_, Some(user)) => format!("user ID {user}"),
            (_, None) => "127.0.0.1".into(),
        };
        let message = format!("API rate limit exceeded for {caller}.");
        Some(match self.resource {
            Resource::Graphql => json_response(
                StatusCode::OK,
                json!({"errors": [{"type": "RATE_LIMITED", "message": message}]}).to_string(),
            ),
            _ => error_response(&Error::new(ErrorKind::Forbidden, message), Some(DOCS)),
        })
    }

    pub(crate) fn charge(&self, world: &mut World, answer: &Answer) {
        let is_unchanged =
            answer.response.status() == StatusCode::NOT_MODIFIED && self.actor.account.is_some();
        if !self.is_free && !is_unchanged {
            let points = answer.operation.as_ref().map_or(1, |operation| operation.cost());
            world.spend_quota(&self.actor, self.resource, points, self.request.real_now);
        }
    }

    pub(crate) fn announce(&self, world: &World, response: &mut Response) {
        let quota = world.quota(&self.actor, self.resource, self.request.real_now);
        set_header(response, "x-ratelimit-limit", quota.limit);
        set_header(response, "x-ratelimit-remaining", quota.remaining());
        set_header(response, "x-ratelimit-reset", quota.reset);
        set_header(response, "x-ratelimit-used", quota.used);
        set_header(response, "x-ratelimit-resource", <&str>::from(self.resource));
        if let Grant::Classic { scopes } = &*self.actor.grant {
            set_header(response, "x-oauth-scopes", scopes.join(", "));
        }
    }
}
