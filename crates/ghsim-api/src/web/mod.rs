//! The door for all that is not the API: git, raw files, archives and signed downloads.

mod archive;
mod downloads;
pub(crate) mod files;
mod git;
mod pass;
mod raw;

use std::{borrow::Cow, sync::Arc};

use ghsim_core::{Error, ErrorKind, Result, Tx};
use ghsim_git::transport::Backend;
use http::{Method, StatusCode};
use percent_encoding::percent_decode_str;

pub(crate) use self::{
    archive::redirect as archive_redirect, downloads::asset_redirect, pass::with_pass,
};
use crate::{
    Finding, Host, Request, Response,
    api::Visit,
    exchange::{response, set_header},
    rest::status_of,
};

pub(crate) fn answer(git: &Arc<Backend>, tx: Result<Tx>, mut visit: Visit<'_>) -> Option<Tx> {
    if let Some(route) = git::Route::of(visit.request, visit.path)
        .filter(|_| matches!(visit.host, Host::Web | Host::Gist))
    {
        return git::answer(git, tx, &route, visit);
    }
    // These hosts do not tell a bad token from a missing file.
    let error = match tx.map_err(|_| Error::not_found()).and_then(|tx| serve(tx, &mut visit)) {
        Ok(tx) => return Some(tx),
        Err(error) if error.kind == ErrorKind::NotFound => Error::new(error.kind, "404: Not Found"),
        Err(error) => error,
    };
    visit.answer.findings.extend(Finding::of_refusal(&error, "", false, ""));
    visit.answer.response = plain(&error);
    None
}

fn serve(mut tx: Tx, visit: &mut Visit<'_>) -> Result<Tx> {
    let Request { method, origin, path, .. } = visit.request;
    match (visit.host, method) {
        (Host::Raw, &Method::GET | &Method::HEAD) => visit.answer.response = raw::file(&tx, visit)?,
        (Host::Codeload, &Method::GET | &Method::HEAD) => {
            visit.answer.deferred = Some(archive::download(&tx, visit)?)
        }
        (Host::Web, &Method::GET | &Method::HEAD) => {
            visit.answer.response = downloads::answer(&mut tx, visit)?
        }
        (Host::GistFiles, &Method::GET | &Method::HEAD) => {
            visit.answer.response = raw::gist_file(&tx, visit.path)?
        }
        _ => return Err(Error::unsupported(format_args!("{method} {origin}{path}"))),
    }
    Ok(tx)
}

/// A refusal for a client that reads no JSON.
fn plain(error: &Error) -> Response {
    response(status_of(error.kind), "text/plain; charset=utf-8", error.summary())
}

/// A redirect to a download.
fn found(request: &Request, url: &str) -> Response {
    let mut response = response(StatusCode::FOUND, "text/html; charset=utf-8", "");
    let scheme = if request.distortion.insecure_redirect { "http:" } else { "https:" };
    set_header(&mut response, "location", url.replacen("https:", scheme, 1));
    response
}

fn decoded(path: &str) -> Cow<'_, str> {
    percent_decode_str(path).decode_utf8_lossy()
}
