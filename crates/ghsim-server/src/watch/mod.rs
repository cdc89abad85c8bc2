//! Findings that no single request shows, but only the traffic.

mod pages;
mod retries;

use ghsim_api::{Finding, FindingKind, Host, Page, Request, Response, Site};
use http::Method;

use self::pages::Pages;
pub(crate) use self::pages::path_by_name;
use self::retries::Retries;
use crate::sim::State;
use crate::{Call, Via};

#[derive(Default)]
pub(crate) struct Watch {
    pages: Pages,
    retries: Retries,
}

impl Watch {
    /// Each with the `seq` of the call that it belongs to.
    pub(crate) fn unread_pages(&self) -> impl Iterator<Item = (u64, &Finding)> {
        self.pages.unread()
    }
}

/// Takes note of a call that is about to be logged, and adds what it shows.
pub(crate) fn observe(
    state: &mut State,
    request: &Request,
    response: Option<&Response>,
    pages: &[Page],
    call: &mut Call,
) {
    let State { world, watch, log, .. } = state;
    let op = call.op.as_deref().unwrap_or(&request.path);
    call.findings.extend(token_leak(request));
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

/// Under a base URL a redirect stays on one host, where every client rightly keeps its token.
fn token_leak(request: &Request) -> Option<Finding> {
    request.headers.get("authorization")?;
    let host = request.origin.split_once("://")?.1;
    let is_storage = host.ends_with(".githubusercontent.com")
        && host != "gist.githubusercontent.com"
        // The artifact and cache services ask for the job's runtime token.
        && !request.path.starts_with("/twirp/")
        && Site::locate(&request.origin, &request.path).1 != Host::Raw;
    let message = || {
        format!(
            "a token was sent to {host}, which stores logs and artifacts; its URLs are signed, \
             so follow the redirect without the Authorization header"
        )
    };
    is_storage.then(|| Finding::new(FindingKind::TokenLeak, message()))
}

fn header<'a>(response: &'a Response, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}
