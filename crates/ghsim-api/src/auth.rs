//! From the `Authorization` header to an actor.

use base64::{
    Engine,
    prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD},
};
use ghsim_core::{
    Error, ErrorKind, Result, World,
    identity::{Actor, App, Grant, Token},
};
use jiff::Timestamp;
use ring::signature::{RSA_PKCS1_2048_8192_SHA256, UnparsedPublicKey};
use serde_json::Value;

use crate::Request;

const MAX_JWT_SECONDS: i64 = 600;

/// The caller, and the name of its token.
pub(crate) fn authenticate(world: &World, request: &Request) -> Result<(Actor, Option<String>)> {
    let Some(secret) = secret(request) else { return Ok((Actor::anonymous(), None)) };
    let token = match world.authenticate(&secret, request.real_now) {
        Ok(token) => token,
        // Every JWT starts with `{"` in base64.
        Err(_) if secret.starts_with("ey") => {
            let app = verify_jwt(world, &secret, request.real_now)?;
            &Token::new(format!("{}-jwt", app.slug), app.bot, Grant::App { app: app.id })
        }
        Err(error) => return Err(error),
    };
    Ok((token.actor(), Some(token.name.clone())))
}

pub(crate) fn secret(request: &Request) -> Option<String> {
    let header = request.header("authorization")?.trim();
    let (scheme, value) = header.split_once(' ').unwrap_or((header, ""));
    match scheme.to_ascii_lowercase().as_str() {
        "bearer" | "token" => Some(value.trim().into()),
        "basic" => {
            let pair = BASE64_STANDARD.decode(value.trim()).unwrap_or_default();
            let pair = String::from_utf8_lossy(&pair);
            // The token may stand in either place.
            match pair.split_once(':').unwrap_or((&pair, "")) {
                (token, "" | "x-oauth-basic") | (_, token) => Some(token.into()),
            }
        }
        _ => None,
    }
}

/// What an App may give in place of its id.
pub(crate) fn client_id(app: &App) -> String {
    format!("Iv23li{:014}", app.id)
}

fn verify_jwt<'w>(world: &'w World, jwt: &str, now: Timestamp) -> Result<&'w App> {
    let refusal = |message| Error::new(ErrorKind::Unauthenticated, message);
    let undecodable = || refusal("A JSON web token could not be decoded");
    let decode = |part: &str| {
        BASE64_URL_SAFE_NO_PAD.decode(part.trim_end_matches('=')).map_err(|_| undecodable())
    };
    let parse = |part| serde_json::from_slice::<Value>(&decode(part)?).map_err(|_| undecodable());
    let (signed, signature) = jwt.rsplit_once('.').ok_or_else(undecodable)?;
    let (header, claims) = signed.split_once('.').ok_or_else(undecodable)?;
    let (header, claims) = (parse(header)?, parse(claims)?);

    let issuer = claims["iss"].as_str().map_or_else(|| claims["iss"].to_string(), String::from);
    let app = world
        .identities
        .apps
        .values()
        .find(|app| issuer == app.id.to_string() || issuer == client_id(app));
    let app = app.ok_or_else(|| Error::new(ErrorKind::NotFound, "Integration not found"))?;
    let key =
        app.public_key.as_ref().filter(|_| header["alg"] == "RS256").ok_or_else(undecodable)?;
    let key = UnparsedPublicKey::new(&RSA_PKCS1_2048_8192_SHA256, key);
    key.verify(signed.as_bytes(), &decode(signature)?).map_err(|_| undecodable())?;

    let now = now.as_second();
    match (claims["iat"].as_i64(), claims["exp"].as_i64()) {
        (issued, _) if issued.is_none_or(|issued| issued > now) => Err(refusal(
            "'Issued at' claim ('iat') must be an Integer representing the time that the assertion was issued",
        )),
        (_, Some(expires)) if expires > now + MAX_JWT_SECONDS => {
            Err(refusal("'Expiration time' claim ('exp') is too far in the future"))
        }
        (_, Some(expires)) if expires > now => Ok(app),
        _ => Err(refusal(
            "'Expiration time' claim ('exp') must be a numeric value representing the future time at which the assertion expires",
        )),
    }
}
