//! URLs that are their own credential, for one file and a short time.

use std::sync::LazyLock;

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use ghsim_core::Tx;
use jiff::Timestamp;
use ring::{hmac, rand::SystemRandom};

use crate::Site;

/// Nothing that is signed outlives the process. Without randomness there is no key, and nothing verifies.
static KEY: LazyLock<Option<hmac::Key>> =
    LazyLock::new(|| hmac::Key::generate(hmac::HMAC_SHA256, &SystemRandom::new()).ok());

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    Read,
    Write,
}

impl Access {
    /// Its name in the call log.
    pub(super) fn op(self) -> &'static str {
        match self {
            Self::Read => "files/download",
            Self::Write => "files/upload",
        }
    }
}

pub(in crate::web) fn sign(text: &str) -> String {
    let sign = |key| BASE64_URL_SAFE_NO_PAD.encode(hmac::sign(key, text.as_bytes()));
    KEY.as_ref().map(sign).unwrap_or_default()
}

pub(in crate::web) fn is_signed(text: &str, signature: &str) -> bool {
    let signature = BASE64_URL_SAFE_NO_PAD.decode(signature).unwrap_or_default();
    KEY.as_ref().is_some_and(|key| hmac::verify(key, text.as_bytes(), &signature).is_ok())
}

pub(super) fn url(site: &Site, tx: &Tx, path: &str, access: Access, seconds: i64) -> String {
    let expiry = tx.world.lapsed(tx.real_now).saturating_add(seconds);
    let expiry = Timestamp::from_second(expiry).unwrap_or(Timestamp::MAX).to_string();
    let query = form_urlencoded::Serializer::new(String::new())
        .append_pair("se", &expiry)
        .append_pair("sig", &sign(&claim(path, access, &expiry)))
        .finish();
    format!("{}{path}?{query}", site.files)
}

/// The error says what is wrong with the URL.
pub(super) fn check(tx: &Tx, path: &str, query: &str, access: Access) -> Result<(), &'static str> {
    let expiry = parameter(query, "se");
    if !is_signed(&claim(path, access, &expiry), &parameter(query, "sig")) {
        return Err("Signature did not match.");
    }
    let is_ahead = |expiry: Timestamp| tx.world.lapsed(tx.real_now) < expiry.as_second();
    if expiry.parse().is_ok_and(is_ahead) {
        Ok(())
    } else {
        Err("Signature not valid in the specified time frame.")
    }
}

/// Empty where the query lacks it.
pub(super) fn parameter(query: &str, name: &str) -> String {
    let found = form_urlencoded::parse(query.as_bytes()).find(|(known, _)| known == name);
    found.map(|(_, value)| value.into_owned()).unwrap_or_default()
}

fn claim(path: &str, access: Access, expiry: &str) -> String {
    format!("{}\n{path}\n{expiry}", access.op())
}
