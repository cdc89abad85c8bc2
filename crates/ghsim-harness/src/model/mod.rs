//! The scripted model, which answers on a world's port and at the providers' own hosts.

mod script;

use std::future::ready;

use ghsim_model::{Protocol, Question, Refusal};
use ghsim_net::{BoxFuture, Origin, Request};
use ghsim_server::{Call, Mount, Sim, Via};
use ghsim_yaml::Located;
use http::{Method, StatusCode};
use parking_lot::Mutex;
use serde_json::json;

pub use script::Reply;
use script::{Outcome, Script};

/// Clients that name one of these in their code need no variable.
pub(crate) const HOSTS: [&str; 5] = [
    "api.anthropic.com",
    "api.openai.com",
    "generativelanguage.googleapis.com",
    "models.github.ai",
    "openrouter.ai",
];
/// Any key will do, but most clients do not start without one.
pub(crate) const KEY: &str = "scripted";
/// The field of a logged request for which the script had no reply.
pub(crate) const UNSCRIPTED: &str = "unscripted";
const PREFIX: &str = "/_model";

pub(crate) struct ScriptedModel(Mutex<(Script, u64)>);

pub(crate) fn url(sim: &Sim) -> String {
    format!("{}{PREFIX}", sim.url())
}

/// The variables by which the providers' SDKs find the scripted model.
pub(crate) fn routes(sim: &Sim) -> [(&'static str, String); 3] {
    let url = url(sim);
    [
        ("OPENAI_BASE_URL", format!("{url}/v1")),
        ("ANTHROPIC_BASE_URL", url.clone()),
        ("GOOGLE_GEMINI_BASE_URL", url),
    ]
}

/// The routes, and keys in place of the user's own.
pub(crate) fn variables(sim: &Sim) -> impl Iterator<Item = (&'static str, String)> + use<> {
    let keys = ["ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GEMINI_API_KEY"];
    routes(sim).into_iter().chain(keys.map(|name| (name, KEY.to_owned())))
}

impl ScriptedModel {
    /// The world must have been started with [`HOSTS`] among its extra domains.
    pub(crate) fn mount(sim: &Sim, replies: &[Located<Reply>]) {
        sim.mount(Self(Mutex::new((Script::new(replies), 0))));
    }

    fn respond(
        &self,
        request: &Request,
        call: &mut Call,
    ) -> Result<http::Response<bytes::Bytes>, Refusal> {
        let path = request.uri.path();
        let protocol =
            Protocol::of(path).filter(|_| request.method == Method::POST).ok_or_else(|| {
                let message =
                    format!("the scripted model does not serve {} {path}", request.method);
                Refusal::new(StatusCode::NOT_FOUND, message)
            })?;
        call.op = Some(protocol.name().to_owned());
        let question = Question::read(protocol, &request.uri, &request.body)
            .map_err(|why| Refusal::new(StatusCode::BAD_REQUEST, why))?;
        call.details.insert("model".into(), question.model.as_str().into());
        call.details.insert("stream".into(), question.is_streamed.into());
        call.details.insert("prompt".into(), question.text.as_str().into());
        call.request = Some(question.body.clone());

        let (script, answers) = &mut *self.0.lock();
        match script.reply(&question) {
            Outcome::Answer(answer) => {
                let tool = answer.call.as_ref();
                let reply = json!({"say": answer.text, "tool": tool.map(|at| &at.name), "input": tool.map(|at| &at.input)});
                call.details.insert("reply".into(), reply);
                *answers += 1;
                Ok(question.answer(&answer, *answers))
            }
            Outcome::Error(refusal) => Err(refusal),
            Outcome::Unscripted(why) => {
                call.details.insert(UNSCRIPTED.into(), true.into());
                Err(Refusal::new(StatusCode::BAD_REQUEST, why))
            }
        }
    }
}

impl Mount for ScriptedModel {
    fn serves(&self, origin: &Origin) -> bool {
        HOSTS.contains(&origin.host.as_str())
    }

    fn answer(&self, sim: &Sim, request: &Request) -> Option<BoxFuture<ghsim_net::Reply>> {
        let path = request.uri.path();
        let own_path = path.strip_prefix(PREFIX).filter(|_| request.origin.is_loopback());
        if own_path.is_none() && !self.serves(&request.origin) {
            return None;
        }
        let mut call = Call {
            via: Via::Model,
            host: Some(request.origin.host.clone()),
            method: Some(request.method.to_string()),
            path: Some(own_path.unwrap_or(path).to_owned()),
            ..Call::default()
        };
        let response = self.respond(request, &mut call).unwrap_or_else(|refusal| {
            call.error = Some(refusal.message.clone());
            refusal.write(Protocol::of(path).unwrap_or(Protocol::Chat))
        });
        sim.record(Call { status: Some(response.status().as_u16()), ..call });
        Some(Box::pin(ready(ghsim_net::Reply::Whole(response))))
    }
}
