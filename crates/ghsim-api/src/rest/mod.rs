//! The REST door. The spec routes and validates; a handler is registered under its operation id.

mod actions;
mod alerts;
mod audit;
mod call;
mod checks;
mod errors;
mod hooks;
mod identity;
mod inspect;
mod issues;
mod needs;
mod paging;
mod personal;
mod pulls;
mod repos;
mod search;

use std::{borrow::Cow, collections::HashMap, sync::LazyLock};

use ghsim_core::{Error, ErrorKind, Result, Tx, World};
use http::Method;

pub(crate) use call::nullable;
pub(crate) use errors::{error_response, status_of};
pub(crate) use inspect::findings_of;

use self::call::Call;
use crate::{Finding, Response, api::Visit, exchange::set_header};

const AREAS: &[&[Operation]] = &[
    actions::OPERATIONS,
    alerts::OPERATIONS,
    checks::OPERATIONS,
    hooks::OPERATIONS,
    identity::OPERATIONS,
    issues::OPERATIONS,
    personal::OPERATIONS,
    pulls::OPERATIONS,
    repos::OPERATIONS,
    search::OPERATIONS,
];

type Reply = Result<Response>;

/// An operation that is served.
struct Operation {
    id: &'static str,
    /// As `X-Accepted-GitHub-Permissions` has it: `,` is "and", `;` is "or". Empty for none.
    needs: &'static str,
    handler: fn(&mut Call<'_>) -> Reply,
}

const fn op(
    id: &'static str,
    needs: &'static str,
    handler: fn(&mut Call<'_>) -> Reply,
) -> Operation {
    Operation { id, needs, handler }
}

fn served(id: &str) -> Option<&'static Operation> {
    static BY_ID: LazyLock<HashMap<&str, &Operation>> =
        LazyLock::new(|| AREAS.iter().copied().flatten().map(|it| (it.id, it)).collect());
    BY_ID.get(id).copied()
}

/// The permissions that an operation declares, if it has a handler.
pub(crate) fn needs_of(id: &str) -> Option<&'static str> {
    served(id).map(|operation| operation.needs)
}

pub(crate) fn answer(tx: Result<Tx>, mut visit: Visit<'_>) -> Option<Tx> {
    let request = visit.request;
    let path = tx.as_ref().map_or(visit.path.into(), |tx| by_name(&tx.world, visit.path));
    let Some(route) = ghsim_spec::route(request.method.as_str(), &path) else {
        visit.answer.response = error_response(&tx.err().unwrap_or_else(Error::not_found), None);
        return None;
    };
    let spec = route.operation;
    let operation = served(spec.id);
    let needs = operation.map_or("", |operation| operation.needs);
    let is_write = !matches!(request.method, Method::GET | Method::HEAD);
    (visit.answer.op, visit.answer.is_write) = (Some(spec.id.into()), is_write);

    if let Some(redirect) = tx.as_ref().ok().and_then(|tx| repos::moved(tx, &visit)) {
        visit.answer.response = redirect;
        return None;
    }

    let version = inspect::version(request);
    let outcome = tx.and_then(|tx| {
        let operation = operation.ok_or_else(|| Error::unsupported(spec.id))?;
        run(operation, Call::new(tx, route, version.clone()?, &visit), &mut visit)
    });
    let (mut response, kept) = match outcome {
        Ok((response, tx)) => (response, Some(tx)),
        Err(error) => {
            visit.answer.findings.extend(Finding::of_refusal(&error, spec.id, is_write, needs));
            let is_general = error.kind == ErrorKind::Unauthenticated;
            (error_response(&error, Some(spec.docs_url).filter(|_| !is_general)), None)
        }
    };
    let version = version.unwrap_or_default();
    set_header(&mut response, "x-github-api-version-selected", version);
    if !needs.is_empty() {
        set_header(&mut response, "x-accepted-github-permissions", needs);
    }
    visit.answer.findings.extend(audit::check(spec, version, request, &response));
    visit.answer.response = response;
    kept
}

fn run(operation: &Operation, mut call: Call<'_>, visit: &mut Visit<'_>) -> Result<(Response, Tx)> {
    if visit.answer.is_write && call.route.operation.path.starts_with("/repos/") {
        call.tx.me()?;
    }
    needs::check(&mut call, operation.needs)?;
    inspect::read_request(&mut call, &mut visit.answer.findings)?;
    let response = (operation.handler)(&mut call)?;
    call.check_all_read()?;
    Ok((response, call.tx))
}

/// `Link` headers and redirects name a repository by its id, as `/repositories/1/issues`.
fn by_name<'a>(world: &World, path: &'a str) -> Cow<'a, str> {
    let renamed = path.strip_prefix("/repositories/").and_then(|rest| {
        let (id, rest) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        Some(format!("/repos/{}{rest}", world.repo(id.parse().ok()?).ok()?.full_name))
    });
    renamed.map_or(path.into(), Cow::Owned)
}
