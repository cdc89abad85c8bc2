//! The control API's routes that grade and tell: `POST /_sim/expect` and `GET /_sim/traffic`.

mod referee;
mod traffic;

use ghsim_net::{BoxFuture, Reply, Request, is_github_host};
use ghsim_server::{Error, Mount, Query, Result, Sim, json_reply, problem_reply};
use http::StatusCode;
use serde_json::json;

pub use referee::{Grade, Referee, Terms, read_expect};
pub use traffic::traffic;

/// Mounts the routes. It belongs in [`ghsim_server::Options::equip`].
pub fn equip(sim: &Sim) {
    sim.mount(Routes(Referee::new(sim)));
}

struct Routes(Referee);

impl Mount for Routes {
    fn answer(&self, sim: &Sim, request: &Request) -> Option<BoxFuture<Reply>> {
        if is_github_host(&request.origin.host) {
            return None;
        }
        let answer: BoxFuture<Result<Reply>> = match (request.method.as_str(), request.uri.path()) {
            ("POST", "/_sim/expect") => {
                Box::pin(expect(sim.clone(), self.0.clone(), request.clone()))
            }
            ("GET", "/_sim/traffic") => {
                let reply = |text| json_reply(StatusCode::OK, &json!({"text": text}));
                Box::pin(std::future::ready(traffic(sim).map(reply)))
            }
            _ => return None,
        };
        Some(Box::pin(async move {
            answer.await.unwrap_or_else(|error| {
                let status = match error {
                    Error::Input(_) => StatusCode::UNPROCESSABLE_ENTITY,
                    _ => StatusCode::INTERNAL_SERVER_ERROR,
                };
                problem_reply(status, &error.to_string())
            })
        }))
    }
}

async fn expect(sim: Sim, referee: Referee, request: Request) -> Result<Reply> {
    let query = Query::of(&request);
    let expect = read_expect(&query.source(), &request.body)?;
    let terms = Terms {
        is_final: query.flag("final")?.unwrap_or(true),
        peek: query.flag("peek")?.unwrap_or(false),
        update: query.flag("update")?.unwrap_or(false),
    };
    let patience = query.patience()?;
    if tokio::time::timeout(patience, sim.settle()).await.is_err() {
        let message = "the world is still busy; call `settle` first, with a longer `timeout`";
        return Ok(problem_reply(StatusCode::GATEWAY_TIMEOUT, message));
    }
    Ok(json_reply(StatusCode::OK, &referee.grade(&sim, &expect, terms).await?))
}
