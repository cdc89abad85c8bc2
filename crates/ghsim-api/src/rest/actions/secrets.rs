use base64::{Engine, prelude::BASE64_STANDARD};
use crypto_box::SecretKey;
use ghsim_core::{
    Error, Result,
    actions::{Holder, SecretValue, Shelf, reaches},
};
use serde::Deserialize;
use serde_json::Value;

use super::{holder, sharing};
use crate::{
    exchange::no_content,
    rest::{Call, Reply},
    views,
};

pub(super) fn list(call: &mut Call) -> Reply {
    let holder = holder(call)?;
    let secrets = call.tx.readable_vault(holder, Shelf::Secrets)?.secrets.iter();
    call.counted_list("secrets", secrets, |out, (name, secret)| {
        views::actions_secret(out, name, secret);
        views::sharing(out, holder, Shelf::Secrets, name, &secret.sharing);
    })
}

/// Those that a repository has from its organization.
pub(super) fn list_shared(call: &mut Call) -> Reply {
    let repo = call.repo()?;
    call.tx.readable_vault(Holder::Repo(repo.id), Shelf::Secrets)?;
    let secrets = call.tx.world.vault(Holder::Org(repo.owner))?.secrets.iter();
    let shared = secrets.filter(|(_, secret)| reaches(&secret.sharing, repo));
    call.counted_list("secrets", shared, |out, (name, it)| views::actions_secret(out, name, it))
}

pub(super) fn get(call: &mut Call) -> Reply {
    let (holder, name) = (holder(call)?, call.param("secret_name").to_ascii_uppercase());
    let secret = call.tx.readable_vault(holder, Shelf::Secrets)?.secrets.get(&name);
    let secret = secret.ok_or_else(Error::not_found)?;
    call.ok(|out| {
        views::actions_secret(out, &name, secret);
        views::sharing(out, holder, Shelf::Secrets, &name, &secret.sharing);
    })
}

pub(super) fn public_key(call: &mut Call) -> Reply {
    let holder = holder(call)?;
    call.tx.readable_vault(holder, Shelf::Secrets)?;
    call.ok(|out| {
        out.put("key_id", holder.key_id().to_string());
        out.put("key", BASE64_STANDARD.encode(key_of(holder).public_key().as_bytes()));
    })
}

pub(super) fn put(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        encrypted_value: Option<String>,
        key_id: Option<String>,
        visibility: Option<String>,
        selected_repository_ids: Option<Vec<Value>>,
    }
    let (body, holder): (Body, _) = (call.body()?, holder(call)?);
    let name = call.param("secret_name").to_ascii_uppercase();
    let known = call.tx.readable_vault(holder, Shelf::Secrets)?.secrets.get(&name);
    let value = match (body.encrypted_value, known) {
        (None, Some(known)) => known.value.clone(),
        (sealed, _) => {
            unseal(holder, &body.key_id.unwrap_or_default(), &sealed.unwrap_or_default())?
        }
    };
    let sharing = sharing::read(holder, body.visibility, body.selected_repository_ids)?;
    let is_new = call.tx.set_secret(holder, &name, value, sharing)?;
    if is_new { call.created(|_| {}) } else { Ok(no_content()) }
}

pub(super) fn delete(call: &mut Call) -> Reply {
    let name = call.param("secret_name").to_owned();
    call.tx.delete_secret(holder(call)?, &name)?;
    Ok(no_content())
}

fn unseal(holder: Holder, key_id: &str, sealed: &str) -> Result<SecretValue> {
    if key_id != holder.key_id().to_string() {
        return Err(Error::invalid(format!(
            "Provided key `{key_id}` is not the latest version available."
        )));
    }
    let sealed = BASE64_STANDARD.decode(sealed).ok();
    let value = sealed.and_then(|sealed| key_of(holder).unseal(&sealed).ok()).ok_or_else(|| {
        Error::invalid("Bad request - validation failed due to an improperly encrypted secret")
    })?;
    Ok(SecretValue::Text(String::from_utf8_lossy(&value).into_owned()))
}

/// The key follows from the holder's id, so that it is the same in every process that opens the
/// world. It guards nothing: the world holds its secrets in the clear.
fn key_of(holder: Holder) -> SecretKey {
    let mut bytes = [0x5e; 32];
    bytes[8..16].copy_from_slice(&holder.key_id().to_be_bytes());
    SecretKey::from_bytes(bytes)
}
