//! A request to GitHub, from the port to the log: the API answers on a copy of the world, faults and
//! `--strict` decide whether the copy is kept, and the traffic is watched.

use std::future::ready;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use ghsim_api::{Answer, Deferred, Distortion, Finding, FindingKind, Request, Response, excess_in};
use ghsim_core::World;
use ghsim_net::{BoxFuture, MAX_BODY, Reply};
use http::{Method, StatusCode};
use jiff::Timestamp;
use serde_json::{Map, Value, json};

use crate::children::OBSERVER;
use crate::faults::Plan;
use crate::reply::{refusal, rest_error};
use crate::sim::State;
use crate::{Call, Sim, Via, panics, watch};

/// A larger body is logged by its size alone.
const MAX_LOGGED_BODY: usize = 1 << 20;

/// A request on its way through the server.
struct Visit {
    request: Request,
    call: Call,
    oversized: bool,
    plan: Plan,
}

enum Progress {
    Done(Reply, Duration),
    /// A fault's `before` steps are due, which need the world unlocked.
    Interrupted(Box<Visit>),
    Deferred(Box<(Visit, Answer)>, Deferred),
}

impl Sim {
    pub(crate) fn answer_as_github(&self, incoming: ghsim_net::Request) -> BoxFuture<Reply> {
        let (sim, work, uri) = (self.clone(), self.work(), incoming.uri.clone());
        let begun = catch_unwind(AssertUnwindSafe(|| self.begin(incoming)));
        let rest = match begun {
            Ok(Progress::Done(reply, Duration::ZERO)) => return Box::pin(ready(reply)),
            Err(_) => return Box::pin(ready(self.record_panic(uri.path()))),
            // On a task of its own, a request is finished and logged even if its client leaves.
            Ok(progress) => self.0.runtime.spawn({
                let (sim, work) = (sim.clone(), work.clone());
                async move { (sim.proceed(progress).await, work).0 }
            }),
        };
        Box::pin(async move {
            let Ok((reply, delay)) = rest.await else { return sim.record_panic(uri.path()) };
            if !delay.is_zero() {
                tokio::time::sleep(delay).await;
            }
            drop(work);
            reply
        })
    }

    fn record_panic(&self, path: &str) -> Reply {
        let mut answer = Answer::default();
        let response = internal_error(path, &mut answer);
        let (path, status) = (Some(path.to_owned()), Some(response.status().as_u16()));
        self.record(Call { path, status, findings: answer.findings, ..Call::default() });
        Reply::Whole(response)
    }

    /// Reads the API as an observer who sees everything and leaves no trace.
    pub async fn get(&self, path_and_query: &str) -> Response {
        let (secret, token) = self.observer();
        let mut world = self.world();
        let Some(incoming) = api_request(Method::GET, path_and_query, &secret, None) else {
            return rest_error(
                StatusCode::BAD_REQUEST,
                &format!("`{path_and_query}` is not a path"),
            );
        };
        world.identities.tokens.insert(secret, token);
        let (_, mut answer) = self.ask(&world, &convert(incoming));
        match answer.deferred.take() {
            Some(deferred) => finish(deferred, &mut answer).await,
            None => answer.response,
        }
    }

    async fn proceed(&self, mut progress: Progress) -> (Reply, Duration) {
        loop {
            progress = match progress {
                Progress::Done(reply, delay) => return (reply, delay),
                Progress::Interrupted(mut visit) => {
                    visit.call.findings.extend(self.run_before(&visit.plan).await);
                    let state = &mut *self.lock();
                    let (world, answer) = self.ask(&state.world, &visit.request);
                    self.decide(state, *visit, world, answer)
                }
                Progress::Deferred(waiting, deferred) => {
                    let (visit, mut answer) = *waiting;
                    answer.response = finish(deferred, &mut answer).await;
                    self.conclude(&mut self.lock(), visit, answer)
                }
            };
        }
    }

    fn begin(&self, incoming: ghsim_net::Request) -> Progress {
        let mut call = describe(&incoming);
        let state = &mut *self.lock();
        call.gh = state.gh.name(&incoming);
        call.by_gh = state.gh.built(&incoming);
        let oversized = incoming.oversized;
        let mut request = convert(incoming);

        // Only an answer tells the operation and the effects, by which faults are matched.
        let (mut world, mut answer) = self.ask(&state.world, &request);
        let plan = match answer.origin.world_step {
            true => Plan::default(),
            false => state.faults.fire_on_request(&state.world, &request, &answer),
        };
        request.distortion = plan.distortion.clone().unwrap_or_default();
        let visit = Visit { request, call, oversized, plan };
        if !visit.plan.before.is_empty() {
            return Progress::Interrupted(visit.into());
        }
        if visit.plan.distortion.is_some() {
            (world, answer) = self.ask(&state.world, &visit.request);
        }
        self.decide(state, visit, world, answer)
    }

    /// The API's answer, and the world as it would leave it.
    fn ask(&self, before: &World, request: &Request) -> (World, Answer) {
        let mut world = before.clone();
        match catch_unwind(AssertUnwindSafe(|| self.0.api.read().answer(&mut world, request))) {
            Ok(answer) => (world, answer),
            Err(_) => {
                let mut answer = Answer::default();
                answer.response =
                    internal_error(&format!("{} {}", request.method, request.path), &mut answer);
                (before.clone(), answer)
            }
        }
    }

    /// Keeps `world`, unless a fault or a refusal says that GitHub never did the work.
    fn decide(
        &self,
        state: &mut State,
        mut visit: Visit,
        world: World,
        mut answer: Answer,
    ) -> Progress {
        visit.call.via = answer.via.into();
        visit.call.world = answer.origin.world_step;
        if !visit.plan.lets_through() {
            answer.findings.clear();
            answer.pages.clear();
            return self.conclude(state, visit, answer);
        }
        visit.call.findings.append(&mut answer.findings);
        visit.call.excuse();
        if let Some(refusal) = self.refusal(&mut visit, &answer) {
            answer.response = refusal;
            answer.pages.clear();
            return self.conclude(state, visit, answer);
        }
        visit.call.effects = self.keep(state, world, std::mem::take(&mut answer.events));
        match answer.deferred.take() {
            Some(deferred) => Progress::Deferred((visit, answer).into(), deferred),
            None => self.conclude(state, visit, answer),
        }
    }

    /// The server's own reasons to turn a request down.
    fn refusal(&self, visit: &mut Visit, answer: &Answer) -> Option<Response> {
        let call = &mut visit.call;
        let why_not = if answer.token.as_deref() == Some(OBSERVER) {
            Some("ghsim: this token only reads")
        } else {
            self.0.options.read_only.as_deref()
        };
        match why_not.filter(|_| answer.is_write) {
            _ if visit.oversized => Some(refuse_size(call)),
            Some(why) => Some(refusal(call.via, StatusCode::FORBIDDEN, "FORBIDDEN", why)),
            None => self.refuse_strictly(call),
        }
    }

    /// What `--strict` answers to a call with these findings, if it refuses it.
    pub(crate) fn refuse_strictly(&self, call: &mut Call) -> Option<Response> {
        let is_strict_about = |finding: &&Finding| {
            matches!(finding.kind, FindingKind::IgnoredKey | FindingKind::Deprecated)
        };
        let finding =
            call.findings.iter().find(is_strict_about).filter(|_| self.0.options.strict)?;
        let message = format!("ghsim --strict: {}", finding.message);
        call.refused = true;
        Some(refusal(call.via, StatusCode::UNPROCESSABLE_ENTITY, "UNPROCESSABLE", &message))
    }

    fn conclude(&self, state: &mut State, visit: Visit, mut answer: Answer) -> Progress {
        let Visit { request, mut call, plan, .. } = visit;
        let reply = plan.spoil(std::mem::take(&mut answer.response), call.via, request.real_now);
        if answer.token.as_deref() == Some(OBSERVER) {
            return Progress::Done(reply, Duration::ZERO);
        }
        let response = match &reply {
            Reply::Whole(response) | Reply::Cut(response) => Some(response),
            Reply::Hang | Reply::Reset => None,
        };
        call.findings.append(&mut answer.findings);
        call.status = response.map(|response| response.status().as_u16());
        call.error = response.and_then(|response| error_in(response, call.via));
        (call.op, call.actor, call.token) = (answer.op, answer.actor, answer.token);
        (call.run, call.fault) = (answer.origin.run, plan.label());
        if !call.world {
            watch_traffic(state, &request, response, &answer.pages, &mut call);
        }
        self.append(state, call);
        Progress::Done(reply, plan.delay)
    }
}

pub(crate) fn refuse_size(call: &mut Call) -> Response {
    let message = format!("unsupported: a request body of more than {} MiB", MAX_BODY >> 20);
    call.findings = vec![Finding::new(FindingKind::Unsupported, &message)];
    refusal(call.via, StatusCode::PAYLOAD_TOO_LARGE, "UNSUPPORTED", &message)
}

pub(crate) fn watch_traffic(
    state: &mut State,
    request: &Request,
    response: Option<&Response>,
    pages: &[ghsim_api::Page],
    call: &mut Call,
) {
    let State { world, watch, log, .. } = state;
    let op = call.op.as_deref().unwrap_or(&request.path);
    call.findings.extend(watch::token_leak(request));
    call.findings.extend(watch.retries.check(world, request, op));

    let is_blameless = call.by_gh || request.distortion.page_size.is_some();
    let blame = (!is_blameless).then(|| log.last_seq() + 1);
    pages.iter().for_each(|page| watch.pages.read_connection(page, blame));
    if let Some(response) = response {
        watch.retries.note(world, request, response, call.error.is_some());
        if call.via == Via::Rest && request.method == Method::GET {
            watch.pages.read_list(world, request, response, op, blame);
        }
    }
}

/// A request for api.github.com that no client sent. `None` if the path is not one.
pub(crate) fn api_request(
    method: Method,
    path: &str,
    secret: &str,
    body: Option<&Value>,
) -> Option<ghsim_net::Request> {
    let path = path.trim_start_matches("https://api.github.com").trim_start_matches('/');
    let path = percent_encoding::utf8_percent_encode(
        path,
        const { &percent_encoding::CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>') },
    );
    let request = http::Request::builder().uri(format!("/{path}")).header("user-agent", "ghsim");
    let (head, ()) =
        request.header("authorization", format!("Bearer {secret}")).body(()).ok()?.into_parts();
    Some(ghsim_net::Request {
        origin: ghsim_net::Origin { secure: true, host: "api.github.com".into(), port: 443 },
        method,
        uri: head.uri,
        headers: head.headers,
        body: body.map(Value::to_string).unwrap_or_default().into(),
        oversized: false,
        mark: None,
        peer: None,
    })
}

pub(crate) fn convert(incoming: ghsim_net::Request) -> Request {
    Request {
        method: incoming.method,
        origin: incoming.origin.to_string(),
        path: incoming.uri.path().to_owned(),
        query: incoming.uri.query().unwrap_or_default().to_owned(),
        headers: incoming.headers,
        body: incoming.body,
        real_now: Timestamp::now(),
        distortion: Distortion::default(),
    }
}

pub(crate) fn describe(incoming: &ghsim_net::Request) -> Call {
    let query = form_urlencoded::parse(incoming.uri.query().unwrap_or_default().as_bytes());
    let by_size = || json!({"bytes": incoming.body.len()});
    let body = match incoming.body.len() {
        0 => Map::new().into(),
        1..=MAX_LOGGED_BODY if excess_in(&incoming.body).is_none() => {
            serde_json::from_slice(&incoming.body).unwrap_or_else(|_| by_size())
        }
        _ => by_size(),
    };
    Call {
        host: Some(incoming.origin.authority()),
        method: Some(incoming.method.to_string()),
        path: Some(incoming.uri.path().to_owned()),
        query: query.map(|(name, value)| (name.into_owned(), value.into())).collect(),
        request: Some(body),
        ..Call::default()
    }
}

pub(crate) fn error_in(response: &Response, via: Via) -> Option<String> {
    let status = response.status();
    let is_failure = status.is_client_error() || status.is_server_error();
    // GraphQL's `errors` come last, so most answers need no parsing.
    if !(is_failure || via == Via::Graphql && response.body().ends_with(b"]}")) {
        return None;
    }
    let body: Value = serde_json::from_slice(response.body()).unwrap_or_default();
    let first = &body["errors"][0];
    let told = [&first["message"], first, &body["message"]].into_iter().find_map(Value::as_str);
    told.or(status.canonical_reason().filter(|_| is_failure)).map(str::to_owned)
}

async fn finish(deferred: Deferred, answer: &mut Answer) -> Response {
    let op = answer.op.clone().unwrap_or_default();
    tokio::task::spawn_blocking(deferred).await.unwrap_or_else(|_| internal_error(&op, answer))
}

fn internal_error(what: &str, answer: &mut Answer) -> Response {
    let finding = panics::finding(what);
    let response = rest_error(StatusCode::INTERNAL_SERVER_ERROR, &finding.message);
    answer.findings.push(finding);
    response
}
