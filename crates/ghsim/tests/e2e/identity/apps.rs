use std::time::{SystemTime, UNIX_EPOCH};

use base64::{
    Engine,
    prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD},
};
use ring::{rand::SystemRandom, signature};

use super::WORLD;
use crate::support::{APP_KEY, Client, Hub, Value, json};

fn hub() -> Hub {
    let app = json!({"helper": {"permissions": {"issues": "write"}, "installed": ["acme"], "private_key": *APP_KEY}});
    Hub::new(&format!("{WORLD}apps: {app}"))
}

/// The App, with a JWT whose times are these many seconds from now.
pub(crate) fn as_app(hub: &Hub, issued: i64, expires: i64) -> Client {
    hub.bearer(&jwt(&hub.get("/apps/helper").ok()["id"], issued, expires))
}

pub(crate) fn jwt(app: &Value, issued: i64, expires: i64) -> String {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs() as i64;
    let claims = json!({"iss": app, "iat": now + issued, "exp": now + expires});
    let signed = [json!({"alg": "RS256"}), claims]
        .map(|part| BASE64_URL_SAFE_NO_PAD.encode(part.to_string()))
        .join(".");
    let der = BASE64_STANDARD
        .decode(APP_KEY.lines().filter(|line| !line.starts_with('-')).collect::<String>())
        .unwrap();
    let mut signature = [0; 256];
    let key = signature::RsaKeyPair::from_pkcs8(&der).unwrap();
    key.sign(&signature::RSA_PKCS1_SHA256, &SystemRandom::new(), signed.as_bytes(), &mut signature)
        .unwrap();
    format!("{signed}.{}", BASE64_URL_SAFE_NO_PAD.encode(signature))
}

fn mint(hub: &Hub, body: Value) -> crate::support::Answer {
    let app = as_app(hub, -60, 540);
    let installation = app.get("/repos/acme/secret/installation").ok();
    app.post(installation["access_tokens_url"].as_str().unwrap(), body)
}

#[test]
fn a_jwt_is_checked_for_its_signature_and_its_times() {
    let hub = hub();
    let app = as_app(&hub, -60, 540);
    app.get("/app").is(200, json!({"slug": "helper", "installations_count": 1}));
    let listed = app
        .get("/app/installations")
        .is(200, json!([{"account": {"login": "acme"}, "repository_selection": "all"}]));
    for path in [
        &format!("/app/installations/{}", listed[0]["id"]),
        "/orgs/acme/installation",
        "/users/acme/installation",
    ] {
        app.get(path).is(200, json!({"id": listed[0]["id"]}));
    }
    app.get("/users/bob/installation").status(404);
    app.get("/repos/acme/app/issues").status(401);

    let expired = "'Expiration time' claim ('exp') must be a numeric value representing the future time at which the assertion expires";
    as_app(&hub, -600, -1).get("/app").refuses(401, expired);
    as_app(&hub, -60, 900)
        .get("/app")
        .refuses(401, "'Expiration time' claim ('exp') is too far in the future");
    let early = "'Issued at' claim ('iat') must be an Integer representing the time that the assertion was issued";
    as_app(&hub, 120, 300).get("/app").refuses(401, early);
    hub.get("/app").refuses(401, "A JSON web token could not be decoded");

    let claims = json!({"iss": listed[0]["app_id"], "iat": 0, "exp": i32::MAX});
    let forged = [json!({"alg": "RS256"}), claims, json!("")]
        .map(|part| BASE64_URL_SAFE_NO_PAD.encode(part.to_string()));
    hub.bearer(&forged.join(".")).get("/app").refuses(401, "A JSON web token could not be decoded");
}

#[test]
fn an_installation_token_acts_as_the_bot_and_dies_after_an_hour() {
    let hub = hub();
    let minted = mint(&hub, json!({}))
        .is(201, json!({"permissions": {"issues": "write", "metadata": "read"}}));
    let secret = minted["token"].as_str().unwrap();
    assert!(secret.starts_with("ghs_") && secret.len() > 40);
    let bot = hub.bearer(secret);
    bot.get("/installation/repositories").is(200, json!({"total_count": 2}));
    bot.post("/repos/acme/secret/issues", json!({"title": "Hi"}))
        .is(201, json!({"user": {"login": "helper[bot]", "type": "Bot"}}));
    let author = r#"{ repository(owner: "acme", name: "secret") { issue(number: 2) { author { __typename login } } } }"#;
    assert_eq!(
        hub.data(author, json!({}))["repository"]["issue"]["author"],
        json!({"__typename": "Bot", "login": "helper"})
    );

    hub.advance(3601);
    bot.get("/installation/repositories").refuses(401, "Bad credentials");
}

#[test]
fn an_installation_token_can_be_narrowed_and_revoked_but_not_widened() {
    let hub = hub();
    let narrowed = mint(&hub, json!({"repositories": ["app"], "permissions": {"issues": "read"}}));
    let narrowed = narrowed
        .is(201, json!({"repository_selection": "selected", "repositories": [{"name": "app"}]}));
    let bot = hub.bearer(narrowed["token"].as_str().unwrap());
    bot.get("/repos/acme/secret").status(404);
    bot.post("/repos/acme/app/issues", json!({"title": "Hi"}))
        .refuses(403, "Resource not accessible by integration");
    bot.delete("/installation/token").status(204);
    bot.get("/repos/acme/app").status(401);

    mint(&hub, json!({"permissions": {"contents": "write"}}))
        .refuses(422, "The permissions requested are not granted to this installation.");
    mint(&hub, json!({"repositories": ["elsewhere"]})).status(422);
}
