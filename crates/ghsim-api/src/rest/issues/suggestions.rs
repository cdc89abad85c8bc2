use ghsim_core::{
    Error, Id, Result,
    issues::{Issue, IssueRef},
    repos::Repo,
};

use super::addressed;
use crate::{
    rest::{Call, Reply},
    views,
};

pub(super) fn list(call: &mut Call) -> Reply {
    let (repo, issue) = suggested_to(call)?;
    if !call.tx.sees_suggestions(repo) {
        return Err(Error::not_found());
    }
    let (state, action) = (call.query("state").unwrap_or("pending"), call.query("action"));
    let wanted = issue.suggestions.iter().filter(|own| {
        (state == "all" || state == <&str>::from(own.state))
            && action.is_none_or(|action| action == <&str>::from(&own.proposal))
    });
    call.list(wanted, |out, own| views::issue_suggestion(out, issue, own))
}

pub(super) fn approve(call: &mut Call) -> Reply {
    resolve(call, true)
}

pub(super) fn dismiss(call: &mut Call) -> Reply {
    resolve(call, false)
}

fn resolve(call: &mut Call, approves: bool) -> Reply {
    let at = suggested_to(call).map(|(repo, issue)| IssueRef::of(repo, issue))?;
    let id: Id = call.parsed("suggestion_id")?;
    call.tx.resolve_suggestion(at, id, approves)?;
    let issue = call.tx.issue(at.repo, at.number)?;
    let own = issue.suggestions.iter().find(|own| own.id == id).ok_or_else(Error::not_found)?;
    call.ok(|out| views::issue_suggestion(out, issue, own))
}

fn suggested_to<'c>(call: &'c Call) -> Result<(&'c Repo, &'c Issue)> {
    Some(addressed(call)?).filter(|(_, issue)| !issue.is_pull).ok_or_else(Error::not_found)
}
