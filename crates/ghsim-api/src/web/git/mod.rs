//! Clone, fetch and push over git's smart HTTP.

mod push;

use std::{io::Read, sync::Arc};

use bytes::Bytes;
use ghsim_core::{
    Error, ErrorKind, Id, Result, Tx,
    identity::{Permission, Role},
    repos::{Repo, branch_ref, is_hidden_ref},
};
use ghsim_git::{
    Objects,
    transport::{self, Backend, Protocol, Refs, Service, advertise},
};
use http::{Method, StatusCode};

use super::plain;
use crate::{
    Finding, Host, Request, Response, Via,
    api::Visit,
    exchange::{response, set_header},
};

/// What a packed request may unfold to.
const MAX_REQUEST: u64 = 256 << 20;

/// One request of git's.
pub(super) struct Route<'a> {
    full_name: &'a str,
    service: Service,
    /// Whether it is the first, which asks for the refs.
    is_greeting: bool,
}

impl<'a> Route<'a> {
    pub(super) fn of(request: &Request, path: &'a str) -> Option<Self> {
        let (repo, service, is_greeting) = match path.strip_suffix("/info/refs") {
            Some(repo) => (
                repo,
                request.query.split('&').find_map(|pair| pair.strip_prefix("service="))?,
                true,
            ),
            None if request.method == Method::POST => {
                path.rsplit_once('/').map(|(repo, service)| (repo, service, false))?
            }
            None => return None,
        };
        let repo = repo.trim_matches('/');
        let full_name = repo.strip_suffix(".git").unwrap_or(repo);
        Some(Self { full_name, service: Service::from_name(service)?, is_greeting })
    }

    fn is_push(&self) -> bool {
        self.service == Service::ReceivePack
    }
}

pub(super) fn answer(
    backend: &Arc<Backend>,
    tx: Result<Tx>,
    route: &Route<'_>,
    mut visit: Visit<'_>,
) -> Option<Tx> {
    let op = if route.is_push() { "git/push" } else { "git/fetch" };
    (visit.answer.via, visit.answer.op) = (Via::Git, Some(op.into()));
    visit.answer.is_write = route.is_push() && !route.is_greeting;
    let tx = tx.map_err(|error| {
        Error::new(error.kind, "Invalid username or token. Password authentication is not supported for Git operations.")
    });
    let served = tx.and_then(|mut tx| {
        if visit.host == Host::Gist {
            read(backend, gist(&tx, route)?, route, &mut visit)?;
        } else {
            let repo = admit(&tx, route)?;
            serve(backend, &mut tx, repo, route, &mut visit)?;
        }
        Ok(tx)
    });
    served.inspect_err(|error| refuse(error, op, route, &mut visit)).ok()
}

fn admit(tx: &Tx, route: &Route<'_>) -> Result<Id> {
    let repo = tx.world.repo_named(route.full_name).filter(|repo| tx.can_see(repo));
    let login = match (tx.actor.account, repo) {
        (Some(me), _) => &tx.world.account(me).login,
        (None, Some(repo)) if !route.is_push() => return Ok(repo.id),
        (None, Some(_)) => {
            return Err(Error::new(ErrorKind::Unauthenticated, "No anonymous write access."));
        }
        (None, None) => {
            return Err(Error::new(ErrorKind::Unauthenticated, "Repository not found."));
        }
    };
    let repo = repo.ok_or_else(|| Error::new(ErrorKind::Concealed, "Repository not found."))?;
    let allowed = match route.service {
        Service::UploadPack => tx.require_read(repo.id, Permission::Contents),
        Service::ReceivePack if tx.maintains_any_branch(repo.id) => Ok(()),
        Service::ReceivePack => tx.require_write(repo.id, Permission::Contents, Role::Write),
    };
    allowed.map(|()| repo.id).map_err(|error| match error.kind {
        ErrorKind::Forbidden => {
            Error::new(error.kind, "This repository was archived so it is read-only.")
        }
        _ if repo.settings.private => {
            Error::new(ErrorKind::Denied, "Write access to repository not granted.")
        }
        _ => Error::new(
            ErrorKind::Denied,
            format!("Permission to {}.git denied to {login}.", repo.full_name),
        ),
    })
}

/// Anyone who knows a gist's name may fetch it.
fn gist(tx: &Tx, route: &Route<'_>) -> Result<(Objects, Refs)> {
    let gist = tx.world.gist_named(route.full_name.rsplit('/').next().unwrap_or_default())?;
    if route.is_push() {
        return Err(Error::unsupported("a push to a gist"));
    }
    let head = branch_ref("main");
    Ok((gist.objects.clone(), Refs { refs: [(head.clone(), gist.head)].into(), head }))
}

fn serve(
    backend: &Arc<Backend>,
    tx: &mut Tx,
    repo: Id,
    route: &Route<'_>,
    visit: &mut Visit<'_>,
) -> Result<()> {
    if route.is_push() && !route.is_greeting {
        let report = push::receive(backend, tx, repo, &unpacked_body(visit.request)?, visit)?;
        visit.answer.response = uncached("application/x-git-receive-pack-result", report);
        return Ok(());
    }
    let stored = (tx.world.objects(repo)?.clone(), refs_of(tx.world.repo(repo)?, route));
    read(backend, stored, route, visit)
}

/// Answers a greeting or a fetch.
fn read(
    backend: &Arc<Backend>,
    (objects, refs): (Objects, Refs),
    route: &Route<'_>,
    visit: &mut Visit<'_>,
) -> Result<()> {
    let protocol = Protocol::requested(visit.request.header("git-protocol"));
    if route.is_greeting {
        let content_type = match route.service {
            Service::UploadPack => "application/x-git-upload-pack-advertisement",
            Service::ReceivePack => "application/x-git-receive-pack-advertisement",
        };
        visit.answer.response =
            uncached(content_type, advertise(route.service, protocol, &objects, &refs));
        return Ok(());
    }
    let (backend, body) = (backend.clone(), unpacked_body(visit.request)?);
    visit.answer.deferred =
        Some(Box::new(move || match backend.fetch(protocol, &objects, &refs, &body) {
            Ok(pack) => uncached("application/x-git-upload-pack-result", pack),
            Err(error) => plain(&transport_error(error)),
        }));
    Ok(())
}

/// Git prints the body of a refusal after `remote: `.
fn refuse(error: &Error, op: &str, route: &Route<'_>, visit: &mut Visit<'_>) {
    let mut response = plain(error);
    if error.kind == ErrorKind::Unauthenticated {
        set_header(&mut response, "www-authenticate", "Basic realm=\"GitHub\"");
    }
    // Git sends its credentials only after a 401, so that one is no refusal yet.
    if visit.request.header("authorization").is_some() || error.kind != ErrorKind::Unauthenticated {
        visit.answer.is_write = route.is_push();
        visit.answer.findings.extend(Finding::of_refusal(
            error,
            op,
            route.is_push(),
            "contents=write",
        ));
    }
    visit.answer.response = response;
}

fn refs_of(repo: &Repo, route: &Route<'_>) -> Refs {
    let shown = repo.refs.iter().filter(|(name, _)| !(route.is_push() && is_hidden_ref(name)));
    Refs { head: repo.default_ref(), refs: shown.map(|(name, oid)| (name.clone(), *oid)).collect() }
}

fn unpacked_body(request: &Request) -> Result<Bytes> {
    if !matches!(request.header("content-encoding"), Some("gzip" | "x-gzip")) {
        return Ok(request.body.clone());
    }
    let mut body = Vec::new();
    match flate2::read::GzDecoder::new(&request.body[..])
        .take(MAX_REQUEST + 1)
        .read_to_end(&mut body)
    {
        Ok(size) if size as u64 > MAX_REQUEST => Err(Error::unsupported(format_args!(
            "a request body that unfolds to more than {} MiB",
            MAX_REQUEST >> 20
        ))),
        Ok(_) => Ok(body.into()),
        Err(error) => {
            Err(Error::new(ErrorKind::Malformed, format!("the body is not gzip: {error}")))
        }
    }
}

fn uncached(content_type: &'static str, body: Vec<u8>) -> Response {
    let mut response = response(StatusCode::OK, content_type, body);
    set_header(&mut response, "cache-control", "no-cache, max-age=0, must-revalidate");
    response
}

fn transport_error(error: transport::Error) -> Error {
    match error {
        transport::Error::BadRequest(_) => Error::new(ErrorKind::Malformed, error.to_string()),
        _ => Error::unsupported(format_args!("git on this machine: {error}")),
    }
}
