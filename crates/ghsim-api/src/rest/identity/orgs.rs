use ghsim_core::{
    Error, ErrorKind, Id, Result,
    identity::{Account, OrgRole},
};
use http::StatusCode;

use crate::{
    exchange::{no_content, redirect},
    rest::{Call, Reply},
    site::escaped,
    views,
};

pub(super) fn get(call: &mut Call) -> Reply {
    let org = call.org()?;
    call.ok(|out| views::organization_full(out, org))
}

pub(super) fn list_own(call: &mut Call) -> Reply {
    let me = call.tx.require_user()?;
    let orgs = call.tx.world.identities.accounts.values();
    call.list(
        orgs.filter(|org| org.members.contains_key(&me) && call.tx.can_see_members(org.id)),
        views::organization_simple,
    )
}

pub(super) fn list_for_user(call: &mut Call) -> Reply {
    let world = &call.tx.world;
    let user = call.user()?.id;
    call.list(
        world.identities.accounts.values().filter(|org| world.is_public_member(org.id, user)),
        views::organization_simple,
    )
}

pub(super) fn list_public_members(call: &mut Call) -> Reply {
    let org = call.org()?;
    let members = org.members.keys().filter(|user| call.tx.world.is_public_member(org.id, **user));
    call.list(members.copied(), views::simple_user)
}

pub(super) fn list_members(call: &mut Call) -> Reply {
    let org = call.org()?;
    if let Some(filter) = call.query("filter").filter(|filter| *filter != "all") {
        return Err(Error::unsupported(format_args!("orgs/list-members with `filter={filter}`")));
    }
    let wanted = call.query("role").filter(|role| *role != "all");
    let members = org.members.iter().filter(|(user, role)| {
        call.tx.sees_member(org, **user)
            && wanted.is_none_or(|wanted| wanted == <&str>::from(*role))
    });
    call.list(members, |out, (user, _)| views::simple_user(out, *user))
}

/// Whoever may not know the members is sent to ask for the public ones.
pub(super) fn check_membership(call: &mut Call) -> Reply {
    let org = call.org()?;
    if !call.tx.can_see_members(org.id) {
        let (api, user) = (&call.site.api, escaped(call.param("username")));
        let public = format!("{api}/orgs/{}/public_members/{user}", org.login);
        return Ok(redirect(StatusCode::FOUND, public));
    }
    let message = "User does not exist or is not a member of the organization";
    named_member(call, org)
        .map(|_| no_content())
        .map_err(|_| Error::new(ErrorKind::NotFound, message))
}

pub(super) fn check_public_membership(call: &mut Call) -> Reply {
    let org = call.org()?;
    if named_member(call, org).is_ok_and(|(user, _)| call.tx.world.is_public_member(org.id, user)) {
        return Ok(no_content());
    }
    Err(Error::new(
        ErrorKind::NotFound,
        "User does not exist or is not a public member of the organization",
    ))
}

pub(super) fn get_membership(call: &mut Call) -> Reply {
    let (org, api) = (call.org()?, &call.site.api);
    call.tx.require_members(org.id)?;
    let (user, role) = named_member(call, org)?;
    call.ok(|out| {
        out.put(
            "url",
            format_args!(
                "{api}/orgs/{}/memberships/{}",
                org.login,
                out.world().account(user).login
            ),
        );
        out.put("state", "active");
        out.put("role", <&str>::from(role));
        out.put("organization_url", format_args!("{api}/orgs/{}", org.login));
        out.object("organization", |out| views::organization_simple(out, org));
        out.object("user", |out| views::simple_user(out, user));
    })
}

pub(super) fn named_member(call: &Call, org: &Account) -> Result<(Id, OrgRole)> {
    let user = call.user()?.id;
    Ok((user, *org.members.get(&user).ok_or_else(Error::not_found)?))
}
