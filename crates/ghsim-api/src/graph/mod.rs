//! The GraphQL door. Each of GitHub's object types is a [`Node`] that borrows from the world.

mod actions;
mod alerts;
mod checks;
mod discussions;
mod findings;
mod identity;
mod issues;
mod node;
mod order;
mod personal;
mod projects;
mod pulls;
mod repos;
mod roots;
mod search;

use ghsim_core::{Error, ErrorKind, Tx};
use ghsim_graphql::{Options, Prepared, Problem, Rejected, Schema};
use http::{Method, StatusCode};

pub(crate) use self::findings::{finding_of, objections, remarks};
use self::{
    node::{Cost, Failure, Graph, Node, Result},
    order::Order,
    roots::{Area, Root, Writer},
};
use crate::{
    Finding, Response, Via, api::Visit, audit, excess_in, exchange::json_response,
    rest::error_response,
};

const AREAS: &[Area] = &[
    actions::AREA,
    alerts::AREA,
    checks::AREA,
    discussions::AREA,
    identity::AREA,
    issues::AREA,
    projects::AREA,
    personal::AREA,
    pulls::AREA,
    repos::AREA,
    search::AREA,
];

pub(crate) fn answer(
    schema: &Schema,
    tx: ghsim_core::Result<Tx>,
    mut visit: Visit<'_>,
) -> Option<Tx> {
    visit.answer.via = Via::Graphql;
    let admitted = tx.and_then(|tx| match tx.actor.account {
        None => Err(Error::new(
            ErrorKind::Unauthenticated,
            "This endpoint requires you to be authenticated.",
        )),
        _ if visit.request.method == Method::POST => Ok(tx),
        _ => Err(Error::unsupported(format_args!("{} /graphql", visit.request.method))),
    });
    let tx = match admitted {
        Ok(tx) => tx,
        Err(error) => {
            visit.answer.findings.extend(Finding::of_refusal(&error, "graphql", false, ""));
            visit.answer.response = error_response(&error, Some("https://docs.github.com/graphql"));
            return None;
        }
    };
    let request = read_request(&visit.request.body);
    match request.and_then(|request| ghsim_graphql::prepare(schema, &request)) {
        Ok(operation) => Some(execute(operation, tx, &mut visit)),
        Err(rejected) => {
            visit.answer.findings.extend(objections(&rejected));
            visit.answer.response = rejection(rejected);
            None
        }
    }
}

pub(crate) fn read_request(body: &[u8]) -> std::result::Result<ghsim_graphql::Request, Rejected> {
    match excess_in(body) {
        Some(excess) => {
            Err(Problem { message: format!("ghsim does not take {excess}."), ..Problem::default() }
                .into())
        }
        None => ghsim_graphql::Request::from_json(body),
    }
}

pub(crate) fn rejection(Rejected { status, body, .. }: Rejected) -> Response {
    json_response(StatusCode::from_u16(status).unwrap_or(StatusCode::OK), body)
}

fn execute(operation: Prepared, tx: Tx, visit: &mut Visit<'_>) -> Tx {
    let distortion = &visit.request.distortion;
    let injected_errors = distortion.field_errors.clone();
    let options =
        Options { page_size: distortion.page_size, injected_errors, record_fields: audit::is_on() };
    let cost = Cost { points: operation.cost(), nodes: operation.node_count() };
    let mut root = Root::new(tx, visit.site, cost);
    let outcome = operation.execute(&mut root, &options);

    let answer = &mut *visit.answer;
    answer.op = name_of(&operation);
    answer.is_write = operation.is_mutation();
    answer.findings.append(&mut root.refusals);
    answer.findings.extend(findings::of_errors(&outcome.errors));
    answer.findings.extend(remarks(&operation));
    outcome.resolved_fields.iter().for_each(|field| audit::note("graphql", field));
    answer.response = json_response(StatusCode::OK, outcome.body);
    (answer.pages, answer.operation) = (outcome.pages, Some(operation));
    root.writer.tx
}

/// Such as `mutation.addComment`.
pub(crate) fn name_of(operation: &Prepared) -> Option<String> {
    let kind = if operation.is_mutation() { "mutation" } else { "query" };
    operation.root_fields().first().map(|field| format!("{kind}.{field}"))
}
