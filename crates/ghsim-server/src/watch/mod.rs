//! Findings that no single request shows, but only the traffic.

mod pages;
mod retries;

use ghsim_api::{Finding, FindingKind, Host, Request, Site};

pub(crate) use self::pages::{Pages, path_by_name};
pub(crate) use self::retries::Retries;

#[derive(Default)]
pub(crate) struct Watch {
    pub(crate) pages: Pages,
    pub(crate) retries: Retries,
}

impl Watch {
    /// Each with the `seq` of the call that it belongs to.
    pub(crate) fn unread_pages(&self) -> impl Iterator<Item = (u64, &Finding)> {
        self.pages.unread()
    }
}

/// Under a base URL a redirect stays on one host, where every client rightly keeps its token.
pub(crate) fn token_leak(request: &Request) -> Option<Finding> {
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

fn header<'a>(response: &'a ghsim_api::Response, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}
