//! ETags and conditional requests.

use std::hash::BuildHasher;

use http::{Method, StatusCode, header};
use ring::digest::{SHA256, digest};

use crate::{Request, Response, exchange::set_header};

/// Tags a successful read, and turns it into a 304 if the client already has it.
pub(crate) fn tag(request: &Request, response: &mut Response) {
    if !matches!(request.method, Method::GET | Method::HEAD) || response.status() != StatusCode::OK
    {
        return;
    }
    // A commit's SHA is its own tag.
    let own =
        response.headers().get(header::ETAG).and_then(|tag| tag.to_str().ok()).map(String::from);
    let tag = own.unwrap_or_else(|| format!("\"{}\"", fingerprint(response.body())));
    let audience = if request.header("authorization").is_some() { "private" } else { "public" };
    set_header(response, "etag", format_args!("W/{tag}"));
    set_header(response, "cache-control", format_args!("{audience}, max-age=60, s-maxage=60"));
    set_header(response, "vary", "Accept, Authorization, Cookie, X-GitHub-OTP");

    let mut known = request.header("if-none-match").unwrap_or_default().split(',');
    if known.any(|known| known.trim().trim_start_matches("W/") == tag) {
        *response.status_mut() = StatusCode::NOT_MODIFIED;
        response.body_mut().clear();
        response.headers_mut().remove(header::CONTENT_TYPE);
    }
}

/// In the look of GitHub's. SHA-256 of a whole list would take as long as writing it.
fn fingerprint(body: &[u8]) -> String {
    let hash = foldhash::quality::FixedState::default().hash_one(body);
    hex::encode(digest(&SHA256, &hash.to_le_bytes()))
}
