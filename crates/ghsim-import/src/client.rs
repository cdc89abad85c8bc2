//! Reads GitHub's API: with paging, redirects, retries and waits for rate limits.

use std::time::Duration;

use bytes::Bytes;
use ghsim_net::Outbound;
use http::{Method, Response, StatusCode};
use jiff::Timestamp;
use serde_json::{Value, json};

use crate::tree::{items, text};
use crate::{Error, Progress, Result};

const API: &str = "https://api.github.com";
const JSON: &str = "application/vnd.github+json";
const PATIENCE: Duration = Duration::from_secs(120);
/// Of one read, whether they follow a failure, a wait or a redirect.
const MAX_ATTEMPTS: u32 = 6;
/// What GitHub's docs advise where a secondary limit names no time.
const DEFAULT_WAIT: u64 = 60;

pub(crate) struct Client<'a> {
    pub(crate) outbound: &'a Outbound,
    pub(crate) token: Option<&'a str>,
    pub(crate) progress: &'a dyn Fn(Progress<'_>),
}

impl Client<'_> {
    pub(crate) async fn get(&self, path: &str) -> Result<Value> {
        let url = format!("{API}{path}");
        parse(&url, &self.send(&url, JSON, None).await?)
    }

    /// The first `most` items of a list. `key` holds them, where the answer is not the list itself.
    pub(crate) async fn list(
        &self,
        path: &str,
        key: Option<&str>,
        most: usize,
    ) -> Result<Vec<Value>> {
        let joint = if path.contains('?') { '&' } else { '?' };
        let mut next = Some(format!("{API}{path}{joint}per_page={}", most.clamp(1, 100)));
        let mut all = Vec::new();
        while let Some(url) = next.filter(|_| all.len() < most) {
            let response = self.send(&url, JSON, None).await?;
            let page = parse(&url, &response)?;
            all.extend_from_slice(items(key.map_or(&page, |key| &page[key])));
            next = header(&response, "link").split(',').find_map(|link| {
                let (url, relation) = link.trim().strip_prefix('<')?.split_once('>')?;
                relation.contains("rel=\"next\"").then(|| url.to_owned())
            });
        }
        all.truncate(most);
        Ok(all)
    }

    pub(crate) async fn all(&self, path: &str) -> Result<Vec<Value>> {
        self.list(path, None, usize::MAX).await
    }

    pub(crate) async fn download(&self, path: &str, accept: &str) -> Result<Bytes> {
        Ok(self.send(&format!("{API}{path}"), accept, None).await?.into_body())
    }

    /// The `data` of a query.
    pub(crate) async fn query(&self, query: &str, variables: Value) -> Result<Value> {
        let (url, body) =
            (format!("{API}/graphql"), json!({"query": query, "variables": variables}));
        let answer = parse(&url, &self.send(&url, JSON, Some(body.to_string().into())).await?)?;
        match answer["errors"][0]["message"].as_str() {
            Some(message) => Err(Error::Refused { url, status: 200, message: message.into() }),
            None => Ok(answer["data"].clone()),
        }
    }

    async fn send(
        &self,
        first_url: &str,
        accept: &str,
        body: Option<Bytes>,
    ) -> Result<Response<Bytes>> {
        let (mut url, mut attempt) = (first_url.to_owned(), 0);
        loop {
            attempt += 1;
            let outcome = self.once(&url, accept, body.clone()).await;
            let backoff = ("a failed request", 1 << (attempt - 1));
            let (why, seconds) = match &outcome {
                Ok(response) if let Some(seconds) = announced_wait(response) => {
                    ("the rate limit", seconds)
                }
                Ok(response) if response.status().is_success() => return Ok(response.clone()),
                Ok(response) if response.status().is_redirection() => {
                    header(response, "location").clone_into(&mut url);
                    ("", 0)
                }
                Ok(response) if !is_passing(response.status()) => {
                    return Err(refusal(first_url, response));
                }
                _ => backoff,
            };
            // Without a connection, long patience only hides the cause.
            let last = if outcome.is_err() { 3 } else { MAX_ATTEMPTS };
            if attempt >= last {
                // A signed URL is a credential, so messages name the one that was asked for.
                return Err(match outcome {
                    Ok(response) => refusal(first_url, &response),
                    Err(cause) => Error::Unreachable { url: first_url.into(), cause },
                });
            }
            if seconds > 0 {
                (self.progress)(Progress::Waiting { seconds, why });
                tokio::time::sleep(Duration::from_secs(seconds)).await;
            }
        }
    }

    async fn once(
        &self,
        url: &str,
        accept: &str,
        body: Option<Bytes>,
    ) -> std::result::Result<Response<Bytes>, String> {
        let method = if body.is_some() { Method::POST } else { Method::GET };
        let mut request = http::Request::builder().method(method).uri(url).header("accept", accept);
        request = request.header("user-agent", concat!("ghsim/", env!("CARGO_PKG_VERSION")));
        if let Some(token) =
            self.token.filter(|_| url.strip_prefix(API).is_some_and(|path| path.starts_with('/')))
        {
            request = request.header("authorization", format!("Bearer {token}"));
        }
        let request = request.body(body.unwrap_or_default()).map_err(|error| error.to_string())?;
        let answer = tokio::time::timeout(PATIENCE, self.outbound.send(request)).await;
        answer.map_err(|_| "no answer came".to_owned())?.map_err(|error| error.to_string())
    }
}

/// `None` for what this token may not see, or GitHub no longer has.
pub(crate) fn optional<T>(read: Result<T>) -> Result<Option<T>> {
    match read {
        Err(Error::Refused { status: 401 | 403 | 404 | 410 | 422, ref message, .. })
            if !message.contains("rate limit") =>
        {
            Ok(None)
        }
        read => read.map(Some),
    }
}

fn is_passing(status: StatusCode) -> bool {
    matches!(status.as_u16(), 500 | 502 | 503 | 504)
}

/// The seconds to wait, if the answer is a rate limit's.
fn announced_wait(response: &Response<Bytes>) -> Option<u64> {
    let is_spent = header(response, "x-ratelimit-remaining") == "0";
    let says = |words| String::from_utf8_lossy(response.body()).contains(words);
    match response.status().as_u16() {
        429 => {}
        403 if is_spent || says("rate limit") => {}
        200 if is_spent && says("\"RATE_LIMITED\"") => {}
        _ => return None,
    }
    let reset = header(response, "x-ratelimit-reset").parse::<i64>().ok().filter(|_| is_spent);
    let until_reset = reset
        .map(|reset| reset.saturating_sub(Timestamp::now().as_second()).max(0).unsigned_abs() + 1);
    Some(header(response, "retry-after").parse().ok().or(until_reset).unwrap_or(DEFAULT_WAIT))
}

fn header<'a>(response: &'a Response<Bytes>, name: &str) -> &'a str {
    response.headers().get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}

fn parse(url: &str, response: &Response<Bytes>) -> Result<Value> {
    serde_json::from_slice(response.body()).map_err(|error| Error::Unreachable {
        url: url.into(),
        cause: format!("the answer is not JSON: {error}"),
    })
}

fn refusal(url: &str, response: &Response<Bytes>) -> Error {
    let body: Value = serde_json::from_slice(response.body()).unwrap_or_default();
    let message = Some(text(&body["message"])).filter(|message| !message.is_empty());
    let message = message.or(response.status().canonical_reason()).unwrap_or_default().to_owned();
    Error::Refused { url: url.into(), status: response.status().as_u16(), message }
}
