//! A delivery as an HTTP request.

use std::time::{Duration, Instant};

use base64::{Engine, prelude::BASE64_STANDARD};
use bytes::Bytes;
use ghsim_api::webhooks::Letter;
use ghsim_core::hooks::{ContentType, HookOwner, Receipt};
use ghsim_net::{Origin, is_github_host};
use http::{Request, Response, Uri};
use percent_encoding::percent_decode_str;
use ring::{digest, hmac};

use crate::Sim;

const PATIENCE: Duration = Duration::from_secs(10);
/// Of the receiver's answer.
const MAX_KEPT_BODY: usize = 64 << 10;

pub(super) struct Post {
    /// None for a URL that cannot be reached at all.
    pub(super) target: Option<(Origin, Uri)>,
    pub(super) headers: Vec<(String, String)>,
    body: Bytes,
}

/// Why there is no answer.
#[derive(Debug, thiserror::Error)]
pub(super) enum Failure {
    #[error("dropped by a fault")]
    Dropped,
    #[error("the hook's URL names no receiver")]
    BadUrl,
    #[error("{0} is not an allowed host")]
    Refused(String),
    #[error("no answer within {PATIENCE:?}")]
    TimedOut,
    #[error(transparent)]
    Network(#[from] ghsim_net::Error),
}

impl Post {
    pub(super) fn of(Letter { hook, message, .. }: &Letter) -> Self {
        let (content_type, body) = match hook.config.content_type {
            ContentType::Json => ("application/json", message.payload.to_string()),
            ContentType::Form => (
                "application/x-www-form-urlencoded",
                form_urlencoded::Serializer::new(String::new())
                    .append_pair("payload", &message.payload)
                    .finish(),
            ),
        };
        let target_type = match hook.owner {
            HookOwner::Repo(_) => "repository",
            HookOwner::Org(_) => "organization",
            HookOwner::App(_) => "integration",
        };
        let mut headers = vec![
            ("Accept", "*/*".to_owned()),
            ("Content-Type", content_type.into()),
            ("User-Agent", "GitHub-Hookshot/0000000".into()),
            ("X-GitHub-Delivery", message.guid.clone()),
            ("X-GitHub-Event", message.event.clone()),
            ("X-GitHub-Hook-ID", hook.id.to_string()),
            ("X-GitHub-Hook-Installation-Target-ID", hook.owner.id().to_string()),
            ("X-GitHub-Hook-Installation-Target-Type", target_type.into()),
        ];
        if let Some(secret) = &hook.config.secret {
            let sign = |algorithm| {
                hex::encode(hmac::sign(
                    &hmac::Key::new(algorithm, secret.as_bytes()),
                    body.as_bytes(),
                ))
            };
            headers.push((
                "X-Hub-Signature",
                format!("sha1={}", sign(hmac::HMAC_SHA1_FOR_LEGACY_USE_ONLY)),
            ));
            headers.push(("X-Hub-Signature-256", format!("sha256={}", sign(hmac::HMAC_SHA256))));
        }
        let url = hook.config.url.parse::<Uri>().ok();
        Self {
            target: url.and_then(|url| Some((Origin::of_url(&url).ok()?, url))),
            headers: headers.into_iter().map(|(name, value)| (name.into(), value)).collect(),
            body: body.into(),
        }
    }

    pub(super) async fn send(&self, sim: &Sim) -> Result<Receipt, Failure> {
        // No pattern, not even `*`, opens a way to the real GitHub.
        let target = self.target.as_ref().filter(|(origin, _)| !is_github_host(&origin.host));
        let (origin, url) = target.ok_or(Failure::BadUrl)?;
        if !origin.is_loopback() && !sim.allows(origin) {
            return Err(Failure::Refused(origin.host.clone()));
        }
        let mut request = Request::post(url);
        for (name, value) in &self.headers {
            request = request.header(name, value);
        }
        if let Some((user, _)) =
            url.authority().and_then(|authority| authority.as_str().rsplit_once('@'))
        {
            let user: Vec<u8> = percent_decode_str(user).collect();
            request =
                request.header("Authorization", format!("Basic {}", BASE64_STANDARD.encode(user)));
        }
        let request = request.body(self.body.clone()).map_err(|_| Failure::BadUrl)?;
        let started = Instant::now();
        let answer = tokio::time::timeout(PATIENCE, sim.outbound().send(request)).await;
        Ok(receipt(&answer.map_err(|_| Failure::TimedOut)??, started.elapsed()))
    }
}

impl Failure {
    /// As the deliveries API reports it.
    pub(super) fn receipt(&self) -> Receipt {
        let (code, status, seconds) = match self {
            Self::TimedOut => (504, "timed out", PATIENCE.as_secs_f64()),
            _ => (502, "failed to connect to host", 0.0),
        };
        Receipt { code, status: status.into(), seconds, ..Receipt::default() }
    }
}

/// Random, so that a receiver that outlives a reset takes no new delivery for one that it has had.
pub(super) fn new_guid() -> String {
    let hex =
        hex::encode(digest::digest(&digest::SHA256, ghsim_world::random_token("").as_bytes()));
    format!("{}-{}-4{}-8{}-{}", &hex[..8], &hex[8..12], &hex[12..15], &hex[15..18], &hex[18..30])
}

fn receipt(answer: &Response<Bytes>, duration: Duration) -> Receipt {
    let (code, body) = (answer.status().as_u16(), answer.body());
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let headers = answer.headers();
    Receipt {
        code,
        status: if answer.status().is_success() {
            "OK".into()
        } else {
            format!("Invalid HTTP Response: {code}")
        },
        headers: headers
            .keys()
            .map(|name| (name.to_string(), text(headers[name].as_bytes())))
            .collect(),
        body: text(&body[..body.len().min(MAX_KEPT_BODY)]),
        seconds: (duration.as_secs_f64() * 100.0).round() / 100.0,
    }
}
