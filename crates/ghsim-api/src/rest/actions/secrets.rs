use base64::{Engine, prelude::BASE64_STANDARD};
use crypto_box::SecretKey;
use ghsim_core::{
    Error,
    actions::{Holder, SecretValue},
};
use serde::Deserialize;

use super::holder;
use crate::{
    exchange::no_content,
    rest::{Call, Reply},
    views,
};

pub(super) fn list(call: &mut Call) -> Reply {
    let secrets = call.tx.readable_vault(holder(call)?)?.secrets.iter();
    call.counted_list("secrets", secrets, |out, (name, it)| views::actions_secret(out, name, it))
}

pub(super) fn get(call: &mut Call) -> Reply {
    let name = call.param("secret_name").to_uppercase();
    let secret = call.tx.readable_vault(holder(call)?)?.secrets.get(&name);
    let secret = secret.ok_or_else(Error::not_found)?;
    call.ok(|out| views::actions_secret(out, &name, secret))
}

pub(super) fn public_key(call: &mut Call) -> Reply {
    let holder = holder(call)?;
    call.tx.readable_vault(holder)?;
    call.ok(|out| {
        out.put("key_id", holder.id().to_string());
        out.put("key", BASE64_STANDARD.encode(key_of(holder).public_key().as_bytes()));
    })
}

pub(super) fn put(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        encrypted_value: String,
        key_id: String,
    }
    let (Body { encrypted_value, key_id }, holder) = (call.body()?, holder(call)?);
    if key_id != holder.id().to_string() {
        return Err(Error::invalid(format!(
            "Provided key `{key_id}` is not the latest version available."
        )));
    }
    let sealed = BASE64_STANDARD.decode(encrypted_value).ok();
    let value = sealed.and_then(|sealed| key_of(holder).unseal(&sealed).ok()).ok_or_else(|| {
        Error::invalid("Bad request - validation failed due to an improperly encrypted secret")
    })?;
    let value = SecretValue::Text(String::from_utf8_lossy(&value).into_owned());
    let name = call.param("secret_name").to_owned();
    let is_new = call.tx.set_secret(holder, &name, value)?;
    if is_new { call.created(|_| {}) } else { Ok(no_content()) }
}

pub(super) fn delete(call: &mut Call) -> Reply {
    let name = call.param("secret_name").to_owned();
    call.tx.delete_secret(holder(call)?, &name)?;
    Ok(no_content())
}

/// The key follows from the holder's id, so that it is the same in every process that opens the
/// world. It guards nothing: the world holds its secrets in the clear.
fn key_of(holder: Holder) -> SecretKey {
    let mut bytes = [0x5e; 32];
    bytes[8..16].copy_from_slice(&holder.id().to_be_bytes());
    SecretKey::from_bytes(bytes)
}
