use ghsim_core::{
    Error, Id, Number, Result,
    identity::Permission,
    issues::{
        Choice, Closing, Gone, IssueEdit, IssueRef, Lock, LockReason, NewIssue, NewState,
        StateReason,
    },
};
use http::StatusCode;
use serde::Deserialize;

use super::{
    address,
    bodies::{self, Named, Scalar, SentField},
};
use crate::{
    exchange::{no_content, set_header},
    rest::{Call, Reply, call::nullable},
    views,
};

pub(super) fn get(call: &mut Call) -> Reply {
    if let Some(Gone::Transferred(to)) =
        call.repo()?.issues.gone.get(&call.parsed::<Number>("issue_number")?)
    {
        return moved(call, *to);
    }
    show(call, StatusCode::OK, address(call)?)
}

pub(super) fn create(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        title: Scalar,
        body: Option<String>,
        assignee: Option<String>,
        assignees: Option<Vec<Named>>,
        milestone: Option<Scalar>,
        labels: Option<Vec<Named>>,
        r#type: Option<String>,
        parent_issue_id: Option<Id>,
        issue_field_values: Option<Vec<SentField>>,
    }
    let body: Body = call.body()?;
    let assignees = bodies::assignees(&call.tx.world, body.assignee.map(Some), body.assignees)?;
    let labels = bodies::names(body.labels.unwrap_or_default());
    let new = NewIssue {
        title: body.title.text(),
        body: body.body.unwrap_or_default(),
        labels: labels.into_iter().map(|label| label.value).collect(),
        assignees: assignees.into_iter().flatten().map(|user| user.value).collect(),
        milestone: bodies::milestone(body.milestone)?,
        issue_type: body.r#type,
        fields: body.issue_field_values.into_iter().flatten().map(SentField::choice).collect(),
        parent: other_issue(call, body.parent_issue_id, "parent_issue_id")?,
        ..NewIssue::default()
    };
    let repo = call.repo()?.id;
    let number = call.tx.open_issue(repo, new)?;
    let mut response = show(call, StatusCode::CREATED, IssueRef { repo, number })?;
    let url = format!("{}/repos/{}/issues/{number}", call.site.api, call.repo()?.full_name);
    set_header(&mut response, "location", url);
    Ok(response)
}

pub(super) fn update(call: &mut Call) -> Reply {
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Body {
        title: Option<Scalar>,
        #[serde(deserialize_with = "nullable")]
        body: Option<Option<String>>,
        #[serde(deserialize_with = "nullable")]
        assignee: Option<Option<String>>,
        assignees: Option<Vec<Named>>,
        state: Option<String>,
        state_reason: Option<StateReason>,
        duplicate_issue_id: Option<Id>,
        #[serde(deserialize_with = "nullable")]
        milestone: Option<Option<Scalar>>,
        labels: Option<Vec<Named>>,
        #[serde(deserialize_with = "nullable")]
        r#type: Option<Option<Named>>,
        issue_field_values: Option<Vec<SentField>>,
    }
    let (at, body): (_, Body) = (address(call)?, call.body()?);
    let canonical =
        body.duplicate_issue_id.filter(|_| body.state_reason == Some(StateReason::Duplicate));
    let closing = Closing {
        reason: body.state_reason,
        duplicate_of: other_issue(call, canonical, "duplicate_issue_id")?,
        ..Closing::default()
    };
    let edit = IssueEdit {
        title: body.title.map(Scalar::text),
        body: body.body.map(Option::unwrap_or_default),
        state: body
            .state
            .map(|state| if state == "open" { NewState::Open } else { NewState::Closed(closing) }),
        labels: body.labels.map(bodies::names),
        assignees: bodies::assignees(&call.tx.world, body.assignee, body.assignees)?,
        milestone: body.milestone.map(bodies::milestone).transpose()?,
        issue_type: body.r#type.map(|sent| sent.map_or(Choice::plain(None), Named::choice)),
        fields: body.issue_field_values.into_iter().flatten().map(SentField::choice).collect(),
    };
    let proposed = edit.proposals(&call.tx.world, call.repo()?);
    call.tx.update_issue(at.repo, at.number, edit)?;
    let (repo, issue) = call.tx.world.issue_at(at).ok_or_else(Error::not_found)?;
    call.ok(|out| {
        views::issue(out, repo, issue);
        if call.tx.sees_suggestions(repo) {
            views::update_suggestions(out, (repo, issue), &call.body, &proposed);
        }
    })
}

pub(super) fn lock(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        lock_reason: Option<LockReason>,
    }
    let (at, Body { lock_reason }) = (address(call)?, call.body()?);
    call.tx.set_lock(at.repo, at.number, Some(Lock { reason: lock_reason }))?;
    Ok(no_content())
}

pub(super) fn unlock(call: &mut Call) -> Reply {
    let at = address(call)?;
    call.tx.set_lock(at.repo, at.number, None)?;
    Ok(no_content())
}

pub(super) fn types_of_repo(call: &mut Call) -> Reply {
    call.list(call.tx.world.issue_types_of(call.repo()?.owner), views::issue_type)
}

pub(super) fn types_of_org(call: &mut Call) -> Reply {
    let org = call.org()?;
    call.tx.require_to_read_definitions(Permission::IssueTypes)?;
    call.list(call.tx.world.issue_types_of(org.id), views::issue_type)
}

pub(super) fn show(call: &Call, status: StatusCode, at: IssueRef) -> Reply {
    let (repo, issue) = call.tx.world.issue_at(at).ok_or_else(Error::not_found)?;
    call.reply(status, |out| views::issue(out, repo, issue))
}

fn moved(call: &Call, to: IssueRef) -> Reply {
    let (repo, issue) = call.tx.readable_issue(to).ok_or_else(Error::not_found)?;
    let url = format!("{}/repos/{}/issues/{}", call.site.api, repo.full_name, issue.number);
    let mut response = call.reply(StatusCode::MOVED_PERMANENTLY, |out| {
        out.put("message", "Moved Permanently");
        out.put("url", &url);
        out.put("documentation_url", "https://docs.github.com/rest/guides/best-practices-for-using-the-rest-api#follow-redirects");
    })?;
    set_header(&mut response, "location", url);
    Ok(response)
}

fn other_issue(call: &Call, id: Option<Id>, field: &'static str) -> Result<Option<IssueRef>> {
    id.map(|id| call.tx.issue_with_id(id).map_err(|_| Error::field("Issue", field, "invalid")))
        .transpose()
}
