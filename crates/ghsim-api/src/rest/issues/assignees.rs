use ghsim_core::{Error, Id, issues::Choice};
use http::StatusCode;
use serde::Deserialize;

use super::{
    address, addressed,
    bodies::{self, Named},
    issue::show,
};
use crate::{
    exchange::no_content,
    rest::{Call, Reply},
    views,
};

pub(super) fn list(call: &mut Call) -> Reply {
    call.list(call.tx.world.assignable_users(call.repo()?), views::simple_user)
}

pub(super) fn check(call: &mut Call) -> Reply {
    let repo = call.repo()?;
    verdict(call, |user| call.tx.world.is_assignable(repo, user))
}

pub(super) fn check_for_issue(call: &mut Call) -> Reply {
    let (repo, issue) = addressed(call)?;
    verdict(call, |user| call.tx.world.is_assignable_to(repo, issue, user))
}

pub(super) fn add(call: &mut Call) -> Reply {
    let (at, users) = (address(call)?, known_users(call)?);
    call.tx.try_assignees(at.repo, at.number, &users)?;
    show(call, StatusCode::CREATED, at)
}

pub(super) fn remove(call: &mut Call) -> Reply {
    let at = address(call)?;
    let users: Vec<_> = known_users(call)?.into_iter().map(|user| user.value).collect();
    call.tx.try_removing_assignees(at.repo, at.number, &users)?;
    show(call, StatusCode::OK, at)
}

fn verdict(call: &Call, is_assignable: impl Fn(Id) -> bool) -> Reply {
    let user = call.tx.world.account_named(call.param("assignee"));
    user.filter(|user| is_assignable(user.id)).map(|_| no_content()).ok_or_else(Error::not_found)
}

fn known_users(call: &Call) -> ghsim_core::Result<Vec<Choice<Id>>> {
    #[derive(Deserialize)]
    struct Body {
        #[serde(default)]
        assignees: Vec<Named>,
    }
    let logins = bodies::names(call.body::<Body>()?.assignees).into_iter();
    let known = |Choice { value, intent }: Choice<String>| {
        Some(Choice { value: call.tx.world.account_named(&value)?.id, intent })
    };
    Ok(logins.filter_map(known).collect())
}
