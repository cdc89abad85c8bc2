use std::sync::{Arc, LazyLock};

use ghsim_core::{Result, Tx, World, identity::Actor};
use ghsim_git::transport::Backend;
use ghsim_graphql::Schema;
use http::StatusCode;

use crate::{
    Answer, Host, Request, Site, auth, caching, exchange::response, graph, metering::Meter, rest,
    web,
};

const NO_USER_AGENT: &str = "Request forbidden by administrative rules. Please make sure your request has a User-Agent header (https://docs.github.com/en/rest/overview/resources-in-the-rest-api#user-agent-required). Check https://developer.github.com for other possible causes.\n";

pub(crate) static BUILT_IN_SCHEMA: LazyLock<Schema> =
    LazyLock::new(|| Schema::compacted(ghsim_spec::GRAPHQL_SDL));

/// Answers requests. It holds nothing of a world, so one can serve many.
#[derive(Clone, Default)]
pub struct Api {
    /// Replaces the built-in GraphQL schema.
    pub schema: Option<Schema>,
    /// Packs objects for git, in a temporary folder that goes with the last clone of this.
    pub git: Arc<Backend>,
}

/// One request on its way through a door.
pub(crate) struct Visit<'a> {
    pub request: &'a Request,
    pub site: &'a Site,
    pub host: Host,
    /// The path on `host`.
    pub path: &'a str,
    pub answer: &'a mut Answer,
}

impl Api {
    pub fn answer(&self, world: &mut World, request: &Request) -> Answer {
        let mut answer = Answer::default();
        let tx = begin(world, request, &mut answer);
        let (site, host, path) = Site::locate(&request.origin, &request.path);
        let visit = Visit { request, site: &site, host, path, answer: &mut answer };
        match host {
            Host::Api | Host::Uploads => self.answer_metered(world, tx, visit),
            Host::Files => {
                let tx = Tx::begin(world, Actor::anonymous(), request.real_now);
                keep(web::files::answer(tx, visit), world, &mut answer);
            }
            _ => keep(web::answer(&self.git, tx, visit), world, &mut answer),
        }
        answer
    }

    fn answer_metered(&self, world: &mut World, tx: Result<Tx>, visit: Visit<'_>) {
        let Visit { request, site, host, path, answer } = visit;
        if request.header("user-agent").is_none_or(str::is_empty) {
            answer.response =
                response(StatusCode::FORBIDDEN, "text/html; charset=utf-8", NO_USER_AGENT);
            return;
        }
        let actor = tx.as_ref().map_or_else(|_| Actor::anonymous(), |tx| tx.actor.clone());
        let meter = Meter::new(actor, request, path);
        let visit = Visit { request, site, host, path, answer };
        // Even a call past its quota goes through its door, which names it for the log.
        let tx = match (host, path) {
            (Host::Api, "/graphql") => graph::answer(self.schema(), tx, visit),
            _ => rest::answer(tx, visit),
        };
        if let Some(refusal) = meter.refusal(world) {
            (answer.response, answer.findings, answer.pages) = (refusal, Vec::new(), Vec::new());
        } else {
            keep(tx, world, answer);
            caching::tag(request, &mut answer.response);
            meter.charge(world, answer);
        }
        meter.announce(world, &mut answer.response);
    }

    pub(crate) fn schema(&self) -> &Schema {
        self.schema.as_ref().unwrap_or_else(|| &BUILT_IN_SCHEMA)
    }
}

fn begin(world: &World, request: &Request, answer: &mut Answer) -> Result<Tx> {
    let (actor, token) = auth::authenticate(world, request)?;
    answer.actor = actor.account.map(|account| world.account(account).login.clone());
    answer.token = token;
    answer.origin = actor.origin.clone();
    Ok(Tx::begin(world, actor, request.real_now))
}

/// A door hands the transaction back only if what it did is to be kept.
fn keep(tx: Option<Tx>, world: &mut World, answer: &mut Answer) {
    if let Some(tx) = tx {
        (*world, answer.events) = tx.commit();
    }
}
