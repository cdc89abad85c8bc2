//! A repository's former names lead to its id.

use ghsim_core::Tx;
use http::{Method, StatusCode};
use serde_json::json;

use crate::{
    Host, Response,
    api::Visit,
    exchange::{json_response, set_header},
};

const DOCS: &str =
    "https://docs.github.com/rest/guides/best-practices-for-using-the-rest-api#follow-redirects";

/// The redirect, if the path has a former name. A write gets the 307 that keeps its method.
pub(in crate::rest) fn moved(tx: &Tx, visit: &Visit<'_>) -> Option<Response> {
    let path = visit.path.strip_prefix("/repos/").filter(|_| visit.host == Host::Api)?;
    let (name, rest) =
        path.split_at(path.match_indices('/').nth(1).map_or(path.len(), |(slash, _)| slash));
    let repo = tx
        .world
        .repo_named(name)
        .filter(|repo| !repo.full_name.eq_ignore_ascii_case(name) && tx.can_see(repo))?;
    let url = format!("{}/repositories/{}{rest}?{}", visit.site.api, repo.id, visit.request.query);
    let url = url.trim_end_matches('?');
    let status = match visit.request.method {
        Method::GET | Method::HEAD => StatusCode::MOVED_PERMANENTLY,
        _ => StatusCode::TEMPORARY_REDIRECT,
    };
    let body = json!({ "message": "Moved Permanently", "url": url, "documentation_url": DOCS });
    let mut response = json_response(status, body.to_string());
    set_header(&mut response, "location", url);
    Some(response)
}
