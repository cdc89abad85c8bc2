//! Which requests are a person's looking, and who may look.

use std::future::ready;

use bytes::Bytes;
use ghsim_net::{BoxFuture, Reply, Request, is_github_host};
use ghsim_server::{Mount, Sim};
use http::{HeaderName, HeaderValue, Method, Response, StatusCode, header};
use ring::digest::{SHA256, digest};

use super::{frame, route, view::View};

/// Where the pages live that GitHub does not have. No login can start with an underscore.
pub(super) const OWN_FOLDER: &str = "_ghsim";
const KEY_PARAMETER: &str = "key=";

/// Mounts the pages. It belongs in [`ghsim_server::Options::equip`].
pub fn equip(sim: &Sim) {
    sim.mount(Gate);
}

/// The address that opens a world's pages.
pub fn link(url: &str, control_key: &str) -> String {
    format!("{url}/?{KEY_PARAMETER}{control_key}")
}

pub(super) enum Content {
    Html(StatusCode, String),
    Text(String),
    Download(Bytes),
    Redirect(String),
}

struct Gate;

impl Mount for Gate {
    fn answer(&self, sim: &Sim, request: &Request) -> Option<BoxFuture<Reply>> {
        let is_ours = matches!(request.method, Method::GET | Method::HEAD)
            && !is_github_host(&request.origin.host)
            && !request.uri.path().starts_with("/_sim/");
        let response = match is_ours.then(|| Visitor::of(sim, request))?? {
            Visitor::Arriving => welcome(sim, request),
            Visitor::Stranger => respond(Content::Html(StatusCode::UNAUTHORIZED, frame::locked())),
            Visitor::Admitted => return Some(Box::pin(draw(sim.clone(), request.uri.clone()))),
        };
        Some(Box::pin(ready(Reply::Whole(response))))
    }
}

enum Visitor {
    /// By the link.
    Arriving,
    Admitted,
    Stranger,
}

impl Visitor {
    /// None for a client of the API, which shares the port.
    fn of(sim: &Sim, request: &Request) -> Option<Self> {
        if let Some(authorization) = headers(request, header::AUTHORIZATION).next() {
            let (_, given) = authorization.split_once(' ')?;
            return is_same(given, sim.control_key()).then_some(Self::Admitted);
        }
        let mut keys = parameters(request).filter_map(|pair| pair.strip_prefix(KEY_PARAMETER));
        if keys.any(|key| is_same(key, sim.control_key())) {
            return Some(Self::Arriving);
        }
        let name = cookie_name(request);
        let cookies = headers(request, header::COOKIE).flat_map(|line| line.split(';'));
        let passes: Vec<_> = cookies.filter_map(|pair| pair.trim().strip_prefix(&name)).collect();
        if passes.iter().any(|given| is_same(given, &pass(sim))) {
            return Some(Self::Admitted);
        }
        (!passes.is_empty() || wants_page(sim, request)).then_some(Self::Stranger)
    }
}

fn wants_page(sim: &Sim, request: &Request) -> bool {
    // Some HTTP libraries list `text/html` among what they accept, but only browsers list XHTML.
    let is_browser = headers(request, header::ACCEPT)
        .any(|accept| accept == "text/html" || accept.contains("application/xhtml+xml"));
    let first = request.uri.path().split('/').nth(1).unwrap_or_default();
    first == OWN_FOLDER
        || is_browser && (first.is_empty() || sim.world().account_named(first).is_some())
}

fn headers(request: &Request, name: HeaderName) -> impl Iterator<Item = &str> {
    request.headers.get_all(name).into_iter().filter_map(|value| value.to_str().ok())
}

fn parameters(request: &Request) -> impl Iterator<Item = &str> {
    request.uri.query().unwrap_or_default().split('&').filter(|pair| !pair.is_empty())
}

/// Comparing digests lets the time that it takes tell nothing of the secret.
fn is_same(given: &str, secret: &str) -> bool {
    digest(&SHA256, given.as_bytes()).as_ref() == digest(&SHA256, secret.as_bytes()).as_ref()
}

/// Cookies know no ports, so each world's has a name of its own.
fn cookie_name(request: &Request) -> String {
    format!("ghsim-{}=", request.origin.port)
}

/// A browser shows its cookies to every port of the host, so this opens the pages and no more.
fn pass(sim: &Sim) -> String {
    hex::encode(digest(&SHA256, format!("pages {}", sim.control_key()).as_bytes()))
}

/// Trades the key for a cookie, and takes it out of the address bar.
fn welcome(sim: &Sim, request: &Request) -> Response<Bytes> {
    // With two slashes, the rest would name a host.
    let path = request.uri.path().trim_start_matches(['/', '\\']);
    let rest: Vec<_> =
        parameters(request).filter(|pair| !pair.starts_with(KEY_PARAMETER)).collect();
    let mark = if rest.is_empty() { "" } else { "?" };
    let mut response = respond(Content::Redirect(format!("/{path}{mark}{}", rest.join("&"))));
    let cookie = format!("{}{}; Path=/; HttpOnly; SameSite=Lax", cookie_name(request), pass(sim));
    set(&mut response, header::SET_COOKIE, &cookie);
    response
}

async fn draw(sim: Sim, address: http::Uri) -> Reply {
    let drawn = tokio::task::spawn_blocking(move || route::answer(&View::new(sim, &address))).await;
    Reply::Whole(respond(
        drawn.unwrap_or_else(|_| Content::Html(StatusCode::INTERNAL_SERVER_ERROR, frame::broken())),
    ))
}

fn respond(content: Content) -> Response<Bytes> {
    let mut response = Response::new(Bytes::new());
    let (status, kind, body) = match content {
        Content::Html(status, page) => (status, "text/html; charset=utf-8", page.into()),
        Content::Text(text) => (StatusCode::OK, "text/plain; charset=utf-8", text.into()),
        Content::Download(bytes) => (StatusCode::OK, "application/octet-stream", bytes),
        Content::Redirect(to) => {
            set(&mut response, header::LOCATION, &to);
            (StatusCode::SEE_OTHER, "text/plain", Bytes::new())
        }
    };
    (*response.status_mut(), *response.body_mut()) = (status, body);
    set(&mut response, header::CONTENT_TYPE, kind);
    set(&mut response, header::CACHE_CONTROL, "no-store");
    set(&mut response, header::REFERRER_POLICY, "no-referrer");
    set(&mut response, header::X_CONTENT_TYPE_OPTIONS, "nosniff");
    set(&mut response, header::X_FRAME_OPTIONS, "DENY");
    set(&mut response, HeaderName::from_static("cross-origin-resource-policy"), "same-origin");
    response
}

fn set(response: &mut Response<Bytes>, name: HeaderName, value: &str) {
    if let Ok(value) = HeaderValue::from_str(value) {
        response.headers_mut().insert(name, value);
    }
}
