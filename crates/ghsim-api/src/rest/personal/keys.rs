use ghsim_core::{Error, Id, Result, personal::KeyKind};
use serde::Deserialize;

use crate::{
    exchange::no_content,
    rest::{Call, Reply},
    views,
};

pub(super) fn list_for_user(call: &mut Call) -> Reply {
    call.list(call.tx.keys_of(call.user()?.id, KeyKind::Ssh), |out, key| {
        out.put("id", key.id);
        out.put("key", &key.text);
        out.put("created_at", key.created);
    })
}

pub(super) fn list(call: &mut Call, kind: KeyKind) -> Reply {
    call.list(call.tx.own_keys(kind)?, views::key)
}

pub(super) fn get(call: &mut Call, kind: KeyKind) -> Reply {
    let id = named(call, kind)?;
    let key = call.tx.own_keys(kind)?.find(|key| key.id == id).ok_or_else(Error::not_found)?;
    call.ok(|out| views::key(out, key))
}

pub(super) fn create(call: &mut Call, kind: KeyKind) -> Reply {
    #[derive(Deserialize)]
    struct Ssh {
        title: Option<String>,
        key: String,
    }
    #[derive(Deserialize)]
    struct Gpg {
        name: Option<String>,
        armored_public_key: String,
    }
    let (title, text) = match kind {
        KeyKind::Gpg => call.body().map(|body: Gpg| (body.name, body.armored_public_key))?,
        _ => call.body().map(|body: Ssh| (body.title, body.key))?,
    };
    let id = call.tx.add_key(kind, title, &text)?;
    let key = call.tx.world.personal.keys.get(&id).ok_or_else(Error::not_found)?;
    call.created(|out| views::key(out, key))
}

pub(super) fn delete(call: &mut Call, kind: KeyKind) -> Reply {
    call.tx.delete_key(kind, named(call, kind)?)?;
    Ok(no_content())
}

fn named(call: &Call, kind: KeyKind) -> Result<Id> {
    call.parsed(match kind {
        KeyKind::Ssh => "key_id",
        KeyKind::SshSigning => "ssh_signing_key_id",
        KeyKind::Gpg => "gpg_key_id",
    })
}
