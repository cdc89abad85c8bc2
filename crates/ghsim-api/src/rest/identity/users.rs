use ghsim_core::{
    Error,
    identity::{Level, Permission},
};

use crate::{
    rest::{Call, Reply},
    views,
};

pub(super) fn get_authenticated(call: &mut Call) -> Reply {
    let me = call.tx.require_user()?;
    call.ok(|out| views::public_user(out, me))
}

pub(super) fn get_by_username(call: &mut Call) -> Reply {
    let account = call.user()?;
    call.ok(|out| views::public_user(out, account.id))
}

pub(super) fn get_by_id(call: &mut Call) -> Reply {
    let account = call
        .tx
        .world
        .identities
        .accounts
        .get(&call.parsed("account_id")?)
        .ok_or_else(Error::not_found)?;
    call.ok(|out| views::public_user(out, account.id))
}

pub(super) fn list_emails(call: &mut Call) -> Reply {
    let me = call.tx.world.account(call.tx.require_user()?);
    if !call.tx.token_holds(Permission::Emails, Level::Read, &["user", "user:email"]) {
        return Err(call.tx.token_refusal());
    }
    call.list([me], |out, me| {
        out.put("email", me.commit_email());
        out.put("primary", true);
        out.put("verified", true);
        out.put("visibility", if me.profile.email.is_some() { "public" } else { "private" });
    })
}
