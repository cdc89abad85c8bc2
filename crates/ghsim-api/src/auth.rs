//! From the `Authorization` header to an actor.

use base64::{Engine, prelude::BASE64_STANDARD};
use ghsim_core::{Result, World, identity::Actor};

use crate::Request;

/// The caller, and the name of its token.
pub(crate) fn authenticate(world: &World, request: &Request) -> Result<(Actor, Option<String>)> {
    let Some(secret) = request.header("authorization").and_then(secret) else {
        return Ok((Actor::anonymous(), None));
    };
    let token = world.authenticate(&secret, request.real_now)?;
    Ok((token.actor(), Some(token.name.clone())))
}

fn secret(header: &str) -> Option<String> {
    let (scheme, value) = header.trim().split_once(' ').unwrap_or((header.trim(), ""));
    match scheme.to_ascii_lowercase().as_str() {
        "bearer" | "token" => Some(value.trim().into()),
        "basic" => {
            let pair =
                String::from_utf8(BASE64_STANDARD.decode(value.trim()).unwrap_or_default()).ok()?;
            // The token may stand in either place.
            match pair.split_once(':').unwrap_or((&pair, "")) {
                (token, "" | "x-oauth-basic") | (_, token) => Some(token.into()),
            }
        }
        _ => None,
    }
}
