use ghsim_core::{Error, identity::Permission, issues::Choice};
use http::Method;
use serde::Deserialize;

use super::{address, addressed, bodies::SentField};
use crate::{
    exchange::no_content,
    rest::{Call, Reply},
    views,
};

pub(super) fn of_org(call: &mut Call) -> Reply {
    let org = call.org()?;
    call.tx.require_to_read_definitions(Permission::IssueFields)?;
    call.whole_list(call.tx.world.issue_fields_of(org.id), views::issue_field)
}

pub(super) fn list(call: &mut Call) -> Reply {
    let (repo, issue) = addressed(call)?;
    call.list(call.tx.world.field_values(repo, issue), views::issue_field_value)
}

/// `PUT` replaces all, and so does a `POST` of none.
pub(super) fn set(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        issue_field_values: Option<Vec<SentField>>,
    }
    let (at, Body { issue_field_values }) = (address(call)?, call.body()?);
    let missing = || Error::field("Issue", "issue_field_values", "missing_field");
    let choices: Vec<_> =
        issue_field_values.ok_or_else(missing)?.into_iter().map(SentField::choice).collect();
    call.tx.set_issue_fields(
        at,
        &choices,
        call.request.method == Method::PUT || choices.is_empty(),
    )?;
    let (repo, issue) = addressed(call)?;
    call.whole_list(call.tx.world.field_values(repo, issue), views::issue_field_value)
}

pub(super) fn delete(call: &mut Call) -> Reply {
    let (at, field) = (address(call)?, call.parsed("issue_field_id")?);
    if !call.tx.issue(at.repo, at.number)?.fields.contains_key(&field) {
        return Err(Error::not_found());
    }
    call.tx.set_issue_fields(at, &[Choice::plain((field, None))], false)?;
    Ok(no_content())
}
