use ghsim_core::Error;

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
    let (email, me) = (call.tx.own_email()?, call.tx.world.account(call.tx.me()?));
    call.list([email], |out, email| {
        out.put("email", email);
        out.put("primary", true);
        out.put("verified", true);
        out.put("visibility", if me.profile.email.is_some() { "public" } else { "private" });
    })
}
