use std::sync::LazyLock;

use ghsim_core::{Result, Tx, World};
use ghsim_graphql::{Schema, SchemaError};

use crate::{Answer, Host, Request, Site, auth, graph, rest, web};

static BUILT_IN_SCHEMA: LazyLock<std::result::Result<Schema, SchemaError>> =
    LazyLock::new(|| Schema::parse(ghsim_spec::GRAPHQL_SDL));

/// Answers requests. It holds nothing of a world, so one can serve many.
#[derive(Clone, Default)]
pub struct Api {
    /// Replaces the built-in GraphQL schema.
    pub schema: Option<Schema>,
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
    /// Loads the GraphQL schema, which takes tens of milliseconds, ahead of its first use.
    pub fn warm_up() {
        LazyLock::force(&BUILT_IN_SCHEMA);
    }

    pub fn answer(&self, world: &mut World, request: &Request) -> Answer {
        let mut answer = Answer::default();
        let tx = begin(world, request, &mut answer);
        let (site, host, path) = Site::locate(&request.origin, &request.path);
        let visit = Visit { request, site: &site, host, path, answer: &mut answer };
        // A door hands the transaction back only if what it did is to be kept.
        let kept = match (host, path) {
            (Host::Api, "/graphql") => graph::answer(self.schema(), tx, visit),
            (Host::Api | Host::Uploads, _) => rest::answer(tx, visit),
            _ => web::answer(tx, visit),
        };
        if let Some(tx) = kept {
            (*world, answer.events) = tx.commit();
        }
        answer
    }

    fn schema(&self) -> Option<&Schema> {
        self.schema.as_ref().or_else(|| BUILT_IN_SCHEMA.as_ref().ok())
    }
}

fn begin(world: &World, request: &Request, answer: &mut Answer) -> Result<Tx> {
    let (actor, token) = auth::authenticate(world, request)?;
    answer.actor = actor.account.map(|account| world.account(account).login.clone());
    answer.token = token;
    answer.origin = actor.origin.clone();
    Ok(Tx::begin(world, actor, request.real_now))
}
