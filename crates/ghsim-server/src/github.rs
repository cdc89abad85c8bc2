//! A request to GitHub, from the port to the log: the API answers on a copy of the world, faults and
//! `--strict` decide whether the copy is kept, and the traffic is watched.

use std::future::ready;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use ghsim_api::{Answer, Deferred, Finding, FindingKind, Request, Response};
use ghsim_core::World;
use ghsim_net::{BoxFuture, MAX_BODY, Reply};
use http::{Method, StatusCode};

use crate::children::OBSERVER;
use crate::faults::Plan;
use crate::reply::{refusal, rest_error};
use crate::requests::{api_request, convert, describe, error_in};
use crate::sim::State;
use crate::{Call, Sim, panics, watch};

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
            watch::observe(state, &request, response, &answer.pages, &mut call);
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
