use ghsim_core::{Error, Id, Result, World, identity::Team};

use super::orgs::named_member;
use crate::{
    rest::{Call, Reply},
    views,
};

pub(super) fn list(call: &mut Call) -> Reply {
    let org = call.org()?.id;
    call.tx.require_members(org)?;
    let is_of_enterprise = call.query("team_type") == Some("enterprise");
    call.list(call.tx.world.teams_of(org).filter(|_| !is_of_enterprise), views::team_simple)
}

pub(super) fn list_own(call: &mut Call) -> Reply {
    let me = call.tx.require_user()?;
    let teams = call.tx.world.identities.teams.values();
    call.list(
        teams.filter(|team| team.members.contains(&me) && call.tx.can_see_members(team.org)),
        views::team_full,
    )
}

pub(super) fn get(call: &mut Call) -> Reply {
    let team = named_team(call)?;
    call.ok(|out| views::team_full(out, team))
}

pub(super) fn list_members(call: &mut Call) -> Reply {
    let team = named_team(call)?;
    let wanted = call.query("role").filter(|role| *role != "all");
    let members = team.members.iter().map(|user| (*user, role_in(&call.tx.world, team, *user)));
    call.list(
        members.filter(|(_, role)| wanted.is_none_or(|wanted| wanted == *role)),
        |out, (user, role)| {
            views::simple_user(out, user);
            out.put("role", role);
            out.put("inherited", false);
        },
    )
}

pub(super) fn get_membership(call: &mut Call) -> Reply {
    let (team, org) = (named_team(call)?, call.org()?);
    let (user, _) = named_member(call, org)?;
    if !team.members.contains(&user) {
        return Err(Error::not_found());
    }
    call.ok(|out| {
        out.put("state", "active");
        out.put("role", role_in(out.world(), team, user));
        out.put("url", format_args!("{}{}", call.site.api, call.path));
    })
}

pub(super) fn list_repos(call: &mut Call) -> Reply {
    let repos = named_team(call)?
        .repos
        .iter()
        .filter_map(|(repo, role)| Some((call.tx.visible_repo(*repo).ok()?, *role)));
    call.list(repos, |out, (repo, role)| {
        views::repository(out, repo);
        out.object("permissions", |out| views::permissions(out, role));
        out.put("role_name", <&str>::from(role));
    })
}

fn named_team<'c>(call: &'c Call) -> Result<&'c Team> {
    let org = call.org()?.id;
    call.tx.require_members(org)?;
    call.tx.world.team_named(org, call.param("team_slug")).ok_or_else(Error::not_found)
}

fn role_in(world: &World, team: &Team, user: Id) -> &'static str {
    if world.is_org_admin(team.org, user) { "maintainer" } else { "member" }
}
