//! `--live`: the real GitHub answers reads, and a write is refused before it leaves.
//!
//! The world holds nothing but the subject's token, which stands in for the user's.

use std::time::Duration;

use base64::{Engine, prelude::BASE64_STANDARD};
use ghsim_api::{Finding, FindingKind, Intent, Read, Request, Response};
use ghsim_net::{BoxFuture, Reply};
use http::{Method, StatusCode, header};
use tokio::sync::oneshot;

use crate::github::refuse_size;
use crate::reply::{refusal, rest_error};
use crate::requests::{convert, describe, error_in};
use crate::{Call, Sim, Via, watch};

/// Enough for a clone of the largest size that is passed on.
const PATIENCE: Duration = Duration::from_secs(300);
/// Any other might change what a request means, or carry a credential.
const PASSED_ON: [&str; 11] = [
    "accept",
    "cache-control",
    "git-protocol",
    "graphql-features",
    "if-modified-since",
    "if-none-match",
    "range",
    "time-zone",
    "user-agent",
    "x-github-api-version",
    "x-github-next-global-id",
];
const NOT_PASSED_BACK: [&str; 4] = ["connection", "keep-alive", "set-cookie", "transfer-encoding"];

/// How the real GitHub is read.
#[derive(Clone)]
pub struct Live {
    /// The user's own. Without it, reads are anonymous.
    pub token: Option<String>,
}

impl Sim {
    pub(crate) fn answer_live(
        &self,
        live: &Live,
        incoming: ghsim_net::Request,
    ) -> BoxFuture<Reply> {
        let (sim, live, (client, reply)) = (self.clone(), live.clone(), oneshot::channel());
        self.spawn_work(async move { sim.relay(&live, incoming, client).await });
        Box::pin(async { reply.await.map_or(Reply::Reset, Reply::Whole) })
    }

    async fn relay(
        &self,
        live: &Live,
        incoming: ghsim_net::Request,
        mut client: oneshot::Sender<Response>,
    ) {
        let mut call = describe(&incoming);
        (call.gh, call.by_gh) = {
            let commands = &self.lock().gh;
            (commands.name(&incoming), commands.built(&incoming))
        };
        let (is_oversized, request) = (incoming.oversized, convert(incoming));
        let mut survey = self.0.api.read().survey(&request);
        (call.via, call.op) = (survey.via.into(), survey.op.take());
        call.findings.append(&mut survey.findings);
        call.excuse();
        let is_known = survey.secret.as_deref().map(|secret| self.identify(secret, &mut call));

        let mut pages = Vec::new();
        let response = match std::mem::replace(&mut survey.intent, Intent::Write) {
            Intent::Write => Some(refuse_write(&mut call)),
            _ if is_oversized => Some(refuse_size(&mut call)),
            Intent::Malformed(response) => Some(response),
            Intent::Read(read) if read.takes_token && is_known == Some(false) => {
                Some(rest_error(StatusCode::UNAUTHORIZED, "Bad credentials"))
            }
            Intent::Read(_) if let Some(refusal) = self.refuse_strictly(&mut call) => Some(refusal),
            Intent::Read(read) => {
                let token =
                    live.token.as_deref().filter(|_| read.takes_token && is_known.is_some());
                let answer = tokio::select! {
                    answer = self.read(read, &request, call.via, token) => Some(answer),
                    () = client.closed() => None,
                };
                let response = answer.map(|it| it.unwrap_or_else(|why| unread(&why, &mut call)));
                pages.extend(response.iter().flat_map(|response| survey.review(response)));
                call.findings.append(&mut survey.findings);
                response
            }
        };
        call.status = response.as_ref().map(|response| response.status().as_u16());
        call.error = response.as_ref().and_then(|response| error_in(response, call.via));
        let state = &mut *self.lock();
        watch::observe(state, &request, response.as_ref(), &pages, &mut call);
        self.append(state, call);
        // The client may have left.
        let _ = response.map(|response| client.send(response));
    }

    /// Whether the secret is the subject's own. Any other local user can reach the port too.
    fn identify(&self, secret: &str, call: &mut Call) -> bool {
        let world = &self.lock().world;
        let token = world.identities.tokens.get(secret);
        call.actor = token.map(|token| world.account(token.account).login.clone());
        call.token = token.map(|token| token.name.clone());
        token.is_some()
    }

    async fn read(
        &self,
        read: Read,
        original: &Request,
        via: Via,
        token: Option<&str>,
    ) -> Result<Response, String> {
        let mut request = http::Request::builder().method(&read.method).uri(&read.url);
        // Git compresses a long negotiation.
        let encoding =
            (via == Via::Git && read.method == Method::POST).then_some("content-encoding");
        for name in PASSED_ON.into_iter().chain(encoding) {
            for value in original.headers.get_all(name) {
                request = request.header(name, value);
            }
        }
        if let Some(token) = token {
            let basic = || BASE64_STANDARD.encode(format!("x-access-token:{token}"));
            let login = match via {
                Via::Git => format!("Basic {}", basic()),
                _ => format!("Bearer {token}"),
            };
            request = request.header(header::AUTHORIZATION, login);
        }
        if let Some((content_type, _)) = read.body {
            request = request.header(header::CONTENT_TYPE, content_type);
        }
        let request = request.body(read.body.unwrap_or_default().1).map_err(|it| it.to_string())?;
        let answer = tokio::time::timeout(PATIENCE, self.outbound().send(request)).await;
        let answer = answer.map_err(|_| format!("no answer within {} s", PATIENCE.as_secs()))?;
        let mut response = answer.map_err(|error| error.to_string())?;
        for name in NOT_PASSED_BACK {
            response.headers_mut().remove(name);
        }
        Ok(response)
    }
}

fn refuse_write(call: &mut Call) -> Response {
    let [method, path] = [&call.method, &call.path].map(|part| part.as_deref().unwrap_or_default());
    let what = match (call.via, call.op.as_deref()) {
        (Via::Graphql, Some(op)) if op.starts_with("mutation.") => op.to_owned(),
        (Via::Graphql, _) => "a GraphQL request that may hold a mutation".to_owned(),
        (_, Some(op)) => format!("{op} ({method} {path})"),
        (_, None) => format!("{method} {path}"),
    };
    let message = format!("--live refused {what}; a dry run must not write");
    let response =
        refusal(call.via, StatusCode::FORBIDDEN, "FORBIDDEN", &format!("ghsim {message}"));
    call.findings.push(Finding::new(FindingKind::RefusedWrite, message));
    response
}

/// The subject did not meet the real GitHub, so its run proves nothing.
fn unread(why: &str, call: &mut Call) -> Response {
    let message = format!("--live cannot read GitHub: {why}");
    let response = rest_error(StatusCode::BAD_GATEWAY, &format!("ghsim {message}"));
    call.findings.push(Finding::new(FindingKind::Unsupported, message));
    response
}
