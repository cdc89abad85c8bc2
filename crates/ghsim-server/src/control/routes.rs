//! The routes under `/_sim/`, which `openapi.json` describes.

use std::path::Path;
use std::sync::Arc;

use ghsim_net::{BoxFuture, Reply, Request, is_github_host};
use ghsim_world::{Seed, WorldStep};
use ghsim_yaml::{Diagnostic, Node};
use http::StatusCode;
use serde::Serialize;

use super::{Query, Worlds};
use crate::door::CONTROL_PREFIX;
use crate::reply::response;
use crate::{Call, Error, Mount, Options, Result, Sim, json_reply, problem_reply};

const OPENAPI: &str = include_str!("openapi.json");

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
    Read,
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
            ("GET", "read") => Route::Read,
            ("GET", "state") => Route::State,
            ("GET", "openapi.json") => Route::OpenApi,
            _ => return None,
        };
        let visit = Visit {
            worlds: self.0.clone(),
            sim: sim.clone(),
            query: Query::of(request),
            request: request.clone(),
        };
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
    query: Query,
    request: Request,
}

impl Visit {
    async fn answer(self, route: Route) -> Result<Reply> {
        let sim = &self.sim;
        if self.request.oversized {
            return Ok(problem_reply(StatusCode::PAYLOAD_TOO_LARGE, "the body is too large"));
        }
        Ok(match route {
            Route::Worlds => self.launch(self.seed()?, self.worlds.options.strict)?,
            Route::Fork => self.launch(sim.snapshot(), sim.0.options.strict)?,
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
            Route::Read => {
                let path = self.query.text("path").filter(|path| path.starts_with('/'));
                let cure =
                    || Diagnostic::new("`path` must be a path of the REST API, such as /user");
                Reply::Whole(sim.get(&path.ok_or_else(cure)?).await)
            }
            Route::State => Reply::Whole(response(
                StatusCode::OK,
                "application/octet-stream",
                sim.snapshot().to_state()?,
            )),
            Route::OpenApi => Reply::Whole(response(StatusCode::OK, "application/json", OPENAPI)),
        })
    }

    fn seed(&self) -> Result<Seed> {
        let body = &self.request.body;
        Ok(match (self.query.text("file"), body.trim_ascii().is_empty()) {
            (file, true) => Seed::open(file.as_deref().map(Path::new))?,
            (None, false) => Seed::from_bytes(self.query.source(), body)?,
            (Some(_), false) => {
                let error = Diagnostic::new("`file` and a body both give a world");
                return Err(error
                    .with_hint("to build on the file, name it under `extends`")
                    .into());
            }
        })
    }

    fn launch(&self, mut seed: Seed, usually_strict: bool) -> Result<Reply> {
        if let Some(viewer) = self.query.text("as") {
            seed.credential(&viewer)?;
            seed.setup.viewer = viewer;
        }
        let strict = self.query.flag("strict")?.unwrap_or(usually_strict);
        let options = Options { strict, ..self.worlds.options.clone() };
        let (_, ready) = self.worlds.launch(seed, options)?;
        Ok(json_reply(StatusCode::CREATED, &ready))
    }

    /// One step or a list. All are read before the first is taken.
    async fn steps(&self) -> Result<Reply> {
        let steps: Vec<WorldStep> =
            Node::from_bytes(self.query.source(), &self.request.body)?.to()?;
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
        let patience = self.query.patience()?;
        let message =
            format!("the world is still busy after {} s; raise `timeout`", patience.as_secs());
        let outcome = tokio::time::timeout(patience, self.sim.settle()).await;
        Ok(outcome.err().map(|_| problem_reply(StatusCode::GATEWAY_TIMEOUT, &message)))
    }

    fn calls(&self) -> Result<Vec<Call>> {
        let with_world = self.query.flag("world")?.unwrap_or(false);
        let mut calls =
            self.sim.calls_since(self.query.parsed("since", "a `seq`")?.unwrap_or(0))?;
        calls.retain(|call| with_world || !call.world);
        Ok(calls)
    }
}

fn done() -> Reply {
    json_reply(StatusCode::OK, &serde_json::Map::new())
}

fn list<T: Serialize>(items: impl Iterator<Item = T>) -> Reply {
    json_reply(StatusCode::OK, &items.collect::<Vec<_>>())
}
