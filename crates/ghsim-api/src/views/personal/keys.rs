use ghsim_core::{
    Id,
    personal::{Key, KeyKind, PgpKey, PgpPart},
};

use crate::json::{Json, Null};

/// In the shape of its kind.
pub(crate) fn key(out: &mut Json, key: &Key) {
    if key.kind == KeyKind::Gpg {
        return gpg_key(out, key);
    }
    out.put("id", key.id);
    out.put("key", &key.text);
    out.put("title", &key.title);
    out.put("created_at", key.created);
    if key.kind == KeyKind::Ssh {
        out.put("url", format_args!("{}/user/keys/{}", out.site().api, key.id));
        out.put("verified", true);
        out.put("read_only", false);
        out.put("last_used", Null);
    }
}

fn gpg_key(out: &mut Json, key: &Key) {
    let Ok(PgpKey { primary, subkeys, emails }) = PgpKey::parse(&key.text) else { return };
    let own_email = out.world().account(key.owner).commit_email();
    part(out, key, key.id, &primary);
    out.put("name", Some(&key.title).filter(|title| !title.is_empty()));
    out.put("primary_key_id", Null);
    out.put("raw_key", &key.text);
    out.list("emails", &emails, |out, email| {
        out.put("email", email);
        out.put("verified", email.eq_ignore_ascii_case(&own_email));
    });
    // Subkeys cannot be asked for, so any id will do that is no key's.
    out.list("subkeys", subkeys.iter().zip(key.id * 1000..), |out, (subkey, id)| {
        part(out, key, id, subkey);
        out.put("primary_key_id", key.id);
        out.put("raw_key", Null);
        out.values("emails", [""; 0]);
        out.values("subkeys", [""; 0]);
    });
}

fn part(out: &mut Json, key: &Key, id: Id, part: &PgpPart) {
    out.put("id", id);
    out.put("key_id", &part.key_id);
    out.put("public_key", &part.public_key);
    let uses = ["can_certify", "can_sign", "can_encrypt_comms", "can_encrypt_storage"];
    for (bit, name) in uses.into_iter().enumerate() {
        out.put(name, part.flags & (1 << bit) != 0);
    }
    out.put("created_at", key.created);
    out.put("expires_at", part.expires);
    out.put("revoked", part.revoked);
}
