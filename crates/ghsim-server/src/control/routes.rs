//! The routes under `/_sim/`, which `openapi.json` describes.

use std::sync::Arc;
use std::time::Duration;

use ghsim_net::{BoxFuture, Reply, Request, is_github_host};
use ghsim_world::{Seed, WorldStep};
use ghsim_yaml::{Diagnostic, Node};
use http::StatusCode;
use serde::Serialize;

use super::Worlds;
use crate::door::CONTROL_PREFIX;
use crate::reply::response;
use crate::{Call, Error, Mount, Result, Sim, json_reply, problem_reply};

const OPENAPI: &str = include_str!("openapi.json");
/// What messages call a request's body. Paths in it are relative to the server's working folder.
const BODY: &str = "request";
const DEFAULT_PATIENCE: Duration = Duration::from_secs(60);

pub(super) struct Control(pub(super) Arc<Worlds>);

#[derive(Clone, Copy)]
enum Route {
    Worlds,
    Fork,
    Reset,
    Delete,
    Steps,
    Settle,
    Calls,
    Effects,
    Findings,
    State,
    OpenApi,
}

impl Mount for Control {
    fn answer(&self, sim: &Sim, request: &Request) -> Option<BoxFuture<Reply>> {
        let name = request
            .uri
            .path()
            .strip_prefix(CONTROL_PREFIX)
            .filter(|_| !is_github_host(&request.origin.host))?;
        let route = match (request.method.as_str(), name) {
            ("POST", "worlds") => Route::Worlds,
            ("POST", "fork") => Route::Fork,
            ("POST", "reset") => Route::Reset,
            ("DELETE", "world") => Route::Delete,
            ("POST", "steps") => Route::Steps,
            ("POST", "settle") => Route::Settle,
            ("GET", "calls") => Route::Calls,
            ("GET", "effects") => Route::Effects,
            ("GET", "findings") => Route::Findings,
            ("GET", "state") => Route::State,
            ("GET", "openapi.json") => Route::OpenApi,
            _ => return None,
        };
        let visit = Visit { worlds: self.0.clone(), sim: sim.clone(), request: request.clone() };
        Some(Box::pin(async move {
            visit.answer(route).await.unwrap_or_else(|error| {
                let status = match error {
                    Error::Input(_) => StatusCode::UNPROCESSABLE_ENTITY,
                    Error::Blocked(_) => StatusCode::NOT_IMPLEMENTED,
                    _ => StatusCode::INTERNAL_SERVER_ERROR,
                };
                problem_reply(status, &error.to_string())
            })
        }))
    }
}

struct Visit {
    worlds: Arc<Worlds>,
    sim: Sim,
    request: Request,
}

impl Visit {
    async fn answer(self, route: Route) -> Result<Reply> {
        let sim = &self.sim;
        if self.request.oversized {
            return Ok(problem_reply(StatusCode::PAYLOAD_TOO_LARGE, "the body is too large"));
        }
        Ok(match route {
            Route::Worlds if self.request.body.trim_ascii().is_empty() => {
                self.launch(Seed::open(None)?)?
            }
            Route::Worlds => self.launch(Seed::from_bytes(BODY, &self.request.body)?)?,
            Route::Fork => self.launch(sim.snapshot())?,
            Route::Reset => {
                sim.reset();
                self.settle().await?.unwrap_or_else(done)
            }
            Route::Delete => {
                // A closed port finishes the poll that it is in, and so still writes this answer.
                self.worlds.end(sim);
                done()
            }
            Route::Steps => self.steps().await?,
            Route::Settle => self.settle().await?.unwrap_or_else(done),
            Route::Calls => list(self.calls()?.into_iter()),
            Route::Effects => list(self.calls()?.into_iter().flat_map(|call| call.effects)),
            Route::Findings => list(self.calls()?.into_iter().flat_map(|call| call.findings)),
            Route::State => Reply::Whole(response(
                StatusCode::OK,
                "application/octet-stream",
                sim.snapshot().to_state()?,
            )),
            Route::OpenApi => Reply::Whole(response(StatusCode::OK, "application/json", OPENAPI)),
        })
    }

    fn launch(&self, seed: Seed) -> Result<Reply> {
        let (_, ready) = self.worlds.launch(seed, self.worlds.options.clone())?;
        Ok(json_reply(StatusCode::CREATED, &ready))
    }

    /// One step or a list. All are read before the first is taken.
    async fn steps(&self) -> Result<Reply> {
        let steps: Vec<WorldStep> = Node::from_bytes(BODY, &self.request.body)?.to()?;
        for step in &steps {
            self.sim.step(step).await?;
            if let Some(timeout) = self.settle().await? {
                return Ok(timeout);
            }
        }
        Ok(done())
    }

    /// The answer to give if the world does not settle in time.
    async fn settle(&self) -> Result<Option<Reply>> {
        let patience = self
            .parameter("timeout", "a number of seconds")?
            .map_or(DEFAULT_PATIENCE, Duration::from_secs);
        let message =
            format!("the world is still busy after {} s; raise `timeout`", patience.as_secs());
        let outcome = tokio::time::timeout(patience, self.sim.settle()).await;
        Ok(outcome.err().map(|_| problem_reply(StatusCode::GATEWAY_TIMEOUT, &message)))
    }

    fn calls(&self) -> Result<Vec<Call>> {
        let with_world = self.parameter("world", "`true` or `false`")?.unwrap_or(false);
        let mut calls = self.sim.calls_since(self.parameter("since", "a `seq`")?.unwrap_or(0))?;
        calls.retain(|call| with_world || !call.world);
        Ok(calls)
    }

    fn parameter<T: std::str::FromStr>(&self, name: &str, expected: &str) -> Result<Option<T>> {
        let mut query =
            form_urlencoded::parse(self.request.uri.query().unwrap_or_default().as_bytes());
        let parsed = query.find(|(key, _)| key == name).map(|(_, text)| text.parse()).transpose();
        Ok(parsed.map_err(|_| Diagnostic::new(format!("`{name}` must be {expected}")))?)
    }
}

fn done() -> Reply {
    json_reply(StatusCode::OK, &serde_json::Map::new())
}

fn list<T: Serialize>(items: impl Iterator<Item = T>) -> Reply {
    json_reply(StatusCode::OK, &items.collect::<Vec<_>>())
}
