//! Adding and removing collaborators, and their invitations.

use ghsim_core::{
    Error, Id,
    identity::{Level, Role},
};
use http::StatusCode;
use serde::Deserialize;
use serde_json::Value;

use super::fittings::administered;
use crate::{
    exchange::no_content,
    rest::{Call, Reply},
    views,
};

pub(super) fn add(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        permission: Option<Value>,
    }
    let role = match call.body::<Body>()?.permission {
        None => Role::Write,
        Some(name) if name == "triage_plus" => {
            return Err(Error::unsupported("the role `triage_plus`"));
        }
        Some(name) => Role::deserialize(name)
            .map_err(|_| Error::field("Repository", "permission", "invalid"))?,
    };
    match call.tx.invite_collaborator(call.repo()?.id, call.user()?.id, role)? {
        Some(invitation) => show(call, StatusCode::CREATED, invitation),
        None => Ok(no_content()),
    }
}

pub(super) fn remove(call: &mut Call) -> Reply {
    call.tx.remove_collaborator(call.repo()?.id, call.user()?.id)?;
    Ok(no_content())
}

pub(super) fn list_invitations(call: &mut Call) -> Reply {
    let repo = administered(call)?;
    call.list(repo.invitations.values(), |out, one| views::invitation(out, repo, one, call.tx.now))
}

pub(super) fn update_invitation(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        permissions: Option<Role>,
    }
    let (repo, id) = (call.repo()?, call.parsed("invitation_id")?);
    let role = call.body::<Body>()?.permissions.unwrap_or(repo.invitation(id)?.role);
    call.tx.edit_invitation(repo.id, id, role)?;
    show(call, StatusCode::OK, id)
}

pub(super) fn delete_invitation(call: &mut Call) -> Reply {
    call.tx.delete_invitation(call.repo()?.id, call.parsed("invitation_id")?)?;
    Ok(no_content())
}

pub(super) fn list_own(call: &mut Call) -> Reply {
    call.list(call.tx.own_invitations(Level::Read)?, |out, (repo, one)| {
        views::invitation(out, repo, one, call.tx.now)
    })
}

pub(super) fn accept(call: &mut Call) -> Reply {
    call.tx.answer_invitation(call.parsed("invitation_id")?, true).map(|()| no_content())
}

pub(super) fn decline(call: &mut Call) -> Reply {
    call.tx.answer_invitation(call.parsed("invitation_id")?, false).map(|()| no_content())
}

fn show(call: &Call, status: StatusCode, id: Id) -> Reply {
    let (repo, invitation) = (call.repo()?, call.repo()?.invitation(id)?);
    call.reply(status, |out| views::invitation(out, repo, invitation, call.tx.now))
}
