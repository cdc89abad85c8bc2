use ghsim_core::Error;

use crate::{
    rest::{Call, Reply},
    views,
};

pub(super) fn get_authenticated(call: &mut Call) -> Reply {
    let me = call.tx.me()?;
    if call.tx.actor.app().is_some() {
        return Err(call.tx.token_refusal());
    }
    call.ok(|out| views::public_user(out, me))
}

pub(super) fn get_by_username(call: &mut Call) -> Reply {
    let account =
        call.tx.world.account_named(call.param("username")).ok_or_else(Error::not_found)?;
    call.ok(|out| views::public_user(out, account.id))
}
