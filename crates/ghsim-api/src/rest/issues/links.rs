use ghsim_core::{
    Error, ErrorKind, Id, Result,
    issues::{IssueRef, Position, Relation},
};
use http::StatusCode;
use serde::Deserialize;

use super::{address, addressed, issue::show};
use crate::{
    rest::{Call, Reply},
    views,
};

pub(super) fn parent(call: &mut Call) -> Reply {
    let parent = call.tx.linked_issues(addressed(call)?.1, Relation::ParentIssue).pop();
    let parent = parent.ok_or_else(|| Error::new(ErrorKind::NotFound, "No parent issue found"))?;
    call.ok(|out| views::issue_with_repository(out, parent))
}

pub(super) fn sub_issues(call: &mut Call) -> Reply {
    list(call, Relation::SubIssue)
}

pub(super) fn blockers(call: &mut Call) -> Reply {
    list(call, Relation::BlockedBy)
}

pub(super) fn blocked(call: &mut Call) -> Reply {
    list(call, Relation::Blocking)
}

pub(super) fn related(call: &mut Call) -> Reply {
    list(call, Relation::RelatesTo)
}

pub(super) fn add_sub_issue(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        sub_issue_id: Id,
        #[serde(default)]
        replace_parent: bool,
    }
    let (at, Body { sub_issue_id, replace_parent }) = (address(call)?, call.body()?);
    call.tx.add_sub_issue(at, call.tx.issue_with_id(sub_issue_id)?, replace_parent)?;
    show(call, StatusCode::CREATED, at)
}

pub(super) fn remove_sub_issue(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        sub_issue_id: Id,
    }
    let Body { sub_issue_id } = call.body()?;
    unlink(call, Relation::SubIssue, sub_issue_id)
}

pub(super) fn move_sub_issue(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        sub_issue_id: Id,
        after_id: Option<Id>,
        before_id: Option<Id>,
    }
    let (at, Body { sub_issue_id, after_id, before_id }) = (address(call)?, call.body()?);
    let sibling = |id: Option<Id>| id.map(|id| call.tx.issue_with_id(id)).transpose();
    let position = Position { after: sibling(after_id)?, before: sibling(before_id)? };
    call.tx.move_sub_issue(at, call.tx.issue_with_id(sub_issue_id)?, position)?;
    show(call, StatusCode::OK, at)
}

pub(super) fn add_blocker(call: &mut Call) -> Reply {
    let at = address(call)?;
    call.tx.add_blocker(at, issue_in_body(call)?)?;
    show(call, StatusCode::CREATED, at)
}

pub(super) fn remove_blocker(call: &mut Call) -> Reply {
    unlink(call, Relation::BlockedBy, call.parsed("issue_id")?)
}

pub(super) fn add_related(call: &mut Call) -> Reply {
    let at = address(call)?;
    call.tx.relate(at, issue_in_body(call)?)?;
    show(call, StatusCode::CREATED, at)
}

pub(super) fn remove_related(call: &mut Call) -> Reply {
    unlink(call, Relation::RelatesTo, call.parsed("issue_id")?)
}

fn list(call: &Call, relation: Relation) -> Reply {
    call.list(call.tx.linked_issues(addressed(call)?.1, relation), views::issue_with_repository)
}

fn unlink(call: &mut Call, relation: Relation, other: Id) -> Reply {
    let at = address(call)?;
    call.tx.unlink(at, relation, call.tx.issue_with_id(other)?)?;
    show(call, StatusCode::OK, at)
}

fn issue_in_body(call: &Call) -> Result<IssueRef> {
    #[derive(Deserialize)]
    struct Body {
        issue_id: Id,
    }
    call.tx.issue_with_id(call.body::<Body>()?.issue_id)
}
