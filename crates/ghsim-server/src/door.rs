//! Sorts what arrives at the port: the wrapper, the control API, mounted routes, GitHub, outside hosts.

use std::future::ready;
use std::sync::Arc;

use ghsim_api::{Finding, FindingKind};
use ghsim_net::{
    BoxFuture, Crossing, Handler, Origin, Outcome, Reply, Request, Route, is_github_host,
};
use ghsim_process::gh;
use http::StatusCode;
use ring::digest::{SHA256, digest};

use crate::{Call, Sim, Via, problem_reply};

pub(crate) const CONTROL_PREFIX: &str = "/_sim/";

/// Routes and hosts that a world serves besides GitHub's.
pub trait Mount: Send + Sync + 'static {
    /// Whether to answer in this outside host's place. Name it in `Options::extra_domains` too.
    fn serves(&self, _origin: &Origin) -> bool {
        false
    }

    /// The answer, if the request is this mount's. One under `/_sim/` has shown the control key.
    /// Settling does not wait for it, and nothing is logged for it.
    fn answer(&self, sim: &Sim, request: &Request) -> Option<BoxFuture<Reply>>;
}

impl Sim {
    pub fn mount(&self, mount: impl Mount) {
        self.0.mounts.write().push(Arc::new(mount));
    }

    /// Whether the user lets traffic go to this outside host.
    pub fn allows(&self, origin: &Origin) -> bool {
        self.0.allowed.iter().any(|pattern| pattern.matches(origin))
    }

    fn answer(&self, request: Request) -> BoxFuture<Reply> {
        if request.uri.path().starts_with(CONTROL_PREFIX) && !is_github_host(&request.origin.host) {
            return self.control(&request);
        }
        match (self.mounted(&request), &self.0.options.live) {
            (Some(reply), _) => reply,
            (None, Some(live)) => self.answer_live(live, request),
            (None, None) => self.answer_as_github(request),
        }
    }

    fn mounted(&self, request: &Request) -> Option<BoxFuture<Reply>> {
        let mounts = self.0.mounts.read().clone();
        mounts.iter().find_map(|mount| mount.answer(self, request))
    }

    fn control(&self, request: &Request) -> BoxFuture<Reply> {
        let wrapper = self.0.routing.wrapper.as_ref().filter(|_| request.uri.path() == gh::PATH);
        if let Some(wrapper) = wrapper
            && bears(request, &wrapper.key)
        {
            return Box::pin(self.clone().hear_wrapper(request.body.clone()));
        }
        let refusal = |status, message: &str| Box::pin(ready(problem_reply(status, message))) as _;
        if !bears(request, self.control_key()) {
            let cure = "send `Authorization: Bearer <control_key>`, with the key that `ghsim serve` printed";
            return refusal(StatusCode::UNAUTHORIZED, cure);
        }
        self.mounted(request).unwrap_or_else(|| {
            let (method, path) = (&request.method, request.uri.path());
            refusal(
                StatusCode::NOT_FOUND,
                &format!("there is no {method} {path}; see GET /_sim/openapi.json"),
            )
        })
    }
}

fn bears(request: &Request, key: &str) -> bool {
    let header = request.headers.get("authorization").and_then(|value| value.to_str().ok());
    // Comparing digests lets the time that it takes tell nothing of the key.
    let hash = |text: &str| digest(&SHA256, text.as_bytes());
    header
        .and_then(|value| value.split_once(' '))
        .is_some_and(|(_, given)| hash(given).as_ref() == hash(key).as_ref())
}

pub(crate) struct Door(pub(crate) Sim);

impl Handler for Door {
    fn route(&self, origin: &Origin) -> Route {
        let sim = &self.0;
        if is_github_host(&origin.host)
            || sim.0.mounts.read().iter().any(|mount| mount.serves(origin))
        {
            Route::Serve
        } else if sim.allows(origin) {
            Route::Tunnel
        } else {
            Route::Refuse
        }
    }

    fn answer(self: Arc<Self>, request: Request) -> BoxFuture<Reply> {
        let (sim, what) = (self.0.clone(), format!("{} {}", request.method, request.uri.path()));
        let reply = async move {
            match sim.0.options.shared_file.clone() {
                Some(file) => file.in_turn(sim, |sim| sim.answer(request)).await,
                None => sim.answer(request).await,
            }
        };
        Box::pin(async move {
            let failure =
                |message: String| problem_reply(StatusCode::INTERNAL_SERVER_ERROR, &message);
            self.0.shield_task(&what, reply).await.unwrap_or_else(failure)
        })
    }

    fn crossed(&self, Crossing { origin, outcome, .. }: Crossing) {
        let host = origin.authority();
        let mut call = Call { via: Via::Network, ..Call::default() };
        call.details.insert("allowed".into(), (outcome != Outcome::Refused).into());
        match outcome {
            Outcome::Tunnelled => {}
            Outcome::Failed(reason) => (call.status, call.error) = (Some(502), Some(reason)),
            Outcome::Refused => {
                let message = format!(
                    "{host} was refused; to let it through, add `network: {{allow: [{host}]}}` to the world"
                );
                call.status = Some(403);
                call.findings.push(Finding::new(FindingKind::RefusedHost, message));
            }
        }
        self.0.record(Call { host: Some(host), ..call });
    }
}
