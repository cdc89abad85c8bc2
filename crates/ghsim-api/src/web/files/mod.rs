//! The host behind signed URLs, which answers as Azure's blob storage does, and the services
//! through which jobs keep artifacts and caches there.

mod logs;
mod services;
mod signing;
mod uploads;

use ghsim_core::{Error, ErrorKind, Id, Number, Result, Tx, World};
use http::{Method, StatusCode};

pub use self::services::service_env;
use self::signing::Access;
pub(super) use self::signing::{is_signed, sign};
use crate::{
    Finding, Request, Response, Site,
    api::Visit,
    exchange::{response, set_header},
    site::escaped,
};

/// A 302 to a signed URL of `path`, which [`download`] must know, valid for `seconds`.
pub(crate) fn redirect(
    site: &Site,
    request: &Request,
    tx: &Tx,
    path: &str,
    seconds: i64,
) -> Response {
    super::found(request, &signing::url(site, tx, path, Access::Read, seconds))
}

/// The signature is the only credential here, so `tx` is anonymous whatever the client sent.
pub(crate) fn answer(mut tx: Tx, visit: Visit<'_>) -> Option<Tx> {
    let Visit { request, site, path, .. } = visit;
    if path.starts_with("/twirp/") {
        return services::answer(tx, visit);
    }
    let access = if request.method == Method::PUT { Access::Write } else { Access::Read };
    (visit.answer.op, visit.answer.is_write) = (Some(access.op().into()), access == Access::Write);
    // Under a base URL all hosts are one, and clients rightly keep the header on a redirect.
    let is_elsewhere = !site.files.starts_with(&site.web);
    if is_elsewhere && request.headers.contains_key("authorization") {
        visit.answer.response =
            unauthenticated("The request has both a signature and an Authorization header.");
        return None;
    }
    if let Err(why) = signing::check(&tx, path, &request.query, access) {
        visit.answer.response = unauthenticated(why);
        return None;
    }
    let served = match access {
        Access::Read => download(&tx.world, path),
        Access::Write => uploads::put(&mut tx, path, request),
    };
    let is_kept = served.is_ok() && access == Access::Write;
    visit.answer.response = served.unwrap_or_else(|error| {
        visit.answer.findings.extend(Finding::of_refusal(&error, access.op(), false, ""));
        match error.kind {
            ErrorKind::NotFound => {
                refusal(StatusCode::NOT_FOUND, "BlobNotFound", "The specified blob does not exist.")
            }
            ErrorKind::Unsupported => {
                refusal(StatusCode::NOT_IMPLEMENTED, "NotImplemented", &error.message)
            }
            _ => refusal(StatusCode::BAD_REQUEST, "InvalidInput", &error.message),
        }
    });
    is_kept.then_some(tx)
}

fn download(world: &World, path: &str) -> Result<Response> {
    let (kind, ids) = parse(path)?;
    let number = |id: Id| Number::try_from(id).map_err(|_| Error::not_found());
    let text = |text: String| response(StatusCode::OK, "text/plain", text);
    Ok(match (kind, &ids[..]) {
        ("job-logs", &[repo, job]) => text(world.repo(repo)?.job(job)?.log_file(world.clock, None)),
        ("job-logs", &[repo, job, step]) => {
            text(world.repo(repo)?.job(job)?.log_file(world.clock, Some(number(step)?)))
        }
        ("run-logs", &[repo, run, attempt]) => {
            let repo = world.repo(repo)?;
            let zip = logs::zip(world, repo, repo.run(run)?.attempt_numbered(number(attempt)?)?)?;
            attachment(&format!("logs_{run}.zip"), "application/zip", zip.0)
        }
        ("artifacts", &[repo, id]) => {
            let artifact = world.repo(repo)?.artifact(id)?;
            let (name, content) = (&artifact.name, artifact.content.0.clone());
            match &artifact.media_type {
                Some(media_type) => attachment(name, media_type, content),
                None => attachment(&format!("{name}.zip"), "application/zip", content),
            }
        }
        ("assets", &[repo, id]) => {
            let (_, asset) = world.repo(repo)?.asset(id)?;
            attachment(&asset.name, "application/octet-stream", asset.content.0.clone())
        }
        ("caches", &[repo, id]) => {
            let cache = world.repo(repo)?.actions.caches.get(&id).ok_or_else(Error::not_found)?;
            response(StatusCode::OK, "application/octet-stream", cache.content.0.clone())
        }
        _ => return Err(Error::not_found()),
    })
}

/// A path here is a kind of file and then ids, the repository's first.
fn parse(path: &str) -> Result<(&str, Vec<Id>)> {
    let mut segments = path.split('/').skip(1);
    let kind = segments.next().unwrap_or_default();
    let ids = segments.map(|id| id.parse().map_err(|_| Error::not_found()));
    Ok((kind, ids.collect::<Result<_>>()?))
}

fn attachment(name: &str, media_type: &str, content: bytes::Bytes) -> Response {
    let mut response = response(StatusCode::OK, "application/octet-stream", content);
    set_header(&mut response, "content-type", media_type);
    let (plain, exact) = (name.replace(|c: char| !c.is_ascii() || c == '"', "_"), escaped(name));
    let disposition = format!("attachment; filename=\"{plain}\"; filename*=UTF-8''{exact}");
    set_header(&mut response, "content-disposition", disposition);
    response
}

fn unauthenticated(why: &str) -> Response {
    let message = format!("Server failed to authenticate the request. {why}");
    refusal(StatusCode::FORBIDDEN, "AuthenticationFailed", &message)
}

fn refusal(status: StatusCode, code: &str, message: &str) -> Response {
    let body = format!(
        "<?xml version=\"1.0\" encoding=\"utf-8\"?><Error><Code>{code}</Code><Message>{message}</Message></Error>"
    );
    let mut response = response(status, "application/xml", body);
    set_header(&mut response, "x-ms-error-code", code);
    response
}
