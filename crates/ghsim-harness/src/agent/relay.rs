//! Copilot's way to its models, whose login is a real GitHub token.
//!
//! The CLI holds only a token of the world. The real one is put in here, on the few routes that
//! inference needs, so nothing that the agent runs can act on GitHub with it.

use std::future::ready;

use bytes::Bytes;
use ghsim_model::Protocol;
use ghsim_net::{BoxFuture, Origin, Reply, Request};
use ghsim_server::{Call, Mount, Sim, Via, problem_reply};
use http::{HeaderValue, Method, StatusCode, header};

use super::Harness;

pub(crate) const DOMAIN: &str = "githubcopilot.com";

pub(crate) struct CopilotRelay {
    authorization: HeaderValue,
}

impl CopilotRelay {
    /// A user asks for it by setting the variable that Copilot itself reads first.
    pub(crate) fn wanted_by(harnesses: &[Harness]) -> Option<Self> {
        harnesses.iter().find(|harness| harness.is_copilot())?;
        let token = std::env::var("COPILOT_GITHUB_TOKEN").ok().filter(|token| !token.is_empty())?;
        Some(Self { authorization: format!("Bearer {}", token.trim()).try_into().ok()? })
    }

    fn outgoing(&self, request: &Request) -> http::Result<http::Request<Bytes>> {
        let target = request.uri.path_and_query().map_or("/", |target| target.as_str());
        let mut outgoing = http::Request::builder()
            .method(&request.method)
            .uri(format!("https://{}{target}", request.origin.host))
            .body(request.body.clone())?;
        let headers = outgoing.headers_mut();
        headers.clone_from(&request.headers);
        headers.remove(header::HOST);
        headers.remove(header::TRANSFER_ENCODING);
        headers.insert(header::AUTHORIZATION, self.authorization.clone());
        Ok(outgoing)
    }
}

impl Mount for CopilotRelay {
    fn serves(&self, origin: &Origin) -> bool {
        origin.host.strip_suffix(DOMAIN).is_some_and(|rest| rest.ends_with('.'))
    }

    fn answer(&self, sim: &Sim, request: &Request) -> Option<BoxFuture<Reply>> {
        let (host, path) = (&request.origin.host, request.uri.path());
        let is_login = host == "api.github.com"
            && path == "/copilot_internal/user"
            && request.method == Method::GET;
        if !is_login && !self.serves(&request.origin) {
            return None;
        }
        let protocol = Protocol::of(path).filter(|_| INFERENCE.contains(&path));
        let outgoing = self.outgoing(request).ok();
        let Some(outgoing) = outgoing.filter(|_| is_login || INFERENCE.contains(&path)) else {
            let why = "ghsim lets through only what Copilot needs to reach its models";
            return Some(Box::pin(ready(problem_reply(StatusCode::FORBIDDEN, why))));
        };
        let call = Call {
            via: if protocol.is_some() { Via::Model } else { Via::Network },
            op: protocol.map(|protocol| protocol.name().to_owned()),
            host: Some(host.clone()),
            method: Some(request.method.to_string()),
            path: Some(path.to_owned()),
            details: [("allowed".to_owned(), true.into())].into_iter().collect(),
            ..Call::default()
        };
        Some(Box::pin(send(sim.clone(), outgoing, call)))
    }
}

/// The same host has hosted tools and cloud agents, which act on the real GitHub.
const INFERENCE: [&str; 5] =
    ["/models", "/models/session", "/chat/completions", "/responses", "/v1/messages"];

async fn send(sim: Sim, request: http::Request<Bytes>, call: Call) -> Reply {
    match sim.outbound().send(request).await {
        Ok(mut response) => {
            let status = response.status();
            let error =
                status.canonical_reason().filter(|_| status.as_u16() >= 400).map(str::to_owned);
            sim.record(Call { status: Some(status.as_u16()), error, ..call });
            response.headers_mut().remove(header::TRANSFER_ENCODING);
            Reply::Whole(response)
        }
        Err(error) => {
            sim.record(Call { status: Some(502), error: Some(error.to_string()), ..call });
            problem_reply(StatusCode::BAD_GATEWAY, &error.to_string())
        }
    }
}
