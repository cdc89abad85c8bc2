use ghsim_core::{Error, ErrorKind, Id, Result, identity::Role, repos::Repo};

use crate::{
    exchange::no_content,
    rest::{Call, Reply},
    views,
};

pub(super) fn list(call: &mut Call) -> Reply {
    let repo = repo_for_writer(call, "repository collaborators")?;
    let (world, affiliation) = (&call.tx.world, call.query("affiliation"));
    let is_affiliated = |user: &Id| match affiliation {
        Some("outside") => {
            repo.collaborators.contains_key(user)
                && !world.account(repo.owner).members.contains_key(user)
        }
        Some("direct") => repo.collaborators.contains_key(user) || *user == repo.owner,
        _ => true,
    };
    let wanted = call.query("permission");
    let holds = |role: Role| {
        wanted.is_none_or(|wanted| {
            ROLES.iter().any(|(least, name)| *name == wanted && role >= *least)
        })
    };
    let found = world
        .collaborators(repo)
        .into_iter()
        .filter(|(user, role)| is_affiliated(user) && holds(*role));
    call.list(found, |out, (user, role)| views::collaborator(out, user, role))
}

pub(super) fn check(call: &mut Call) -> Reply {
    let repo = repo_for_writer(call, "repository collaborators")?;
    call.tx.world.role(asked_user(call)?, repo).map(|_| no_content()).ok_or_else(Error::not_found)
}

pub(super) fn get_permission(call: &mut Call) -> Reply {
    let (repo, user) = (repo_for_writer(call, "collaborator permission")?, asked_user(call)?);
    let role = call.tx.world.role(user, repo).or((!repo.settings.private).then_some(Role::Read));
    call.ok(|out| {
        out.put("permission", role.map_or("none", |role| role.basic().into()));
        out.put("role_name", role.map_or("", <&str>::from));
        out.object("user", |out| match role {
            Some(role) => views::collaborator(out, user, role),
            None => {
                views::simple_user(out, user);
                out.put("role_name", "");
            }
        });
    })
}

pub(super) fn list_teams(call: &mut Call) -> Reply {
    call.list(call.tx.teams_on(call.repo()?)?, |out, (team, role)| {
        let name = ROLES.iter().find(|(known, _)| *known == role).map_or("", |(_, name)| name);
        views::team_with_permission(out, team, name);
        out.object("permissions", |out| views::permissions(out, role));
    })
}

/// The older names of the roles.
const ROLES: [(Role, &str); 5] = [
    (Role::Read, "pull"),
    (Role::Triage, "triage"),
    (Role::Write, "push"),
    (Role::Maintain, "maintain"),
    (Role::Admin, "admin"),
];

fn repo_for_writer<'c>(call: &'c Call, what: &str) -> Result<&'c Repo> {
    call.tx.me()?;
    let repo = call.repo()?;
    let refusal =
        || Error::new(ErrorKind::Denied, format!("Must have push access to view {what}."));
    call.tx.can_see_collaborators(repo).then_some(repo).ok_or_else(refusal)
}

fn asked_user(call: &Call) -> Result<Id> {
    let message = format!("{} is not a user", call.param("username"));
    call.user().map(|user| user.id).map_err(|error| Error { message, ..error })
}
